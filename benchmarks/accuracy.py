"""How often the verdicts are right on levels whose answers are known."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks import outside
from scalesling_tools import Report, check_level, load_level
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.rule import Family
from scalesling_tools.verdict.reports import run_rules


def show(what: str, outcomes: Sequence[bool]) -> None:
    print(f"{what}: {sum(outcomes)} of {len(outcomes)}")


def blames_support(report: Report) -> bool:
    return any(finding.rule in ("unsupported", "floating") for finding in report.findings)


def alone(family: Family, path: Path) -> Report:
    return run_rules(Inspection(load_level(path)), family)


def main() -> None:
    outside.require_shared()
    standing = [check_level(load_level(path)) for path in outside.forts("standing")]
    show("standing forts with no error", [report.ok for report in standing])
    print(f"largest drift in a standing fort: {max(report.max_drift or 0 for report in standing):.1f} px")
    margins = {row["file"]: float(row["degrees"]) for row in outside.table(outside.SHARED / "forts/tilt-margins.tsv")}
    errors = [abs((report.tilt_margin or 0) - margins[Path(report.path).name]) for report in standing]
    show(f"tilt margins within 0.25 degrees (largest error {max(errors):.2f})", [error <= 0.25 for error in errors])
    falling = outside.forts("falling")
    show("falling forts caught by supports", [blames_support(alone(Family.SUPPORTS, path)) for path in falling])
    show("falling forts caught by settle", [not alone(Family.SETTLE, path).ok for path in falling])
    for kind, outcome in (("dragged/settles", "pass"), ("dragged/collapses", "fail"), ("falling", "fail")):
        reports = [check_level(load_level(path, profile="playable")) for path in outside.forts(kind)]
        show(f"{kind} forts that {outcome} under playable", [report.ok == (outcome == "pass") for report in reports])

    labelled = [
        (check_level(load_level(path, preset=preset)), row["stable"] == "1")
        for path, preset, row in outside.science_birds("labels.tsv")
    ]
    show("Science Birds verdicts that agree", [report.ok == stable for report, stable in labelled])
    show("the same, by drift alone", [((report.max_drift or 0) < 0.1) == stable for report, stable in labelled])
    show(
        "stable levels called unsupported or floating",
        [blames_support(report) for report, stable in labelled if stable],
    )


if __name__ == "__main__":
    main()
