"""Finds the readers' notes that lie near a structure, and so could explain what it does."""

import math
from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from scalesling_tools.geometry.layout import solid_of
from scalesling_tools.geometry.poses import Bounds
from scalesling_tools.model.level import SetupKind, SetupNote, UnreadNote
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.tolerances import UNKNOWN_REACH
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.islands import Island, space_taken
from scalesling_tools.physics.simulation.results import Motion

T = TypeVar("T", bound=UnreadNote)


class Nearness(Generic[T]):
    """Looks up notes by structure."""

    def __init__(self, inspection: Inspection, things: Sequence[T]) -> None:
        self._inspection = inspection
        self._changed = [(thing, list(filter(thing.changes, inspection.level.objects))) for thing in things]
        self._near: dict[Island, list[T]] = {}

    def of(self, island: Island) -> list[T]:
        """The notes that are joined to a structure, or lie anywhere that it goes."""
        if self._changed and island not in self._near:
            layout, aftermath = self._inspection.layout, self._inspection.aftermath
            margin = layout.limits.drift / 2
            spaces = [space_taken(layout, index, aftermath.last_track(index)).grown(margin) for index in island]
            self._near[island] = [
                piece for piece, items in self._changed if self._reaches(piece, items, island, spaces)
            ]
        return self._near.get(island, [])

    def _reaches(self, thing: T, changed: Iterable[LevelObject], island: Island, spaces: list[Bounds]) -> bool:
        layout = self._inspection.layout
        for item in changed:
            solid, index = solid_of(item), layout.index_of.get(item.name)
            is_joined = any(index in link.ends and not island.isdisjoint(link.ends) for link in layout.links)
            if is_joined or any(piece.bounds.near(space, 0) for space in spaces for piece in solid.pieces_near(space)):
                return True
        if thing.region is None:
            return False
        reach = UNKNOWN_REACH * layout.tolerances.block_size if thing.size_unknown else 0
        if thing.size_unknown and any(self._inspection.settling.motions[index] is Motion.LEFT for index in island):
            reach = math.inf
        return any(Bounds(*thing.region).near(space, reach) for space in spaces)


def causes_by_island(inspection: Inspection) -> dict[Island, list[SetupNote]]:
    """The mistakes near each structure in which something goes past the drift limit. Raises UndecidedError."""
    if not inspection.level.mistakes:
        return {}
    tracks, limit = inspection.settling.run.tracks, inspection.layout.limits.drift
    near = Nearness(
        inspection, [mistake for mistake in inspection.level.mistakes if _body_fell_through(inspection, mistake)]
    )
    moved = (island for island in inspection.aftermath.islands if any(tracks[index].peak > limit for index in island))
    return {island: found for island in moved if (found := near.of(island))}


def _body_fell_through(inspection: Inspection, mistake: SetupNote) -> bool:
    """True if something that was put on a non-solid shape went straight through it."""
    layout, tracks = inspection.layout, inspection.settling.run.tracks
    on_it = (layout.index_of[name] for name in mistake.objects if name in layout.index_of)
    if mistake.only_as_cause and mistake.kind is SetupKind.IDLE_JOINT:
        return any(tracks[index].peak > layout.limits.drift for index in on_it if index in tracks)
    if not (mistake.only_as_cause and mistake.region and mistake.objects):
        return True
    return any(
        tracks[index].end.y - layout.item(index).y > layout.bodies[index].solid.figure.size / 4
        for index in on_it
        if index in tracks
    )
