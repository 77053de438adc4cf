"""What `solve` found, in words and as a table."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from scalesling_tools.model import wording
from scalesling_tools.model.numbers import in_full, shown
from scalesling_tools.model.play import Solution
from scalesling_tools.model.report import Report
from scalesling_tools.model.wording import counted
from scalesling_tools.output.escaping import inert
from scalesling_tools.output.text_tables import aligned


def solution_sentences(report: Report) -> list[str]:
    """Sentences about a level's solution. Finding no win is never worded as proof that there is none."""
    if not (found := report.solution):
        return []
    if found.wins_itself:
        return [f"No win: {found.where}, every target is gone before the first shot."]
    if not (found.won or found.targets_left or found.controls):
        return ["There is no target, so there is nothing to win in our model."]
    return list(_won(found) if found.won else _not_won(report, found))


def _won(found: Solution) -> Iterator[str]:
    stars = f" and {found.stars} of {counted(found.stars_on_offer, 'star')}" if found.stars_on_offer else ""
    unsaid = "" if found.controls else "; `shots` is not set"
    allowed = unsaid if found.shots_allowed is None else f" of {found.shots_allowed}"
    points = f" for {in_full(found.score)} points{stars}" if found.has_score else ""
    saved = " It is the saved win." if found.is_saved else ""
    yield f"Won {found.where}{points}, with {counted(len(found.shots), 'shot')}{allowed}.{saved}"
    if found.robustness is not None:
        yield f"An aim that is 1° or 2% off still wins {found.robustness:.0%} of the time {found.where}."
    if found.needs_timing:
        yield "A player who waits longer between these shots gets another result in the game."
    yield f"Repeat it {found.where} {_how(found)}."


def _not_won(report: Report, found: Solution) -> Iterator[str]:
    left, untouched = (wording.listed(map(report.called, names)) for names in (found.targets_left, found.untouched))
    result = f"{in_full(found.score)} points" + (f", and left {left} standing." if left else ".")
    if not found.searched:
        yield f"These shots do not win {found.where}. They scored {result}"
        return
    yield f"No win was found in {counted(found.simulations, 'shot')} {found.where}; one may still exist."
    yield f"The best try {found.where}{f', {_how(found)},' if found.shots else ''} scored {result}"
    if untouched:
        yield f"Never touched {found.where}: {untouched}."
    for name, width, ball in found.openings:
        sizes = f"the widest is {shown(width)} {report.unit}, and the ball {shown(ball)}"
        yield f"No opening admits the ball to {report.called(name)} in our model: {sizes}."


def _how(found: Solution) -> str:
    if drags := found.drags:
        ends = ", then ".join(f"to ({x:g}, {y:g})" for _, (x, y) in drags)
        return "by dragging from ({:g}, {:g}) ".format(*drags[0][0]) + ends
    return f'with --play "{",".join(map(str, found.shots))}"'


def _difficulty(found: Solution) -> str:
    if not (found.difficulty and found.difficulty.attempts):
        return "-"
    low, high = found.difficulty.interval
    return f"{found.difficulty.wins / found.difficulty.attempts:.0%} ({100 * low:.0f} to {high:.0%})"


def solution_lines(report: Report) -> Iterator[Text]:
    if report.solution:
        first, *rest = map(inert, solution_sentences(report))
        style = "green" if report.solution.won else "red"
        yield Text.assemble((f"{inert(report.address)}:", "bold"), " ", (first, style))
        yield from (Text(f"  {sentence}") for sentence in rest)


def difficulty_lines(reports: Sequence[Report]) -> Iterator[Text]:
    solved = [(report, report.solution) for report in reports if report.solution]
    if len(solved) > 1:
        rows = [
            (
                report.address,
                "no win found" if found.fewest_shots is None else str(found.fewest_shots),
                in_full(found.score),
                f"{found.stars} of {found.stars_on_offer}" if found.stars_on_offer else "-",
                _difficulty(found),
            )
            for report, found in solved
        ]
        yield Text()
        heading = (
            f"level, {solved[0][1].where}",
            "shots needed>",
            "best score>",
            "stars>",
            "plausible attempts that win>",
        )
        yield from aligned(heading, rows)
    if solved:
        yield Text()
        yield Text(
            f"Won {sum(found.won for _, found in solved)} of {counted(len(reports), 'level')} {solved[0][1].where}."
        )
