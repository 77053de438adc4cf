"""Tile layers, tiles' own shapes, and what a map leaves unread."""

import base64
import gzip
import json
import random
import struct
import zlib

import pytest

from scalesling_tools import LevelError, check_level, load_level, parse_level
from scalesling_tools.geometry.layout import solid_of
from tests.scenes import box, check, errors, rules

ACROSS, DOWN, DIAGONAL = 2**31, 2**30, 2**29
TILESET = """<tileset firstgid="1" tilewidth="40" tileheight="40">{}
<tile id="0"><properties><property name="collides" type="bool" value="true"/></properties></tile>
<tile id="1"><objectgroup><object x="0" y="30" width="20" height="10"/></objectgroup></tile>
<tile id="3"><objectgroup><object x="0" y="40"><polygon points="0,0 40,0 40,-40"/></object></objectgroup></tile>
</tileset>"""


def crate(x, y, more="", inner=""):
    return f'<object type="wood" x="{x}" y="{y}" width="40" height="40" {more}>{inner}</object>'


def csv(rows):
    return '<data encoding="csv">' + ",".join(str(gid) for row in rows for gid in row) + "</data>"


def tmx(rows, *objects, data=csv, layer='name="land"', inner="", tileset=TILESET.format(""), head=""):  # noqa: B008
    size = f'width="{len(rows[0])}" height="{len(rows)}"'
    return (
        f'<map {head} {size} tilewidth="40" tileheight="40">\n{tileset}\n'
        f"<layer {layer} {size}>{inner}{data(rows)}</layer>\n"
        f"<objectgroup>{''.join(objects)}</objectgroup></map>"
    )


def floor(gid=1):
    return [[0] * 6] * 4 + [[gid] * 6] * 2


def packed(compression, pack):
    def data(rows):
        gids = [gid for row in rows for gid in row]
        text = base64.b64encode(pack(struct.pack(f"<{len(gids)}I", *gids))).decode()
        return f'<data encoding="base64" compression="{compression}">\n {text}\n</data>'

    return data


def chunks(rows):
    cell_texts = (
        f'<chunk x="{x}" y="{y}" width="3" height="1">{",".join(map(str, row[x : x + 3]))}</chunk>'
        for y, row in enumerate(rows)
        for x in (3, 0)
    )
    return f'<data encoding="csv">{"".join(cell_texts)}</data>'


def elements(rows):
    return "<data>" + "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for row in rows for gid in row) + "</data>"


@pytest.mark.parametrize(
    "data", [csv, packed("", bytes), packed("zlib", zlib.compress), packed("gzip", gzip.compress), chunks, elements]
)
def test_a_floor_is_one_box_however_it_is_saved(data):
    level = parse_level(tmx(floor(), crate(100, 120), data=data))
    assert [piece.bounds for piece in solid_of(level.objects[1]).pieces] == [(0, 160, 240, 240)]
    assert (level.ground, rules(check_level(level))) == (None, [])


@pytest.mark.parametrize("old", [False, True])
def test_json(old):
    marks = {"tiles": [{"id": 0, "properties": [{"name": "collides", "value": True}]}]}
    marks = {"tileproperties": {"0": {"collides": True}}, "tiles": {"0": {"type": "rock"}}} if old else marks
    layer = {"type": "tilelayer", "width": 10, "height": 10, "offsety": 7, "data": [0] * 90 + [1] * 10}
    level = parse_level(
        json.dumps({"tilewidth": 8, "tileheight": 8, "tilesets": [{"firstgid": 1, **marks}], "layers": [layer]})
    )
    assert solid_of(level.objects[0]).bounds == (0, 79, 80, 87)


@pytest.mark.parametrize(
    ("flags", "bounds"),
    [
        (0, (0, 30, 20, 40)),
        (ACROSS, (20, 30, 40, 40)),
        (DOWN, (0, 0, 20, 10)),
        (DIAGONAL, (30, 0, 40, 20)),
        (DIAGONAL | ACROSS, (0, 0, 10, 20)),
    ],
)
def test_a_tile_s_own_shape_is_flipped_with_it(flags, bounds):
    assert solid_of(parse_level(tmx([[2 | flags]])).objects[0]).bounds == pytest.approx(bounds)


