"""Separates a run's reports into those of levels and those of scenes that were passed over."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from scalesling_tools.model.errors import IncompleteError
from scalesling_tools.model.level_names import mentions_a_level
from scalesling_tools.model.report import Report
from scalesling_tools.model.wording import counted

_MOST_LISTED = 12


class Sifted(NamedTuple):
    levels: list[Report]
    passed_over: list[Report]

    def require_a_level(self) -> "Sifted":
        if self.levels or not self.passed_over:
            return self
        common = Counter(report.passed_over for report in self.passed_over)
        # The likeliest level comes first.
        ranked = sorted(
            self.passed_over, key=lambda report: (not mentions_a_level(report.path), common[report.passed_over])
        )
        lines = [f"  {report.path}: {report.passed_over}" for report in ranked]
        more = [f"  and {len(lines) - _MOST_LISTED} more"] * (len(lines) > _MOST_LISTED)
        advice = (
            "If one of these is a level, cure its reason or name it on the command line. If the levels are data files, "
            "run `scalesling init FILES`. If scripts build them, use `scalesling check --run`. "
            'If their blocks are frozen until play begins, add `held: ["!Block*"]` to scalesling.yaml, by their names.'
        )
        raise IncompleteError(
            f"no level found among {counted(len(lines), 'scene')}:", [*lines[:_MOST_LISTED], *more, advice]
        )


def sift(reports: Iterable[Report]) -> Sifted:
    """Separate the reports. A fault of the whole project, which each of its levels repeats, is kept once."""
    found, said = Sifted([], []), set()
    for report in reports:
        cause = report.of_project and report.findings[0].message
        if not (cause and cause in said):
            (found.passed_over if report.passed_over else found.levels).append(report)
        said.add(cause)
    return found
