"""Generated programs that change their levels, or only read them, against what Node makes of them."""

import itertools
import json
import random
import shutil
import subprocess

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")

CONFIG = """mapping: {format: javascript, level: LEVELS.*, ground: 600, list: pieces, type: wood,
  x: $x, y: $y, w: $w, h: $h, angle: {from: angle, default: 0}}"""
DATA = [
    "export const LEVELS = [{pieces: [{x: 400, y: 580, w: 40, h: 40}, {x: 400, y: 540, w: 40, h: 40}]}];",
    "const box = (x, y) => ({x, y, w: 40, h: 40}), low = box(400, 580), rest = [box(400, 540)];\n"
    "export const LEVELS = [{pieces: [low, ...rest]}];",
]
# Each gives `L` the first level, and then runs `@`.
LEVEL_ROUTES = [
    "{ const L = LEVELS[0]; @ }",
    "for (const L of LEVELS) { @ }",
    "{ const [L] = LEVELS; @ }",
    "LEVELS.forEach(L => { @ });",
    "function load(L) { @ } load(LEVELS[0]);",
    "function pick(i) { return LEVELS[i] } { const L = pick(0); @ }",
    "class Game { constructor() { this.now = LEVELS[0] } go() { const L = this.now; @ } } new Game().go();",
    "const state = {now: null}; state.now = LEVELS[0]; { const L = state.now; @ }",
    "let current; current = LEVELS.find(each => each.pieces) || null; { const L = {...current}; @ }",
    "function all(...given) { const L = given[0]; @ } all(...LEVELS);",
    "for (const [, L] of Object.entries(LEVELS)) { @ }",
    "(function (L) { @ }).apply(null, LEVELS);",
    "{ const m = new Map([[1, LEVELS[0]]]); const L = m.get(1); @ }",
    "{ const o = {get first() { return LEVELS[0] }}; const L = o.first; @ }",
    "if (LEVELS) { var held = LEVELS[0] } { const L = held; @ }",
]
# Each gives `p` the pieces of `L`.
PIECE_ROUTES = [
    "for (const p of L.pieces) { @ }",
    "for (let i = 0; i < L.pieces.length; i++) { const p = L.pieces[i]; @ }",
    "L.pieces.filter(q => q.w > 0).forEach(function (p) { @ });",
    "const {pieces: [p]} = L; @",
    "(({pieces}) => pieces.map(p => { @ }))(L);",
    "class Block { constructor(p) { @ } } L.pieces.map(q => new Block(q));",
    "const tools = {use(p) { @ }}; tools.use(L.pieces[1]);",
    "for (const {q: p} of L.pieces.map(q => ({q}))) { @ }",
    "L.pieces.reduce((sum, p) => { @; return sum }, 0);",
    "for (const p of [L].flatMap(each => each.pieces)) { @ }",
    "Array.from(L.pieces, p => { @ });",
    "for (const p of new Set(L.pieces)) { @ }",
    "const kept = []; kept.push(L.pieces[0]); const p = kept[0]; @",
    "function old() { const p = arguments[0]; @ } old(L.pieces[0]);",
    "const run = (f, q) => f(q); run(p => { @ }, L.pieces[0]);",
    "const holder = {}; (h => { h.piece = L.pieces[0] })(holder); const p = holder.piece; @",
]
CHANGES = [
    "p.y -= 200",
    "p['x']++",
    "p.angle = 30",
    "const k = 'y'; p[k] = 7",
    "Object.assign(p, {y: 9})",
    "[p.x, p.y] = [p.y, p.x]",
    "({a: p.y} = {a: 3})",
    "Reflect.set(p, 'w', 8)",
    "function up() { this.y-- } up.call(p)",
    "L.pieces.length = 1",
    "Array.prototype.reverse.call(L.pieces.length > 1 ? L.pieces.splice(1) : [])",
]
# A game's own sprites, under the very keys that the mapping reads.
PLAY = """class Sprite { constructor(x, y) { this.x = x; this.y = y; this.trail = [] }
  step() { this.trail.push(this.y++) } }
const sprites = [], bird = {x: 0, y: 0}; bird.x += 5;"""
MOVE = "for (const each of sprites) each.y += 1;"
FOLLOWED = 9, 8


def in_node(game, programs):
    for rank, program in enumerate(programs):
        game(f"l{rank:04}.mjs", program)
    code = f"""const all = [];
    for (let i = 0; i < {len(programs)}; i++)
      all.push((await import(`./l${{String(i).padStart(4, 0)}}.mjs`)).LEVELS[0]);
    console.log(JSON.stringify(all))"""
    printed = subprocess.run(["node", "--input-type=module", "-e", code], capture_output=True, text=True)
    assert printed.returncode == 0, printed.stderr
    return [
        [[p.get(key, 0) for key in (*"xywh", "angle")] for p in load["pieces"]] for load in json.loads(printed.stdout)
    ]


def as_read(game, cli):
    """Each level's numbers, or None where it says that it was not read whole."""
    game("scalesling.yaml", CONFIG)
    return [
        None if level["findings"] else [[body[key] for key in (*"xywh", "angle")] for body in level["bodies"]]
        for level in cli("bodies", ".", "--format", "json", "--jobs", "1").levels
    ]


def test_no_change_goes_unseen(game, cli):
    rng = random.Random(0)
    programs = [
        f"{rng.choice(DATA)}\n{PLAY}\n{outer.replace('@', inner.replace('@', change))}"
        for outer, inner in itertools.product(LEVEL_ROUTES, PIECE_ROUTES)
        for change in rng.sample(CHANGES, 2)
    ]
    real = in_node(game, programs)
    assert [[400, 580, 40, 40, 0], [400, 540, 40, 40, 0]] not in real
    assert [program for program, read in zip(programs, as_read(game, cli), strict=True) if read is not None] == []


def test_a_game_that_only_reads_its_levels_is_read_whole(game, cli):
    """Wherever they go; and where they are followed, even if it moves other things that have the same keys."""
    use = "sprites.push(new Sprite(p.x, p.y), {...p})"
    programs = [
        f"{DATA[first % 2]}\n{PLAY}\n{outer.replace('@', inner.replace('@', use))}"
        + MOVE * (first < FOLLOWED[0] and second < FOLLOWED[1])
        for (first, outer), (second, inner) in itertools.product(enumerate(LEVEL_ROUTES), enumerate(PIECE_ROUTES))
    ]
    rows = zip(programs, in_node(game, programs), as_read(game, cli), strict=True)
    assert [program for program, real, read in rows if read != real] == []


def test_null_and_undefined_are_told_apart(game, cli):
    values = ["b(null)", "b(undefined)", "b(T.none)", "b(T.nothing)", "400 + null", "undefined | 0", "T.none ?? 7"]
    values += [
        "null * 3",
        "-null",
        "~undefined",
        "(({a = 5}) => a + 0)({a: null})",
        "T[`${T.none}`]",
        "Math.max(null, -1)",
    ]
    head = "const b = (y = 580) => y + 0, T = {nothing: null, undefined: 3, null: 4};\n"
    real = in_node(game, [f"{head}export const LEVELS = [{{pieces: [{{x: 0, y: {y}, w: 4, h: 4}}]}}]" for y in values])
    assert as_read(game, cli) == real