@pytest.mark.parametrize(
    ("gid", "rotation", "bounds"),
    [
        (2, 0, (104, 196, 144, 206)),
        (2 | ACROSS, 0, (144, 196, 184, 206)),
        (2, 90, (94, 204, 104, 244)),
        (3, 0, (104, 166, 184, 206)),
    ],
)
def test_a_tile_object_is_scaled_flipped_offset_and_turned(gid, rotation, bounds):
    thing = f'<object gid="{gid}" x="100" y="200" width="80" height="40" rotation="{rotation}"/>'
    level = parse_level(tmx([[0]], thing, tileset=TILESET.format('<tileoffset x="2" y="6"/>')))
    assert solid_of(level.objects[0]).bounds == pytest.approx(bounds)


@pytest.mark.parametrize("seed", range(10))
def test_terrain_behaves_as_one_polygon(seed):
    rng = random.Random(seed)
    tops = [rng.choice([4, 5, 7, 7]) for _ in range(8)]
    rows = [[int(row >= top) for top in tops] for row in range(10)]
    column = rng.randrange(1, 7)
    x, y = 40 * column + rng.choice([0, 0, 5, -12, 27]), 40 * (tops[column] - 1) + rng.choice([0, 0, 6, -40, -80])
    outline = [[40 * (rank + side), 40 * top] for rank, top in enumerate(tops) for side in (0, 1)] + [
        [320, 400],
        [0, 400],
    ]
    land = {"id": "land", "type": "platform", "x": 0, "y": 0, "vertices": outline}
    tiles, polygon = (
        check_level(parse_level(tmx(rows, crate(x, y)))),
        check([box("a", x + 20, y + 20), land], ground=None),
    )
    assert [(finding.rule, finding.data) for finding in tiles.findings[:1]] == [
        (finding.rule, pytest.approx(finding.data, abs=1e-3)) for finding in polygon.findings[:1]
    ]
    if "overlap" not in rules(tiles):
        assert tiles.max_drift == pytest.approx(polygon.max_drift, abs=1)


def test_nothing_catches_on_a_wall_or_a_slope_of_tiles():
    wall = [[0] * (4 - row % 3) + [1] * (row % 3) + [1, 0, 0] for row in range(7)] + [[1] * 7]
    assert check_level(parse_level(tmx(wall, crate(200, 40)))).max_drift == pytest.approx(200, abs=0.5)
    slope = [[0] * (5 - row) + [4] + [1] * row for row in range(6)]
    assert len(solid_of(parse_level(tmx(slope)).objects[0]).pieces) == 1


def test_a_cave_is_hollow_and_the_way_out_of_rock_is_the_shortest():
    rows = [[0] * 40] + [[int(row % 4 < 2 or column % 4 == 0) for column in range(40)] for row in range(30)]
    assert rules(check_level(parse_level(tmx(rows, crate(60, 160))))) == []
    found = check_level(parse_level(tmx(rows, crate(60, 205)))).findings[0]
    assert (found.rule, found.data) == ("overlap", {"depth": pytest.approx(45)})


def test_the_layer_or_the_mapping_may_say_what_is_solid(game):
    marked = '<properties><property name="collides" value="true"/></properties>'
    assert check_level(parse_level(tmx(floor(3), crate(100, 120), inner=marked))).findings == ()
    config = game("scalesling.yaml", "mapping: {format: tiled, terrain: 'la*'}\ntypes: {wood: {}}")
    assert check_level(parse_level(tmx(floor(3), crate(100, 120)), config=config)).findings == ()
    config = game("scalesling.yaml", "mapping: {format: tiled, terrain: []}")
    assert errors(check_level(parse_level(tmx(floor(), crate(100, 120)), config=config))) == ["floating", "drift"]


