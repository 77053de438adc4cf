"""Measures how far, how fast and which way each body went, from a run's poses."""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from scalesling_tools.geometry.figures import Figure
from scalesling_tools.geometry.layout import Layout
from scalesling_tools.geometry.poses import Bounds, Pose
from scalesling_tools.geometry.solids import Solid
from scalesling_tools.model.settings import DriftOf
from scalesling_tools.physics.simulation.results import FRAMES_PER_LOOK, Track, frame_count

# Frames × corners that are worked on at once, which bounds the memory that a huge level needs.
_CHUNK = 250_000

Floats = NDArray[np.float64]


def tracks_of(layout: Layout, loose: Sequence[int], recorded: Floats, seconds: float) -> dict[int, Track]:
    """Each loose body's track. `recorded` has x, y and degrees for each frame and each of the `loose` bodies."""
    solids, limit = [layout.bodies[index].solid for index in loose], layout.limits.drift
    poses = np.concatenate([[[solid.pose for solid in solids]], recorded])
    drifts = _drifts(solids, poses, layout.limits.drift_of)
    reaches = np.array([math.hypot(*solid.figure.centroid) + solid.figure.reach for solid in solids])
    looks = poses[::FRAMES_PER_LOOK]
    travels = _travel(np.diff(looks, axis=0), reaches)
    speeds = travels[-1] * len(travels) / seconds
    if any(bouncy := [bool(layout.item(index).bounce) for index in loose]):
        # Between two looks it may have gone down and come up again.
        way = _travel(np.diff(poses[-FRAMES_PER_LOOK - 1 :], axis=0), reaches).sum(0)
        speeds = np.where(bouncy, way * len(travels) / seconds, speeds)

    arms = np.array([complex(*solid.figure.centroid) for solid in solids])
    centres = poses[..., 0] + 1j * poses[..., 1]
    if arms.any():
        centres += arms * np.exp(1j * np.radians(poses[..., 2]))
    shifts, turns = centres - centres[0], poses[..., 2] - poses[0, :, 2]
    extremes = np.stack([np.abs(shifts), shifts.imag, -shifts.imag, np.abs(turns)], axis=2).max(0).tolist()

    gains = (drifts.max(0) - drifts[: 3 * len(drifts) // 4 + 1].max(0)).tolist()
    tracks = {}
    columns = zip(loose, poses[-1].tolist(), drifts[-1].tolist(), drifts.max(0).tolist(), speeds.tolist(), strict=True)
    for rank, (index, end, drift, peak, speed) in enumerate(columns):
        departure, returned, swept = Pose(*end), False, solids[rank].bounds.grown(limit)
        gone = _travel(looks[:, rank] - looks[0, rank], reaches[rank]) > limit if peak > limit / 2 else None
        if gone is not None and gone.any():
            departure = Pose(*looks[gone.argmax(), rank].tolist())
            # Between two looks it may have bounced out of line by about half of what it travelled.
            swept = Bounds.around(looks[:, rank, :2].tolist(), float(reaches[rank] + travels[:, rank].max() / 2))
        if peak > limit:
            beyond = drifts[:, rank] > limit
            returned = not beyond[beyond.argmax() :].all()
        shift, drop, rise, turn = extremes[rank]
        frames = poses[:, rank]
        tracks[index] = Track(
            Pose(*end), drift, peak, shift, drop, rise, turn, speed, gains[rank], departure, returned, swept, frames
        )
    return tracks


def first_part(layout: Layout, tracks: Mapping[int, Track], seconds: float) -> dict[int, Track]:
    recorded = np.stack([track.frames[1 : frame_count(seconds) + 1] for track in tracks.values()], axis=1)
    return tracks_of(layout, list(tracks), recorded, seconds)


def longest_travel(track: Track, figure: Figure) -> float:
    """The furthest that any point of a body went between two frames."""
    return float(_travel(np.diff(track.frames, axis=0), np.array(math.hypot(*figure.centroid) + figure.reach)).max())


def _travel(moves: Floats, reaches: Floats) -> Floats:
    """An upper bound on how far any point of a body goes in each change of pose."""
    travel: Floats = np.hypot(moves[..., 0], moves[..., 1]) + np.radians(np.abs(moves[..., 2])) * reaches
    return travel


def _drifts(solids: Sequence[Solid], poses: Floats, measured: DriftOf) -> Floats:
    """For each frame and body, how far its furthest-moved corner, or its centre, is from where it began."""
    outlines = [solid.figure.outline if measured is DriftOf.CORNERS else ((0, 0),) for solid in solids]
    corners = np.array([complex(*corner) for outline in outlines for corner in outline])
    counts = [len(outline) for outline in outlines]
    starts = [0, *accumulate(counts[:-1])]

    def placed(frames: Floats) -> NDArray[np.complex128]:
        radians, turns = np.radians(frames[..., 2]), np.empty(frames.shape[:2], complex)
        turns.real, turns.imag = np.cos(radians), np.sin(radians)
        origins = np.ascontiguousarray(frames[..., :2]).view(complex)[..., 0]
        return np.asarray(origins.repeat(counts, axis=1) + turns.repeat(counts, axis=1) * corners)

    typed, chunk = placed(poses[:1]), max(1, _CHUNK // len(corners))
    return np.concatenate(
        [
            np.maximum.reduceat(np.abs(placed(poses[at : at + chunk]) - typed), starts, axis=1)
            for at in range(0, len(poses), chunk)
        ]
    )
