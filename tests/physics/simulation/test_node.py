"""The Node process, with packages that misbehave."""

import select
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from scalesling_tools.physics.simulation.engines import node
from tests.scenes import SIGKILL, SOUND

WRITE_PID = 'require("fs").writeFileSync("pid", "" + process.pid)'
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")


@pytest.fixture
def package(game):
    def write(code):
        game("levels/a.yaml", SOUND)
        game("node_modules/matter-js/package.json", '{"version": "9"}')
        game("node_modules/matter-js/index.js", f"try {{ {WRITE_PID} }} catch {{}} {code}")

    node.stop()
    yield write
    node.stop()


def is_running():
    state = subprocess.run(["ps", "-o", "stat=", "-p", Path("pid").read_text()], capture_output=True, text=True).stdout
    return bool(state.strip()) and "Z" not in state


def soon(condition):
    return any(condition() or time.sleep(0.05) for _ in range(400))


def test_without_node_only_an_engine_fails(package, cli, monkeypatch):
    package("")
    monkeypatch.setenv("PATH", "")
    assert (cli("check").code, cli("check", "--engine", "chipmunk").code) == (0, 0)
    code, _, said = cli("check", "--engine", "planck")
    assert (code, "npm install planck" in said, "Node.js" in said) == (2, True, True)


@needs_node
def test_a_missing_package_names_its_command(package, cli):
    package("")
    code, _, said = cli("check", "--engine", "phaser")
    assert (code, "npm install phaser" in said) == (2, True)


@needs_node
@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ('console.log("hi"); throw new Error("boom")', "boom"),
        ("process.exit(3)", "crashed"),
        ("for (;;);", "no answer"),
    ],
)
def test_a_crash_or_a_hang_costs_only_its_level(package, game, cli, monkeypatch, code, cause):
    monkeypatch.setattr(node, "PATIENCE", 2)
    package(code)
    game("other/scalesling.yaml", "engine: chipmunk")
    game("other/b.yaml", SOUND)
    game("scalesling.yaml", "engine: matter")
    failed, passed = cli("check", "levels", "other", "--format", "json").levels
    assert [(found["rule"], cause in found["message"]) for found in failed["findings"]] == [("not-checked", True)]
    assert passed["findings"] == []
    assert cli("check", "levels", "--engine", "matter").code == 1
    assert cause == "boom" or soon(lambda: not is_running())


@needs_node
@pytest.mark.parametrize(
    "code",
    [
        'require("fs").writeFileSync("made", "")',
        'require("child_process").execFileSync("/usr/bin/touch", ["made"])',
        'new (require("worker_threads").Worker)(`require("fs").writeFileSync("made", "")`, {eval: true, execArgv: []})',
    ],
)
def test_an_engine_that_only_the_config_names_writes_and_starts_nothing(package, game, cli, code):
    package(code)
    game("scalesling.yaml", "engine: matter")
    assert ("restricted" in cli("check").out, Path("made").exists()) == (True, False)
    cli("check", "--engine", "matter")
    assert soon(Path("made").exists)


@needs_node
@pytest.mark.parametrize("family_name", ["AF_INET", pytest.param("AF_UNIX", marks=pytest.mark.posix)])
def test_an_engine_that_only_the_config_names_reaches_no_server(package, game, cli, family_name):
    family = getattr(socket, family_name)
    with socket.create_server(("127.0.0.1", 0) if family == socket.AF_INET else "socket", family=family) as server:
        address = f"{server.getsockname()[1]}, '127.0.0.1'" if family == socket.AF_INET else "'socket'"
        package(f"require('net').connect({address}).on('error', () => 0)")
        game("scalesling.yaml", "engine: matter")
        cli("check")
        assert select.select([server], [], [], 0.3)[0] == []
        cli("check", "--engine", "matter")
        assert select.select([server], [], [], 5)[0] == [server]


@needs_node
def test_an_engine_that_cannot_be_confined_needs_the_flag(package, game, cli, monkeypatch):
    if "--allow-net" in subprocess.run(["node", "--help"], capture_output=True, text=True).stdout:
        pytest.skip("this Node refuses the network by itself")
    monkeypatch.setattr(node, "socket_blocker", lambda: None)
    package("")
    game("scalesling.yaml", "engine: matter")
    code, _, said = cli("check")
    assert (code, "--engine matter" in said, Path("pid").exists()) == (2, True, False)


@needs_node
@pytest.mark.posix
@pytest.mark.parametrize("sent", [signal.SIGINT, SIGKILL])
def test_a_hung_node_goes_with_its_parent(package, sent):
    package("for (;;);")
    with subprocess.Popen([sys.executable, "-m", "scalesling_tools", "check", "--engine", "matter"]) as process:
        assert soon(lambda: Path("pid").exists() and Path("pid").read_text())
        process.send_signal(sent)
    assert soon(lambda: not is_running())


def test_init_suggests_the_engine(game, cli):
    game("levels/a.yaml", SOUND)
    game("package.json", '{"devDependencies": {"planck-js": "0.3"}}')
    assert "engine: planck" in cli("init", "levels").out
    assert ("\n# engine: planck" in Path("scalesling.yaml").read_text(), cli("check").code) == (True, 0)


@pytest.mark.parametrize(
    ("engine", "cause"),
    [("mater", "matter"), ("{substeps: 2}", "no `name`"), ("{name: matter, scale: 30}", "is for metres")],
)
def test_a_wrong_engine_in_the_config(game, cli, engine, cause):
    game("levels/a.yaml", SOUND)
    game("scalesling.yaml", f"engine: {engine}")
    code, _, said = cli("check")
    assert (code, "scalesling.yaml:1:" in said, cause in said) == (2, True, True)
