"""Lowers an error to a warning when something that was not read could explain it."""

from scalesling_tools.model import wording
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.level import GROUND_NAME, UnreadNote
from scalesling_tools.model.report import Outcome
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.islands import Island
from scalesling_tools.physics.inspection.nearness import Nearness
from scalesling_tools.rules.rule import Concern
from scalesling_tools.verdict.rule_faults import RuleFault
from scalesling_tools.verdict.structures import JudgedStructure, island_for

_OF_A_STRUCTURE = (Concern.SUPPORT, Concern.MOVEMENT, Concern.DAMAGE, Concern.ENGINE, Concern.MARGIN)


class Omissions:
    """The pieces of a level that were not read, and which faults each could explain."""

    def __init__(self, inspection: Inspection) -> None:
        self._inspection, self._level = inspection, inspection.level
        self._nearness = Nearness(inspection, self._level.unread)

    def explaining(self, rule_fault: RuleFault) -> UnreadNote | None:
        """The first omission that could account for a fault."""
        omissions, concern = self._level.unread, rule_fault.rule.concern
        if not omissions or concern in (Concern.CHECKING, Concern.FILE):
            return None
        if concern in _OF_A_STRUCTURE:
            try:
                island = island_for(self._inspection, rule_fault)
            except UndecidedError:
                return omissions[0]
            if island:
                return self.near(island)
        items = [self._level.by_name[name] for name in rule_fault.fault.objects if name in self._level.by_name]
        # The score is of the whole board, and a floor that is only a map's edge may be no floor at all.
        is_of_all = not items or (
            GROUND_NAME in rule_fault.fault.objects and self._level.ground and self._level.ground.implied
        )
        return next(
            (piece for piece in omissions if any(map(piece.changes, items)) or (is_of_all and not piece.objects)), None
        )

    def may_explain(self, structure: JudgedStructure) -> bool:
        """Whether something unread could explain what happens to a structure."""
        if structure.outcome is Outcome.COLLAPSES and self._level.unread and self.near(structure.island):
            return True
        return any(map(self.explaining, structure.motion))

    def near(self, island: Island) -> UnreadNote | None:
        return next(iter(self._nearness.of(island)), None)

    def excuse_for(self, omission: UnreadNote) -> str:
        where = wording.line(self._level, omission.span)
        return (
            f"; but {f'{omission.name} ({where})' if omission.name else where} is not fully read, and may explain that"
        )
