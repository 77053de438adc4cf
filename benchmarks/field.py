"""The first run on each game in a folder, with no config. Give the folder; it is only read."""

import json
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path


def first_run(game: Path) -> list[object]:
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", "scalesling_tools", "check", "--format", "json"],
        cwd=game,
        capture_output=True,
        text=True,
        check=False,
    )
    head: list[object] = [game.name, done.returncode, f"{time.perf_counter() - start:.1f}"]
    if not done.stdout:
        return [*head, 0, "", "", "", done.stderr.partition("\n")[0][:80]]
    report = json.loads(done.stdout)
    levels = report["levels"]
    outcomes = Counter(level["outcome"] or "not judged" for level in levels)
    errors = Counter(
        finding["rule"] for level in levels for finding in level["findings"] if finding["severity"] == "error"
    )
    tallies = (", ".join(f"{count} {name}" for name, count in sorted(counts.items())) for counts in (outcomes, errors))
    return [*head, len(levels), len(report["passed_over"]), sum(len(level["held"]) for level in levels), *tallies]


if __name__ == "__main__":
    print("| game | exit | seconds | levels | passed over | held | outcomes | errors |\n" + "|---" * 8 + "|")
    for folder in sorted(filter(Path.is_dir, Path(sys.argv[1]).iterdir())):
        print("|", " | ".join(map(str, first_run(folder))), "|", flush=True)
