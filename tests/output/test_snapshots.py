"""Every output format, byte for byte. `python -m tests.regenerate` writes the snapshots again."""

import re
import subprocess
import sys

import pytest

from tests.scenes import ROOT

FOLDER = ROOT / "tests/snapshots"
COMMANDS = {
    **{f"check.{form}": f"check --format {form}" for form in ("text", "json", "github", "sarif", "junit", "gitlab")},
    **{f"{command}.text": command for command in ("overlaps", "supports", "settle", "stars", "bodies")},
    "fix.diff": "fix --diff",
    "render.svg": "render levels/faulty.yaml",
}


def output_of(name, scratch):
    """The levels only drop and part, since where a collapse ends differs from one processor to another."""
    picture = ["--output", str(scratch / name)] if name.endswith(".svg") else []
    command = [sys.executable, "-m", "scalesling_tools", *COMMANDS[name].split(), *picture]
    done = subprocess.run(command, cwd=FOLDER, capture_output=True, encoding="utf-8", env={"PYTHONUTF8": "1"})
    assert done.returncode in (0, 1), done.stderr
    text = (scratch / name).read_text() if picture else done.stdout
    # The manual has its own test, and paths run from the repository's root only where there is one.
    return re.sub(r'"rules": \[.*?\n          \]', '"rules": []', text, flags=re.DOTALL).replace("tests/snapshots/", "")


@pytest.mark.parametrize("name", COMMANDS)
def test_the_output_is_as_recorded(name, tmp_path):
    assert output_of(name, tmp_path) == (FOLDER / name).read_text(), "see docs/development.md"
