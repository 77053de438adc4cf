"""Which of a level's unread or mistaken things lie near a structure, and so could explain what it does."""

import math
from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from scalesling_tools.geometry.layout import solid_of
from scalesling_tools.geometry.poses import Bounds
from scalesling_tools.model.level import Mistake, MistakeKind, Unread
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.tolerances import UNKNOWN_REACH
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.islands import Island, space_taken
from scalesling_tools.physics.simulation.results import Motion

T = TypeVar("T", bound=Unread)


class Nearness(Generic[T]):
    def __init__(self, inspection: Inspection, things: Sequence[T]) -> None:
        self._inspection = inspection
        self._changed = [(each, list(filter(each.changes, inspection.level.objects))) for each in things]
        self._near: dict[Island, list[T]] = {}

    def of(self, island: Island) -> list[T]:
        """Those that are joined to a structure, or lie anywhere that the structure goes."""
        if self._changed and island not in self._near:
            layout, aftermath = self._inspection.layout, self._inspection.aftermath
            margin = layout.limits.drift / 2
            spaces = [space_taken(layout, index, aftermath.last_track(index)).grown(margin) for index in island]
            self._near[island] = [each for each, items in self._changed if self._reaches(each, items, island, spaces)]
        return self._near.get(island, [])

    def _reaches(self, thing: T, changed: Iterable[LevelObject], island: Island, spaces: list[Bounds]) -> bool:
        layout = self._inspection.layout
        for item in changed:
            solid, index = solid_of(item), layout.index_of.get(item.name)
            is_joined = any(index in link.ends and not island.isdisjoint(link.ends) for link in layout.links)
            if is_joined or any(each.bounds.near(space, 0) for space in spaces for each in solid.pieces_near(space)):
                return True
        if thing.region is None:
            return False
        reach = UNKNOWN_REACH * layout.tolerances.block_size if thing.size_unknown else 0
        if thing.size_unknown and any(self._inspection.settling.motions[index] is Motion.LEFT for index in island):
            reach = math.inf
        return any(Bounds(*thing.region).near(space, reach) for space in spaces)


def causes_by_island(inspection: Inspection) -> dict[Island, list[Mistake]]:
    """The mistakes near each structure in which something goes past the drift limit. Raises UndecidedError."""
    if not inspection.level.mistakes:
        return {}
    tracks, limit = inspection.settling.run.tracks, inspection.layout.limits.drift
    near = Nearness(inspection, [each for each in inspection.level.mistakes if _has_told(inspection, each)])
    moved = (each for each in inspection.aftermath.islands if any(tracks[index].peak > limit for index in each))
    return {island: found for island in moved if (found := near.of(island))}


def _has_told(inspection: Inspection, mistake: Mistake) -> bool:
    """A shape that is not solid is often meant. It is a mistake only if what was put on it goes straight through."""
    layout, tracks = inspection.layout, inspection.settling.run.tracks
    on_it = (layout.index_of[name] for name in mistake.objects if name in layout.index_of)
    if mistake.only_as_cause and mistake.kind is MistakeKind.IDLE_JOINT:
        return any(tracks[index].peak > layout.limits.drift for index in on_it if index in tracks)
    if not (mistake.only_as_cause and mistake.region and mistake.objects):
        return True
    return any(
        tracks[index].end.y - layout.item(index).y > layout.bodies[index].solid.figure.size / 4
        for index in on_it
        if index in tracks
    )
