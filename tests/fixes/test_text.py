"""Only the changed values are replaced; everything else in a file survives."""

import codecs
import json
import re
from collections import Counter

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from scalesling_tools import check_level, parse_level
from tests.scenes import FENCE, PLANKS, SOUND, block, box, fence, fixed, science_birds

NUMBER = re.compile(r"-?\d+(\.\d+)?")


@pytest.mark.parametrize(
    ("old", "new"),
    [("'400'", "'395'"), ("400.0", "395.0"), ("4e2", "395"), ("!!int 400", "!!int 395"), ("&x 400", "&x 395")],
)
def test_a_number_keeps_its_dress(old, new):
    assert fixed(PLANKS.replace("400", old)) == PLANKS.replace("400", new).replace("432", "437")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("stars: []  # fill in", "stars: [250, 375, 475]  # fill in"),
        ("stars: [ 1,2, 475 ]", "stars: [ 250,375, 475 ]"),
        ("stars: [1]", "stars: [250, 375, 475]"),
        ("stars:\n- 1 # easy\n- 2 # hard", "stars:\n- 250 # easy\n- 375 # hard\n- 475"),
        ("usual: &s [1, 2, 3]\nstars: *s", "usual: &s [1, 2, 3]\nstars: [250, 375, 475]"),
        ("stars: &s [1, 2, 3]\nmedals: *s", None),
        ("stars: [1, 2, 3, 4]", None),
        ("stars: [1, 2, 3]\nallow: [stars-stale]", None),
        ("", None),
    ],
)
def test_stars(old, new):
    assert fixed(SOUND + old) == SOUND + (new or old)


def test_a_post_copies_a_flow_style_neighbour():
    before = FENCE.replace("h: 48}", "h: 48, hp: 3}  # oak").replace("{id: post", "&p {id: post").replace("\n", "\r\n")
    added = "  - {id: post-2, type: wood, x: 494, y: 576, w: 16, h: 48, hp: 3}\r\n"
    assert fixed(before) == before.replace("oak\r\n", f"oak\r\n{added}").replace("350, 525, 665", "400, 600, 760")


