"""What `solve` found, in words and as a table."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from scalesling_tools.model import wording
from scalesling_tools.model.numbers import in_full, shown
from scalesling_tools.model.report import Report
from scalesling_tools.model.wording import counted
from scalesling_tools.output.escaping import inert
from scalesling_tools.output.text_tables import aligned


def solution_sentences(report: Report) -> list[str]:
    """Not finding a win is never worded as proof that there is none."""
    if not (found := report.solution):
        return []
    shots = f'--play "{",".join(map(str, found.shots))}"'
    if found.won and not found.shots:
        return ["Won before the first shot: settling destroys every target."]
    if found.won:
        stars = f" and {found.stars} of {counted(found.stars_on_offer, 'star')}" if found.stars_on_offer else ""
        allowed = "; `shots` is not set" if found.shots_allowed is None else f" of {found.shots_allowed}"
        return [
            f"Won for {in_full(found.score)} points{stars}, with {counted(len(found.shots), 'shot')}{allowed}.",
            f"An aim that is 1° or 2% off still wins {found.robustness:.0%} of the time.",
            f"Repeat it with {shots}.",
        ]
    if not found.targets_left:
        return ["There is no target, so there is nothing to win."]
    left, untouched = (wording.listed(map(report.called, names)) for names in (found.targets_left, found.untouched))
    result = f"{in_full(found.score)} points, and left {left} standing."
    if not found.searched:
        return [f"These shots do not win. They scored {result}"]
    return [
        f"No win was found in {counted(found.simulations, 'simulated shot')}; one may still exist.",
        f"The best try{f', {shots},' if found.shots else ''} scored {result}",
        *([f"Never touched: {untouched}."] if untouched else []),
        *(
            f"No opening admits the ball to {report.called(name)}: the widest is {shown(width)} {report.unit}, "
            f"and the ball {shown(ball)}."
            for name, width, ball in found.openings
        ),
    ]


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
                "-" if found.robustness is None else f"{found.robustness:.0%}",
            )
            for report, found in solved
        ]
        yield Text()
        yield from aligned(("level", "shots needed>", "best score>", "stars>", "rough aim wins>"), rows)
    if solved:
        yield Text()
        yield Text(f"Won {sum(found.won for _, found in solved)} of {counted(len(reports), 'level')}.")
