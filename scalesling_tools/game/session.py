"""A running game that takes commands. One session serves many levels, and many tries at each."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal

from scalesling_tools.config.fields.fields import LARGEST_NUMBER
from scalesling_tools.game.agent import Agent, ErrorKind, GameError, Message, StoppedError
from scalesling_tools.game.timeline import TrackedBody, TrackedWorld
from scalesling_tools.model.shapes import Vec

# A level that takes longer than this, in real seconds, has hung.
USUAL_TIMEOUT = 30
_MOST_ERRORS = 50


class Session:
    """Drives one running game. Every command raises StoppedError if the game ends, or runs out of time."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self.run: Mapping[str, Any] = {}
        self.frames = 0
        self.worlds: dict[str, TrackedWorld] = {}
        self.errors: list[GameError] = []
        self.has_made_bodies = False
        self.has_pinned = False
        """Whether the game's code had a place for the `pin` of this start."""
        self.screen: str | None = None
        """Where an engine has scenes, those that are open or loading."""
        self._deadline = 0.0

    @property
    def rebuilds_worlds(self) -> bool:
        """Whether the engine makes each scene a world of its own."""
        return self.screen is not None

    def restart(self, run: Mapping[str, Any]) -> None:
        """Start the game afresh, as a `run` section says."""
        self.run, self.frames, self.worlds, self.errors = run, 0, {}, []
        self.has_pinned, self.screen = False, None
        self.agent.start(run)
        self.reset_timeout()

    def reset_timeout(self) -> None:
        self._deadline = time.monotonic() + self.run.get("timeout", USUAL_TIMEOUT)

    def step(self, frames: int, first_takes: float = 0) -> None:
        """Run this many frames. `first_takes` is how many seconds the first frame is to take, if it is a long one."""
        self._ask({"do": "step", "frames": frames, "seconds": first_takes})

    def gauges(self) -> dict[tuple[str | None, str], float]:
        """Each score, and each body's health: by the body's id or None, and by the game's name for it."""
        found = self._ask({"do": "gauges"}).get("gauges") or ()
        values = {(gauge.get("body"), gauge["name"]): gauge["value"] for gauge in found if gauge["value"] is not None}
        if score := self.run.get("score"):
            values = {key: value for key, value in values.items() if key[0]}
            with suppress(StoppedError, TypeError, ValueError):
                values[None, score] = float(self.evaluate(score))
        return values

    def bodies(self) -> list[TrackedBody]:
        """The bodies of the worlds that were stepped last."""
        latest = max((world.last_frame for world in self.worlds.values()), default=0)
        worlds = (world for world in self.worlds.values() if world.last_frame == latest)
        return [body for world in worlds for body in world.bodies.values() if body.died > world.time]

    def evaluate(self, expression: str) -> Any:
        """Evaluate an expression in the game. Its value as JSON has it, or True for an object that JSON cannot hold."""
        return self._run(expression, is_statement=False)

    def execute(self, statement: str) -> None:
        self._run(statement, is_statement=True)

    def survey(self) -> Message:
        """What there is to press and to call: `buttons`, `functions`, `scenes`, `numbers`, `screen` and `window`."""
        return self._ask({"do": "survey"})

    def seed(self) -> None:
        self._ask({"do": "seed"})

    def pointer(self, action: Literal["move", "down", "up"], x: float, y: float) -> None:
        """Move, press or release the mouse, in window pixels. The game sees it in its next frame."""
        self._ask({"do": "pointer", "action": action, "x": x, "y": y})

    def drag(self, points: Sequence[Vec], hold: int) -> None:
        """Press at the first point, move through the others, and release. It pauses `hold` frames at each end."""
        self.pointer("move", *points[0])
        self.step(1)
        self.pointer("down", *points[0])
        self.step(hold)
        for point in points[1:]:
            self.pointer("move", *point)
            self.step(hold)
        self.pointer("up", *points[-1])

    def launch(self, at: Vec, velocity: Vec, radius: float, density: float) -> None:
        """Put a ball into the world that was stepped last, in its own axes. The game sees it by the name `ball`."""
        motion = {"x": at[0], "y": at[1], "across": velocity[0], "down": velocity[1]}
        self._ask({"do": "launch", **motion, "radius": radius, "density": density})

    def key(self, action: Literal["down", "up"], name: str) -> None:
        """Press or release a key. `name` is a letter, a digit, `Enter`, `Space` or `Escape`."""
        self._ask({"do": "key", "action": action, "name": name})

    def _run(self, code: str, is_statement: bool) -> Any:
        answer = self._ask({"do": "evaluate", "code": code, "statement": is_statement})
        if failure := answer.get("failure"):
            raise StoppedError(ErrorKind.EVALUATION, failure["message"], failure.get("stack") or ())
        return answer.get("value")

    def _ask(self, command: Message) -> Message:
        try:
            answer = self.agent.ask(command, max(self._deadline - time.monotonic(), 0))
        except TimeoutError:
            limit = self.run.get("timeout", USUAL_TIMEOUT)
            cure = "if it is only slow, raise `timeout` under `run`"
            raise StoppedError(ErrorKind.TIMEOUT, f"the game gave no recording in {limit:g} s; {cure}") from None
        self.frames += command.get("frames", 0)
        self.has_made_bodies |= bool(answer.get("made") or answer.get("ticks"))
        self.has_pinned, self.screen = self.has_pinned or bool(answer.get("pinned")), answer.get("scenes_open")
        for found in answer.get("errors") or ():
            error = GameError(ErrorKind(found["kind"]), found["message"], found.get("stack") or ())
            if error.kind is ErrorKind.EXIT:
                self._add_ticks(answer)
                raise StoppedError(*error)
            self._note(error)
        self._add_ticks(answer)
        return answer

    def _add_ticks(self, answer: Message) -> None:
        """Add an answer's ticks to the timeline. A body made with no valid position is left out, with a warning."""
        is_unstable = False
        for tick in answer.get("ticks") or ():
            world, made = self.worlds.setdefault(tick["world"], TrackedWorld()), dict(tick.get("bodies") or ())
            for key, pose in dict(tick.get("poses") or ()).items():
                if key in world.left_out or all(n is not None and abs(n) <= LARGEST_NUMBER for n in pose):
                    continue
                world.left_out.add(key)
                is_unstable |= key in world.bodies
                if key not in world.bodies:
                    cause = "the game makes a body whose position is not a number, which was left out"
                    self._note(GameError(ErrorKind.EXCEPTION, cause, made[key].get("stack") or ()))
            world.add(tick, self.frames)
        for screenshot in answer.get("screenshots") or ():
            self.worlds[screenshot["world"]].screenshots.append(screenshot)
        if is_unstable:
            raise StoppedError(ErrorKind.NO_LEVEL, "the game's physics became unstable")

    def _note(self, error: GameError) -> None:
        if error not in self.errors and len(self.errors) < _MOST_ERRORS:
            self.errors.append(error)
