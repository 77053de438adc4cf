"""The Node process that runs a game's JavaScript engine. It starts on first use, and serves until this process ends."""

import base64
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from multiprocessing.util import Finalize
from pathlib import Path
from typing import Any

from scalesling_tools.model.engines import GameEngine
from scalesling_tools.model.errors import RunError, UndecidedError
from scalesling_tools.model.objects import Joint
from scalesling_tools.model.properties import PROPERTIES, Kind
from scalesling_tools.physics.simulation.engines.blueprint import Blueprint, BodyPlan, EngineOutput
from scalesling_tools.physics.simulation.engines.confinement import socket_blocker

_SCRIPT = Path(__file__).with_name("supervisor.mjs")
# A run is a hang after this long, plus forty times what it should take.
PATIENCE = 10.0
_SECONDS_PER_BODY_STEP = 2e-4
_LONGEST_CAUSE = 200
_INSTALL_NODE = {"win32": "winget install OpenJS.NodeJS", "darwin": "brew install node"}.get(
    sys.platform, "apt install nodejs npm"
)


class _Server:
    def __init__(self, program: str, is_trusted: bool) -> None:
        self.is_trusted = is_trusted
        self.process = subprocess.Popen(
            [program, _SCRIPT, str(os.getpid()), "trusted" if is_trusted else "confined"],
            preexec_fn=None if is_trusted else socket_blocker(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        # Unlike `atexit`, this runs when a worker process ends too.
        self.stop = Finalize(None, self._reap, exitpriority=0)

    def ask(self, request: bytes, seconds: float) -> dict[str, Any] | str:
        """Send a request, and return the answer, or else a phrase for how the process failed."""
        assert self.process.stdin and self.process.stdout
        alarm, started = threading.Timer(seconds, self._kill), time.monotonic()
        alarm.daemon = True
        alarm.start()
        try:
            with suppress(OSError, ValueError):
                self.process.stdin.write(request + b"\n")
                self.process.stdin.flush()
            with suppress(OSError, ValueError):
                # A package may print as it pleases, so an answer is marked.
                for line in self.process.stdout:
                    if line.startswith(b"scalesling:"):
                        return dict(json.loads(line.partition(b":")[2]))
        finally:
            alarm.cancel()
        return f"gave no answer in {seconds:.0f} s" if time.monotonic() - started >= seconds else "crashed"

    def _kill(self) -> None:
        """Kill the process and its group. `node` is often a version manager's script that starts the real one."""
        with suppress(OSError):
            if hasattr(os, "killpg"):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.kill()

    def _reap(self) -> None:
        self._kill()
        with suppress(OSError), self.process:
            pass


_servers: dict[int, _Server] = {}
"""By the id of the process that owns each, as a forked worker must not talk to its parent's."""


def run(engine: GameEngine, blueprint: Blueprint) -> EngineOutput:
    packages = engine.kind.npm_names
    if os.getpid() in _servers and _servers[os.getpid()].is_trusted != engine.is_trusted:
        stop()
    if os.getpid() not in _servers:
        if not (program := shutil.which("node")):
            raise RunError(
                f"the engine `{engine.name}` runs under Node.js, and `node` is not on the PATH. Install it with "
                f"`{_INSTALL_NODE}`, and then run `npm install {packages[0]}`"
            )
        _servers[os.getpid()] = _Server(program, engine.is_trusted)
    request = {
        "adapter": engine.kind.adapter,
        "packages": packages,
        "folder": engine.folder,
        "blueprint": _as_json(blueprint),
    }
    answer: dict[str, Any] | str = "was interrupted"
    try:
        answer = _servers[os.getpid()].ask(
            json.dumps(request).encode(), PATIENCE + blueprint.work * _SECONDS_PER_BODY_STEP
        )
    finally:
        if isinstance(answer, str) or "unconfined" in answer:
            stop()
    if isinstance(answer, str):
        raise UndecidedError(f"{engine.name} {answer}")
    if "unconfined" in answer:
        raise RunError(
            f"`engine: {engine.name}` runs the code in node_modules, which Node {answer['unconfined']} cannot confine "
            f"on this machine. Use Node 25 or later, or pass `--engine {engine.name}` if you trust that code"
        )
    if answer.get("missing"):
        raise RunError(f"Node finds no `{packages[0]}` from {engine.folder}: run `npm install {packages[0]}` there")
    if "error" in answer:
        raise UndecidedError(f"{engine.name} crashed: {answer['error'][:_LONGEST_CAUSE]}")
    return EngineOutput(answer["version"], base64.b64decode(answer["poses"]))


def stop() -> None:
    if server := _servers.pop(os.getpid(), None):
        server.stop()


def _as_json(blueprint: Blueprint) -> dict[str, object]:
    """A blueprint as JSON. It holds only numbers and our own words, and no text from the level."""
    return blueprint._asdict() | {
        "bodies": [*map(_body_as_json, blueprint.bodies)],
        "joints": [*map(_joint_as_json, blueprint.joints)],
        "iterations": blueprint.iterations._asdict(),
    }


def _joint_as_json(joint: Joint) -> dict[str, object]:
    return {
        "kind": joint.type,
        "a": joint.a,
        "b": joint.b,
        "start": joint.start,
        "end": joint.end,
        "length": joint.length,
    }


def _body_as_json(body: BodyPlan) -> dict[str, object]:
    own = {
        key: getattr(body.properties, key)
        for key, declaration in PROPERTIES.items()
        if declaration.kind is not Kind.EXACT
    }
    return body._asdict() | own | {"fixtures": [fixture._asdict() for fixture in body.fixtures], "properties": None}
