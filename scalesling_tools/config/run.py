"""The `run` section of a config. docs/running.md is its manual."""

from typing import Any

from scalesling_tools.config.fields import fields
from scalesling_tools.config.fields.fields import TEXT, Context, Field
from scalesling_tools.syntax.nodes import Items, Node, ReadError
from scalesling_tools.syntax.size_limits import MAX_LEVELS

WAYS = ("page", "python", "scene", "command")
_COUNT, _NAMES = fields.whole(1, MAX_LEVELS), fields.list_of(TEXT)


def _levels(node: Node, key: str, context: Context) -> tuple[str, ...]:
    if isinstance(node, Items):
        return _NAMES.read(node, key, context)
    return tuple(map(str, range(1, _COUNT.read(node, key, context) + 1)))


def _build(node: Node, key: str, context: Context) -> tuple[str, ...]:
    if isinstance(node, Items):
        return _NAMES.read(node, key, context)
    if fields.FLAG.read(node, key, context):
        raise fields.mismatch(node, key, "a command, as a list of words, or false")
    return ()


_RUN = fields.record(
    {
        "page": TEXT.about("The game's HTML page."),
        "python": TEXT.about("The game's main script."),
        "scene": TEXT.about("The Godot scene to open."),
        "command": _NAMES.about("A program and its arguments. It writes what `scalesling schema recording` describes."),
        "levels": Field(
            _levels, {"anyOf": [_COUNT.schema, {"type": "array", "items": {"type": ["string", "number"]}}]}
        ).about("A count, from 1, or a list. `$level` stands for each in the other keys."),
        "enter": TEXT.about("A statement in the game's language, run once it has started."),
        "press": _NAMES.about("What to press first, in turn: a label, an `#id`, a point `x, y`, `Enter` or `Space`."),
        "build": Field(_build, {"anyOf": [_NAMES.schema, {"const": False}]}).about(
            "The command that builds the page, or false to serve it as it is."
        ),
        "ready": TEXT.about("An expression that is true once it has started."),
        "score": TEXT.about("An expression for the player's score."),
        "won": TEXT.about("An expression that is true once the level is won."),
        "shoot": TEXT.about("A statement that fires at `$angle` degrees, with `$power` from 0 to 1."),
        "program": TEXT.about("The Python, Godot or browser to use."),
        "window": fields.list_of(fields.whole(100, 8000)).about("The width and height of the page's window."),
        "timeout": fields.number(1, 3600).about("How many seconds a level may take."),
    }
)


def _run(node: Node, key: str, context: Context) -> dict[str, Any]:
    given = _RUN.read(node, key, context)
    if len(ways := [way for way in WAYS if way in given]) > 1:
        raise ReadError(f"`run` has both `{ways[0]}` and `{ways[1]}`; keep the one that starts the game", node.span)
    if () in (given.get("command"), given.get("levels")):
        raise ReadError("a list under `run` cannot be empty", node.span)
    if len(given.get("window", "wh")) != 2:
        raise ReadError("`window` must be a width and a height", node.span)
    return given


RUN = Field(_run, _RUN.schema)
