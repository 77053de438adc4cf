"""Findings that may be the reader's fault and not the level's, which are therefore no errors."""

import math
from collections.abc import Sequence
from dataclasses import replace

from scalesling_tools.geometry.scene import tolerances_of
from scalesling_tools.inspection.inspection import Inspection
from scalesling_tools.model.evidence import Hover, Intersection
from scalesling_tools.model.finding import Finding, Severity
from scalesling_tools.model.level import GROUND_NAME, Level
from scalesling_tools.model.roles import looks_thrown
from scalesling_tools.model.wording import skip_advice
from scalesling_tools.rules import partly_read
from scalesling_tools.rules.registry import RULES
from scalesling_tools.rules.rule import Concern


def with_skip_advice(level: Level, findings: Sequence[Finding]) -> list[Finding]:
    """No script is run, so a bird that one would pick up seems to hang in the air, or to fall."""
    scripted = {item.name: item for item in level.objects if item.origin.scripted and item.loose}
    advised = []
    for found in findings:
        item = scripted.get(found.objects[0]) if found.objects and RULES[found.rule].unsettles else None
        parked = (
            isinstance(found.evidence, Hover) and (found.evidence.gap or math.inf) > tolerances_of(level).block_size
        )
        if item and (parked or looks_thrown(item)):
            cure = f"{found.cure}; if its script places it, {skip_advice(item.name)}"
            found = replace(found, cure=cure, shared_cause=None)
        advised.append(found)
    return advised


def with_doubts_allowed(inspection: Inspection, findings: Sequence[Finding], misread: bool) -> list[Finding]:
    """`misread` says that the level fits only under another anchor, scale or axis."""
    level = inspection.level
    partly = bool(level.unread) and not inspection.waived(partly_read.RULE.name)
    spoilt = {
        item.name
        for piece in level.unread
        for item in level.objects
        if piece.spoils and piece.spoils.holds(item.origin.span)
    }
    if level.ground and level.ground.implied:
        spoilt.add(GROUND_NAME)

    def is_doubtful(finding: Finding) -> bool:
        concern = RULES[finding.rule].concern
        if concern in (Concern.CHECKING, Concern.FILE):
            return False
        if misread and concern is not Concern.GAME:
            return True
        return partly and not (isinstance(finding.evidence, Intersection) and spoilt.isdisjoint(finding.objects))

    return [replace(found, severity=Severity.WARNING) if is_doubtful(found) else found for found in findings]
