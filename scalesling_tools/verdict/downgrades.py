"""Faults that may be the reader's and not the level's, and are therefore only warnings."""

import math
from collections.abc import Iterable
from functools import cached_property

from scalesling_tools.geometry.layout import solid_of
from scalesling_tools.geometry.poses import Bounds
from scalesling_tools.inspection.inspection import Inspection
from scalesling_tools.inspection.islands import Island, space_taken
from scalesling_tools.model import wording
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.level import GROUND_NAME, Unread
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.report import Outcome
from scalesling_tools.model.tolerances import UNKNOWN_REACH
from scalesling_tools.rules.rule import Concern
from scalesling_tools.simulation.results import Motion
from scalesling_tools.verdict.cases import Case
from scalesling_tools.verdict.structures import JudgedStructure, island_for

_OF_A_STRUCTURE = (Concern.SUPPORT, Concern.MOVEMENT, Concern.DAMAGE, Concern.ENGINE, Concern.MARGIN)


class Omissions:
    def __init__(self, inspection: Inspection) -> None:
        self._inspection, self._level = inspection, inspection.level
        self._near: dict[Island, Unread | None] = {}

    def explaining(self, case: Case) -> Unread | None:
        """The first omission that could account for a fault."""
        omissions, concern = self._level.unread, case.rule.concern
        if not omissions or concern in (Concern.CHECKING, Concern.FILE):
            return None
        if concern in _OF_A_STRUCTURE:
            try:
                island = island_for(self._inspection, case)
            except UndecidedError:
                return omissions[0]
            if island:
                return self.near(island)
        items = [self._level.by_name[name] for name in case.fault.objects if name in self._level.by_name]
        # The score is of the whole board, and a floor that is only a map's edge may be no floor at all.
        is_of_all = not items or (
            GROUND_NAME in case.fault.objects and self._level.ground and self._level.ground.implied
        )
        return next(
            (each for each in omissions if any(map(each.changes, items)) or (is_of_all and not each.objects)), None
        )

    def may_explain(self, structure: JudgedStructure) -> bool:
        """A collapse need not have a fault that implies motion: something may break after the least of drops."""
        if structure.outcome is Outcome.COLLAPSES and self._level.unread and self.near(structure.island):
            return True
        return any(map(self.explaining, structure.motion))

    def near(self, island: Island) -> Unread | None:
        """The first omission that is joined to a structure, or lies anywhere that the structure goes."""
        if island not in self._near:
            layout, aftermath = self._inspection.layout, self._inspection.aftermath
            margin = layout.limits.drift / 2
            spaces = [space_taken(layout, index, aftermath.last_track(index)).grown(margin) for index in island]
            self._near[island] = next(
                (each for each, items in self._changed if self._reaches(each, items, island, spaces)), None
            )
        return self._near[island]

    @cached_property
    def _changed(self) -> list[tuple[Unread, list[LevelObject]]]:
        return [(omission, list(filter(omission.changes, self._level.objects))) for omission in self._level.unread]

    def _reaches(self, omission: Unread, changed: Iterable[LevelObject], island: Island, spaces: list[Bounds]) -> bool:
        layout = self._inspection.layout
        for item in changed:
            solid = solid_of(item)
            is_joined = any(
                layout.index_of.get(item.name) in link.ends and not island.isdisjoint(link.ends)
                for link in layout.links
            )
            if is_joined or any(each.bounds.near(space, 0) for space in spaces for each in solid.pieces_near(space)):
                return True
        if omission.region is None:
            return False
        reach = UNKNOWN_REACH * layout.tolerances.block_size if omission.size_unknown else 0
        if omission.size_unknown and any(self._inspection.settling.motions[index] is Motion.LEFT for index in island):
            reach = math.inf
        return any(Bounds(*omission.region).near(space, reach) for space in spaces)

    def excuse_for(self, omission: Unread) -> str:
        where = wording.line(self._level, omission.span)
        return (
            f"; but {f'{omission.name} ({where})' if omission.name else where} is not fully read, and may explain that"
        )
