"""Speed and memory, each as a ratio to something measured in the same run. Linux or macOS.

Name the parts to run, or none for all. They are listed at the end of this file.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

import yaml

from benchmarks import differential, levels, outside
from benchmarks.godot_scenes import Scene
from scalesling_tools.files.cache_folder import cache_folder

SCALESLING = str(Path(sys.executable).with_name("scalesling"))
Command = Sequence[str | Path]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    """Of the largest single process."""


def cost_of(command: Command, is_cold: bool = True) -> Cost:
    """A cold run has no kept results."""
    if is_cold:
        shutil.rmtree(cache_folder() / "results", ignore_errors=True)
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    start = time.perf_counter()
    with tempfile.TemporaryFile() as said:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=said, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        said.seek(0)
        crashed = b"Traceback" in said.read()
    process.returncode = os.waitstatus_to_exitcode(status)
    if crashed or process.returncode not in (0, 1):
        sys.exit(f"{command} ended with {process.returncode}")
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak)


def compare(what: str, work: Command, beside: Command, rounds: int) -> None:
    """The two take turns, and the best round of each counts, which a busy machine disturbs least."""
    ours, theirs = map(min, zip(*((cost_of(work), cost_of(beside)) for _ in range(rounds)), strict=True))
    print(
        f"{what}: {ours.wall / theirs.wall:.2f}x wall, {ours.cpu / theirs.cpu:.2f}x CPU "
        f"({ours.wall:.2f} s beside {theirs.wall:.2f} s; {ours.megabytes:.0f} MB)",
        flush=True,
    )


def fort_folder(scratch: Path, count: int) -> Path:
    folder, standing = scratch / f"forts-{count}", outside.forts("standing")
    folder.mkdir()
    for rank in range(count):
        shutil.copyfile(standing[rank % len(standing)], folder / f"{rank:05}.yaml")
    return folder


def saved(scratch: Path, name: str, level: levels.Record) -> Path:
    path = scratch / f"{name}.json"
    path.write_text(json.dumps(level, indent=1))
    return path


def forts(scratch: Path) -> None:
    folder = fort_folder(scratch, 900)
    plain = [sys.executable, str(outside.SHARED / "plain_settle.py"), str(folder)]
    compare("900 forts, beside plain_settle.py", [SCALESLING, "check", folder], plain, 3)
    compare("900 forts with --quick, beside plain_settle.py", [SCALESLING, "check", "--quick", folder], plain, 3)


def start(scratch: Path) -> None:
    imports = [sys.executable, "-c", "import pymunk, yaml, typer, rich.console"]
    compare(
        "one level, beside the imports", [SCALESLING, "check", outside.ROOT / "levels/03-watchtower.yaml"], imports, 10
    )


def source(scratch: Path) -> None:
    rules = "ground: 600, list: objects, type: $type, x: $x, y: $y, w: $w, h: $h"
    for blocks in (30, 300):
        level, commands = levels.forts(blocks), []
        texts = {
            "ts": f"export default {json.dumps(level, indent=1)}",
            "json": json.dumps({"default": level}, indent=1),
        }
        for suffix, text in texts.items():
            (path := scratch / f"level.{suffix}").write_text(text)
            (scratch / "scalesling.yaml").write_text(f"mapping: {{level: default, {rules}}}")
            commands.append([SCALESLING, "check", str(path)])
        compare(f"{blocks} blocks in TypeScript, beside JSON", commands[0], commands[1], 10)


def engines(scratch: Path) -> None:
    """The rule is off, so that the levels that move are not run again."""
    subprocess.run(["npm", "install", "--silent", "--prefix", scratch, "matter-js@0.20.0"], check=True)
    folder, config = fort_folder(scratch, 150), scratch / "engine.yaml"
    config.write_text("engine: matter\nrules: {engine-drift: off}\n")
    forts = [yaml.safe_load(path.read_text())["objects"] for path in sorted(folder.iterdir())]
    bare = [
        "node",
        shutil.copy(Path(__file__).with_name("bare_matter.mjs"), scratch),
        saved(scratch, "all", {"": forts}),
    ]
    check: Command = [SCALESLING, "check", "--jobs", "1", folder]
    rounds = [[cost_of(command).wall for command in ([*check, "--config", config], check, bare)] for _ in range(3)]
    both, ours, theirs = map(min, zip(*rounds, strict=True))
    print(f"150 forts in Matter.js: {(both - ours) / theirs:.2f}x ({both - ours:.2f} s more, beside {theirs:.2f} s)")


def many_levels(scratch: Path) -> None:
    many, few = fort_folder(scratch, 10_000), fort_folder(scratch, 1000)
    compare("10,000 levels, beside 1,000", [SCALESLING, "check", many], [SCALESLING, "check", few], 1)


def fix_in_one_file(scratch: Path) -> None:
    mapping = "format: javascript, level: 'levels.*', ground: 600, list: blocks, type: wood, x: $x, y: $y, w: 40, h: 40"
    (scratch / "scalesling.yaml").write_text(f"mapping: {{{mapping}}}")
    commands = []
    for count in (200, 20):
        level = "{blocks: [{x: 400, y: 580}, {x: 436, y: 580}]},\n"
        (path := scratch / f"{count}.js").write_text(f"export const levels = [{level * count}];")
        commands.append([SCALESLING, "fix", "--diff", str(path)])
    compare("fixing 200 levels in one file, beside 20", commands[0], commands[1], 2)


def many_blocks(scratch: Path) -> None:
    for build in (levels.forts, levels.wall):
        large, small = (
            [SCALESLING, "check", str(saved(scratch, f"{blocks}", build(blocks)))] for blocks in (3000, 300)
        )
        compare(f"3,000 blocks as {build.__name__}, beside 300", large, small, 2)


def birds(scratch: Path) -> None:
    folder = outside.SHARED / "science-birds/levels"
    count, cost = len(list(folder.glob("*/*.xml"))), cost_of([SCALESLING, "check", folder])
    print(f"Science Birds: {count} levels in {cost.wall:.1f} s, {count / cost.wall:.0f} a second", flush=True)


def watch(scratch: Path) -> None:
    levels = shutil.copytree(outside.ROOT / "levels", scratch / "levels")
    level, waits = levels / "03-watchtower.yaml", []
    command = [SCALESLING, "watch", str(levels), "-o", str(scratch / "report.html")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        assert process.stdout
        for folder in ("examples/before", "levels") * 5 + ("",):
            start = time.perf_counter()
            next(line for line in process.stdout if line.startswith("Checked"))
            waits.append(time.perf_counter() - start)
            time.sleep(0.3)
            if folder:
                shutil.copyfile(outside.ROOT / folder / level.name, level)
        process.terminate()
    slowest, one = max(waits[1:]), min(cost_of([SCALESLING, "check", level]).wall for _ in range(3))
    print(f"from a save to its result, at worst, beside one level: {slowest / one:.2f}x ({slowest:.2f} s)")


def others(scratch: Path) -> None:
    one = [SCALESLING, "check", str(outside.ROOT / "levels/03-watchtower.yaml")]
    huge = scratch / "huge.yaml"
    huge.write_text("objects:\n" + "- {type: troll, x: 0, y: 0}\n" * 100_000)
    broken = outside.ROOT / "examples/before"
    work: dict[str, Command] = {
        "check, the 24 sample levels": ["check", outside.ROOT / "levels"],
        "solve, the 24 sample levels": ["solve", outside.ROOT / "levels"],
        "fix --diff, the 24 broken examples": ["fix", "--diff", broken],
        "report, the 24 broken examples": ["report", broken, "-o", scratch / "report.html"],
        "check, a truss of 199 jointed members": ["check", saved(scratch, "truss", levels.truss(50))],
        "check, a chain of 200 links": ["check", saved(scratch, "chain", levels.chain(200))],
        "check, 2,000 blocks in one spot": ["check", saved(scratch, "heap", levels.heap(2000))],
        "check, 300 blocks on 500 × 200 tiles": ["check", saved(scratch, "tiles", levels.tile_map(300))],
        "refusing 100,000 objects": ["check", huge],
    }
    for what, arguments in work.items():
        compare(f"{what}, beside one level", [SCALESLING, *arguments], one, 2)
    print(f"the report's size: {(scratch / 'report.html').stat().st_size / 1e6:.2f} MB")


def unity(scratch: Path) -> None:
    """For the Unity project that UNITY_GAME names."""
    if not (game := os.environ.get("UNITY_GAME")):
        return
    scenes = sorted(Path(game, "Assets").rglob("*.unity"), key=lambda path: path.stat().st_size)
    parse = "import re, sys, yaml\nfor name in sys.argv[1:]:\n text = re.sub('--- !u!.*', '---', open(name).read())\n"
    parse += " for _ in yaml.parse(text, yaml.CSafeLoader): pass"
    whole: Command = [SCALESLING, "check", game]
    compare("a Unity game, beside libyaml's parser", whole, [sys.executable, "-c", parse, *scenes], 2)
    first, second = cost_of(whole).wall, min(cost_of(whole, is_cold=False).wall for _ in range(3))
    print(f"a second check of it, beside the first: {second / first:.2f}x ({second:.2f} s beside {first:.2f} s)")
    with chdir(game):
        compare(
            "its median level in a hook, beside all",
            [SCALESLING, "check", "--only-levels", scenes[len(scenes) // 2]],
            whole,
            2,
        )


def in_game(scratch: Path) -> None:
    """Beside the same four seconds with no recorder."""
    if godot := differential.godot(4):
        (scratch / "project.godot").write_text("config_version=5\n")
        scene = f"{Scene(scratch, 'level-0', 4).name}.tscn"
        copies = {"scene": "$level.tscn", "levels": 6, "program": str(godot)}
        for rank in range(1, 7):
            shutil.copy(scratch / scene, scratch / f"{rank}.tscn")
        (scratch / "scalesling.yaml").write_text(json.dumps({"run": copies}))
        per_level(
            "Godot 4",
            scratch,
            [godot, "--headless", "--path", scratch, "--fixed-fps", "60", "--quit-after", "240", scene],
        )
    shutil.copy(Path(__file__).with_name("bare_pymunk.py"), scratch)
    run = {"python": "bare_pymunk.py", "program": sys.executable}
    (scratch / "scalesling.yaml").write_text(json.dumps({"run": run}))
    compare(
        "--run in pymunk, beside the bare game",
        [SCALESLING, "check", "--run", scratch],
        [sys.executable, scratch / "bare_pymunk.py"],
        3,
    )


def per_level(what: str, game: Path, bare: Command) -> None:
    six: Command = [SCALESLING, "check", "--run", "--jobs", "1", game]
    cost_of(six)
    ours, theirs = map(min, zip(*((cost_of(six).wall / 6, cost_of(bare).wall) for _ in range(3)), strict=True))
    print(f"--run in {what}, beside the bare game: {ours / theirs:.2f}x ({ours:.2f} s beside {theirs:.2f} s)")


def hosted(scratch: Path) -> None:
    """Godot levels that have no floor, and that a script adds to the scene that has it."""
    shape = '[sub_resource type="RectangleShape2D" id="s"]\nsize = Vector2({}, 40)\n'
    body = '[node name="{0}" type="{1}Body2D" parent="."]\nposition = Vector2({2}, {3})\n'
    body += '[node name="S" type="CollisionShape2D" parent="{0}"]\nshape = SubResource("s")\n'
    head, root = "[gd_scene format=3]\n", '[node name="Root" type="Node2D"]\n'
    script = '[ext_resource type="Script" path="res://main.gd" id="1"]\n'
    for count in (200, 20):
        (folder := scratch / str(count)).mkdir()
        (folder / "project.godot").write_text("config_version=5\n")
        (folder / "main.gd").write_text('func go(n):\n\tadd_child(load("res://level%d.tscn" % n).instantiate())\n')
        floor = body.format("Floor", "Static", 0, 620)
        (folder / "main.tscn").write_text(f'{head}{script}{shape.format(4000)}{root}script = ExtResource("1")\n{floor}')
        for rank in range(count):
            crates = "".join(body.format(f"Crate{y}", "Rigid", rank, y) for y in (565, 520))
            (folder / f"level{rank}.tscn").write_text(f"{head}{shape.format(40)}{root}{crates}")
    many, few = ([SCALESLING, "check", "--jobs", "1", str(scratch / name)] for name in ("200", "20"))
    compare("200 hosted Godot levels, beside 20", many, few, 2)


def phaser(scratch: Path) -> None:
    game = shutil.copytree(outside.SHARED / "whole-games/trollfort", scratch / "game", copy_function=shutil.copyfile)
    for words in (["install", "--silent"], ["run", "--silent", "build"]):
        subprocess.run(["npm", *words], cwd=game, check=True, stdout=subprocess.DEVNULL)
    run = {"page": "dist/index.html", "levels": 8, "enter": "game.scene.start('Game', {level: $level - 1})"}
    (game / "scalesling.yaml").write_text(json.dumps({"run": run}))
    eight: Command = [SCALESLING, "check", "--run", game]
    compare("8 Phaser levels under --run, beside 1", eight, [*eight, "--level", "1"], 3)


PARTS: dict[str, Callable[[Path], None]] = {
    "forts": forts,
    "start": start,
    "source": source,
    "engines": engines,
    "levels": many_levels,
    "fix": fix_in_one_file,
    "blocks": many_blocks,
    "birds": birds,
    "watch": watch,
    "unity": unity,
    "hosted": hosted,
    "run": in_game,
    "phaser": phaser,
    "others": others,
}

if __name__ == "__main__":
    outside.require_shared()
    for part in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory() as temporary:
            os.environ["XDG_CACHE_HOME"] = str(Path(temporary, ".cache"))
            PARTS[part](Path(temporary))
