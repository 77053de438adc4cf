"""Follows each walk-through of the manual: saves its files, runs its commands, and looks for its output."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.scenes import ROOT

BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", ["godot", "unity", "source-code", "level-files", pytest.param("running", marks=pytest.mark.outside)]
)
def test_an_author_gets_what_the_page_shows(page, cli, game, monkeypatch, request):
    printed, lines_shown, commands = [], 0, []
    for language, file, text in BLOCK.findall((ROOT / f"docs/{page}.md").read_text(encoding="utf-8")):
        if file:
            game(file, text)
        for program, *words in map(shlex.split, text.splitlines() if language == "sh" else ()):
            if program == "cd":
                monkeypatch.chdir(
                    shutil.copytree(ROOT / words[0], words[0], ignore=shutil.ignore_patterns("node_modules"))
                )
            elif program == "npm":
                Path("node_modules").symlink_to(request.getfixturevalue("npm_packages") / "node_modules")
            elif program != "pipx":
                result = cli(*words)
                assert (program, result.code < 2) == ("scalesling", True), result.err
                printed, commands = result.out.splitlines(), [*commands, words[0]]
        for line in text.splitlines() if language == "text" else ():
            assert line in [found.removesuffix(" [*]") for found in printed], "\n".join(printed)
            lines_shown += 1
    assert lines_shown >= 2 and {"check", "fix"} <= {*commands}
