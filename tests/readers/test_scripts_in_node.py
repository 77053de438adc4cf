"""Levels printed in varied styles read as Node computes them, before and after `fix`."""

import json
import random
import shutil
import subprocess

import pytest

CONFIG = """mapping: {format: javascript, level: LEVELS.*, ground: 600,
  list: pieces, type: $kind, x: $x, y: $y, w: $w, h: $h}"""
WORLD = "export const FLOOR = 600, GRID = {step: 8, rows: [10, 20]};\nexport default {half: 0.5};\n"
HEAD = """import scale, {FLOOR, GRID as G} from './world.mjs';
const box = (kind, x, y, [w, h]) => ({kind, x, y, w, h});
function piece({at, ...rest}, kind = 'wood') { return {kind, x: at[0], y: at[1], ...rest} }
const lifted = (p, by) => ({...p, y: p.y - by}); // über
"""


def number(rng, n):
    return rng.choice(
        [
            f"{n}",
            f"{n}.0",
            hex(n),
            f"FLOOR - {600 - n}",
            f"{n - 8} + G.step",
            f"({n * 2}) * scale.half",
            f"Math.max({n}, -1)",
            f"{n + 20} - G.rows[1]",
            f"-({-n})",
            f"{n + 1} - 7 % 3",
            f"Math.floor({n} + Math.PI / 4)",
            f"({n * 4} >> 2)",
            f"G['step'] ** 2 + {n - 64}",
        ]
    )


def record(rng, x, y, w, h):
    x, y, w, h = (number(rng, value) for value in (x, y, w, h))
    return rng.choice(
        [
            f"{{kind: 'wood', x: {x}, y: {y}, w: {w}, h: {h}}}",
            f'{{\n"kind": `wo${{"od"}}`, /* ü */ ["x"]: {x},\n y: {y}, ...{{w: {w}, h: {h}}},\n}}',
            f"box('wood', {x}, {y}, [{w}, {h}])",
            f"piece({{at: [{x}, {y}], w: {w}, h: {h}}})",
            f"...[lifted(box('wood', {x}, {y}, [{w}, {h}]), 0)]",
        ]
    )


def level(rng):
    x, sunk = rng.randrange(200, 600), rng.choice([0, 3, 5])
    parts = [(x, 560, 20, 80), (x + 100, 560, 20, 80), (x + 50, 510 + sunk, 140, 20), (x + 200, 580 + sunk, 40, 40)]
    return f"{{pieces: [{', '.join(record(rng, *part) for part in parts)}]}}"


@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
@pytest.mark.parametrize("seed", range(3))
def test_a_level_reads_as_node_computes_it(game, cli, seed):
    rng = random.Random(seed)
    game("scalesling.yaml", CONFIG)
    world = game("world.mjs", WORLD)
    script = game("a.mjs", f"{HEAD}export const LEVELS = [\n{','.join(level(rng) for _ in range(20))}];\n")

    def agreed():
        code = "import {LEVELS} from './a.mjs'; console.log(JSON.stringify(LEVELS))"
        printed = subprocess.run(["node", "--input-type=module", "-e", code], capture_output=True, check=True).stdout
        real = [[[piece[key] for key in "xywh"] for piece in load["pieces"]] for load in json.loads(printed)]
        read = cli("bodies", "a.mjs", "--format", "json").levels
        assert [[[body[key] for key in "xywh"] for body in level["bodies"]] for level in read] == real
        return real

    before = agreed()
    reports = cli("fix", "a.mjs", "--format", "json").levels
    after = agreed()
    assert [old != new for old, new in zip(before, after, strict=True)] == [
        bool(report["fixes"]["changes"]) for report in reports
    ]
    assert before != after
    assert (script.read_text().startswith(HEAD), world.read_text()) == (True, WORLD)
