import errno
import json
import os
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest

from scalesling_tools.project import fixing
from tests.scenes import ALL_FAULTS, PLANKS, ROOT, shipped_schema


@pytest.mark.slow
def test_the_broken_examples_all_pass_after_one_run(game, cli):
    shutil.copytree(ROOT / "examples/before", "levels")
    assert all(f["fixable"] for level in cli("check", "--format", "json").levels for f in level["findings"])
    outcome = cli("fix", "--format", "json", "--jobs", 1)
    jsonschema.validate(json.loads(outcome.out), shipped_schema("report"))
    assert (outcome.code, cli("check", "--strict").code, cli("fix", "--diff").out) == (0, 0, "")


@pytest.mark.parametrize(
    ("command", "kinds"),
    [("overlaps", ["move", "move"]), ("supports", ["post", "stars"]), ("stars", ["stars"])],
)
def test_a_family_repairs_only_its_own_faults(game, cli, command, kinds):
    game("a.yaml", ALL_FAULTS)
    outcome = cli(command, "--fix", "a.yaml", "--format", "json")
    assert (outcome.code, [change["kind"] for change in outcome.levels[0]["fixes"]["changes"]]) == (0, kinds)


@pytest.mark.parametrize("text", [ALL_FAULTS, "\ufeff" + ALL_FAULTS.replace("\n", "\r\n").rstrip()])
@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_the_diff_writes_nothing_and_applies(game, cli, text):
    patched, written = game("a.yaml", text), game("b.yaml", text)
    outcome = cli("fix", "--diff", "a.yaml")
    assert (outcome.code, patched.read_bytes()) == (1, text.encode())
    subprocess.run(["git", "apply", "-"], input=outcome.out.encode(), check=True)
    assert cli("fix", "b.yaml").code == 0
    assert patched.read_bytes() == written.read_bytes() != text.encode()


def test_what_cannot_be_fixed_is_not_marked_and_fails_the_run(game, cli):
    game("a.yaml", "objects:\n  - {type: wood, x: 400, y: 580, w: 40, h: 40, angle: 20}\n")
    assert "[*]" not in cli("check", "a.yaml").out
    outcome = cli("fix", "a.yaml")
    assert (outcome.code, "not fixed: wood objects[0] is rotated" in outcome.out) == (1, True)
    assert cli("fix", "-").code == 2


@pytest.mark.posix
def test_a_write_keeps_the_mode_and_the_symlink(game, cli):
    real = game("store/a.yaml", PLANKS)
    real.chmod(0o640)
    Path("link.yaml").symlink_to(real)
    assert cli("fix", "link.yaml").code == 0
    assert (Path("link.yaml").is_symlink(), real.stat().st_mode & 0o777, "395" in real.read_text()) == (
        True,
        0o640,
        True,
    )


@pytest.mark.parametrize("trouble", ["read-only", "No space left", "changed while"])
def test_a_failed_write_loses_nothing(game, cli, monkeypatch, trouble):
    path, expected = game("a.yaml", PLANKS), PLANKS
    if trouble == "read-only":
        path.chmod(0o444)
    elif trouble == "No space left":

        def full(handle):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        monkeypatch.setattr(os, "fsync", full)
    else:
        expected, plan = PLANKS + "# saved meanwhile\n", fixing.repair_levels
        monkeypatch.setattr(fixing, "repair_levels", lambda *of: (plan(*of), path.write_text(expected))[0])
    outcome = cli("fix", "a.yaml")
    assert (outcome.code, path.read_text(), list(path.parent.iterdir())) == (2, expected, [path])
    assert trouble in outcome.err
    assert "error[overlap]" in outcome.out
    assert "fixed:" not in outcome.out
