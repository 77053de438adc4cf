"""Plays shots in the running game, and says what the game made of them."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from scalesling_tools.game.agent import FRAMES_PER_SECOND, ErrorKind, StoppedError
from scalesling_tools.game.entrance import Entrance, RunConfig
from scalesling_tools.game.opening import Opening
from scalesling_tools.game.session import Session
from scalesling_tools.game.timeline import TrackedBody
from scalesling_tools.model.play import Aim, Controls
from scalesling_tools.model.shapes import Vec
from scalesling_tools.solve.in_game.board import Board
from scalesling_tools.solve.in_game.flights import Launch, launch_of

# All in frames. A hand takes a moment over a drag, and a sling's spring over its throw.
_HOLD, _THROW = 3, 20
_LOOK_EVERY, _LONGEST_TURN, _PAUSE = 70, 360, 45
_MOST_PAUSES = 9
# A level is first left alone for this many seconds, so that all of it is there.
_SETTLE = 1.05
_AT_REST = 1 / 20


@dataclass(eq=False)
class Attempt:
    """One go at a level, from its opening."""

    opening: Opening
    began: float
    dawdle: int
    """The frames that this player waits before each shot, beyond what the game needs."""
    aims: list[Aim] = field(default_factory=list)
    balls: list[tuple[TrackedBody, Launch]] = field(default_factory=list)
    destroyed: set[int] = field(default_factory=set)
    score: float = 0
    has_own_score: bool = False
    won: bool = False
    is_over: bool = False
    fired_at: int = 0
    """The game's frame of the last shot."""
    waited: int = 0
    """If the game was not ready for the last shot at first, the frames that it took since the one before."""

    def place_of(self, rank: int, down: int) -> Vec:
        x, y, _ = self.opening.bodies[rank].pose_at(self.opening.world.time)
        return x, down * y


