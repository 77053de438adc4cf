"""Each writer is the inverse of its reader."""

import json

import pytest

from scalesling_tools import load_level
from scalesling_tools.fixes.edits import rewritten
from scalesling_tools.model.moves import Move, UnwritableError
from tests.scenes import science_birds

SIZED = "ground: 0, type: wood, w: 40, h: 20"
TURNABLE = "angle: {from: turn, default: 0}"
BY_POSITION = "x: $0, y: $1, angle: {from: 2, default: 0}"
FILES = {
    "flow.yaml": ("", "objects:\n- {type: wood, x: 1, y: 2, w: 40, h: 20}  # kept\n"),
    "block.yaml": ("", "objects:\n- &a\n  type: wood\n  x: 1\n  y: 2\n  vertices: [[0, 0], [9, 0], [0, 9]]\n"),
    "native.json": ("", json.dumps({"objects": [{"type": "wood", "x": 1, "y": 2, "r": 3}]}, indent=2)),
    "birds.xml": ("", science_birds('<TNT x="1" y="2" />')),
    "map.tmx": ("", '<map><objectgroup offsetx="7"><object id="1" y="3" width="40" height="20"/></objectgroup></map>'),
    "tile.tmj": ("", '{"tilewidth": 8, "layers": [{"objects": [{"x": 1, "polygon": [[0, 0], [9, 0], [0, 9]]}]}]}'),
    "metres.json": (
        f"{SIZED}, y_axis: up, angles: radians, x: {{from: at.0, times: 50}}, y: {{from: at.1, times: 50}}, {TURNABLE}",
        '[{"at": [1, 2]}]',
    ),
    "corner.json": (
        f"{SIZED}, anchor: bottom-left, pivot: anchor, turn: counter-clockwise, {BY_POSITION}",
        "[[1, 2]]",
    ),
    "children.xml": (f"{SIZED}, list: b, x: $x, y: $y, {TURNABLE}", "<l><b>\n <x>1</x>\n <y>2</y>\n</b></l>"),
    "header.csv": (f"{SIZED}, format: table, x: $x, y: $y, {TURNABLE}", "x,y,note,turn\n1,2,\n"),
    "gap.csv": (f"{SIZED}, format: table, delimiter: semicolon, x: $x, y: $y, {TURNABLE}", "x;turn;y\n1,5;;2\n"),
    "rows.lvl": (f"{SIZED}, format: table, {BY_POSITION}", "1,2\n"),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("move", [Move(3.25, -8, 0), Move(-2, 0.5, 31.5)])
def test_a_move_reads_back_as_made_even_where_a_value_was_left_out(game, name, move):
    mapping, text = FILES[name]
    game("scalesling.yaml", mapping and f"mapping: {{{mapping}}}")
    level = load_level(game(name, text))
    (old,), (new,) = level.objects, rewritten(level, level.writer.move(level, {0: move}, 3)).objects
    assert (new.x - old.x, new.y - old.y, new.angle - old.angle) == pytest.approx(move, abs=2e-3)


def test_a_value_that_the_mapping_fixes_is_refused(game):
    game("scalesling.yaml", f"mapping: {{{SIZED}, x: $0, y: 5}}")
    level = load_level(game("a.json", "[[1]]"))
    with pytest.raises(UnwritableError, match=r"the `y` of .* cannot be added"):
        level.writer.move(level, {0: Move(0, 1)}, 2)
