"""The HTML report: one file, with nothing to fetch."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from markupsafe import Markup

from scalesling_tools.check.tables import drift_rows
from scalesling_tools.inspection.inspection import Inspection
from scalesling_tools.model.finding import Severity
from scalesling_tools.model.report import DriftRow, Outcome, Report
from scalesling_tools.pictures.drawing import MOST_MARKS, draw, thumbnail_paths
from scalesling_tools.pictures.replays import Replay, replays_of
from scalesling_tools.pictures.templating import environment
from scalesling_tools.reporting.text import by_cause, messages, summary
from scalesling_tools.reporting.text_tables import drift_text, motion_text

# Only this many levels, the worst, get a full picture, a replay and a drift table.
MOST_IN_FULL = 100
_MOST_DRIFT_ROWS = 200


@dataclass(frozen=True)
class Detail:
    picture: Markup
    replays: list[Replay]
    marked: list[list[int]]
    """For each finding, its objects' places in the file."""
    drifts: list[DriftRow]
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
    def rank(self) -> tuple[object, ...]:
        """Worst first: unreadable, then what falls, then by errors, warnings and the smallest margin."""
        report, (errors, warnings) = self.report, self.counts
        fall = -(report.peak_drift or 0) if report.outcome is Outcome.COLLAPSES else 0
        return self.thumbnail is not None, not errors, fall, -errors, -warnings, report.tilt_margin or 0, report.path


def card_for(inspection: Inspection, report: Report) -> Card:
    drawing = draw(inspection, report, report.name or report.path)
    macros = environment().get_template("level.svg").module
    rows = sorted(drift_rows(inspection), key=lambda row: -(row.peak or row.drift)) if inspection.simulated else []
    detail = Detail(
        picture=macros.scene(drawing),  # type: ignore[attr-defined]
        replays=list(replays_of(inspection, report, drawing.view)),
        marked=[mark.objects for mark in drawing.marks],
        drifts=rows[:_MOST_DRIFT_ROWS],
        objects=len(rows),
    )
    thumbnail = macros.thumbnail(drawing, thumbnail_paths(inspection, drawing.view))  # type: ignore[attr-defined]
    return Card(replace(report, drift=None, motion=None), thumbnail, detail)


def worst_first(cards: Iterable[Card]) -> list[Card]:
    """Details are let go as worse levels arrive, so that ten thousand levels fit in memory."""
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


def render_page(cards: list[Card]) -> str:
    return (
        environment()
        .get_template("report.html")
        .render(
            cards=cards,
            summary=summary([card.report for card in cards]).plain,
            left_out=sum(card.thumbnail is not None and card.detail is None for card in cards),
            by_cause=by_cause,
            drift_text=drift_text,
            motion_text=motion_text,
            most_in_full=MOST_IN_FULL,
            most_findings=MOST_MARKS,
        )
    )
