"""A body in the running game is not the one that the level asks for.

## What it measures
Under `--run`, each body's size and place against the record that it was traced to. Where the data has no size, a
sprite's body that is given one and then scaled is the same fault; a default body that is scaled is none. The overlaps
and falls that follow from it are not reported.

`scalesling bodies LEVEL --against DUMP.json` makes the same comparison with bodies that were measured elsewhere, to
within `limits.overlap`. It also reports a wrong angle, static for loose or the reverse, and missing or extra bodies.

## Why it matters
A framework that scales a body along with its sprite turns a 26 × 88 plank into a 26 × 131 one, and prints no
error. The level passes every other check, and the fort that the player meets is a different one.

## Example
The level has a troll of radius 27, and the game's dump has `{"x": 600, "y": 573, "r": 20}`.

## Cure
The fault is in the game's loader. Size the sprite first and make the body afterwards, or give the body its size
once, in the units that the level uses.

## Limits
Under `--run`, a record's numbers are taken for a size only if most bodies like it have that size, to within 3%.
Take a dump before the first step. Concave shapes are compared by their hulls. The floor and sensors need no body,
but walls that the game's code adds count as extra unless they are left out of the dump.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.layout import solid_of
from scalesling_tools.model import wording
from scalesling_tools.model.errors import ConfigError
from scalesling_tools.model.finding import Datum, Severity, SharedCause
from scalesling_tools.model.level import Level
from scalesling_tools.model.numbers import rounded, shown
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.recording import Mismatch
from scalesling_tools.model.shapes import Box, Circle, shape_keys
from scalesling_tools.model.source import FILE_START
from scalesling_tools.physics.inspection.body_diff import Difference, difference, match
from scalesling_tools.physics.inspection.dump import DumpedBody
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule, grouped

_RESIZED = "was the sprite resized after its body was made?"
_RESCALED = "this line scales the body with its sprite: size the sprite first, and give the body its size after that"
_LOADER = "correct how the game builds it"


def check(inspection: Inspection) -> Iterator[Fault]:
    level, dump = inspection.level, inspection.dump
    if dump is None:
        yield from _in_the_game(level)
        return
    pairs, missing, extra = match(level, dump.bodies)
    if not pairs and level.objects:
        cause = f"no body in this dump matches an object of {level.path}; is it of another level, or in other units?"
        raise ConfigError(dump.source, cause)

    tolerance = max(level.settings.limits.overlap, inspection.layout.tolerances.touch)
    for item, body in pairs:
        if found := difference(item, body, tolerance):
            data = {"expected": _described(item), "actual": _described(body)}
            message, cure = f"{item.label} {_differences(level, item, found)}", _RESIZED if found.size else _LOADER
            yield Fault(item.origin.span, message, cure, (item.name,), data, _pattern(level, item, found))
    for item in missing:
        message, cure = f"{item.label} is missing from the game", "check that the loader knows its type"
        yield Fault(item.origin.span, message, cure, (item.name,), {"expected": _described(item), "actual": None})
    for body in extra:
        message = f"the game has an extra body{f', {body.id},' if body.id else ''} at {shown(body.x)}, {shown(body.y)}"
        yield Fault(
            FILE_START,
            message,
            "add it to the level, or leave it out of the dump",
            (),
            {"expected": None, "actual": _described(body)},
        )


def combine(inspection: Inspection, faults: Sequence[Fault]) -> Iterator[Fault]:
    level = inspection.level
    if inspection.dump is None:
        yield from faults
        return
    for pattern, alike in grouped(faults, lambda fault: fault.shared_cause).items():
        items = [level.by_name[name] for fault in alike for name in fault.objects]
        shared = _shared_cause(level, pattern, items) if pattern and len(alike) > 1 else None
        yield from (replace(fault, shared_cause=shared) for fault in alike)


def _in_the_game(level: Level) -> Iterator[Fault]:
    mismatches = level.recorded.mismatches if level.recorded else {}
    said = {name: _against_asked(level, level.by_name[name], found) for name, found in mismatches.items()}
    for name, found in mismatches.items():
        item, (dx, dy) = level.by_name[name], found.shift or (0, 0)
        asked = replace(item, shape=found.asked, x=item.x - dx, y=item.y - dy)
        data: dict[str, Datum] = {"expected": _described(asked), "actual": _described(item)}
        cure, shared = _RESCALED if found.is_rescaled else _LOADER, None
        if found.made_at:
            data["made_at"] = f"{level.source_of(found.made_at).path}:{level.line_of(found.made_at)}"
            like = [other.name for other in level.objects if other.type == item.type]
            subject = "every" if all(said.get(other) == said[name] for other in like) else "a"
            shared = SharedCause(f"{subject} {item.type} {said[name]}", cure, found.made_at, spans_levels=True)
        yield Fault(item.origin.span, f"{item.label} {said[name]}", cure, (name,), data, shared)


def _against_asked(level: Level, item: LevelObject, found: Mismatch) -> str:
    if found.asked == item.shape:
        return f"lies {wording.shift(level, found.shift or (0, 0))} of where the level asks for it"
    left, top, right, bottom = solid_of(replace(item, angle=0)).bounds
    asker = "the level asks for" if found.is_in_data else "was given"
    if isinstance(found.asked, Box):
        built = f"{shown(right - left)} × {wording.length(level, bottom - top)}"
        return f"is {built}, and {asker} {shown(found.asked.w)} × {shown(found.asked.h)}"
    assert isinstance(found.asked, Circle)
    radius = wording.length(level, max(right - left, bottom - top) / 2)
    return f"has radius {radius}, and {asker} {shown(found.asked.r)}"


def _differences(level: Level, item: LevelObject, found: Difference) -> str:
    said = []
    if found.size:
        (want_w, want_h), (w, h) = found.size
        if figure_of(item.shape).is_ball and shown(w) == shown(h):
            said.append(f"has radius {wording.length(level, w / 2)} in the game, not {shown(want_w / 2)}")
        else:
            said.append(
                f"is {shown(w)} × {wording.length(level, h)} in the game, not {shown(want_w)} × {shown(want_h)}"
            )
    if found.outline:
        said.append("has another outline in the game")
    if found.shift:
        said.append(f"lies {wording.shift(level, found.shift)} of its place in the game")
    if found.turn is not None:
        said.append(f"is turned by {shown(found.turn)}° in the game")
    if found.static is not None:
        said.append(f"is {'static' if found.static else 'loose'} in the game")
    return ", and ".join(said)


def _pattern(level: Level, item: LevelObject, found: Difference) -> SharedCause | None:
    """What happened to it and the likely reason, in words that other objects may share."""
    if found.size:
        across, down = (f"{have / want:.2f}" for want, have in zip(*found.size, strict=True))
        return SharedCause(f"scaled by {across if across == down else f'{across} × {down}'}", _RESIZED)
    if found.shift:
        return SharedCause(f"moved {wording.shift(level, found.shift)}", "does the game use another origin or anchor?")
    if found.turn is not None and abs(found.turn + 2 * item.angle) % 90 < 1:
        return SharedCause("turned the other way", "does the game count angles anticlockwise?")
    return None


def _shared_cause(level: Level, pattern: SharedCause, items: list[LevelObject]) -> SharedCause:
    what, reason = pattern.message, pattern.cure
    types = {item.type for item in items}
    every = sum(item.type in types for item in level.objects) == len(items)
    subject = f"every {wording.listed(sorted(types))} is" if every else f"{len(items)} bodies are"
    return SharedCause(f"{subject} {what} in the game: {wording.listed(item.label for item in items)}", reason)


def _described(body: LevelObject | DumpedBody) -> dict[str, object]:
    return {"x": body.x, "y": body.y, "angle": body.angle, **shape_keys(body.shape, rounded), "static": body.static}


RULE: Rule = Rule("body-mismatch", Severity.ERROR, __doc__, Concern.GAME, check, (Family.BODIES,), combine=combine)
