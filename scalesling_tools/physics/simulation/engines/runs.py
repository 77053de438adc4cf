"""Runs a layout in the game's engine, and measures the result as it does our own runs."""

from collections.abc import Sequence
from importlib import import_module

import numpy as np
from numpy.typing import NDArray

from scalesling_tools.geometry.layout import Layout
from scalesling_tools.model.engines import GameEngine
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.settings import Settings
from scalesling_tools.model.tolerances import SMALLEST_BLOCK_IN_PIXELS
from scalesling_tools.physics.simulation.engines.blueprint import blueprint_of
from scalesling_tools.physics.simulation.results import Run
from scalesling_tools.physics.simulation.tracks import tracks_of

_PIXELS_TO_A_METRE = 50
# Steps × bodies: about a minute.
_MOST_WORK = 8_000_000


def file_order(layout: Layout) -> list[int]:
    """The layout's indices in the file's order, with the ground first."""
    return sorted(
        range(len(layout.bodies)), key=lambda index: item.index if (item := layout.bodies[index].item) else -1
    )


def run_in_game(layout: Layout, settings: Settings, engine: GameEngine, order: Sequence[int]) -> tuple[str, Run]:
    """The engine's version, and the run. Raises RunError if the engine is not installed."""
    unit, seconds = _unit(layout, settings, engine), layout.limits.seconds
    blueprint = blueprint_of(layout, engine, unit, order)
    if blueprint.work > _MOST_WORK:
        raise UndecidedError(f"running this many objects for this many steps in {engine.name} would take too long")
    adapter = "node" if engine.kind.npm_names else engine.kind.adapter
    version, raw, broken = import_module(f"scalesling_tools.physics.simulation.engines.{adapter}").run(
        engine, blueprint
    )
    if not layout.movable:
        return version, Run({}, seconds)
    recorded = np.frombuffer(raw).reshape(-1, len(layout.movable), 3)
    if not np.isfinite(recorded).all():
        raise UndecidedError(f"the run in {engine.name} became unstable")
    tracks = tracks_of(layout, layout.movable, _poses(layout, recorded, unit), seconds)
    ranks = frozenset(rank for rank, link in enumerate(layout.links) if link.joint.index in broken)
    return version, Run(tracks, seconds, broken_joints=ranks)


def _unit(layout: Layout, settings: Settings, engine: GameEngine) -> float:
    """The engine's unit of length, in the level's. That is the metre or the pixel."""
    small = layout.tolerances.block_size < SMALLEST_BLOCK_IN_PIXELS
    if engine.kind.in_metres:
        return engine.scale or (1 if small else _PIXELS_TO_A_METRE)
    if small and layout.movable and not settings.pixels_per_unit:
        raise UndecidedError(f"{engine.name} works in pixels, and these lengths are not: set `pixels_per_unit`")
    return 1 / (settings.pixels_per_unit or 1)


def _poses(layout: Layout, recorded: NDArray[np.float64], unit: float) -> NDArray[np.float64]:
    """The recorded poses of each object's own origin. An engine follows a point of its own choice."""
    typed = np.array([layout.bodies[index].solid.pose for index in layout.movable])
    points, turns = (recorded[..., 0] + 1j * recorded[..., 1]) * unit, recorded[..., 2] - recorded[0, :, 2]
    origins = points + (typed[:, 0] + 1j * typed[:, 1] - points[0]) * np.exp(1j * turns)
    return np.stack([origins.real, origins.imag, typed[:, 2] + np.degrees(turns)], axis=-1)[1:]
