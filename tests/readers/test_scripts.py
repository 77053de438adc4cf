"""Levels in JavaScript and TypeScript."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scalesling_tools.syntax.javascript.evaluator import Evaluator
from tests.repositories import commit_all, git
from tests.scenes import ROOT, SOUND

RECORDS = "list: pieces, type: {from: kind, default: wood}, x: $x, y: $y, w: $w, h: $h"
CALLS = """objects: [
  {where: {"@name": Bodies.rectangle}, x: $0, y: $1, w: $2, h: $3, static: {from: 4.isStatic, default: false}},
  {where: {"@name": Guard}, x: $0, y: $1, r: $2}]"""
CRATE = "{x: 400, y: 580, w: 40, h: 40}"


def config(level="level", rules=RECORDS):
    return f"levels: ['*.?s']\nmapping: {{format: javascript, level: '{level}', name: $title, ground: 600, {rules}}}\n"


@pytest.fixture
def run(game, cli):
    def run(code, command="check", *flags, name="a.js", **keys):
        game("scalesling.yaml", config(**keys))
        game(name, code)
        result = cli(command, name, *flags, "--format", "json")
        assert result.code < 2, result.err
        return result.levels

    return run


def found(level):
    return [(finding["rule"], finding["line"]) for finding in level["findings"]]


def said(level):
    return " ".join(f"{finding['message']} {finding['not_fixed']}" for finding in level["findings"])


def test_the_roof_is_fixed_in_its_own_term(shared, run, game):
    game("world.ts", (shared / "cases/source/world.ts").read_text())
    code = (shared / "cases/source/harbour.ts").read_text()
    (level,) = run(code, name="harbour.ts", level="harbour")
    assert [(*pair, data["data"]["depth"]) for pair, data in zip(found(level), level["findings"], strict=True)] == [
        ("overlap", 11, 5)
    ] * 2
    run(code, "fix", name="harbour.ts", level="harbour")
    assert Path("harbour.ts").read_text() == code.replace("FLOOR - 85", "FLOOR - 90")


def test_each_level_of_a_file_is_judged_alone(shared, run):
    sound, gap, chance = run((shared / "cases/source/levels.js").read_text(), level="LEVELS.*")
    assert [(found_level["path"], found_level["name"]) for found_level in (sound, gap)] == [
        ("a.js", "One crate"),
        ("a.js", "A gap"),
    ]
    assert (found(sound), found(gap)[0], gap["findings"][0]["data"]["gap"]) == ([], ("floating", 5), 40)
    assert found(chance) == [("partly-read", 6)]
    assert "`Math.random()`" in said(chance)
    assert "scalesling check -" in chance["findings"][0]["cure"]


@pytest.mark.parametrize(
    "rules",
    [
        CALLS,
        CALLS.replace('where: {"@name": Bodies.rectangle}', "list: rectangle").replace(
            'where: {"@name": Guard}', "list: Guard"
        ),
    ],
)
def test_calls_are_records(shared, run, rules):
    code = (shared / "cases/source/calls.js").read_text()
    (level,) = run(code, "bodies", level="buildYard", rules=rules)
    assert [body["static"] for body in level["bodies"]] == [False, False, True, False]
    (finding,) = run(code, level="buildYard", rules=rules)[0]["findings"]
    assert (finding["rule"], sorted(finding["objects"]), finding["data"]["depth"]) == ("overlap", ["left", "right"], 6)


@pytest.mark.parametrize("name", ["harbour.ts", "levels.js", "calls.js"])
def test_init_drafts_the_mapping(shared, game, cli, name):
    for file in (name, "world.ts"):
        game(f"src/{file}", (shared / "cases/source" / file).read_text())
    game("package.json", "{}")
    assert cli("init", ".").code == 0
    rules = {
        finding["rule"]
        for level in cli("check", "--profile", "exact", "--format", "json").levels
        for finding in level["findings"]
    }
    assert rules == ({"floating", "drift", "partly-read"} if name == "levels.js" else {"overlap"})


def test_init_tells_a_games_levels_from_its_other_code(game, cli):
    shutil.copytree(ROOT / "examples/matter/src", "src")
    game("src/menu.ts", "class Menu { create() { this.add.rectangle(640, 700, 1280, 40) } }")
    game("src/empty.js", "")
    assert cli("init", "src").code == 0
    assert [level["name"] for level in cli("check", "--format", "json").levels] == ["The shed", "The ledge"]


def test_init_leaves_room_for_the_next_level_file(game, cli):
    game("src/levels.js", "import one from './level1.js'; export default [one]")
    game("src/level1.js", f"export default {{pieces: [{CRATE}]}}")
    assert cli("init", "src").code == 0
    game("src/level2.js", f"export default {{pieces: [{CRATE}]}}")
    assert [level["path"] for level in cli("check", "--format", "json").levels] == ["src/level1.js", "src/level2.js"]


@pytest.mark.parametrize(
    ("before", "x"),
    [
        ("enum At { A = 398, B, C }", "At.C"),
        ("const {a: [, b], c = 100, ...d} = {a: [1, 200], e: 100} as const", "b + c + d.e"),
        ("const f = (a: number, {b}: {b: number}, c = a) => a + b + c", "f(100, {b: 200})"),
        ("function f(...a) { return a[1] }", "f(...[1, 400])"),
        ("const T = {a: 400} satisfies object; const k = 'a'", "T[`${k}`]!"),
        ("class K { static X = 400 }", "K.X"),
        ("namespace N { export const X = 400 }", "N.X"),
        ("const T = Object.freeze({x: 4_00})", "T.missing ?? T.x"),
        ("const größe = 0x190 /* 🙂 */", "<number>größe"),
        ("", "Math.round(399.5) + (-7 % 7) + (1 << 32) - 1"),
        ("let X = 400; function f(X) { X = 1 }", "X"),
    ],
)
def test_what_is_plainly_constant(run, before, x):
    (level,) = run(f"{before};\nconst level = {{pieces: [{{x: {x}, y: 580, w: 40, h: 40}}]}}", "bodies", name="a.ts")
    assert (found(level), [body["x"] for body in level["bodies"]]) == ([], [400])


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ("const level = {pieces: [C, ...[1, 2].map(i => ({x: i}))]}", ".map("),
        ("const level = {pieces: [C, hard ? C : null]}", "hard ?"),
        ("const level = {pieces: [C, hard && C]}", "hard &&"),
        ("const level = {pieces: [C, tower(3)]}", "tower(3)"),
        ("const level = {pieces: [C, {...C, ...extra}]}", "extra"),
        ("const level = {pieces: [C, {...C, x: window.innerWidth}]}", "window.innerWidth"),
        ("const level = {pieces: build()}", "build()"),
        ("const level = make()", "make()"),
        ("const level = {pieces: [C]}; for (let i = 0; i < 3; i++) level.pieces.push(C)", ".push("),
        ("const level = {pieces: [C]}; const all = level.pieces; all.pop()", "all.pop()"),
        ("const level = {pieces: [C]}; level.pieces.forEach(p => { p.x *= 2 })", "p.x *= 2"),
        ("const level = {pieces: [C]}; for (const p of level.pieces) p.y -= 5", "p.y -= 5"),
        ("const level = {pieces: [C]}; function grow(l) { l.pieces.push(1); l.n = 1 } grow(level)", ".push("),
        ("const level = {pieces: [C]}; Object.assign(level.pieces[0], {x: 1})", "Object.assign"),
        ("const up = p => { p.y-- }; const level = {pieces: [C]}; level.pieces.forEach(up)", "p.y--"),
        ("function up(p) { p.y-- } const level = {pieces: [C]}; for (const p of level.pieces) up(p)", "p.y--"),
        ("window.level = {pieces: [C]}; level.pieces.push(1)", ".push("),
        ("window.level = {pieces: [C]}; if (hard) window.level = {pieces: []}", "window.level ="),
        ("module.exports = {level: {pieces: [C]}}; module.exports.level.pieces[0].y--", ".y--"),
        ("(function (root) { root.level = {pieces: [C]}; root.level.pieces.pop() })(window)", ".pop("),
        ("const level = {pieces: [C]}; let now; now = level; now.pieces.pop()", ".pop("),
        ("const level = {pieces: [C]}; function f() { this.at = {level}; this.at.level.pieces.pop() }", ".pop("),
        ("const level = {pieces: [C]}; function f() { const copy = {...level}; copy.pieces.pop() }", ".pop("),
        ("const level = {pieces: [C]}; function f() { const copy = level.pieces.slice(); copy[0].y-- }", ".y--"),
        ("let x = 1; if (a) x = 2; const level = {pieces: [{...C, x}]}", "x = 2"),
        ("var x = 1; if (a) { var x = 2 } const level = {pieces: [{...C, x}]}", "x = 2"),
        ("import {x} from 'pkg'; const level = {pieces: [{...C, x}]}", "only relative imports"),
        ("import {x} from './gone'; const level = {pieces: [{...C, x}]}", "not found"),
    ],
)
def test_nothing_is_guessed(run, code, named):
    code = code.replace("C", CRATE)
    (level,) = run(code, "fix")
    assert {rule for rule, _ in found(level)} == {"partly-read", *["not-checked"] * (not level["drift"])}
    assert named in said(level)
    assert Path("a.js").read_text() == code


@pytest.mark.parametrize(
    "wrapped",
    [
        "(function () { 'use strict'; var G = 600; var level = @; })();",
        "'use strict';\n;(function (root) { const G = 600; root.level = @; }(window));",
        "!function () { const G = 600; window.level = @; }()",
        "(() => { const G = 600, level = @; start(); })()",
    ],
)
def test_a_script_that_wraps_itself_is_read_and_fixed(run, wrapped):
    code = wrapped.replace("@", "{pieces: [{x: 400, y: G - 15, w: 40, h: 40}]}")
    assert run(code, "fix")[0]["findings"] == []
    assert Path("a.js").read_text() == code.replace("G - 15", "G - 20")


def test_what_a_wrapper_is_handed_is_not_guessed(run):
    (level,) = run("(function (G) { var level = {pieces: [{x: 400, y: G - 20, w: 40, h: 40}]}; })(innerHeight)")
    assert found(level) == [("partly-read", 1), ("not-checked", 1)]


@pytest.mark.parametrize(
    "play",
    [
        "const now = JSON.parse(JSON.stringify(level)); now.pieces[0].y--",
        "const now = {...level, pieces: level.pieces.map(p => ({...p}))}; now.pieces[0].y--",
        "this.blocks = level.pieces.map(p => new Block(p)); this.blocks.forEach(b => { b.y += b.vy })",
        "let now; now = [...level.pieces]; now.pop(); now = null",
        "this.level = level; this.level = other; this.level.done = true",
    ],
)
def test_a_change_to_a_copy_is_no_doubt(run, play):
    assert found(run(f"const level = {{pieces: [{CRATE}]}}; function play() {{ {play} }}")[0]) == []


def test_code_that_does_not_touch_the_bodies_is_no_doubt(run):
    code = f"""import './style.css'; import Phaser from 'phaser';
    const level = {{title: t('one'), tint: Math.random(), onWin() {{ go() }}, pieces: [{{...{CRATE}, id: uuid()}}]}};
    let score = 0; function win() {{ score++; level.done = true; level.pieces.forEach(p => draw(p)) }}"""
    assert found(run(code)[0]) == []


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ("for (let i = 0; i < 3; i++) Bodies.rectangle(100, 580, 40, 40)", "for ("),
        ("if (hard) { new Guard(100, 573, 27) }", "if (hard)"),
        ("if (easy) return; new Guard(100, 573, 27)", "if (easy)"),
        ("[1, 2].forEach(x => new Guard(100, 573, 27))", ".forEach("),
        ("const one = x => new Guard(x, 573, 27); [1, 2].forEach(one)", ".forEach(one)"),
        ("Body.rotate(a, 0.5)", "Body.rotate"),
        ("Bodies.circle(x, y, r)", "Bodies.circle"),
        ("this.addTower()", "this.addTower()"),
        ("tower.load()", "tower.load()"),
        ("Bodies.rectangle(100, 580, 40, 40, options())", "options()"),
        ("const b = new Guard(100, 573, 27); b.isStatic = true", "b.isStatic"),
    ],
)
def test_a_function_hides_nothing(run, code, named):
    (level,) = run(f"function level(world) {{ const a = Bodies.rectangle(400, 580, 40, 40); {code} }}", rules=CALLS)
    assert {rule for rule, _ in found(level)} == {"partly-read"}
    assert named in said(level)


def test_an_engines_plumbing_is_no_doubt(run):
    code = """const {Bodies, Composite, Engine} = Matter;
    const wall = Bodies.rectangle(100, 500, 20, 200, {isStatic: true});
    export default class Yard { create() {
      const engine = Engine.create(), crate = x => Matter.Bodies.rectangle(x, 580, 40, 40);
      Composite.add(engine.world, [wall, crate(400), crate(500)]);
      Events.on(engine, 'hit', () => explode(1, 2)); console.log(3); Runner.run(Runner.create(), engine);
      return engine } }"""
    (level,) = run(code, "bodies", level="default.create", rules=CALLS)
    assert (found(level), [body["x"] for body in level["bodies"]]) == ([], [100, 400, 500])


LOW = "{x: 400, y: 585, w: 40, h: 40}"


@pytest.mark.parametrize(
    ("y", "after"),
    [
        ("585", "580"),
        ("F - 15", "F - 20"),
        ("-15 + F", "-20 + F"),
        ("F - (20 - 5)", "F - (20 - 0)"),
        ("F - 17 + 2", "F - 17 - 3"),
    ],
)
def test_fix_changes_a_literal(run, y, after):
    code = f"const F = 600; // é\r\nconst level = {{pieces: [{{x: 400, y: {y}, w: 40, h: 40}}]}}"
    run(code, "fix")
    assert Path("a.js").read_bytes().decode() == code.replace(f"y: {y}", f"y: {after}")


@pytest.mark.parametrize(
    "code",
    [
        "const Y = 585; const levels = [{pieces: [{x: 400, y: Y, w: 40, h: 40}]}]",
        "const at = row => ({x: 400, y: 585 - row * 40, w: 40, h: 40}); const levels = [{pieces: [at(0)]}]",
        f"const at = () => ({LOW}); const levels = [{{pieces: [at()]}}, {{pieces: [at()]}}]",
        f"const a = {LOW}; const levels = [{{pieces: [a]}}, {{pieces: [a]}}]",
        f"export const a = {LOW}; const levels = [{{pieces: [a]}}]",
        f"const a = {LOW}; const levels = [{{pieces: [{{...a, x: 9}}]}}]",
        "import {a} from './parts.js'; const levels = [{pieces: [a]}]",
    ],
)
def test_fix_leaves_what_others_may_share(run, game, code):
    parts = game("parts.js", f"export const a = {LOW}")
    level = run(code, "fix", level="levels.*")[0]
    assert (Path("a.js").read_text(), parts.read_text()) == (code, f"export const a = {LOW}")
    assert "make it 580, not 585" in said(level)


def test_fix_follows_a_level_into_its_own_file(run, game):
    one = game("one/index.ts", f"\nexport default {{pieces: [{LOW}]}}")
    (level,) = run("import one from './one'; const levels = [one]", "fix", level="levels.*")
    assert "y: 580" in one.read_text()
    assert [(change["path"], change["line"]) for change in level["fixes"]["changes"]] == [("one/index.ts", 2)]


@pytest.mark.parametrize(
    ("code", "other"),
    [
        ("import * as w from './w'; const x = w.X", "export const X = 400"),
        ("import {Y as x} from './w.js'", "const X = 400; export {X as Y}"),
        ("import {X as x} from './w'", "export * from './v.json'; export * from './w'"),
        ("const {X: x} = require('./w')", "module.exports = {X: 400}"),
        ("import v from './v.json'; const x = v.X", ""),
    ],
)
def test_imports(run, game, code, other):
    game("w.ts", other)
    game("v.json", '{"X": 400}')
    (level,) = run(f"{code}; const level = {{pieces: [{{...{CRATE}, x}}]}}", "bodies")
    assert [body["x"] for body in level["bodies"]] == [400]


@pytest.mark.parametrize(
    "specifier", ["../outside.js", "./node_modules/p/index.js", pytest.param("./link.js", marks=pytest.mark.posix)]
)
def test_nothing_outside_the_project_is_read(game, cli, specifier):
    outside = game("outside.js", "export const x = 400")
    game("game/node_modules/p/index.js", "export const x = 400")
    game("game/scalesling.yaml", config())
    if specifier == "./link.js":
        Path("game/link.js").symlink_to(outside)
    game("game/a.js", f"import {{x}} from '{specifier}'; const level = {{pieces: [{{...{CRATE}, x}}]}}")
    assert "is outside the project's own files" in cli("check", "game/a.js").out


DOUBLINGS = "".join(f"const a{n + 1} = [...a{n}, ...a{n}];" for n in range(40))


@pytest.mark.parametrize(
    ("code", "line", "cause"),
    [
        ("const level = {pieces: [\n{x: 1},\n{x: 1 y: 2}]}", 3, "not valid JavaScript"),
        ("const level = {pieces: [\n{kind: “wood”}]}", 2, "not valid JavaScript"),
        ("const a = b, b = a;\nconst level = {pieces: [a]}", 1, "depends on itself"),
        ("import {b} from './b';\nexport const level = {pieces: b}", 2, "cycle"),
        ("const f = n => f(n);\nconst level = {pieces: f(1)}", 1, "calls itself"),
        (f"const a0 = [1]; {DOUBLINGS} const level = {{pieces: a40}}", 1, "more than 1,000,000"),
        (f"const a0 = [1]; {DOUBLINGS.replace('...', '')} const level = {{pieces: a40}}", 1, "more than 1,000,000"),
        ("const level = {pieces: " + "[" * 5000 + "]" * 5000 + "}", 1, "deep"),
        ("const levle = {pieces: []}", 1, "`levle` meant"),
    ],
    ids=range(9),
)
def test_bad_code_is_refused(run, game, code, line, cause):
    game("b.js", "import {level} from './a';\nexport const b = level.pieces")
    (level,) = run(code)
    assert found(level) == [("invalid-level", line)]
    assert cause in said(level) or "depends on itself" in said(level)


def test_a_changed_module_rechecks_its_levels(game, cli):
    game("scalesling.yaml", config())
    game("world.js", "export const Y = 580")
    game("main.js", "start()")
    game("a.js", f"import {{Y}} from './world'; export const level = {{pieces: [{{...{CRATE}, y: Y}}]}}")
    game("b.js", f"export const level = {{pieces: [{CRATE}]}}")
    git("init")
    commit_all()
    assert [level["path"] for level in cli("check", "--format", "json").levels] == ["a.js", "b.js"]
    game("world.js", "export const Y = 500")
    for flags in (["--changed-since", "HEAD"], ["--only-levels", "world.js", "main.js"]):
        result = cli("check", *flags, "--format", "json")
        assert (result.code, [level["path"] for level in result.levels]) == (1, ["a.js"])


def test_a_baseline_tells_a_files_levels_apart(game, cli):
    game("scalesling.yaml", config("*"))
    game("a.js", f"const F = 1, one = {{pieces: [{LOW}]}}, two = {{pieces: [{CRATE}]}}")
    cli("check", "--write-baseline", "known.json")
    assert cli("check", "--baseline", "known.json").code == 0
    game("a.js", f"const one = {{pieces: [{LOW}]}}, two = {{pieces: [{LOW}]}}")
    levels = cli("check", "--baseline", "known.json", "--format", "json").levels
    assert [(level["name"], len(level["findings"])) for level in levels] == [("one", 0), ("two", 1)]
    assert cli("render", "a.js", "--level", "two", "-o", "two.svg").code == 1


def test_other_formats_do_not_load_the_parser(game):
    code = (
        "import sys, scalesling_tools as s; s.check_level(s.load_level('a.yaml')); print('tree_sitter' in sys.modules)"
    )
    game("a.yaml", SOUND)
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"


@pytest.mark.installs
def test_the_matter_example_does_what_the_game_does(npm_packages, game, cli):
    shutil.copytree(ROOT / "examples/matter", ".", dirs_exist_ok=True)
    Path("node_modules").symlink_to(npm_packages / "node_modules")
    result = cli("check", "--strict", "--format", "json")
    played = subprocess.run(["node", "src/main.js"], capture_output=True, text=True, check=True).stdout.splitlines()
    assert result.code == 0
    for level, real in zip(result.levels, map(json.loads, played), strict=True):
        assert (level["name"], level["engine"]["name"]) == (real["title"], "matter")
        assert level["engine"]["max_drift"] == pytest.approx(real["drift"], abs=1)


def test_a_runaway_helper_is_refused_before_it_is_run(run, monkeypatch):
    calls, applied = [], Evaluator._applied
    monkeypatch.setattr(Evaluator, "_applied", lambda *given: calls.append(1) or applied(*given))
    helpers = "const f0 = x => x;" + "".join(f"const f{n + 1} = x => f{n}(x) + f{n}(x + 1);" for n in range(30))
    (level,) = run(helpers + "const level = {pieces: [{x: f30(0), y: 580, w: 40, h: 40}]}")
    assert "400,000 steps" in said(level)
    assert len(calls) == 1
    assert found(run(helpers + "const level = {pieces: [{x: f8(0), y: 580, w: 40, h: 40}]}")[0]) == []