class Player:
    """Drives one level of the running game."""

    def __init__(self, session: Session, run: RunConfig, board: Board, on_shot: Callable[[], object]) -> None:
        self.session, self.board, self._run, self._on_shot = session, board, run, on_shot
        self.shots_fired, self.touched = 0, set[int]()
        self._seconds = _SETTLE
        self._entrance = Entrance(session, self._seconds, follows_up=False)

    def begin(self, controls: Controls, afresh: bool = False, dawdle: int = 0) -> Attempt:
        """Open the level and start an attempt. Raises StoppedError."""
        if afresh:
            self._entrance = Entrance(self.session, self._seconds, follows_up=False)
        opening = self._entrance.visit(self._run).opening
        if len(opening.bodies) <= max(self.board.items):
            if self._seconds > _SETTLE:
                raise StoppedError(ErrorKind.NO_LEVEL, "the game builds this level differently each time")
            self._seconds = self.board.level.settings.limits.seconds + _SETTLE
            return self.begin(controls, True, dawdle)
        self.session.step(controls.lead)
        self._look(attempt := Attempt(opening, opening.world.time, dawdle))
        return attempt

    def played(self, controls: Controls, aims: Sequence[Aim], afresh: bool = False, dawdle: int = 0) -> Attempt:
        attempt = self.begin(controls, afresh, dawdle)
        for aim in aims:
            if not attempt.is_over:
                self.take_turn(attempt, controls, aim)
        if afresh or dawdle:
            self._finish(attempt, controls)
        return attempt

    def take_turn(self, attempt: Attempt, controls: Controls, aim: Aim) -> None:
        """Fire as soon as the game allows, and wait for the dust to settle. The game may end at any moment."""
        session, before = self.session, attempt.fired_at
        try:
            session.reset_timeout()
            session.step(max(before + controls.turn - session.frames, 0) if attempt.aims else 0)
            session.step(attempt.dawdle)
            self._look(attempt)
            if attempt.won and attempt.aims:
                attempt.is_over = True
                return
            for pauses in range(_MOST_PAUSES if attempt.aims and not controls.turn else 3):
                if self.fire(attempt, controls, aim) or not self._is_running(attempt):
                    attempt.waited = attempt.fired_at - before if pauses else 0
                    break
                session.step(_PAUSE)
            attempt.is_over = attempt.fired_at == before
            self._wait(attempt)
        except StoppedError:
            attempt.is_over = True
        attempt.is_over |= attempt.won or len(attempt.aims) == self.board.level.shots

    def fire(self, attempt: Attempt, controls: Controls, aim: Aim) -> Launch | None:
        """Fire one shot and return its launch, or None if nothing flew. Raises StoppedError."""
        world, frame = attempt.opening.world, self.session.frames
        fort = {attempt.opening.bodies[rank] for rank in self.board.fort}
        busy = {body for body in world.bodies.values() if body.travel(world.time - 0.1, world.time) > body.size / 4}
        self._act(controls, aim)
        released = world.time
        self.session.step(_THROW)
        flights = []
        for body in (body for body in world.bodies.values() if body not in fort | busy and body.died > released):
            samples = [(time, x, self.board.down * y) for time, (x, y, _) in body.poses if time >= released]
            if samples and abs(samples[-1][1] - samples[0][1]) > body.size / 2 and (launch := launch_of(samples)):
                flights.append((body, launch))
        if not flights:
            return None
        attempt.balls.append(max(flights, key=lambda flight: flight[1].speed))
        attempt.aims.append(aim)
        attempt.fired_at, self.shots_fired = frame, self.shots_fired + 1
        self._on_shot()
        return attempt.balls[-1][1]

    def _act(self, controls: Controls, aim: Aim) -> None:
        session, level = self.session, self.board.level
        if controls.kind == "drag":
            (x, y), (end_x, end_y) = controls.drag_for(aim)
            halfway = (x + end_x) // 2, (y + end_y) // 2
            session.drag([(x, y), halfway, (end_x, end_y)], _HOLD)
        elif controls.kind == "shoot":
            session.execute(self._run["shoot"].replace("$angle", f"{aim.angle:g}").replace("$power", f"{aim.power:g}"))
        else:
            ball = level.settings.projectile
            assert level.launcher and ball
            (x, y), turn, speed = level.launcher.point, math.radians(aim.angle), aim.power * ball.speed
            velocity = speed * math.cos(turn), -self.board.down * speed * math.sin(turn)
            session.launch((x, self.board.down * y), velocity, ball.r, ball.density)

    def _finish(self, attempt: Attempt, controls: Controls) -> None:
        """Let the game end its last turn, when it may add a bonus or count its dead."""
        with suppress(StoppedError):
            self.session.step(max(attempt.fired_at + controls.turn - self.session.frames, 0) + _LOOK_EVERY)
            self._look(attempt)

    def _wait(self, attempt: Attempt) -> None:
        while not attempt.is_over and self._is_running(attempt):
            self.session.step(_LOOK_EVERY)
            self._look(attempt)
            if self.session.frames - attempt.fired_at >= _LONGEST_TURN or self._is_quiet(attempt):
                return
        attempt.is_over = True

    def _is_quiet(self, attempt: Attempt) -> bool:
        """Whether the last shot has finished. One that rolls on past every loose body can do no more."""
        world, (_, launch) = attempt.opening.world, attempt.balls[-1]
        now, side = world.time, math.copysign(1, math.cos(math.radians(launch.angle)))
        loose = {body: side * body.pose_at(now)[0] for body in world.bodies.values() if body.is_loose_at(now)}
        shots = {body for body, _ in attempt.balls}
        edge = max((x + body.size for body, x in loose.items() if body not in shots), default=0)
        return all(x > edge or body.travel(now - 0.5, now) <= _AT_REST * body.size for body, x in loose.items())

    def _is_running(self, attempt: Attempt) -> bool:
        bodies, world = attempt.opening.bodies, attempt.opening.world
        is_stepped = world.last_frame >= self.session.frames - FRAMES_PER_SECOND
        return is_stepped and any(body.died > world.time for body in bodies)

    def _look(self, attempt: Attempt) -> None:
        """Read the score and the result. The last values are kept, since a game that has ended may lose both."""
        board, opening = self.board, attempt.opening
        attempt.destroyed.update(self._destroyed(opening))
        moved = (
            rank
            for rank in board.targets
            if opening.bodies[rank].travel(attempt.began, opening.world.time) > opening.bodies[rank].size / 4
        )
        self.touched.update(attempt.destroyed, moved)
        scores = [value for (body, _), value in self.session.gauges().items() if not body]
        if attempt.has_own_score or scores:
            attempt.score, attempt.has_own_score = max(attempt.score, *scores, 0), True
        else:
            attempt.score = float(sum(board.items[rank].points for rank in attempt.destroyed))
        if "won" in self._run:
            with suppress(StoppedError):
                attempt.won |= bool(self.session.evaluate(self._run["won"]))
        else:
            attempt.won = bool(board.targets) and attempt.destroyed.issuperset(board.targets)

    def _destroyed(self, opening: Opening) -> Iterator[int]:
        """Yield the bodies that were destroyed or left `bounds`, but not those that went when the scene closed."""
        closed, bounds = max(body.died for body in opening.bodies), self.board.level.world
        for rank in self.board.items:
            x, y, _ = opening.bodies[rank].pose_at(opening.world.time)
            is_out = bounds and not (
                bounds.left <= x <= bounds.right and bounds.top <= self.board.down * y <= bounds.bottom
            )
            if opening.bodies[rank].died < closed or (is_out and self.board.items[rank].loose):
                yield rank
