"""`--run`, in the real engines."""

import json
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import jsonschema
import pytest

from tests.editors import (
    godot_level,
    godot_program,
    godot_project,
    node,
    script,
)
from tests.game.games import GAMES, MATTER, PYMUNK
from tests.scenes import heed_ctrl_c


def ran(cli, *arguments):
    return cli("check", "--run", "--format", "json", *arguments).levels


def files():
    return {
        path: path.read_bytes() for path in Path().rglob("*") if path.is_file() and "node_modules" not in path.parts
    }


@pytest.mark.parametrize(
    "kind", [pytest.param(kind, marks=[pytest.mark.installs] * ("page" in GAMES[kind][-1])) for kind in GAMES]
)
def test_each_platform(cli, made, kind):
    place, before = made(kind), files()
    stands, falls, breaks = levels = ran(cli)
    assert [(level["name"], level["outcome"], level["held"]) for level in levels] == [
        (name, outcome, ["bird"]) for name, outcome in zip("123", ("stands", "collapses", "collapses"), strict=True)
    ]
    assert stands["findings"] == []
    scale = 100 if falls["unit"] == "m" else 1
    assert scale * falls["engine"]["drift"]["crate"] == pytest.approx(300, abs=1.5)
    assert scale * falls["findings"][0]["data"]["gap"] == pytest.approx(300, abs=1.5)
    for level, rule in ((falls, "floating"), (breaks, "breaks-at-load")):
        found = level["findings"][0]
        assert (found["rule"], found.get("path", level["path"]), found["line"]) == (rule, *place)
    assert "destroys crate " in breaks["findings"][0]["message"]
    assert files() == before


def test_two_runs_agree_and_every_command_takes_the_level(cli, made):
    made("pymunk", levels=[2])
    first, second = (cli("bodies", "--run", "--format", "json").levels for _ in range(2))
    crate = first[0]["bodies"][-1]
    assert first == second and 400 < crate["x"] < 401 and (crate["w"], crate["mass"]) == (40, 2)
    assert cli("render", "--run", "-o", "a.svg").code == cli("report", "--run", "-o", "a.html").code == 1
    assert "Settling in the game" in Path("a.html").read_text()
    assert "fix --lower" not in cli("check", "--run").out


def test_a_config_alone_runs_nothing(cli, made, tmp_path):
    made("pymunk", f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert (cli("check").code, Path("ran").exists()) == (2, False)


def test_the_authors_saved_games_are_left_alone(cli, made, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    made("pymunk", f"import pathlib; (pathlib.Path.home() / 'save').touch()\n{PYMUNK}", levels=1)
    assert (ran(cli)[0]["outcome"], Path("save").exists()) == ("stands", False)


def test_a_body_that_the_game_keeps_still_is_no_fault(cli, made):
    made(
        "pymunk",
        PYMUNK.replace("    doomed = [c", "    crate.body.velocity_func = lambda *_: None\n    doomed = [c"),
        levels=[2],
    )
    assert [(level["outcome"], level["findings"]) for level in ran(cli)] == [("stands", [])]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "said", "line"),
    [
        ("1 / 0", "the game threw: ZeroDivisionError", 9),
        ("raise SystemExit", "SystemExit", 9),
        ("__import__('os')._exit(3)", "ended with code 3", 1),
        ("any(iter(int, 1))", "gave no recording in 2 s", 1),
        ("return", "no new loose body", 1),
    ],
)
def test_a_level_that_fails_costs_only_itself(cli, made, code, said, line):
    made(
        "pymunk",
        PYMUNK.replace("    global doomed\n", f"    global doomed\n    if level == 2: {code}\n"),
        levels=2,
        timeout=2 if "iter" in code else 30,
    )
    sound, failed = ran(cli)
    (found,) = failed["findings"]
    assert (sound["outcome"], failed["outcome"], found["rule"], found["line"]) == ("stands", None, "not-checked", line)
    assert said in found["message"]


@pytest.mark.installs
def test_a_pages_error_has_its_line_and_a_missing_package_its_command(cli, made):
    made("matter", MATTER.replace("  const bird", "  nothing.here;\n  const bird"), levels=1)
    (found,) = ran(cli)[0]["findings"]
    assert (found["path"], found["line"], "nothing is not defined" in found["message"]) == ("game.js", 7, True)
    Path("node_modules").unlink()
    result = cli("check", "--run")
    assert (result.code, "npm install matter-js@0.20.0" in result.err) == (2, True)


@pytest.mark.installs
def test_a_page_reaches_no_server(cli, made):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        address = f"127.0.0.1:{server.getsockname()[1]}"
        made(
            "matter", f"fetch('http://{address}/').catch(() => 0); new WebSocket('ws://{address}/');{MATTER}", levels=1
        )
        assert ran(cli)[0]["outcome"] == "stands"
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.installs
def test_a_bundles_findings_are_on_the_lines_of_its_source(cli, game, made):
    _, line = made("matter", page="dist/index.html", levels=[2])
    game("src/level.ts", f'import Matter from "matter-js";{MATTER}')
    game("dist/index.html", '<script src="/out.js"></script>')
    options = ["--bundle", "--minify", "--sourcemap", "--outfile=dist/out.js"]
    subprocess.run(["node_modules/.bin/esbuild", "src/level.ts", *options], check=True, capture_output=True)
    found = ran(cli)[0]["findings"][0]
    assert (found["rule"], found["path"], found["line"]) == ("floating", "src/level.ts", line)


