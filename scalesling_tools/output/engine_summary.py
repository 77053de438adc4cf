"""The summary lines about the runs in the game's own engine."""

from collections import Counter
from collections.abc import Iterator, Sequence

from scalesling_tools.model import wording
from scalesling_tools.model.evidence import EngineMovement
from scalesling_tools.model.finding import Finding
from scalesling_tools.model.report import Report
from scalesling_tools.output.text_tables import drift_text


def engine_lines(reports: Sequence[Report]) -> Iterator[str]:
    by_engine: dict[str, list[tuple[float, Report]]] = {}
    for report in reports:
        if ran := report.engine:
            by_engine.setdefault(f"{ran.name} {ran.version}".strip(), []).append((ran.max_drift, report))
    for engine, runs in by_engine.items():
        drift, worst = max(runs, key=lambda run: run[0])
        yield f"Largest drift in {engine}: {drift_text(drift, worst.unit)} {worst.unit}, in {worst.address}."


def is_cured_by_substeps(finding: Finding) -> bool:
    return isinstance(finding.evidence, EngineMovement) and finding.evidence.substeps is not None


def substep_advice(reports: Sequence[Report]) -> str | None:
    """One line of advice, if more substeps would cure several levels at once."""
    moved = [
        finding.evidence
        for report in reports
        for finding in report.findings
        if isinstance(finding.evidence, EngineMovement)
    ]
    needs = Counter(movement.substeps for movement in moved if movement.substeps)
    if needs.total() < 2:
        return None
    (least, cured), *more = sorted(needs.items())
    advice = f"Of the {len(moved)} sound levels that move in the game's engine, {cured} "
    advice += f"{'stands' if cured == 1 else 'stand'} with {least} substeps"
    advice += "".join(f", {count} more with {substeps}" for substeps, count in more)
    usual = max(sorted(needs), key=needs.__getitem__)
    return f"{advice}. The engine's step is at fault there, not the levels. {wording.substep_cure(usual)}."
