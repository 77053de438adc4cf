"""A run changes nothing of the author's, and no run sees what an earlier one wrote."""

import json
import os
import select
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from scalesling_tools.game import import_cache
from scalesling_tools.game.copies import Copy
from tests.editors import godot_level, godot_program, godot_project, node, script
from tests.game.games import MATTER, PYMUNK

SAVER = 'import pathlib\nhere = pathlib.Path(__file__).with_name("save.txt")\nhere.write_text("lost")\n'
FINDER = """\
import importlib.util, sys
class Finder:
    @staticmethod
    def find_spec(name, *_):
        return importlib.util.spec_from_file_location(name, {!r}) if name == "saves" else None
sys.meta_path.append(Finder)
"""


@pytest.mark.parametrize("how", ["path", "finder"])
def test_an_editable_install_leads_to_the_copy(cli, game, made, monkeypatch, tmp_path, tmp_path_factory, how):
    module, save = game("lib/saves/__init__.py", SAVER), game("lib/saves/save.txt", "kept")
    site = tmp_path_factory.mktemp("site")
    code = FINDER.format(str(module)) if how == "finder" else f"import sys; sys.path.append({str(tmp_path / 'lib')!r})"
    (site / "sitecustomize.py").write_text(code)
    monkeypatch.setenv("PYTHONPATH", str(site))
    made("pymunk", f"import saves\n{PYMUNK}", levels=1)
    assert (cli("check", "--run").code, save.read_text()) == (0, "kept")


def test_a_python_game_cannot_write_to_the_project_by_its_full_path(cli, game, made):
    save = game("save.txt", "kept")
    made("pymunk", f"open({str(save)!r}, 'w')\n{PYMUNK}", levels=1)
    assert ("does not let the game change" in cli("check", "--run").out, save.read_text()) == (True, "kept")


def test_every_home_is_the_scratch_one(cli, made):
    check = "import os; assert os.environ['USERPROFILE'] == os.environ['HOME'] == os.environ['SCALESLING_MAILBOX']"
    made("pymunk", f"{check}\n{PYMUNK}", levels=1)
    assert cli("check", "--run").code == 0


def test_the_copy_is_made_once_and_restored_for_each_start(game, tmp_path, tmp_path_factory):
    for name in ("kept.txt", "changed.txt", "gone/file.txt", ".godot/mono/game.dll", ".godot/big", "art.psd", ".git/x"):
        game(name, "before")
    Path("empty").mkdir()
    Path("loop").symlink_to(".")
    copy = Copy(tmp_path, tmp_path_factory.mktemp("copy"), {}, also=[".godot/mono"])

    def contents():
        return {
            path.relative_to(copy.folder).as_posix(): path.is_file() and path.read_text()
            for path in copy.folder.rglob("*")
        }

    before, inode = contents(), (copy.folder / "kept.txt").stat().st_ino
    assert sorted(before) == [
        ".godot",
        ".godot/mono",
        ".godot/mono/game.dll",
        "changed.txt",
        "empty",
        "gone",
        "gone/file.txt",
        "kept.txt",
    ]
    subprocess.run(
        "echo after > changed.txt; rm -r gone; mkdir new; touch new/a b", shell=True, cwd=copy.folder, check=True
    )
    copy.restore()
    assert (contents(), (copy.folder / "kept.txt").stat().st_ino) == (before, inode)