@pytest.mark.slow
@pytest.mark.parametrize("version", [3, 4])
def test_godot_runs_its_scripts_in_a_copy_without_its_plugins(cli, game, made, monkeypatch, tmp_path, version):
    monkeypatch.setenv("GODOT", str(godot_program(version)))
    godot_project(game, form := version - 1)
    game(
        "project.godot",
        Path("project.godot").read_text()
        + '[editor_plugins]\nenabled=PoolStringArray("res://addons/a/plugin.cfg", "a")\n',
    )
    game("addons/a/plugin.cfg", '[plugin]\nname="a"\ndescription=""\nauthor=""\nversion=""\nscript="a.gd"\n')
    tool = "@tool" if version == 4 else "tool"
    game(
        "addons/a/a.gd",
        f'{tool}\nextends EditorPlugin\nfunc _enter_tree():\n\tOS.execute("touch", ["{tmp_path}/loaded"])\n',
    )
    game("lift.gd", "extends RigidBody2D\nfunc _ready():\n\tposition.y -= 100 * get_parent().get_child_count()\n")
    crates = (
        node("A", instance=1, position=(100, 580)),
        node("B", instance=1, position=(300, 580), script="ExtResource(5)"),
    )
    text = godot_level(*crates, before=[script(5, "lift.gd")], form=form)
    game("level.tscn", text)
    before, (level,) = files(), ran(cli)
    found = level["findings"][0]
    assert (found["rule"], found["line"]) == ("floating", text.partition("(300, 580)")[0].count("\n") + 1)
    assert level["engine"]["drift"] == pytest.approx({"A": 0, "B": 300}, abs=1.5)
    assert files() == before
    game("lift.gd", "extends RigidBody2D\nfunc _ready():\n\tget_node_or_null('None').queue_free()\n")
    (found,) = ran(cli)[0]["findings"]
    assert (found["rule"], found["severity"], found["path"], found["line"]) == ("partly-read", "warning", "lift.gd", 3)
    game("lift.gd", "extends RigidBody2D\nfunc _ready(:\n")
    (found,) = ran(cli)[0]["findings"]
    assert (found["rule"], found["path"]) == ("not-checked", "lift.gd")


def test_a_missing_program_is_exit_2(cli, game, monkeypatch):
    godot_project(game)
    game("level.tscn", godot_level(node("A", instance=1, position=(100, 580))))
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("GODOT", raising=False)
    result = cli("check", "--run")
    assert (result.code, "needs Godot 4" in result.err) == (2, True)


def recording():
    def square(x, y, half):
        return {"x": x, "y": y, "shapes": [{"points": [[-half, -half], [half, -half], [half, half], [-half, half]]}]}

    frames = [{"time": 4, "poses": [None, [0, 20, 0]]}]
    return {
        "gravity": [0, -900],
        "bodies": [square(0, -300, 300) | {"static": True}, square(0, 20, 20)],
        "frames": frames,
    }


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({}, "no problems"),
        ({"frames": [{"time": 1, "poses": [None, None]}]}, "ends after 1 s"),
        ({"frames": [{"time": 4, "poses": []}]}, "a pose or null for every body"),
        ({"frames": [{"time": 4, "poses": [None, [0, "up", 0]]}]}, "must be a number"),
        ({"frames": [{"time": 4, "poses": [None, [0, 20]]}]}, "a list of 3 numbers"),
        ({"gravity": [0, "down"]}, "must be a number"),
        ({"joints": [{"type": "rod", "a": 7, "from": [0, 0], "to": [1, 1]}]}, "a body that is not there"),
    ],
)
def test_any_command_may_write_the_recording(cli, game, change, said):
    jsonschema.validate(recording(), json.loads(cli("schema", "recording").out))
    game("made.json", json.dumps(recording() | change))
    code = "import os, shutil; shutil.copy('made.json', os.environ['SCALESLING_RECORDING'])"
    game("scalesling.yaml", json.dumps({"run": {"command": [sys.executable, "-c", code]}}))
    assert said in cli("check", "--run").out


@pytest.mark.posix
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGKILL"])
def test_an_interruption_leaves_no_process(made, tmp_path_factory, ending):
    note = tmp_path_factory.mktemp("outside") / "pid"
    made(
        "pymunk",
        f"import os\nopen({str(note)!r}, 'w').write(f'{{os.getpid()}} {{os.getcwd()}}')\nwhile True: pass",
        levels=1,
    )
    with subprocess.Popen(
        [sys.executable, "-m", "scalesling_tools", "check", "--run"], preexec_fn=heed_ctrl_c
    ) as process:
        while process.poll() is None and not (note.exists() and note.read_text()):
            time.sleep(0.02)
        process.send_signal(getattr(signal, ending))
        assert process.wait(10) == (-signal.SIGKILL if ending == "SIGKILL" else 130)
    pid, copy = note.read_text().split(" ", 1)
    assert any(has_ended(pid) or time.sleep(0.05) for _ in range(100))
    assert Path(copy).exists() == (ending == "SIGKILL")


def has_ended(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return not state.strip() or "Z" in state
