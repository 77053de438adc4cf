"""What `diff` found, in words: for a terminal, and as Markdown for a pull request."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rich.text import Text

from scalesling_tools.compare.changes import ChangeKind, LevelChange
from scalesling_tools.compare.levels import LevelDiff
from scalesling_tools.compare.snapshots import Snapshot
from scalesling_tools.model.finding import Finding, Severity
from scalesling_tools.model.numbers import in_full
from scalesling_tools.model.report import Outcome, Report
from scalesling_tools.model.wording import counted, listed
from scalesling_tools.output.escaping import as_markdown, inert
from scalesling_tools.output.shared_causes import messages, said_once
from scalesling_tools.output.text import finding_lines, summary

_STYLES = {ChangeKind.ADDED: "green", ChangeKind.REMOVED: "red", ChangeKind.MOVED: "cyan", ChangeKind.CHANGED: "cyan"}
# Further levels get one line each, and further changes to a level are only counted.
_LEVELS_IN_FULL, _CHANGES_IN_FULL = 10, 20
# GitHub drops a step summary of more than 1 MiB.
_MOST_ROWS, _LONGEST_TEXT = 200, 400


class ChangeRow(NamedTuple):
    """One line for all the objects to which the same thing was done."""

    kind: ChangeKind
    text: str
    changes: Sequence[LevelChange]


def _win(level: Snapshot) -> str | None:
    if not level.win:
        return None
    if not level.win.won:
        return "lost"
    return counted(level.win.stars, "star") if level.win.stars else "holds"


MEASURES: dict[str, Callable[[Snapshot], str | None]] = {
    "outcome": lambda level: level.report.outcome or ("no verdict" if level.is_read else "not read"),
    "tilt margin": lambda level: None if level.report.tilt_margin is None else f"{level.report.tilt_margin:.1f}°",
    "points": lambda level: in_full(level.report.total_points) if level.report.total_points else None,
    "saved win": _win,
}


def measures_of(diff: LevelDiff) -> dict[str, str]:
    """Each measure that either version has, as `before → after`, or once if it is the same."""
    found = {}
    for name, measure in MEASURES.items():
        values = [measure(side) for side in (diff.before, diff.after) if side]
        if any(values):
            found[name] = " → ".join(dict.fromkeys(value or "none" for value in values))
    return found


def title_of(diff: LevelDiff) -> str:
    address = diff.latest.report.address
    if not (diff.before and diff.after):
        return f"{address} ({'new' if diff.after else 'removed'})"
    return address if diff.before.report.address == address else f"{address} (was {diff.before.report.address})"


def change_rows(diff: LevelDiff) -> list[ChangeRow]:
    if not (diff.before and diff.after):
        objects = [change for change in diff.changes if change.old or change.new]
        return [ChangeRow(objects[0].kind, counted(len(objects), "object"), objects)] if objects else []
    groups: dict[tuple[ChangeKind, str], list[LevelChange]] = {}
    for change in diff.changes:
        groups.setdefault((change.kind, change.detail), []).append(change)
    rows = []
    for (kind, detail), changes in groups.items():
        names = listed(change.label for change in changes)
        if len(changes) == 1 and changes[0].line:
            path, line = changes[0].line
            names += f" (line {line}{'' if path == diff.after.report.path else f' of {path}'})"
        rows.append(ChangeRow(kind, f"{names}: {detail}" if detail else names, changes))
    return rows


def cured_findings(diff: LevelDiff) -> list[Finding]:
    """The old findings of rules that the level no longer breaks. There are none if it has begun to collapse."""
    if not (diff.before and diff.after and diff.after.is_read):
        return []
    if diff.after.report.outcome is Outcome.COLLAPSES is not diff.before.report.outcome:
        return []
    broken = {finding.rule for finding in diff.after.report.findings}
    return [finding for finding in messages(diff.before.report) if finding.rule not in broken]


def headline(ref: str, diffs: Sequence[LevelDiff]) -> str:
    ref = re.sub(r"^([0-9a-f]{10})[0-9a-f]{30,}$", r"\1", ref)
    if not diffs:
        return f"No level differs from {ref}."
    ranked = ", most affected first" if len(diffs) > 1 else ""
    return f"{counted(len(diffs), 'level')} {'differs' if len(diffs) == 1 else 'differ'} from {ref}{ranked}."


def current_reports(diffs: Sequence[LevelDiff]) -> list[Report]:
    return [diff.after.report for diff in diffs if diff.after]


def review_lines(ref: str, diffs: Sequence[LevelDiff], verbose: bool) -> Iterator[Text]:
    yield Text(inert(headline(ref, diffs)), "bold")
    reports = current_reports(diffs)
    findings = iter(said_once(reports, verbose))
    for rank, diff in enumerate(diffs):
        in_full_detail = verbose or rank < _LEVELS_IN_FULL
        if in_full_detail or rank == _LEVELS_IN_FULL:
            yield Text()
        measures = "; ".join(f"{name} {text}" for name, text in measures_of(diff).items())
        yield Text.assemble((f"{inert(title_of(diff))}:", "bold"), f" {measures}")
        if in_full_detail:
            yield from _detail_lines(diff, verbose)
        for finding in next(findings) if diff.after else ():
            if in_full_detail or finding.severity is Severity.ERROR:
                yield from finding_lines(finding, with_source=in_full_detail)
    if len(diffs) > _LEVELS_IN_FULL and not verbose:
        yield Text(f"--verbose shows the changes and warnings of the last {len(diffs) - _LEVELS_IN_FULL} too.")
    if reports:
        yield from (Text(), summary(reports, verbose))


def _detail_lines(diff: LevelDiff, verbose: bool) -> Iterator[Text]:
    rows = change_rows(diff)
    for row in rows if verbose else rows[:_CHANGES_IN_FULL]:
        yield Text.assemble("  ", (row.kind, _STYLES[row.kind]), f" {inert(row.text)}")
    if len(rows) > _CHANGES_IN_FULL and not verbose:
        yield Text(f"  and {len(rows) - _CHANGES_IN_FULL} more; --verbose lists them")
    for finding in cured_findings(diff):
        yield Text.assemble("  ", (f"cured[{finding.rule}]", "bold green"), f": {inert(finding.message)}")


def review_markdown(ref: str, diffs: Sequence[LevelDiff]) -> str:
    lines = ["### What changed in the levels", "", _markdown(headline(ref, diffs)), ""]
    measures = [measures_of(diff) for diff in diffs[:_MOST_ROWS]]
    columns = [name for name in MEASURES if any(name in own for own in measures)]
    if diffs:
        lines += [f"| level | {' | '.join(columns)} |", "|---" * (len(columns) + 1) + "|"]
    for diff, own in zip(diffs, measures, strict=False):
        cells = (title_of(diff), *(own.get(name, "") for name in columns))
        lines.append(f"| {' | '.join(map(_markdown, cells))} |")
    if len(diffs) > _MOST_ROWS:
        lines += ["", f"{len(diffs) - _MOST_ROWS} more are in the log."]
    for diff in diffs[:_LEVELS_IN_FULL]:
        found = messages(diff.after.report) if diff.after else []
        lines += ["", f"#### {_markdown(title_of(diff))}", ""]
        lines += _bullets([(row.kind, row.text) for row in change_rows(diff)])
        lines += _bullets([(f"{new.severity}, {new.rule}", f"{new.path}:{new.line}: {new.message}") for new in found])
        lines += _bullets([(f"cured, {old.rule}", old.message) for old in cured_findings(diff)])
    return "\n".join([*lines, "", ""])


def _bullets(items: Sequence[tuple[str, str]]) -> list[str]:
    lines = [f"- **{kind}** {_markdown(text)}" for kind, text in items[:_CHANGES_IN_FULL]]
    return [*lines, f"- and {len(items) - _CHANGES_IN_FULL} more"] if len(items) > _CHANGES_IN_FULL else lines


def _markdown(text: str) -> str:
    return as_markdown(text[:_LONGEST_TEXT])
