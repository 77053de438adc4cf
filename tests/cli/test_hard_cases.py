"""Huge levels, and runs that are cut short."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from benchmarks import levels
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.physics.inspection import inspection
from scalesling_tools.physics.simulation import runs
from scalesling_tools.physics.statics import structure
from scalesling_tools.project import workers
from scalesling_tools.project.target import Target
from tests.scenes import FENCE, SIGKILL, SOUND, box, check, errors, fence, heed_ctrl_c, named

COMMAND = [sys.executable, "-m", "scalesling_tools"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (" " * 10_000_001, "larger than 10 MB"),
        (SOUND + SOUND[9:] * 20_000, "more than 20,000 objects"),
        ("objects: []\nnotes: [" + "1," * 1_000_001 + "]", "more than 1,000,000 values"),
        (SOUND + "notes: " + "[" * 65 + "]" * 65, "more than 64 deep"),
        (SOUND.replace("{", "{id: " + "a" * 3000 + ", "), "at most 2000 characters"),
    ],
    ids=["bytes", "objects", "values", "depth", "text"],
)
def test_past_a_limit_a_file_is_refused(game, cli, content, cause):
    game("a.yaml", content)
    (finding,) = cli("check", "a.yaml", "--format", "json").levels[0]["findings"]
    assert (finding["rule"], cause in finding["message"]) == ("invalid-level", True)


@pytest.mark.parametrize("command", ["check", "fix", "overlaps"])
def test_a_heap_ends_in_a_short_report(game, cli, command):
    game("a.json", json.dumps(levels.heap(2000)))
    outcome = cli(command, "a.json")
    assert (outcome.code, "not-checked" in outcome.out, "error[overlap]" in outcome.out) == (1, True, True)
    assert len(outcome.out.splitlines()) < 40


@pytest.mark.slow
def test_large_structures():
    wall = levels.wall(400)["objects"]
    assert errors(check(wall)) == []
    ledge = box("ledge", -40, min(item["y"] for item in wall) - 20, 100, 20)
    assert named(check([*wall, ledge]).findings)[0] == ("unsupported", "ledge")
    assert errors(check(**levels.truss(50))) == errors(check(**levels.chain(200))) == []


@pytest.mark.parametrize(("module", "limit"), [(structure, "_BUDGET"), (runs, "_MOST_WORK")])
def test_running_out_of_work_is_never_a_pass(monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 0)
    assert "not-checked" in errors(check(fence()))


@pytest.mark.parametrize("measurement", ["judge_support", "settle"])
def test_a_measurement_that_gives_up_is_not_tried_again(monkeypatch, measurement):
    give_up = Mock(side_effect=UndecidedError("gave up"))
    monkeypatch.setattr(inspection, measurement, give_up)
    assert (errors(check(fence())).count("not-checked"), give_up.call_count) == (1, 1)


@pytest.mark.posix
def test_awkward_files_cost_only_themselves(game, cli):
    game("levels/château 城.yaml", SOUND)
    Path("levels/loop.yaml").symlink_to("loop.yaml")
    Path("levels/gone.yaml").symlink_to("nowhere")
    Path("levels/device.yaml").symlink_to(os.devnull)
    os.mkfifo("levels/pipe.yaml")
    found = {
        Path(level["path"]).stem: [f["rule"] for f in level["findings"]]
        for level in cli("check", "--format", "json").levels
    }
    assert found == {
        "château 城": [],
        "device": ["invalid-level"],
        "gone": ["invalid-level"],
        "loop": ["invalid-level"],
    }


def test_a_non_ascii_path_under_an_ascii_locale(game):
    game("levels/城.yaml", FENCE)
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run([*COMMAND, "check"], capture_output=True, env=os.environ | ascii_only)
    assert (done.returncode, done.stderr, b"error[unsupported]" in done.stdout) == (1, b"", True)


def test_a_closed_pipe_is_quiet(game):
    game("a.yaml", FENCE)
    with subprocess.Popen([*COMMAND, "check", "a.yaml"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_workers_that_are_spawned_give_the_same_report(game, cli, monkeypatch):
    game("scalesling.yaml", "types: {troll: {points: 1}}")
    for name in "abc":
        game(f"levels/{name}.yaml", FENCE)
    spawning = multiprocessing.get_context("spawn")
    monkeypatch.setattr(multiprocessing, "get_context", lambda *method: spawning)
    assert cli("check", "--jobs", 2) == cli("check", "--jobs", 1)


@pytest.mark.posix
@pytest.mark.parametrize("stop", [signal.SIGINT, SIGKILL])
def test_an_interrupted_run_leaves_no_child_and_no_file(game, stop):
    """The levels are pipes, so the workers are certain to be busy, and would be for ever."""
    for name in "ab":
        os.mkfifo(f"{name}.yaml")
    arguments = ["fix", "a.yaml", "b.yaml", "--jobs", "2", "--output", "out.txt"]
    with (
        subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.PIPE, preexec_fn=heed_ctrl_c) as process,
        Path("a.yaml").open("w"),
        Path("b.yaml").open("w"),
    ):
        process.send_signal(stop)
        # Standard error closes only when the last process that holds it has gone.
        _, said = process.communicate(timeout=60)
    assert (process.returncode in (130, -9), b"Traceback" in said) == (True, False)
    assert sorted(path.name for path in Path().iterdir()) == ["a.yaml", "b.yaml"]


def test_what_windows_refuses(game, cli, monkeypatch):
    def across_drives(*paths):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    game("a.yaml", FENCE)
    monkeypatch.setattr(os.path, "relpath", across_drives)
    assert [cli("check", "a.yaml", "--write-baseline", "b.json").code, cli("init", "a.yaml").code] == [0, 0]
    monkeypatch.setattr(workers, "_in_workers", lambda targets, job, if_killed, count: iter([count]))
    assert list(workers.results_for([Target("a.yaml", None)] * 200, str, str, 128)) == [61]
