"""Finding browsers, Godot and Python where each system keeps them, and ending a game's children."""

import os
import sys
import time
from pathlib import Path

import pytest

from scalesling_tools.game import installed
from scalesling_tools.game.processes import Process


@pytest.fixture
def program(game, monkeypatch, tmp_path):
    """Writes a program. The PATH is empty, and every system folder is under the current one."""
    monkeypatch.setenv("PATH", "")
    for name in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA", "USERPROFILE", "HOME"):
        monkeypatch.setenv(name, str(tmp_path / f"[{name}]"))

    def write(name, script=""):
        game(name, f"#!/bin/sh\n{script}\n").chmod(0o755)
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("system", "kind", "place", "hint"),
    [
        ("win32", "browser", "[PROGRAMFILES(X86)]/Microsoft/Edge/Application/msedge.exe", "winget"),
        ("win32", "browser", "[LOCALAPPDATA]/Google/Chrome/Application/chrome.exe", "winget"),
        ("win32", "godot", "[LOCALAPPDATA]/Microsoft/WinGet/Packages/GodotEngine.G/Godot_v4.5_win64.exe", "winget"),
        ("win32", "love", "[PROGRAMFILES]/LOVE/lovec.exe", "winget"),
        ("darwin", "browser", "[HOME]/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "brew"),
        ("darwin", "godot", "[HOME]/Applications/Godot_mono.app/Contents/MacOS/Godot", "brew"),
    ],
)
def test_a_program_is_found_where_its_installer_puts_it(program, monkeypatch, system, kind, place, hint):
    monkeypatch.setattr(installed, "sys", type("System", (), {"platform": system}))
    path = program(place)
    assert path in map(Path, installed.installed(kind))
    assert hint in installed.how_to_install(kind)


@pytest.mark.posix
def test_python_is_never_the_store_s_stub(program, monkeypatch):
    monkeypatch.setattr(installed, "sys", type("System", (), {"platform": "win32"}))
    stub = program("WindowsApps/python", "exit 49")
    monkeypatch.setenv("PATH", str(stub.parent))
    assert installed.python_for(Path()) is None
    launcher = program("Windows/py", f'exec "{sys.executable}" "$@"')
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, (stub.parent, launcher.parent))))
    assert installed.python_for(Path()) == sys.executable


def test_a_child_ends_with_its_game_even_if_the_game_ended_first(game):
    game("child.py", "import time\nwhile True:\n    open('beats', 'a').write('.')\n    time.sleep(0.02)")
    start = "import os, subprocess, sys, time\nsubprocess.Popen([sys.executable, 'child.py'])\n"
    game("main.py", f"{start}while not os.path.exists('beats'):\n    time.sleep(0.02)")
    with Process([sys.executable, "main.py"], Path.cwd(), {}) as process:
        assert process.wait(60)
    time.sleep(0.2)
    beats = Path("beats").read_text()
    time.sleep(0.3)
    assert Path("beats").read_text() == beats