@pytest.mark.parametrize(
    ("name", "dump"),
    [
        ("a.yaml", lambda level: yaml.safe_dump(level, sort_keys=False)),
        ("a.json", lambda level: json.dumps(level, indent="\t")),
        ("a.json", json.dumps),
        ("a.json", lambda level: json.dumps(level, separators=(",", ":"))),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_post_is_laid_out_as_the_files_own_writer_would(name, dump, order):
    objects = fence()[::order]
    expected = [*objects]
    expected.insert(objects.index(fence()[0]) + 1, box("post-2", 494, 576, 16, 48))
    assert fixed(dump({"objects": objects}), name) == dump({"objects": expected})


def test_a_science_birds_post_is_a_copy_of_the_one_there():
    post, beam = block("RectSmall", 0, -3.06, rotation=90), block("RectBig", 0.9, -2.51)
    assert fixed(science_birds(post, beam), "a.xml") == science_birds(
        post, block("RectSmall", 1.8, -3.06, rotation=90), beam
    )


@pytest.mark.parametrize(
    ("before", "changes"),
    [
        # The user of an alias gets a value of its own.
        ("- {type: troll, x: 0, y: &y 573}\n- {type: troll, x: 99, y: *y, r: 30}\n", {"*y": "570"}),
        # Every user needs the same change, so it is made once.
        ("- {type: troll, x: 0, y: &y 578}\n- {type: troll, x: 99, y: *y}\n", {"578": "573"}),
        # The anchor's holder cannot change without changing the others.
        ("- {type: troll, x: 0, y: &y 578}\n- {type: troll, x: 99, y: *y, r: 22}\n", {}),
        ("- {type: troll, x: 0, y: &y 578}\ncamera: *y\n", {}),
        ("- &t {type: troll, x: 0, y: 573}\n- {<<: *t, x: 99, r: 30}\n", {"r: 30}": "r: 30, y: 570}"}),
        ("- &t {type: troll, x: 0, y: 573}\n- <<: *t\n  x: 99\n  r: 30 # big\n", {"big\n": "big\n  y: 570\n"}),
        ("- &t {type: troll, x: 0, y: 573}\n- {<<: *t, x: 44}\n", {"x: 0": "x: -5", "44": "49"}),
        ("- {type: troll, x: &x 0, y: 573}\n- {type: troll, x: 44, y: 573}\nspawn: *x\n", {"44": "54"}),
    ],
)
def test_a_shared_value_is_never_changed_for_others_by_accident(before, changes):
    after = before
    for old, new in changes.items():
        after = after.replace(old, new)
    assert fixed(f"objects:\n{before}") == f"objects:\n{after}"


@st.composite
def mistyped_forts(draw):
    objects, top = [], 600
    for storey in range(draw(st.integers(1, 3))):
        height, span = draw(st.sampled_from([48, 60, 88])), draw(st.sampled_from([60, 90]))
        objects += [
            box(f"post{storey}{side}", 400 + side * span // 2, top - height // 2, 20, height) for side in (-1, 1)
        ]
        objects.append(box(f"beam{storey}", 400, top - height - 8, 130, 16, draw(st.sampled_from(["wood", "stone"]))))
        top -= height + 16
    objects += [box("crate", 378, top - 20), box("chest", 418, top - 20)]
    for _ in range(draw(st.integers(1, 3))):
        draw(st.sampled_from(objects))[draw(st.sampled_from("xy"))] += draw(st.integers(-15, 15))
    if draw(st.booleans()):
        objects.remove(draw(st.sampled_from(objects)))
    return {"name": "Château", "objects": [item | {"hp": 3} for item in objects], "stars": [1, 2, 3]}


WRITERS = [
    ("a.yaml", lambda level: "# é\n" + yaml.safe_dump(level, default_flow_style=None).replace("}\n", "}  # kept\n")),
    ("a.yaml", lambda level: yaml.safe_dump(level, allow_unicode=True)),
    ("a.json", lambda level: json.dumps(level, indent=3, ensure_ascii=False)),
]
SAVES = [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_BE, "utf-16-be"), (b"", "cp1252")]


def errors(content):
    return Counter(f.rule for f in check_level(parse_level(content)).findings if f.severity == "error")


@pytest.mark.slow
@given(mistyped_forts(), st.sampled_from(WRITERS), st.sampled_from(SAVES), st.sampled_from(["\n", "\r\n"]))
def test_fix_is_safe_and_a_second_run_changes_nothing(level, writer, save, newline):
    (name, write), (bom, encoding) = writer, save
    text = write(level).replace("\n", newline)
    before = bom + text.encode(encoding)
    after = fixed(before, name)
    assert fixed(after, name) == after
    assert not errors(after) - errors(before)

    assert after.startswith(bom)
    new_text = after[len(bom) :].decode(encoding)
    old, new = ({item["id"]: item for item in yaml.safe_load(version)["objects"]} for version in (text, new_text))
    assert all(new[id] | {"x": item["x"], "y": item["y"]} == item for id, item in old.items())
    assert not re.search(r"\.\d{3}", new_text)
    if len(new) == len(old):
        assert NUMBER.sub("N", new_text) == NUMBER.sub("N", text)


@pytest.mark.slow
@given(st.lists(st.tuples(st.integers(-40, 40), st.integers(-8, 8)), min_size=2, max_size=4))
def test_a_science_birds_file_changes_only_in_its_numbers(offsets):
    tags = [
        block("RectFat", dx / 100, round(-3.27 + 0.445 * row + dy / 100, 3)) for row, (dx, dy) in enumerate(offsets)
    ]
    before = science_birds(*tags).replace("\n", "\r\n").encode()
    after = fixed(before, "a.xml")
    assert NUMBER.sub("N", after.decode()) == NUMBER.sub("N", before.decode())
    assert fixed(after, "a.xml") == after
    assert not errors(after) - errors(before)
