"""From a plan to the text of the file."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace

from scalesling_tools.fixes.plan import Plan, Post
from scalesling_tools.fixes.posts import length_key
from scalesling_tools.geometry.scene import tolerances_of
from scalesling_tools.geometry.solids import figure_of
from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.level import Level, LevelObject
from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.source import Source
from scalesling_tools.readers.writer import Edit, Editor, UnwritableError, ValueKey, edited, typed_number

Reader = Callable[[Source], Level]

MISREAD = "the edited file would not read back as intended"


def render(plan: Plan, read: Reader) -> Level:
    """The level read back from the edited text. Raises UnwritableError unless that is the level that was planned."""
    tolerances = tolerances_of(plan.original)
    level = rewritten(plan.original, edits_for_moves(plan, tolerances.decimals), read)
    # Later models first, so that each insertion leaves the earlier indices as they were.
    for post in sorted(plan.posts, key=lambda post: post.model)[::-1]:
        level = _with_post(level, post, tolerances.decimals + 1, read)
    order = plan.file_order
    planned = [plan.level.objects[index] for index in order]
    same = len(planned) == len(level.objects) and all(
        _alike(meant, found, tolerances.touch / 2) for meant, found in zip(planned, level.objects, strict=True)
    )
    # A joint that names an object by its place would follow the place, were a post inserted before it.
    same = same and all(
        (meant.a, meant.b) == (order[found.a], None if found.b is None else order[found.b])
        for meant, found in zip(plan.level.joints, level.joints, strict=True)
    )
    if not same or (level.ground and level.ground.y) != (plan.original.ground and plan.original.ground.y):
        raise UnwritableError(MISREAD)
    return level


def edits_for_moves(plan: Plan, decimals: int) -> list[Edit]:
    return move_edits(plan.original, plan.moves, decimals) + _anchor_edits(plan, decimals)


def rewritten(level: Level, edits: list[Edit], read: Reader) -> Level:
    try:
        return read(edited(level.source, edits)) if edits else level
    except LevelError as failure:
        raise UnwritableError(f"the edited file would not load: {failure.cause}") from None


def move_edits(level: Level, moves: Mapping[int, Vec], decimals: int) -> list[Edit]:
    """A move is the same in any anchor, so it is added to whatever number the file has."""
    numbers: dict[ValueKey, float] = {}
    for index, (dx, dy) in moves.items():
        values = level.objects[index].origin.values
        for key, step in (("x", dx), ("y", -dy if level.y_up else dy)):
            if round(step, decimals):
                old = typed_number(values[key]) if key in values else 0
                numbers[index, key] = round(old + step, decimals)
    return Editor(level).set_numbers(numbers)


def _anchor_edits(plan: Plan, decimals: int) -> list[Edit]:
    editor, edits = Editor(plan.original), []
    for joint in plan.original.joints:
        keys = ["at"] if joint.is_pin else ["from", "to"]
        for key, owner, move in zip(keys, (joint.a, joint.b), plan.anchor_moves(joint), strict=False):
            for axis, step in enumerate(move):
                if step and owner is not None:
                    typed = joint.origin.values[f"{key}.{axis}"]
                    edits.append(
                        editor.set_anchor(typed, round(typed_number(typed) + step, decimals), (owner, "xy"[axis]))
                    )
    return edits


def _with_post(level: Level, post: Post, decimals: int, read: Reader) -> Level:
    level = rewritten(level, [Editor(level).copy_object(level.objects[post.model], post.id)], read)
    index = post.model + 1
    if index >= len(level.objects):
        raise UnwritableError("the post could not be added to the list")
    copy = level.objects[index]
    edits = move_edits(level, {index: (post.x - copy.x, post.y - copy.y)}, decimals)
    key = length_key(copy)
    if not math.isclose(getattr(post.shape, key), getattr(copy.shape, key)):
        edits += Editor(level).set_numbers({(index, key): getattr(post.shape, key)})
    return rewritten(level, edits, read)


def _alike(meant: LevelObject, found: LevelObject, tolerance: float) -> bool:
    close = math.dist((meant.x, meant.y), (found.x, found.y)) <= tolerance and math.isclose(
        figure_of(meant.shape).area, figure_of(found.shape).area
    )
    incidental = {key: getattr(found, key) for key in ("index", "x", "y", "shape", "mass", "origin")}
    return close and replace(meant, **incidental) == found
