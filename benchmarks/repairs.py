"""How much `fix` repairs, and whether it ever makes a level worse. Nothing is written."""

import time
from collections import Counter
from pathlib import Path

from benchmarks import outside
from scalesling_tools import LevelError, Report
from scalesling_tools.fixes.repair import Repair, repair
from scalesling_tools.fixes.scope import RepairScope
from scalesling_tools.model.settings import Profile
from scalesling_tools.readers.loader import Loader
from scalesling_tools.rules.configs import NO_CONFIG, load_config
from scalesling_tools.rules.rule import Family


def repaired(path: Path, preset: str | None = None) -> Repair:
    loader = Loader(NO_CONFIG, preset=preset)
    return repair(loader.load(path), RepairScope(), Family.ALL)


def errors(report: Report) -> Counter[str]:
    return Counter(finding.rule for finding in report.findings if finding.severity == "error")


def settle_dragged_forts() -> None:
    start, loader = time.process_time(), Loader(NO_CONFIG)
    forts = [
        repair(loader.load(path), RepairScope(settle=True), Family.ALL) for path in outside.forts("dragged/settles")
    ]
    seconds = (time.process_time() - start) / len(forts)
    print(f"dragged forts that pass exact: {sum(fort.unrepaired.ok for fort in forts)} of {len(forts)}")
    print(f"  after fix --settle: {sum(fort.report.ok for fort in forts)}, at {seconds:.2f} s of CPU a level")


def settle_games() -> None:
    for profile in Profile:
        levels = [
            repair(Loader(load_config(config), profile=profile).load(path), RepairScope(settle=True), Family.ALL)
            for path, config in outside.game_levels()
        ]
        for state, when in (("unrepaired", "as they are"), ("report", "after fix --settle")):
            reports = [getattr(level, state) for level in levels]
            outcomes = dict(Counter(str(report.outcome) for report in reports))
            failing = sum(not report.ok for report in reports)
            print(f"levels of public games that fail {profile}, {when}: {failing} of {len(levels)}; {outcomes}")


def main() -> None:
    outside.require_shared()
    forts = [repaired(path) for path in outside.forts("mistyped")]
    print(f"mistyped forts that pass after fix: {sum(fort.report.ok for fort in forts)} of {len(forts)}")
    settle_dragged_forts()
    settle_games()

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
