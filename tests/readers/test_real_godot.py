"""The reader beside the running engines."""

import json
import subprocess
from collections import Counter

import pytest

from benchmarks import differential
from scalesling_tools.readers.godot.properties import CLASSES, NOT_ON_CANVAS, keys_of
from tests.editors import (
    godot_program,
)

LISTING = """extends SceneTree
func _init():
	for kind in ClassDB.get_class_list():
		var keys = []
		for each in ClassDB.class_get_property_list(kind):
			if each.type != 0 and not "/" in each.name:
				keys.append('"%s"' % each.name)
		var is_node = ClassDB.is_parent_class(kind, "Node") and ClassDB.class_get_api_type(kind) == 0
		var flags = [int(is_node), int(ClassDB.is_parent_class(kind, "CanvasItem"))]
		print('CLASS ["%s", %d, %d, [%s]]' % [kind, flags[0], flags[1], PackedStringArray(keys).JOIN])
	quit()
"""


@pytest.mark.parametrize("version", [3, 4])
def test_every_property_that_the_engine_has_is_accounted_for(game, version):
    text = LISTING.replace(
        "PackedStringArray(keys).JOIN", '",".join(keys)' if version == 4 else 'PoolStringArray(keys).join(",")'
    )
    game("list.gd", text.replace(" and ClassDB.class_get_api_type(kind) == 0", "") if version == 3 else text)
    said = subprocess.run(
        [godot_program(version), "--headless", "-s", "list.gd"], capture_output=True, text=True, timeout=60
    ).stdout
    classes = [json.loads(line[6:]) for line in said.splitlines() if line.startswith("CLASS ")]
    assert sum(kind in CLASSES for kind, *_ in classes) > 20
    for kind, is_node, is_on_canvas, keys in classes:
        if kind in CLASSES:
            assert set(keys) <= keys_of(kind, "modelled", "no_effect", "unread"), kind
        if is_node and version == 4:
            assert bool(NOT_ON_CANVAS.fullmatch(kind)) != is_on_canvas, kind


@pytest.mark.parametrize("version", [3, 4])
def test_seeded_scenes_agree_and_repaired_ones_rest(tmp_path, version):
    godot_program(version)
    verdicts = differential.compare(tmp_path, version, 32)
    assert {name: what for name, what in verdicts.items() if "differs" in what} == {}
    assert Counter(verdicts.values())["agrees"] >= 24
    moves = differential.repaired(tmp_path, version, list(verdicts))
    assert moves and max(moves.values()) < 2
