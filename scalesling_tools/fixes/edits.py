"""Turns a repair plan into text edits, and reads the edited level back."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from scalesling_tools.fixes.plan import Plan, Post
from scalesling_tools.fixes.posts import length_key
from scalesling_tools.geometry.layout import solid_of, tolerances_of
from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.level import Level
from scalesling_tools.model.moves import Move, UnwritableError
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.source import Edit, Source
from scalesling_tools.model.tolerances import DEGREE_DECIMALS
from scalesling_tools.syntax.editor import edited

MISREAD = "the edited file would not read back as intended"


def written(plan: Plan) -> Level:
    """The level read back from the edited text. Raises UnwritableError unless that is the level that was planned."""
    return read_back(plan, edited_sources([plan]))


def require_writable(plan: Plan) -> None:
    """Raise UnwritableError if the plan cannot be written. The slow read-back is done only where needed."""
    moves_a_joint = any(end in plan.moves for joint in plan.original.joints for end in (joint.a, joint.b))
    if not plan.original.reopen:
        edits_for(plan)
        post_edits(plan)
    elif plan.posts or (moves_a_joint and plan.original.fragment is None):
        written(plan)
    else:
        edits_for(plan)


def post_edits(plan: Plan) -> list[Edit]:
    """The edits that add the plan's posts to a level of the running game."""
    level, edits = plan.original, []
    for post in plan.posts:
        model = level.objects[post.model]
        move = Move(post.x - model.x, post.y - model.y)
        edits += level.writer.add_like(level, model, move, post.shape, tolerances_of(level).decimals)
    return edits


def edited_sources(plans: Sequence[Plan]) -> dict[str, Source]:
    """Every file of these levels, with all that their plans change but for new posts."""
    sources = {path: source for plan in plans for path, source in plan.original.sources.items()}
    edits: dict[str, list[Edit]] = {}
    for plan in plans:
        for edit in edits_for(plan):
            edits.setdefault(plan.original.source_of(edit.span).path, []).append(edit)
    return sources | {path: edited(sources[path], own) for path, own in edits.items()}


def read_back(plan: Plan, sources: Mapping[str, Source]) -> Level:
    tolerances, level = tolerances_of(plan.original), plan.original
    if any(source != sources[path] for path, source in level.sources.items()):
        level = _reopened(level, sources)
    # Later models first, so that each insertion leaves the earlier indices as they were.
    for post in sorted(plan.posts, key=lambda post: post.model)[::-1]:
        level = _with_post(level, post, tolerances.decimals + 1)
    stars = plan.stars or (plan.original.stars and plan.original.stars.thresholds)
    if (level.stars and level.stars.thresholds) != stars:
        raise UnwritableError(MISREAD)
    order = plan.file_order
    planned = [plan.level.objects[index] for index in order]
    same = len(planned) == len(level.objects) and all(
        _alike(meant, found, tolerances.touch / 2) for meant, found in zip(planned, level.objects, strict=True)
    )
    # A joint that names an object by its place would follow the place, were a post inserted before it.
    same = (
        same
        and len(plan.level.joints) == len(level.joints)
        and all(
            (meant.a, meant.b) == (order[found.a], None if found.b is None else order[found.b])
            for meant, found in zip(plan.level.joints, level.joints, strict=True)
        )
    )
    if not same or (level.ground and level.ground.y) != (plan.original.ground and plan.original.ground.y):
        raise UnwritableError(MISREAD)
    for old, meant, new in zip(plan.original.joints, plan.level.joints, level.joints, strict=True):
        if math.dist(meant.start, new.start) > max(plan.original.settings.limits.overlap, tolerances.touch):
            raise UnwritableError(f"the anchor of a {old.type} would not move with its object")
        turned = any(plan.moves.get(end, Move()).turn for end in (old.a, old.b) if end is not None)
        if turned and abs(new.length - old.length) > plan.original.settings.limits.overlap:
            raise UnwritableError(f"a {old.type} would change its length; give it a `length`")
    return level


def edits_for(plan: Plan) -> list[Edit]:
    level, edits = plan.original, []
    if plan.moves:
        shifts = {rank: plan.anchor_moves(joint) for rank, joint in enumerate(level.joints)}
        edits += level.writer.edits(level, plan.moves, shifts, tolerances_of(level).decimals)
    return edits + (level.writer.set_stars(level, plan.stars) if plan.stars else [])


def _reopened(level: Level, sources: Mapping[str, Source]) -> Level:
    assert level.reopen
    try:
        return level.reopen(sources)
    except LevelError as failure:
        raise UnwritableError(f"the edited file would not load: {failure.cause}") from None


def rewritten(level: Level, edits: list[Edit]) -> Level:
    """The level after these edits to its own file."""
    return _reopened(level, {**level.sources, level.path: edited(level.source, edits)})


def _with_post(level: Level, post: Post, decimals: int) -> Level:
    level = rewritten(level, level.writer.copy(level, level.objects[post.model], post.id))
    index = post.model + 1
    if index >= len(level.objects):
        raise UnwritableError("the post could not be added to the list")
    copy = level.objects[index]
    still = dict.fromkeys(range(len(level.joints)), ((0.0, 0.0), (0.0, 0.0)))
    edits = level.writer.edits(level, {index: Move(post.x - copy.x, post.y - copy.y)}, still, decimals)
    key = length_key(copy)
    if not math.isclose(getattr(post.shape, key), getattr(copy.shape, key)):
        edits += level.writer.resize(level, copy, key, getattr(post.shape, key))
    return rewritten(level, edits)


def _alike(meant: LevelObject, found: LevelObject, tolerance: float) -> bool:
    places = ((item.x, item.y, *solid_of(item).bounds) for item in (meant, found))
    close = all(abs(first - second) <= tolerance for first, second in zip(*places, strict=True))
    close = close and abs(math.remainder(meant.angle - found.angle, 360)) <= 10**-DEGREE_DECIMALS
    incidental = {key: getattr(found, key) for key in ("index", "x", "y", "angle", "shape", "mass", "origin")}
    return close and replace(meant, **incidental) == found
