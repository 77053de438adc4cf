"""For `watch`: says which findings are new, changed or cured since a file was last checked."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.text import Text

from scalesling_tools.model.evidence import Remark
from scalesling_tools.model.finding import Finding
from scalesling_tools.model.report import Report
from scalesling_tools.model.wording import counted
from scalesling_tools.output.escaping import inert
from scalesling_tools.output.text import finding_lines, no_findings
from scalesling_tools.rules.registry import RULES
from scalesling_tools.rules.rule import Concern


class News:
    """Remembers each file's findings from one check to the next."""

    def __init__(self) -> None:
        self._known: dict[str, dict[tuple[object, ...], Finding]] = {}

    def lines(self, path: str, reports: Sequence[Report] | None) -> Iterator[Text]:
        """The lines to print for a file that was checked again.

        `reports` is None for a file that is no longer a level.
        """
        before, name = self._known.pop(path, {}), (f"{inert(path)}:", "bold")
        if reports is None or reports[0].passed_over:
            yield Text.assemble(name, f" passed over: {inert(reports[0].passed_over or '')}" if reports else " gone")
            return
        now = _keyed(reports)
        # A half-written file has cured nothing.
        unchecked = {key[0] for key, found in now.items() if RULES[found.rule].concern is Concern.CHECKING}
        unknown = {
            key: found
            for key, found in before.items()
            if not unchecked.isdisjoint((key[0], None)) and RULES[found.rule].concern is not Concern.CHECKING
        }
        self._known[path] = unknown | now
        new = [found for key, found in now.items() if key not in before]
        changed = [found for key, found in now.items() if key in before and before[key].message != found.message]
        cured = [found for key, found in before.items() if key not in self._known[path]]
        counts = {"new": new, "changed": changed, "cured": cured}
        said = ", ".join(f"{len(some)} {word}" for word, some in counts.items() if some) or "no change"
        yield Text.assemble(name, f" {said}; {counted(len(now), 'finding') if now else no_findings(reports)}")
        for found in cured:
            yield Text.assemble("  ", (f"cured[{found.rule}]", "bold green"), f": {inert(found.message)}")
        for found in (*new, *changed):
            yield from finding_lines(found, with_source=True)

    def note(self, path: str, reports: Sequence[Report]) -> None:
        self._known[path] = _keyed(reports)


def _keyed(reports: Sequence[Report]) -> dict[tuple[object, ...], Finding]:
    """The findings, keyed by what stays the same while lines move and numbers change."""
    keyed: dict[tuple[object, ...], Finding] = {}
    seen: Counter[tuple[object, ...]] = Counter()
    for report in reports:
        for found in report.findings:
            names = () if RULES[found.rule].level_wide else sorted(found.objects)
            key = (
                report.fragment,
                found.rule,
                *([found.evidence.subject] if isinstance(found.evidence, Remark) else names),
            )
            seen[key] += 1
            keyed[(*key, seen[key])] = found
    return keyed
