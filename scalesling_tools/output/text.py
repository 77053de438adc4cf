"""The text report: each finding with its source line and cure, and then the summary."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rich.cells import cell_len
from rich.text import Text

from scalesling_tools.model.finding import Finding, Severity
from scalesling_tools.model.recording import MOST_LEVELS
from scalesling_tools.model.report import SECOND_COPY, Leniency, Outcome, Report
from scalesling_tools.model.wording import counted
from scalesling_tools.output.engine_summary import engine_lines, is_cured_by_substeps, substep_advice
from scalesling_tools.output.escaping import inert
from scalesling_tools.output.shared_causes import messages, said_once
from scalesling_tools.output.solutions import difficulty_lines, solution_lines
from scalesling_tools.output.text_tables import drift_text, table_lines
from scalesling_tools.rules.registry import RULES
from scalesling_tools.syntax.yaml import in_one_line

_FIXABLE = "[*]"
_LEAST_LEVELS_TO_RANK, _MOST_LEVELS_RANKED = 5, 10
_WAYS_OUT = {
    Leniency.FIX_SETTLE: "`scalesling fix --settle` puts it at rest.",
    Leniency.PLAYABLE: "For levels that are dragged in an editor, `profile: playable` in scalesling.yaml accepts that.",
}
_STYLES = {Severity.ERROR: "bold red", Severity.WARNING: "bold yellow"}


def text_lines(reports: Sequence[Report], passed_over: Sequence[Report] = (), verbose: bool = False) -> Iterator[Text]:
    hinted, advice = set(), substep_advice(reports)
    for report, findings in zip(reports, said_once(reports, verbose), strict=True):
        if report.hint and report.hint not in hinted:
            hinted.add(report.hint)
            yield Text.assemble(
                (f"{inert(report.path)}:", "bold"), " ", ("hint", "bold cyan"), f": {inert(report.hint)}"
            )
        yield from _change_lines(report)
        yield from table_lines(report)
        yield from solution_lines(report)
        shown_lines: set[tuple[str, int, int]] = set()
        for finding in findings:
            place = finding.path, finding.line, finding.column
            said = replace(finding, cure="") if advice and is_cured_by_substeps(finding) else finding
            yield from finding_lines(said, with_source=place not in shown_lines)
            shown_lines.add(place)
        if findings or (report.fixes and report.fixes.changes):
            yield Text()
    yield from difficulty_lines(reports)
    yield from _way_in_lines(reports)
    yield from _set_aside_lines(reports, passed_over, verbose)
    yield from _worst_level_lines(reports)
    if not any(report.solution for report in reports) or any(report.findings for report in reports):
        yield summary(reports, verbose)
    yield from outcome_lines(reports)
    yield from _second_opinion_lines(reports)
    yield from (Text(inert(line)) for line in (*engine_lines(reports), advice) if line)
    if standing := [report for report in reports if report.tilt_margin is not None]:
        least = min(standing, key=lambda report: report.tilt_margin or 0)
        where = inert(f"{least.called(least.tilt_object)} goes first in {least.address}")
        yield Text(f"Smallest tilt margin: {least.tilt_margin:.1f}°, where {where}.")
    yield from _fix_summary(reports)


def _way_in_lines(reports: Sequence[Report]) -> Iterator[Text]:
    if keys := next((report.way_in for report in reports if report.way_in), None):
        levels = keys.get("levels", 1)
        count = len(levels) if isinstance(levels, list) else int(str(levels))
        found = f"Found {counted(count, 'level')}{', and looked no further' if count >= MOST_LEVELS else ''}"
        yield Text(inert(f"{found}: `run: {in_one_line(dict(keys))}`. `scalesling init --run` writes that down."))


def _set_aside_lines(reports: Sequence[Report], passed_over: Sequence[Report], verbose: bool) -> Iterator[Text]:
    held = [f"{report.address}: {name} is held: {why}" for report in reports for name, why in report.held.items()]
    if not verbose:
        reasons = (scene.passed_over or "" for scene in passed_over)
        yield from (Text(inert(f"{reason}.")) for reason in reasons if reason.endswith(SECOND_COPY))
    if verbose:
        yield from (
            Text(inert(line))
            for line in (*held, *(f"{report.path}: passed over: {report.passed_over}" for report in passed_over))
        )
    elif held or passed_over:
        scenes = [f"passed over {counted(len(passed_over), 'scene')}"] if passed_over else []
        bodies = [f"held {len(held)} {'body' if len(held) == 1 else 'bodies'} still"] if held else []
        yield Text(f"{' and '.join(scenes + bodies).capitalize()}; --verbose says which, and why.")


def outcome_lines(reports: Sequence[Report]) -> Iterator[Text]:
    if any(report.findings and report.outcome in (Outcome.SETTLES, Outcome.COLLAPSES) for report in reports):
        every = Counter(report.outcome for report in reports)
        counts = [
            f"{every[outcome]} {outcome if every[outcome] == 1 else outcome.removesuffix('s')}"
            for outcome in Outcome
            if every[outcome]
        ]
        yield Text(f"Outcome: {', '.join(counts)}.")
    failing = [report.passes_with for report in reports if not report.ok]
    if failing and (ways := [advice for way, advice in _WAYS_OUT.items() if all(way in found for found in failing)]):
        yield Text(f"Every error is in a level that only settles. {' '.join(ways)}")
    if dropping := failing.count(Leniency.ANY_DROP):
        yield Text(
            f"In {counted(dropping, 'level')} things only drop straight down, and topple nothing. If the game drops "
            "them into place on purpose, add `limits: {fall: null}` to scalesling.yaml."
        )


def _worst_level_lines(reports: Sequence[Report]) -> Iterator[Text]:
    """In a run whose findings fill more than a screen, one line for each of the worst levels."""
    told = [(report, findings) for report, findings in zip(reports, said_once(reports), strict=True) if findings]
    if len(told) < _LEAST_LEVELS_TO_RANK:
        return

    def badness(report: Report, findings: Sequence[Finding]) -> tuple[bool, bool, int, int]:
        errors = sum(finding.severity is Severity.ERROR for finding in findings)
        return errors > 0, report.outcome is Outcome.COLLAPSES, errors, len(findings)

    told.sort(key=lambda pair: badness(*pair), reverse=True)
    yield Text("Worst first:", "bold")
    for report, findings in told[:_MOST_LEVELS_RANKED]:
        rules = {finding.rule: finding.severity for finding in sorted(findings, key=lambda found: found.severity)[::-1]}
        names = Text(", ").join(Text(rule, _STYLES[severity]) for rule, severity in reversed(rules.items()))
        outcome = "" if report.outcome in rules else f"{report.outcome or 'no verdict'}; "
        yield Text.assemble(f"  {inert(report.address)}: {outcome}", names)
    if len(told) > _MOST_LEVELS_RANKED:
        yield Text(f"  and {len(told) - _MOST_LEVELS_RANKED} more")


def _second_opinion_lines(reports: Sequence[Report]) -> Iterator[Text]:
    for judge, count in sorted(Counter(report.confirmed_in for report in reports if report.confirmed_in).items()):
        how = "Box2D, in several orders of creation" if judge == "box2d" else "our simulation, with small disturbances"
        yield Text(f"In {counted(count, 'level')} a possible collapse was decided by {how}.")


def _change_lines(report: Report) -> Iterator[Text]:
    fixes, path = report.fixes, inert(report.address)
    if not fixes:
        return
    for change in fixes.changes:
        verb = "fixed" if fixes.written else "would fix"
        place = f"{inert(change.path or report.path)}:{change.line}:"
        yield Text.assemble((place, "bold"), " ", (verb, "bold green"), f": {inert(change.message)}")
    for change in fixes.declined:
        place = f"{inert(change.path or report.path)}:{change.line}:"
        yield Text.assemble((place, "bold"), " ", ("not fixed", "bold"), f": {inert(change.message)}")
    if fixes.drift_before is not None and fixes.drift_after is not None:
        before, after = (
            f"{drift_text(drift, report.unit)} {inert(report.unit or '')}"
            for drift in (fixes.drift_before, fixes.drift_after)
        )
        yield Text.assemble((f"{path}:", "bold"), f" drift {before} before, {after} after")


def _fix_summary(reports: Sequence[Report]) -> Iterator[Text]:
    if fixed := [report.fixes for report in reports if report.fixes and report.fixes.changes]:
        changes = counted(sum(len(fixes.changes) for fixes in fixed), "change")
        yield Text(f"{'Made' if fixed[0].written else 'Would make'} {changes} in {counted(len(fixed), 'level')}.")
    unfixed = (report for report in reports if report.from_game and not report.fixes)
    if any(RULES[finding.rule].remedy for report in unfixed for finding in report.findings):
        yield Text("`scalesling fix --run` repairs what it can in the data, and proves each repair in the game.")
    if fixable := sum(finding.fixable for report in reports for finding in messages(report)):
        yield Text.assemble((_FIXABLE, "cyan"), f" {fixable} fixable with `scalesling fix`.")


def finding_lines(finding: Finding, with_source: bool) -> Iterator[Text]:
    style = _STYLES[finding.severity]
    yield Text.assemble(
        (f"{inert(finding.path)}:{finding.line}:{finding.column}:", "bold"),
        " ",
        (f"{finding.severity}[{finding.rule}]", style),
        f": {inert(finding.message)}",
        (f" {_FIXABLE}" if finding.fixable else "", "cyan"),
    )
    text, start, end, more = finding.excerpt
    gutter = " " * max(4, len(str(max((finding.line, *(line for line, _ in more))))) + 1)
    if with_source and text.strip():
        before, meant, after = (
            inert(part.replace("\t", "    ")) for part in (text[:start], text[start:end], text[end:])
        )
        shown = {line: inert(other.replace("\t", "    ")) for line, other in more} | {
            finding.line: before + meant + after
        }
        for line in sorted(shown):
            yield Text.assemble((f"{line:>{len(gutter)}} | ", "blue"), shown[line])
        if not more:
            yield Text.assemble(
                (f"{gutter} | ", "blue"), " " * cell_len(before), ("^" * max(1, cell_len(meant)), style)
            )
    if finding.cure:
        yield Text.assemble((f"{gutter} = ", "blue"), ("cure", "bold"), f": {inert(finding.cure)}")
    if finding.not_fixed:
        yield Text.assemble((f"{gutter} = ", "blue"), ("not fixed", "bold"), f": {inert(finding.not_fixed)}")


def no_findings(reports: Sequence[Report]) -> str:
    """What to say of levels that have no finding to show."""
    if all(report.has_no_problems for report in reports):
        return "no problems" if reports else "nothing to check"
    if any(report.baselined for report in reports):
        return "nothing new"
    partly = sum(not report.read_whole for report in reports)
    collapsing = sum(report.outcome is Outcome.COLLAPSES for report in reports)
    caveats = [f"{partly} only partly read"] if partly else []
    if collapsing:
        caveats.append(f"{counted(collapsing, 'collapse')} waived")
    return f"no findings, with {' and '.join(caveats)}"


def summary(reports: Sequence[Report], verbose: bool = False) -> Text:
    severities = [finding.severity for findings in said_once(reports, verbose) for finding in findings]
    checked = f"Checked {counted(len(reports), 'level')}: "
    known = sum(report.baselined for report in reports)
    end = f" ({counted(known, 'finding')} in the baseline)." if known else "."
    if any(report.only_opening for report in reports):
        end += " Only the level that the game opens with was run: `levels` and `enter` under `run` reach the others."
    if quick := [report.simulated_seconds or 0 for report in reports if report.cut_short]:
        end += f" In {counted(len(quick), 'level')}, --quick ran what is proved stable for only {min(quick):g} s."
    if not severities:
        style = "bold green" if all(report.has_no_problems for report in reports) else "bold"
        return Text.assemble(checked, (no_findings(reports), style), end)
    counts = [
        Text(counted(severities.count(severity), severity), _STYLES[severity])
        for severity in Severity
        if severity in severities
    ]
    affected = sum(bool(report.findings) for report in reports)
    return Text.assemble(checked, Text(" and ").join(counts), f" in {counted(affected, 'level')}", end)