def test_imports_are_kept_within_a_bound(game, tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(import_cache, "MOST_BYTES", 250)
    imported = []

    def run(name):
        copy = Copy(tmp_path / name, tmp_path_factory.mktemp("copy"), {})
        product = copy.folder / "a.png.import"
        import_cache.import_into(copy, "4", lambda: (imported.append(name), product.write_text("x" * 100)))
        assert product.exists()

    for name in "abc":
        game(f"{name}/a.png", "")
    for name in "aabca":
        run(name)
    game("a/a.png", "changed")
    run("a")
    assert (imported, len([*import_cache.cache_folder().iterdir()])) == (list("abcaa"), 2)


@pytest.mark.slow
def test_what_a_godot_game_writes_never_reaches_the_next_run(cli, game, monkeypatch):
    monkeypatch.setenv("GODOT", str(godot_program(4)))
    godot_project(game)
    code = 'if not FileAccess.file_exists("res://seen"):\n\t\tposition.y -= 300\n'
    code += '\t\tFileAccess.open("res://seen", FileAccess.WRITE)'
    game("once.gd", f"extends RigidBody2D\nfunc _ready():\n\t{code}\n")
    crate = node("A", instance=1, position=(100, 580), script="ExtResource(5)")
    for name in ("level1", "level2"):
        game(f"{name}.tscn", godot_level(crate, before=[script(5, "once.gd")]))
    for _ in range(2):
        assert [level["outcome"] for level in cli("check", "--run", "--format", "json").levels] == ["collapses"] * 2


@pytest.mark.slow
def test_a_game_whose_c_sharp_did_not_load_is_not_checked(cli, game, monkeypatch):
    monkeypatch.setenv("GODOT", str(godot_program(4)))
    godot_project(game)
    game("Crate.cs", "using Godot;\npublic partial class Crate : RigidBody2D {}\n")
    crate = node("A", instance=1, position=(100, 580), script="ExtResource(5)")
    game("level.tscn", godot_level(crate, before=[script(5, "Crate.cs")]))
    result = cli("check", "--run")
    assert (result.code, ".NET build of Godot" in result.out) == (1, True)


@pytest.mark.installs
def test_a_page_sends_nothing_through_webrtc(cli, made):
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        servers = json.dumps({"iceServers": [{"urls": f"stun:127.0.0.1:{listener.getsockname()[1]}"}]})
        call = f"const p = new RTCPeerConnection({servers}); p.createDataChannel('a'); p.setLocalDescription();"
        # The page's own clock waits for each request, which gives the packets time to leave.
        made("matter", f"{call} setInterval(() => fetch('game.js'), 50); {MATTER}", levels=1)
        assert cli("check", "--run").code == 0
        assert select.select([listener], [], [], 0.5)[0] == []


@pytest.mark.installs
def test_a_page_that_survives_an_error_gets_its_verdict(cli, game, made):
    made("matter", f"fetch('http://elsewhere.invalid/').then(() => 0);{MATTER}", levels=1)
    assert "no problems" in cli("check", "--run").out
    made("matter", f"setTimeout(() => nothing.here, 900);{MATTER}", levels=1)
    (level,) = cli("check", "--run", "--format", "json").levels
    assert (level["outcome"], [found["severity"] for found in level["findings"]]) == ("stands", ["warning"])
    made("matter", levels=1)
    game("index.html", Path("index.html").read_text() + '<script src="gone.js"></script>')
    said = cli("check", "--run").out
    assert ("gone.js did not load" in said, "no problems" in said) == (True, False)


@pytest.mark.installs
@pytest.mark.parametrize("more", [[], ["--sourcemap"]])
def test_a_page_that_is_older_than_its_sources_is_not_checked(cli, game, made, more):
    made("matter", page="dist/index.html", levels=1)
    source = game("src/level.js", f'import Matter from "matter-js";{MATTER}')
    game("dist/index.html", '<script src="out.js"></script>')
    subprocess.run(["node_modules/.bin/esbuild", source, "--bundle", "--outfile=dist/out.js", *more], check=True)
    assert cli("check", "--run").code == 0
    source.write_text(source.read_text().replace("580, 280", "280, 280"))
    os.utime(source, (later := source.stat().st_mtime + 5, later))
    result = cli("check", "--run")
    assert (result.code, "dist/out.js is older than src/level.js" in result.out) == (1, True)


@pytest.mark.posix
def test_a_command_is_run_from_the_copy_with_its_packages(cli, game):
    game("node_modules/part/recording.json", '{"error": {"message": "it ran"}}')
    code = "import os, pathlib, shutil\nhere = pathlib.Path(__file__).parent\n(here / 'save').touch()\n"
    code += "shutil.copy(here / 'node_modules/part/recording.json', os.environ['SCALESLING_RECORDING'])"
    game("record.py", f"#!{sys.executable}\n{code}").chmod(0o755)
    game("scalesling.yaml", "run: {command: [./record.py]}")
    assert ("it ran" in cli("check", "--run").out, Path("save").exists()) == (True, False)
