"""The one policy that turns a level's faults into its findings and its outcome.

The rules report every fault that they see. Under `--run`, those that the game did not show are dropped, and so are the
effects of a body that it built wrongly. `decide` then takes these steps, in this order:

1. Each structure gets an outcome, on its own.
2. The profile chooses which of its faults are worth saying. Lone bodies that a script may hold get one question.
3. A fault that something unread, or a wrong setting, could explain is only a warning.
4. The level's outcome is the worst among the structures that have no such fault.
5. Waivers remove their own rule's faults. They come this late so that they can change nothing else.
6. What is left is worded, gets its severity, and cites any mistake in the scene that explains it.

A baseline, if there is one, is applied to the finished findings: see `baseline`.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.finding import Finding, Severity
from scalesling_tools.model.report import NO_LENIENCY, Leniency, Outcome
from scalesling_tools.model.settings import Profile
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.islands import Island
from scalesling_tools.rules import not_checked, partly_read
from scalesling_tools.rules.registry import RULES
from scalesling_tools.rules.rule import Concern, Family, Rule
from scalesling_tools.verdict.causes import (
    mark_redundant,
    mistakes_behind,
    perhaps_held,
    question_about,
    with_mistakes_cited,
)
from scalesling_tools.verdict.downgrades import Omissions
from scalesling_tools.verdict.hints import Hint, hint_for, leniency_for
from scalesling_tools.verdict.mismatches import without_effects
from scalesling_tools.verdict.profile import under_profile
from scalesling_tools.verdict.rule_faults import RuleFault, as_findings, faults_of, not_checked_fault
from scalesling_tools.verdict.structures import JudgedStructure, island_for, judge_structures
from scalesling_tools.verdict.waivers import is_waived

_SIMULATED = (Family.ALL, Family.SETTLE)
_PHYSICAL = (*_SIMULATED, Family.OVERLAPS, Family.SUPPORTS)
MOTION_RULES = [rule for rule in RULES.values() if rule.implies_motion]
UNSETTLED_RULES = [rule for rule in RULES.values() if rule.implies_motion or rule.concern is Concern.ENGINE]
Structures = dict[Island, JudgedStructure]


class Verdict(NamedTuple):
    """A level's findings and its outcome."""

    findings: list[Finding]
    outcome: Outcome | None
    hint: str | None
    passes_with: Leniency


def decide(inspection: Inspection, family: Family = Family.ALL) -> Verdict:
    level, unread = inspection.level, Omissions(inspection)
    rule_faults = _confirmed_by_recording(
        inspection, faults_of(inspection, [rule for rule in RULES.values() if rule.runs_in(family)], family)
    )
    rule_faults = without_effects(inspection, rule_faults)
    is_checked = family in _PHYSICAL and not any(rule_fault.rule is not_checked.RULE for rule_fault in rule_faults)
    hint = (
        hint_for(inspection, any(rule_fault.rule.implies_motion for rule_fault in rule_faults)) if is_checked else None
    )

    structures = _structures(inspection, rule_faults, family)
    if structures is not None:
        rule_faults = under_profile(inspection, rule_faults, structures)
        if unsure := perhaps_held(inspection):
            rule_faults = [
                rule_fault
                for rule_fault in rule_faults
                if rule_fault.rule.mistake or island_for(inspection, rule_fault) not in unsure
            ]
            rule_faults.append(question_about(inspection, unsure))
            structures = {island: structure for island, structure in structures.items() if island not in unsure} or None
    rule_faults = [_with_excuse(inspection, rule_fault, unread, hint) for rule_fault in rule_faults]

    if hint and hint.explains_findings:
        cause = "the level is either broken or misread, so its faults are only listed"
        rule_faults.append(not_checked_fault(cause, "follow the hint, and check it again"))

    judged = [structure for structure in (structures or {}).values() if not unread.may_explain(structure)]
    outcome = max((structure.outcome for structure in judged), key=[*Outcome].index, default=Outcome.STANDS)
    if level.unread and family in _PHYSICAL and not (judged or (structures is None and inspection.layout.movable)):
        rule_faults.append(
            not_checked_fault("no structure could be judged without what was not read", "see what is partly read")
        )
        structures = None

    findings = as_findings(inspection, [rule_fault for rule_fault in rule_faults if not is_waived(level, rule_fault)])
    findings = mark_redundant(inspection, with_mistakes_cited(inspection, findings))
    if (
        structures is None
        or (hint and hint.explains_findings)
        or not _reports_outcome(inspection, family, outcome, findings)
    ):
        return Verdict(findings, None, hint and hint.text, NO_LENIENCY)
    leniency = NO_LENIENCY if mistakes_behind(inspection) else leniency_for(inspection, outcome, judged, findings)
    return Verdict(findings, outcome, hint and hint.text, leniency)


def findings_of(inspection: Inspection, rules: Iterable[Rule]) -> list[Finding]:
    """Return what some rules find under the `exact` profile, less what is waived."""
    return as_findings(
        inspection,
        [rule_fault for rule_fault in faults_of(inspection, rules) if not is_waived(inspection.level, rule_fault)],
    )


def _confirmed_by_recording(inspection: Inspection, rule_faults: list[RuleFault]) -> list[RuleFault]:
    """Drop motion faults for bodies that did not move in the game. Statics knows nothing of its scripts."""
    if not inspection.level.recorded:
        return rule_faults
    layout, tracks = inspection.layout, inspection.settling.run.tracks
    moved = {
        layout.item(index).name
        for index, track in tracks.items()
        if track.peak > layout.tolerances.visible_move or index in inspection.fallen
    }
    is_exact = inspection.level.settings.profile is Profile.EXACT
    return [
        rule_fault
        for rule_fault in rule_faults
        if not rule_fault.rule.implies_motion
        or (is_exact and rule_fault.rule.concern is Concern.PLACEMENT)
        or moved & {*rule_fault.fault.objects}
    ]


def _structures(inspection: Inspection, rule_faults: Sequence[RuleFault], family: Family) -> Structures | None:
    """Judge each structure. None if the command does not simulate, or the simulation gave up."""
    level = inspection.level
    is_needed = level.settings.profile is Profile.PLAYABLE or (bool(level.unread) and family is Family.SUPPORTS)
    if family in _SIMULATED or (is_needed and any(rule_fault.rule.implies_motion for rule_fault in rule_faults)):
        with suppress(UndecidedError):
            return judge_structures(
                inspection,
                rule_faults
                if family is Family.ALL
                else _confirmed_by_recording(inspection, faults_of(inspection, MOTION_RULES)),
            )
    return None


def _with_excuse(inspection: Inspection, rule_fault: RuleFault, unread: Omissions, hint: Hint | None) -> RuleFault:
    if (
        hint
        and hint.explains_findings
        and rule_fault.rule.concern not in (Concern.CHECKING, Concern.FILE, Concern.GAME)
    ):
        return rule_fault._replace(excuse="")
    # To waive `partly-read` is to vouch that what was not read makes no difference.
    omission = None if inspection.level.waives(partly_read.RULE.name) else unread.explaining(rule_fault)
    return rule_fault._replace(excuse=unread.excuse_for(omission)) if omission else rule_fault


def _reports_outcome(inspection: Inspection, family: Family, outcome: Outcome, findings: Sequence[Finding]) -> bool:
    """Whether this command should state the level's outcome, given the rules that it ran."""
    if family in _SIMULATED:
        return True
    has_error = any(found.severity is Severity.ERROR for found in findings)
    return inspection.level.settings.profile is Profile.PLAYABLE and (has_error or outcome is not Outcome.COLLAPSES)
