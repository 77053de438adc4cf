"""Our reading of seeded scenes beside the real Godot's: shapes, masses, centres of mass, outcomes, and repairs.

Give the number of scenes, 500 by default, which takes about ten minutes. docs/development.md says where Godot is found.
"""

import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks import outside
from benchmarks.godot_scenes import Scene
from scalesling_tools import check_level, load_level
from scalesling_tools.game.godot import IN_GODOT_3
from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.layout import block_size, solid_of

Seen = dict[str, dict[str, Any]]


def godot(version: int) -> str | None:
    own = str(outside.ROOT / ".ci/godot4") if (outside.ROOT / ".tools/godot4").is_dir() else "godot4"
    return shutil.which("godot3-server" if version == 3 else os.environ.get("GODOT") or own)


def in_engine(folder: Path, names: Sequence[str], version: int) -> list[Seen]:
    text = Path(__file__).with_name("godot_probe.gd").read_text()
    for new, old in IN_GODOT_3.items() if version == 3 else ():
        text = text.replace(new, old)
    (folder / "probe.gd").write_text(text)
    command = [
        godot(version) or "",
        "--path",
        str(folder),
        "--fixed-fps",
        "60",
        "-s",
        "probe.gd",
        *(["--headless"] if version == 4 else []),
    ]
    done = subprocess.run(
        command,
        env=os.environ | {"SCENES": ",".join(names)},
        capture_output=True,
        text=True,
        timeout=60 + len(names),
        check=False,
    )
    found = [json.loads(line[7:]) for line in done.stdout.splitlines() if line.startswith("BODIES ")]
    assert len(found) == len(names), done.stderr[:2000]
    return found


def verdict(path: Path, seen: Seen) -> str:
    level = load_level(path)
    for name, theirs in seen.items():
        ours = level.by_name[name]
        if math.dist(solid_of(ours).bounds, theirs["bbox"]) > 0.1:
            return "shape differs"
        if ours.loose and not math.isclose(ours.mass, theirs["mass"], rel_tol=1e-4):
            return "mass differs"
        if ours.loose and not ours.fixed_rotation and math.dist(figure_of(ours.shape).centroid, theirs["centre"]) > 0.1:
            return "centre of mass differs"
    if level.unread:
        return "partly read"
    report, limits = check_level(level), level.settings.limits
    fall = (limits.fall or 0) * block_size(level.objects)
    share = max(max(motion["turn"] / limits.turn, motion["shift"] / fall) for motion in seen.values())
    # Marginal is within a factor of two of a limit in the engine, or within a degree or a pixel of tipping.
    margins = [report.tilt_margin, *(finding.data.get("overhang") or None for finding in report.findings)]
    if 0.5 < share < 2 or any(isinstance(margin, float) and margin < 1 for margin in margins):
        return "marginal"
    return "agrees" if (report.outcome == "collapses") == (share > 1) else "outcome differs"


def compare(folder: Path, version: int, count: int) -> dict[str, str]:
    (folder / "project.godot").write_text(f"config_version={version + 1}\n[physics]\n2d/default_gravity=980\n")
    names = [Scene(folder, f"level-{rank}", version).name for rank in range(count)]
    return {
        name: verdict(folder / f"{name}.tscn", seen)
        for name, seen in zip(names, in_engine(folder, names, version), strict=True)
    }


def repaired(folder: Path, version: int, names: Sequence[str]) -> dict[str, float]:
    """How far anything moves in the engine, in each scene that `fix --settle` changes and then passes."""
    command = [sys.executable, "-m", "scalesling_tools", "fix", "--settle", "--profile", "exact", "--format", "json"]
    done = subprocess.run([*command, *(f"{name}.tscn" for name in names)], cwd=folder, capture_output=True, check=False)
    levels = json.loads(done.stdout)["levels"]
    changed = [
        Path(level["path"]).stem
        for level in levels
        if level.get("fixes", {}).get("changes") and level["outcome"] == "stands"
    ]
    found = in_engine(folder, changed, version) if changed else []
    return {name: max(body["shift"] for body in seen.values()) for name, seen in zip(changed, found, strict=True)}


if __name__ == "__main__":
    for major in filter(godot, (3, 4)):
        with tempfile.TemporaryDirectory() as scratch:
            verdicts = compare(Path(scratch), major, int(sys.argv[1]) if sys.argv[1:] else 500)
            print(f"Godot {major}: {dict(Counter(verdicts.values()))}")
            print("  differing:", *(f"{name} ({what})" for name, what in verdicts.items() if "differs" in what))
            moves = repaired(Path(scratch), major, list(verdicts))
            print(
                f"  repaired and passed: {len(moves)}; moving over 2 px in the engine:",
                *(name for name in moves if moves[name] > 2),
            )