def test_pictures_make_no_body_and_no_warning():
    shelf = '<object x="0" y="160" width="240" height="9" type="platform"/>'
    for text in (
        tmx([[3] * 6] * 6, crate(100, 200)),
        tmx(floor(3), crate(100, 120), shelf),
        tmx(floor(), crate(100, 200), layer='parallaxx="0.5"'),
    ):
        assert check_level(parse_level(text)).findings == ()


def test_body_type():
    static, dynamic = (
        f'<properties><property name="bodyType" value="{kind}"/></properties>' for kind in ("static", "dynamic")
    )
    level = parse_level(tmx([[0]], crate(0, 40, inner=static), crate(0, 0, inner=dynamic), crate(0, 10)))
    assert [item.static for item in level.objects] == [True, False]


PARTLY_READ = {
    "unmarked": tmx(floor(3), crate(100, 120), crate(130, 120)),
    "zstd": tmx(floor(), crate(100, 120), crate(130, 120), data=packed("zstd", bytes)),
    "no tileset": tmx(floor(), crate(100, 120), crate(130, 120), tileset='<tileset firstgid="1" source="gone.tsx"/>'),
}


@pytest.mark.parametrize("name", PARTLY_READ)
@pytest.mark.parametrize("option", [(), ("--lower",), ("--settle",)])
def test_what_is_partly_read_is_never_moved_and_only_a_sure_overlap_fails(game, cli, name, option):
    path = game("a.tmx", PARTLY_READ[name])
    (level,) = cli("fix", path, *option, "--format", "json").levels
    assert path.read_text() == PARTLY_READ[name]
    findings = {found["rule"]: found for found in level["findings"]}
    assert {rule for rule in findings if findings[rule]["severity"] == "error"} - {"not-checked"} == {"overlap"}
    assert findings["partly-read"]["line"] == PARTLY_READ[name].partition("<layer")[0].count("\n") + 1
    assert "partly read" in findings["floating"]["not_fixed"]
    assert "[*]" not in cli("check", path).out


def test_waiving_the_warning_brings_the_errors_back(game):
    config = game("scalesling.yaml", "rules: {partly-read: off}")
    assert "floating" in errors(check_level(parse_level(PARTLY_READ["unmarked"], config=config)))


def test_under_a_hint_the_level_is_not_checked_and_nothing_is_moved(game, cli):
    stack = [box("a", 370, 540, 60, 60), box("b", 350, 520, 100, 20), box("c", 390, 440, 20, 80)]
    path = game("a.json", text := json.dumps({"objects": stack}))
    result = cli("fix", path, "--lower")
    assert (result.code, path.read_text()) == (1, text)
    assert "top-left" in result.out
    assert "warning[overlap]" in result.out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            tmx(floor()).replace('"land" width="6" height="6"', '"land" width="3000" height="3000"'),
            "more than 4,000,000 cells",
        ),
        (tmx(floor(), data=packed("zlib", lambda _: zlib.compress(bytes(50_000_000)))), "its data is not"),
        (tmx(floor(), data=packed("zlib", bytes)), "damaged"),
        (tmx(floor(-1)), "damaged"),
        (tmx([[(row + column) % 2 for column in range(400)] for row in range(260)]), "more than 50,000 separate"),
    ],
    ids=["cells", "bomb", "not zlib", "negative", "pieces"],
)
def test_refusals(text, cause):
    with pytest.raises(LevelError, match=cause):
        parse_level(text)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *((f"{name}.tmx", []) for name in ("tile-shape", "tile-terrain", "polyline-hill", "body-type", "collection")),
        *(
            (name, [])
            for name in ("class-property/classprop.tmx", "class-property/classprop.tmj", "old-properties.json")
        ),
        ("tile-terrain-buried.tmx", ["overlap"]),
        ("infinite.tmx", ["floating"]),
        ("iso.tmx", ["partly-read"]),
        ("off-the-map.tmx", ["out-of-bounds"]),
    ],
)
def test_the_shared_cases(shared, cli, name, expected):
    path = shared / "cases/tiled" / name
    assert rules(check_level(load_level(path)))[:1] == expected
    assert cli("fix", path, "--diff", "--lower").out == ""
