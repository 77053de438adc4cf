"""The recording that a game writes under `--run`. Lengths and axes are the game's own, and angles are radians."""

import json
from collections.abc import Mapping
from contextlib import suppress
from itertools import chain
from typing import Any

from scalesling_tools.config.fields import fields
from scalesling_tools.config.fields.fields import FLAG, NOT_NEGATIVE, NUMBER, TEXT, Field
from scalesling_tools.model.settings import FrictionMix
from scalesling_tools.syntax.json import parse_json
from scalesling_tools.syntax.nodes import Node, ReadError


def _record(required: str, keys: dict[str, Field[Any]]) -> Field[dict[str, Any]]:
    """A record field in which null counts as a missing key, since some languages cannot omit one easily."""
    whole = fields.record(
        {key: kind if key in required.split() else fields.nullable(kind) for key, kind in keys.items()}
    )

    def read(node: Node, key: str, context: fields.Context) -> dict[str, Any]:
        given = {name: value for name, value in whole.read(node, key, context).items() if value is not None}
        if missing := [name for name in required.split() if name not in given]:
            raise ReadError(f"`{key}` needs `{missing[0]}`", node.span)
        return given

    return Field(read, whole.schema | {"required": required.split()})


def _numbers(count: int) -> Field[tuple[float, ...]]:
    listed = fields.list_of(NUMBER)

    def read(node: Node, key: str, context: fields.Context) -> tuple[float, ...]:
        if len(numbers := listed.read(node, key, context)) != count:
            raise fields.mismatch(node, key, f"a list of {count} numbers")
        return numbers

    return Field(read, listed.schema | {"minItems": count, "maxItems": count})


_POINT, _BITS, _INDEX = _numbers(2), fields.whole(-(2**32), 2**32), fields.whole(0)
_STACK = fields.list_of(
    _record("file line", {"file": TEXT, "line": _INDEX, "column": _INDEX, "in": TEXT.about("The class or function.")})
).about("The calls under way in the game's own files, innermost first. Paths are relative to the game's folder.")
_SHAPE = _record(
    "points",
    {
        "points": fields.list_of(_POINT).about(
            "In the body's frame: one for a circle, two for an edge, or a convex outline."
        ),
        "radius": NOT_NEGATIVE.about("How far the shape reaches beyond its points."),
        "friction": NUMBER,
        "bounce": NUMBER,
        "sensor": FLAG,
        "category": _BITS,
        "mask": _BITS,
        "group": _BITS.about("Shapes of one group always collide if it is positive, and never if negative."),
    },
)
_BODY = _record(
    "x y shapes",
    {
        "name": TEXT.about("Default: the variable or the class on the line that made it."),
        "x": NUMBER,
        "y": NUMBER,
        "angle": NUMBER.about("From the x axis towards the y axis."),
        "shapes": fields.list_of(_SHAPE),
        "static": FLAG,
        "frozen": FLAG.about("True for a loose kind of body that is static for now."),
        "asleep": FLAG.about("True if it stays where it is until something touches it."),
        "steered": FLAG.about("True if a script walks it, or it is the player's shot."),
        "drawn": FLAG.about("False if the player never sees it. Default: true."),
        "mass": NOT_NEGATIVE,
        "centre": _POINT.about("Of its mass, in its own frame. Default: that of its shapes."),
        "fixed_rotation": FLAG,
        "gravity_scale": NUMBER,
        "linear_drag": NOT_NEGATIVE,
        "angular_drag": NOT_NEGATIVE,
        "stack": _STACK,
        "resized": _record("w h", {"w": NOT_NEGATIVE, "h": NOT_NEGATIVE, "round": FLAG, "stack": _STACK}).about(
            "The size that it was given before something scaled it, and the calls that did."
        ),
    },
)
_JOINT = _record(
    "type a from to",
    {
        "type": fields.choice("joint", ["hinge", "weld", "rod", "rope", "spring"]),
        "a": _INDEX.about("A body's place in `bodies`."),
        "b": _INDEX.about("Default: the world."),
        "from": _POINT.about("Its anchor on `a`, in the level."),
        "to": _POINT,
        "length": NOT_NEGATIVE,
        "stiffness": NOT_NEGATIVE,
        "collide": FLAG,
    },
)
_FRAME = _record(
    "time poses",
    {
        "time": NOT_NEGATIVE.about("Seconds of the game's own clock since the first step began."),
        "poses": fields.list_of(fields.nullable(_numbers(3))).about(
            "x, y and angle for each of `bodies`; null for one that is static or has been destroyed."
        ),
    },
)
_ERROR = _record("message", {"message": TEXT, "stack": _STACK})
_HURT = _record("name before after", {"name": TEXT, "body": _INDEX, "before": NUMBER, "after": NUMBER})
RECORDING = _record(
    "",
    {
        "engine": TEXT,
        "version": TEXT,
        "gravity": _POINT.about("In lengths a second squared. It also says which way y points."),
        "friction_mix": fields.choice("friction rule", [*FrictionMix]).then(FrictionMix),
        "resting_gap": NOT_NEGATIVE,
        "either_mask": FLAG.about("True if a pair collides when either mask matches, and not only when both do."),
        "bodies": fields.list_of(_BODY).about("As the engine has them just before the level's first step."),
        "joints": fields.list_of(_JOINT),
        "frames": fields.list_of(_FRAME).about("About 30 a second, until the time in SCALESLING_SECONDS has passed."),
        "warnings": fields.list_of(_ERROR).about("The errors that the game survived."),
        "hurts": fields.list_of(_HURT).about("Each score that changed, and each body's health that dropped."),
        "error": _ERROR.about("In place of all the rest."),
    },
)


def read_recording(text: str, context: fields.Context) -> dict[str, Any]:
    """Parse and validate a recording. Its frames take the slow reader, which knows lines, only if they are wrong."""
    with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError, ReadError):
        whole = json.loads(text)
        frames = whole.pop("frames")
        if all(map(_is_frame, frames)):
            return RECORDING.read(parse_json(json.dumps(whole), []), "the recording", context) | {"frames": frames}
    return RECORDING.read(parse_json(text, []), "the recording", context)


def with_bodies(recording: str | Mapping[str, Any]) -> Mapping[str, Any]:
    """A recording as data. One that is wrong has no bodies here, and is reported when its level is read."""
    with suppress(ReadError):
        return {
            "bodies": (),
            **(read_recording(recording, fields.Context()) if isinstance(recording, str) else recording),
        }
    return {"bodies": ()}


def _is_frame(frame: Any) -> bool:
    poses = [pose for pose in frame["poses"] if pose is not None]
    numbers = [frame["time"], *chain.from_iterable(poses)]
    return (
        len(frame) == 2
        and frame["time"] >= 0
        and all(len(pose) == 3 for pose in poses)
        and all(type(number) in (int, float) and abs(number) <= fields.LARGEST_NUMBER for number in numbers)
    )
