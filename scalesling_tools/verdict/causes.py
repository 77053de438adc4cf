"""Finds the root cause of a structure's faults in a scene: a setup mistake, or a script that was not understood."""

import json
import math
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from scalesling_tools.model import wording
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.evidence import Hover, Intersection, Remark
from scalesling_tools.model.finding import Finding, Severity
from scalesling_tools.model.level import SetupNote
from scalesling_tools.model.roles import patterns_for
from scalesling_tools.model.settings import Profile
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.islands import Island
from scalesling_tools.physics.inspection.nearness import causes_by_island
from scalesling_tools.rules import drift, not_at_rest, not_checked, partly_read
from scalesling_tools.rules.registry import RULES
from scalesling_tools.rules.rule import Fault
from scalesling_tools.verdict.rule_faults import RuleFault


def mistakes_behind(inspection: Inspection) -> dict[Island, list[SetupNote]]:
    """Map each island to the setup mistakes that affect it, leaving out those whose rule is waived."""
    waived = {rule.mistake for rule in RULES.values() if inspection.level.waives(rule.name)}
    with suppress(UndecidedError):
        found = causes_by_island(inspection).items()
        return {
            island: kept
            for island, some in found
            if (kept := [mistake for mistake in some if mistake.kind not in waived])
        }
    return {}


def with_mistakes_cited(inspection: Inspection, findings: Sequence[Finding]) -> list[Finding]:
    """Give each fall that a setup mistake explains that mistake's cure, since moving a block would not help."""
    if not any(RULES[found.rule].implies_motion or RULES[found.rule].level_wide for found in findings):
        return list(findings)
    behind, cited = mistakes_behind(inspection), []
    for found in findings:
        rule, index = RULES[found.rule], inspection.layout.index_of.get(found.objects[0], -1) if found.objects else -1
        causes = (
            behind
            and (rule.implies_motion or rule.level_wide)
            and behind.get(inspection.island_of.get(index, frozenset()))
        )
        if causes:
            first = causes[0]
            cure = f"fix the cause: {first.message} ({wording.line(inspection.level, first.span)}); {first.cure}"
            shared = found.shared_cause and replace(found.shared_cause, cure=cure)
            found = replace(found, cure=cure, offer=None, shared_cause=shared)
        cited.append(found)
    return cited


def perhaps_held(inspection: Inspection) -> list[Island]:
    """The islands of nothing but bodies that a script may place, and that would fall if none did."""
    layout = inspection.layout
    if any(item.origin.scripted for item in inspection.level.objects):
        with suppress(UndecidedError):
            loose = [
                island for island in inspection.aftermath.islands if all(layout.item(i).origin.scripted for i in island)
            ]
            tracks = inspection.settling.run.tracks
            return [island for island in loose if any(tracks[index].peak > layout.limits.drift for index in island)]
    return []


def question_about(inspection: Inspection, islands: Collection[Island]) -> RuleFault:
    items = sorted(
        (inspection.layout.item(index) for island in islands for index in island), key=lambda item: item.index
    )
    others = [item for item in inspection.level.objects if item.loose and not item.origin.scripted]
    patterns, them = patterns_for(items, others), "it" if len(items) == 1 else "them"
    held, judged = (json.dumps([mark + pattern for pattern in patterns], ensure_ascii=False) for mark in ("", "!"))
    fault = Fault(
        items[0].origin.span,
        f"{wording.listed(item.label for item in items)} would move as the level opens, unless a script holds {them}",
        f"if one does, add `held: {held}` to scalesling.yaml; if none does, add `held: {judged}`",
        tuple(item.name for item in items),
        evidence=Remark(),
    )
    return RuleFault(partly_read.RULE, fault)


def mark_redundant(inspection: Inspection, findings: Sequence[Finding]) -> list[Finding]:
    """Mark the findings about movement that only repeat an earlier finding, so that people are told once."""
    if any(found.rule == not_checked.RULE.name for found in findings):
        if inspection.level.settings.profile is not Profile.PLAYABLE:
            return list(findings)
        return [replace(found, is_echo=True) if _only_says_unread(found, findings) else found for found in findings]
    return [
        replace(found, is_echo=True) if _repeats(inspection, found, findings[:rank]) else found
        for rank, found in enumerate(findings)
    ]


def _only_says_unread(finding: Finding, findings: Sequence[Finding]) -> bool:
    """Whether a finding of a level that could not be judged adds nothing to the news that a piece is unread."""
    rule = RULES[finding.rule]
    if rule is not_checked.RULE:
        return any(other.rule == partly_read.RULE.name and other.severity is Severity.ERROR for other in findings)
    return finding.severity is Severity.WARNING and (rule.implies_motion or rule.level_wide)


def _repeats(inspection: Inspection, effect: Finding, findings: Sequence[Finding]) -> bool:
    if effect.rule not in (drift.RULE.name, not_at_rest.RULE.name):
        return False
    layout, tracks = inspection.layout, inspection.settling.run.tracks
    earlier = [found for found in findings if found.severity in (Severity.ERROR, effect.severity)]
    moved = [layout.index_of[name] for name in effect.objects]
    if effect.rule == not_at_rest.RULE.name:
        told = {name for found in earlier if found.rule == drift.RULE.name for name in found.objects}
        falls_later = any(not_at_rest.may_fall_later(inspection, index) for index in moved)
        return told.issuperset(effect.objects) and not falls_later
    # How far the gaps and overlaps that were reported in each structure can move it.
    explained: dict[Island | None, float] = {}
    for found in earlier:
        if RULES[found.rule].implies_motion and isinstance(found.evidence, Hover | Intersection):
            for island in {inspection.island_of.get(layout.index_of[name]) for name in found.objects}:
                distance = math.inf if found.measure is None else found.measure + layout.limits.drift
                explained[island] = max(explained.get(island, 0), distance)
    return all(tracks[index].peak <= explained.get(inspection.island_of[index], 0) for index in moved)
