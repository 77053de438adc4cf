"""How much `fix` repairs, and whether it ever makes a level worse. Nothing is written."""

from collections import Counter
from pathlib import Path

from benchmarks import outside
from scalesling_tools import LevelError, Report
from scalesling_tools.check.configs import NO_CONFIG
from scalesling_tools.fixes.repair import Repair, repair
from scalesling_tools.fixes.scope import Scope
from scalesling_tools.readers.loader import Loader
from scalesling_tools.rules.rule import Family


def repaired(path: Path, preset: str | None = None) -> Repair:
    loader = Loader(NO_CONFIG, preset=preset)
    return repair(loader.load(path), Scope(), Family.ALL)


def errors(report: Report) -> Counter[str]:
    return Counter(finding.rule for finding in report.findings if finding.severity == "error")


def main() -> None:
    outside.require_shared()
    forts = [repaired(path) for path in outside.forts("mistyped")]
    print(f"mistyped forts that pass after fix: {sum(fort.report.ok for fort in forts)} of {len(forts)}")

    levels = []
    for path, preset, _ in outside.science_birds("index.tsv"):
        try:
            levels.append(repaired(path, preset))
        except LevelError:
            continue
    failing = [level for level in levels if not level.unrepaired.ok]
    before, after = (
        sum(errors(getattr(level, state))["overlap"] for level in levels) for state in ("unrepaired", "report")
    )
    print(f"unlabelled Science Birds levels read: {len(levels)}, with errors: {len(failing)}")
    print(f"  pass after fix: {sum(level.report.ok for level in failing)}")
    changed = [level for level in failing if level.after.source != level.before.source]
    print(f"  changed but still failing: {sum(not level.report.ok for level in changed)}")
    print(f"  overlaps parted: {before - after} of {before}")
    print(f"  gained an error: {sum(bool(errors(level.report) - errors(level.unrepaired)) for level in levels)}")


if __name__ == "__main__":
    main()
