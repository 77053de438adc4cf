"""Faults that may be the reader's and not the level's, and are therefore only warnings."""

from scalesling_tools.model import wording
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.level import GROUND_NAME, Unread
from scalesling_tools.model.report import Outcome
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.islands import Island
from scalesling_tools.physics.inspection.nearness import Nearness
from scalesling_tools.rules.rule import Concern
from scalesling_tools.verdict.cases import Case
from scalesling_tools.verdict.structures import JudgedStructure, island_for

_OF_A_STRUCTURE = (Concern.SUPPORT, Concern.MOVEMENT, Concern.DAMAGE, Concern.ENGINE, Concern.MARGIN)


class Omissions:
    def __init__(self, inspection: Inspection) -> None:
        self._inspection, self._level = inspection, inspection.level
        self._nearness = Nearness(inspection, self._level.unread)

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
        return next(iter(self._nearness.of(island)), None)

    def excuse_for(self, omission: Unread) -> str:
        where = wording.line(self._level, omission.span)
        return (
            f"; but {f'{omission.name} ({where})' if omission.name else where} is not fully read, and may explain that"
        )
