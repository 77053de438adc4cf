"""Finds how a game is played, by trying drags on what it shows, and measures what they launch."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from statistics import fmean

from scalesling_tools.game.agent import Message, StoppedError
from scalesling_tools.game.entrance import RunConfig
from scalesling_tools.model.play import Aim, Controls
from scalesling_tools.model.shapes import Vec
from scalesling_tools.solve.in_game.flights import Ballistics, Launch
from scalesling_tools.solve.in_game.player import Attempt, Player

_LIKELY = re.compile("sling|catapult|launch|cannon|pouch|bird|ball|player|hero|projectile|shot", re.IGNORECASE)
_MOST_SPOTS = 14
# In the window's pixels. A drag shorter than the first may be taken for a click.
_PULLS = (40, 70, 100, 140, 200, 280)
_FIRST_PULL = 70
# In frames. A game may pan over its level before it takes a shot.
_LEADS = (0, 300)
_ELEVATION = 40
# Two speeds within this share are one: the game has capped the pull.
_SAME_SPEED = 1.02


def controls_of(
    player: Player, run: RunConfig, known: Controls | None, scale: float
) -> tuple[Controls, Ballistics] | None:
    """Find the game's controls and how its shots fly.

    `known` worked in another level. `scale` is the game's units in one of its data's. Raises StoppedError.
    """
    if "shoot" in run:
        return _measured(player, Controls("shoot"))
    if known and (found := _measured(player, known, is_known=True)):
        return found
    for lead in _LEADS:
        for controls in _drags_that_launch(player, lead, scale):
            if found := _measured(player, controls):
                return found
    level = player.board.level
    return _measured(player, Controls("launch")) if level.launcher and level.settings.projectile else None


def _drags_that_launch(player: Player, lead: int, scale: float) -> Iterator[Controls]:
    """Yield the drags that launch a projectile. Most games throw away from the drag, and some throw along it."""
    attempt, survey = player.begin(Controls("drag", lead=lead)), player.session.survey()
    spots, screen = _spots(player, attempt, survey, scale), survey.get("screen")
    for sense, spot in ((sense, spot) for sense in (1, -1) for spot in spots):
        controls = Controls("drag", spot, sense * _FIRST_PULL, lead)
        with suppress(StoppedError):
            player.session.reset_timeout()
            launch = player.fire(attempt, controls, Aim(_towards_targets(player, attempt), 1))
            if launch and abs(launch.angle - _towards_targets(player, attempt)) < _ELEVATION:
                yield controls
            elif not launch and player.session.survey().get("screen") == screen:
                continue
        attempt = player.begin(controls)


def _spots(player: Player, attempt: Attempt, survey: Message, scale: float) -> list[Vec]:
    """List the places to press, likeliest first: bodies named like projectiles, then those far from the fort."""
    board, (width, height) = player.board, survey.get("window") or (0, 0)
    spots = [(str(spot.get("label")), spot["x"], spot["y"]) for spot in survey.get("spots") or ()]
    if not spots:
        # Only an engine knows its camera. Any other game is taken to draw its data's numbers as they are.
        points = [
            (item.name, item.x, item.y)
            for rank, item in board.items.items()
            if rank not in board.fort and not item.static
        ]
        points += [("sling", *board.level.launcher.point)] if board.level.launcher else []
        points += [("sling", *place) for place in board.level.landmarks.values()]
        left, top, zoom, tall = survey.get("canvas") or (0, 0, 1, height)
        base = top + (tall if board.down < 0 else 0)
        spots = [(name, left + zoom * x / scale, base + zoom * y / scale) for name, x, y in points]
    side = 1 if _towards_targets(player, attempt) < 90 else -1
    spots.sort(key=lambda spot: (not _LIKELY.search(spot[0]), side * spot[1], spot[2]))
    inside = [(round(x), round(y)) for _, x, y in spots if 0 < x < width and 0 < y < height]
    # Where a sling usually is, for a game that shows none that can be seen.
    usual = [
        (round(width * (0.5 - side * out)), round(height * down)) for down in (0.7, 0.6, 0.8) for out in (0.38, 0.3)
    ]
    return [*list(dict.fromkeys(inside))[:_MOST_SPOTS], *usual]


def _towards_targets(player: Player, attempt: Attempt) -> float:
    """Return the angle for trial shots: to the right, unless everything throwable is right of the fort."""
    board, middle = player.board, fmean([player.board.items[rank].x for rank in player.board.fort] or [math.inf])
    starts = [item.x for rank, item in board.items.items() if rank not in board.fort and not item.static]
    starts = [board.level.launcher.point[0]] if board.level.launcher else starts
    return 180 - _ELEVATION if starts and min(starts) > middle else _ELEVATION


def _measured(player: Player, controls: Controls, is_known: bool = False) -> tuple[Controls, Ballistics] | None:
    """Fire at several strengths, to find the speed that each gives and where the game caps it."""
    is_open = controls.kind == "drag" and not is_known
    launches: list[tuple[float, Launch]] = []
    for power in [pull / abs(controls.pull) for pull in _PULLS] if is_open else (0.5, 1):
        attempt = player.begin(controls)
        angle = _towards_targets(player, attempt)
        if launch := player.fire(attempt, controls, Aim(angle, power)):
            if launches and launch.speed < _SAME_SPEED * launches[-1][1].speed:
                break
            launches.append((power, launch))
            radius = attempt.balls[-1][0].size / 2
    if not launches:
        return None
    (top, best) = launches[-1]
    controls = controls._replace(pull=controls.pull * top) if is_open else controls
    speeds = [(power / top if is_open else power, launch.speed) for power, launch in launches]
    ballistics = Ballistics(best.start, best.gravity, best.drag, speeds, best.angle - angle, radius)
    return (controls if is_known else _with_turn(player, controls, angle)), ballistics


def _with_turn(player: Player, controls: Controls, angle: float) -> Controls:
    """Measure how long the game makes a player wait for a second shot, and add that to the controls."""
    return controls._replace(turn=player.played(controls, [Aim(angle, 0.45)] * 2).waited)
