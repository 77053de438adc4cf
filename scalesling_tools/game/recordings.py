"""Turns a level that was watched into a recording, in the form that a game's own recorder writes."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from scalesling_tools.game.agent import ErrorKind, GameError, Message
from scalesling_tools.game.gauges import hurts_of
from scalesling_tools.game.opening import Opening
from scalesling_tools.game.screenshots import screenshot_of
from scalesling_tools.game.timeline import TrackedBody
from scalesling_tools.game.watching import Watched
from scalesling_tools.model.roles import looks_like_target, looks_thrown

_FRAME_GAP = 0.033
_LONGEST_CAUSE = 600
# A script that speeds a body up sideways, or shifts it, in this many steps is walking it.
_WALKING_STEPS = 10
# A change of speed under this many body sizes a second is rounding.
_SLIGHT_SPEED = 1e-4
# Two worlds are the same if their bodies are this alike, in decimals of the game's unit.
_DECIMALS = 3
_OF_THE_AGENT = ("spawned", "takes_input")


def recording_of(watched: Watched, errors: Sequence[GameError]) -> Message:
    opening, end, gauges = watched
    world, start, bodies = opening.world, opening.start, opening.bodies
    times = [start]
    for time in (time for time in world.times if start < time < end):
        if time - times[-1] > _FRAME_GAP:
            times.append(time)
    settings, ranks = world.settings_at(start), {body.id: rank for rank, body in enumerate(bodies)}
    joints = [
        {**joint, "a": ranks[joint["a"]], "b": ranks.get(joint.get("b"))}
        for joint in settings.get("joints") or ()
        if joint["a"] in ranks and joint.get("b") in (None, *ranks)
    ]
    recording = {
        **settings,
        "bodies": [_described(opening, body, end) for body in bodies],
        "joints": list(map(_without_nulls, joints)),
        "frames": [
            {
                "time": time - start,
                "poses": [body.pose_at(time) if _is_followed(body, time) else None for body in bodies],
            }
            for time in (*times[1:], end)
        ],
        "screenshot": screenshot_of(opening),
        "hurts": list(hurts_of(opening, gauges)),
        "warnings": [_as_data(error) for error in errors if error.kind is not ErrorKind.REQUEST],
    }
    return _without_nulls(recording)


def failure_of(error: GameError, earlier: Sequence[GameError] = ()) -> Message:
    """The recording of a level that gave none. An earlier error, or a missing script, is the likelier cause."""
    causes = sorted(
        (found for found in earlier if found.kind is not ErrorKind.REQUEST),
        key=lambda found: found.kind is not ErrorKind.SCRIPT,
    )
    cause = causes[0] if causes and error.kind in (ErrorKind.NO_LEVEL, ErrorKind.EVALUATION, ErrorKind.EXIT) else error
    refused = [found.message for found in earlier if found.kind is ErrorKind.REQUEST]
    more = f". It could not load {', '.join(refused[:3])}" if refused else ""
    return {"error": _as_data(cause._replace(message=cause.message[:_LONGEST_CAUSE] + more), limit=None)}


def fingerprint_of(recording: Message) -> str:
    """What tells one level from another: each body, and whether it lasted. Empty for a recording that has none."""
    with suppress(AttributeError, LookupError, TypeError, ValueError):
        bodies = zip(recording["bodies"], recording["frames"][-1]["poses"], strict=True)
        described = ([not pose, *map(body.get, ("x", "y", "angle", "shapes", "mass"))] for body, pose in bodies)
        return "".join(sorted(str(rounded(values)) for values in described))
    return ""


def rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: rounded(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return list(map(rounded, value))
    return round(value, _DECIMALS) + 0.0 if isinstance(value, float | int) else value


def _as_data(error: GameError, limit: int | None = _LONGEST_CAUSE) -> Message:
    return {"message": error.message[:limit], "stack": list(map(_without_nulls, error.stack))}


def _is_followed(body: TrackedBody, time: float) -> bool:
    return body.freed <= time < body.died


def _described(opening: Opening, body: TrackedBody, end: float) -> Message:
    is_released = opening.start < body.freed <= end
    state = body.state_at(body.freed if is_released else opening.start)
    x, y, angle = body.pose_at(body.freed if is_released else opening.first_seen(body))
    described = {key: value for key, value in state.items() if key not in _OF_THE_AGENT}
    described |= {"x": x, "y": y, "angle": angle, "shapes": list(map(_without_nulls, state["shapes"] or ()))}
    described["stack"] = list(map(_without_nulls, body.states[0][1].get("stack") or ()))
    if resized := state.get("resized"):
        described["resized"] = {**resized, "stack": list(map(_without_nulls, resized["stack"]))}
    if is_released or (state.get("static") and body.freed <= opening.start):
        described |= {"static": True, "frozen": True}
    is_carried = any(push.time > opening.start and math.hypot(push.dx, push.dy) > body.size for push in body.pushes)
    if _is_walked(body) or is_carried or _is_player_controlled(state):
        described["steered"] = True
    return _without_nulls(described)


def _is_player_controlled(state: Message) -> bool:
    """True for a shot that a script adds, or a piece to drag. A bird that the author placed is neither."""
    name = state.get("name") or ""
    is_placed = not state.get("spawned") and looks_thrown(name)
    return bool(state.get("takes_input")) and not (is_placed or looks_like_target(name))


def _is_walked(body: TrackedBody) -> bool:
    """True if a script keeps pushing the body sideways. Damping or capping its speed does not count."""
    slight = _SLIGHT_SPEED * body.size
    steps = (
        abs(push.dx) > slight or abs(push.speed_after) - math.copysign(1, push.speed_after) * push.speed_before > slight
        for push in body.pushes
        if push.dx or push.speed_after
    )
    return sum(steps) >= _WALKING_STEPS


def _without_nulls(values: Any) -> Message:
    return {key: value for key, value in values.items() if value is not None}
