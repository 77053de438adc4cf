"""The HTML report: one file, with nothing to fetch."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from urllib.parse import quote

from markupsafe import Markup

from scalesling_tools.model import wording
from scalesling_tools.model.finding import Severity
from scalesling_tools.model.numbers import rounded, shown
from scalesling_tools.model.report import DriftRow, Outcome, Report
from scalesling_tools.output.pictures.drawing import MOST_MARKS, draw, thumbnail_paths
from scalesling_tools.output.pictures.replays import Replay, replays_of, settlings_of
from scalesling_tools.output.pictures.templating import environment
from scalesling_tools.output.shared_causes import messages
from scalesling_tools.output.solutions import solution_sentences
from scalesling_tools.output.text import summary
from scalesling_tools.output.text_tables import drift_text
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.verdict.sifting import sift
from scalesling_tools.verdict.tables import drift_rows

# Only this many levels, the worst, get a full picture, a replay and a drift table.
MOST_IN_FULL = 100
_MOST_DRIFT_ROWS = 200


@dataclass(frozen=True)
class Detail:
    """The full picture, replays and drift table of one level."""

    picture: Markup
    replays: list[Replay]
    marked: list[list[int]]
    """For each finding, its objects' places in the file."""
    related: list[list[int]]
    """The same, of the other objects that its message names."""
    names: list[str]
    """For each finding, its objects' names, which last from one save to the next."""
    runs: list[str]
    drifts: list[list[tuple[DriftRow, float]]]
    """For each object and each run, its row and the furthest that it got."""
    objects: int


@dataclass(frozen=True)
class Card:
    """One level of the page."""

    report: Report
    thumbnail: Markup | None = None
    detail: Detail | None = None

    @property
    def counts(self) -> tuple[int, int]:
        severities = [finding.severity for finding in messages(self.report)]
        return severities.count(Severity.ERROR), severities.count(Severity.WARNING)

    @property
    def has_no_win(self) -> bool:
        return bool(self.report.solution and not self.report.solution.won)

    @property
    def status(self) -> str:
        errors, warnings = self.counts
        return "error" if errors or self.has_no_win else "warning" if warnings else "pass"

    @property
    def search_words(self) -> str:
        """What the page's filter looks in."""
        report, (errors, warnings) = self.report, self.counts
        words = [report.path, self.name, report.outcome, *sorted({finding.rule for finding in report.findings})]
        words += ["errors" if errors else None, "warnings" if warnings else None]
        words += ["error no win" if self.has_no_win else None, "passes" if self.status == "pass" else None]
        return " ".join(filter(None, words))

    @property
    def rank(self) -> tuple[object, ...]:
        """Worst first: unreadable, then what falls, then by errors, warnings and the smallest margin."""
        report, (errors, warnings) = self.report, self.counts
        fall = -(report.peak_drift or 0) if report.outcome is Outcome.COLLAPSES else 0
        fall = min(fall, -report.failing_engine.peak_drift) if report.failing_engine else fall
        passes = self.status != "error"
        margin = math.inf if report.tilt_margin is None else report.tilt_margin
        return self.thumbnail is not None, passes, fall, -errors, -warnings, margin, report.path

    @property
    def name(self) -> str | None:
        name = self.report.name
        return f"Level {name}" if name and name.isdigit() else name

    @property
    def anchor(self) -> str:
        return quote(self.report.address, errors="replace")

    @property
    def reason(self) -> str:
        """Why it ranks where it does, beside its counts."""
        report, found = self.report, self.report.solution
        said = (
            [
                f"won {found.where}, {wording.counted(found.stars, 'star')}"
                if found.won
                else f"no win found {found.where}"
            ]
            if found
            else []
        )
        if engine := report.failing_engine:
            said.append(f"moves {shown(engine.peak_drift)} {report.unit} in {engine.name}")
        elif report.outcome is Outcome.COLLAPSES:
            said.append(f"collapses, by {shown(report.peak_drift or 0)} {report.unit}")
        elif report.tilt_margin is not None:
            said.append(f"tilt margin {report.tilt_margin:.1f}°")
        elif report.outcome:
            said.append(report.outcome)
        return "; ".join(said)


def card_for(inspection: Inspection, report: Report) -> Card:
    drawing = draw(inspection, report, report.name or report.path)
    macros = environment().get_template("level.svg").module
    runs, index_of, items = settlings_of(inspection, report), inspection.layout.index_of, inspection.level.objects
    columns = (
        [(row, rounded(settling.run.tracks[index_of[row.object]].peak)) for row in drift_rows(inspection, settling)]
        for settling in runs.values()
    )
    rows = sorted(map(list, zip(*columns, strict=True)), key=lambda row: -row[0][1])
    detail = Detail(
        picture=macros.picture(drawing),  # type: ignore[attr-defined]
        replays=list(replays_of(inspection, report, drawing.view, drawing.demolition)),
        marked=[mark.objects for mark in drawing.marks],
        related=[mark.related for mark in drawing.marks],
        names=[json.dumps([items[index].name for index in mark.objects]) for mark in drawing.marks],
        runs=[f"in {where}" if where else "in our simulation" for where in runs],
        drifts=rows[:_MOST_DRIFT_ROWS],
        objects=len(rows),
    )
    thumbnail = macros.thumbnail(drawing, thumbnail_paths(inspection, drawing.view))  # type: ignore[attr-defined]
    return Card(replace(report, drift=None, motion=None), thumbnail, detail)


def worst_first(cards: Iterable[Card]) -> list[Card]:
    """Sort the cards, worst first.

    Details are let go as worse levels arrive, so that ten thousand levels fit in memory.
    """
    full: list[Card] = []
    brief: list[Card] = []

    def trim() -> None:
        full.sort(key=lambda card: card.rank)
        brief.extend(replace(card, detail=None) for card in full[MOST_IN_FULL:])
        del full[MOST_IN_FULL:]

    for card in cards:
        full.append(card)
        if len(full) >= 2 * MOST_IN_FULL:
            trim()
    trim()
    return sorted(full + brief, key=lambda card: card.rank)


def render_page(cards: list[Card], follow: tuple[str, str] | None = None, notice: str = "") -> str:
    """The page's HTML.

    `follow` is a script that says which version of the page is the latest, and this one's version.
    """
    kept = {id(report) for report in sift(card.report for card in cards).levels}
    cards = [card for card in cards if id(card.report) in kept]
    return (
        environment()
        .get_template("report.html")
        .render(
            cards=cards,
            summary=summary([card.report for card in cards]).plain,
            left_out=sum(card.thumbnail is not None and card.detail is None for card in cards),
            follow=follow,
            messages=messages,
            solution_sentences=solution_sentences,
            notice=notice,
            drift_text=drift_text,
            furthest_move=_furthest_move,
            most_in_full=MOST_IN_FULL,
            most_findings=MOST_MARKS,
        )
    )


def _furthest_move(report: Report) -> str:
    distance = drift_text(report.peak_drift or 0, report.unit)
    return f"moves {shown(float(distance))} {report.unit} at the furthest" if float(distance) else "nothing moves"
