"""Works out which of a scene's bodies collide: by their layers, and pair by pair where layers cannot say."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from scalesling_tools.model.level import SetupKind
from scalesling_tools.model.properties import Filter
from scalesling_tools.readers.scenes.contents import SceneBody, SceneContents
from scalesling_tools.readers.scenes.outlines import bounds_of


def filters_of(bodies: Sequence[SceneBody], contents: SceneContents) -> dict[SceneBody, Filter]:
    """Give each body a collision filter. Bodies that collide with the same others share one bit."""
    kinds = list(dict.fromkeys((body.layers, body.loose) for body in bodies))

    def meet(first: tuple[Any, bool], second: tuple[Any, bool]) -> bool:
        pairs = (first, second), (second, first)
        return not (first[1] or second[1]) or any(own[1] and contents.pushes(own[0], other[0]) for own, other in pairs)

    rows = {kind: tuple(meet(kind, other) for other in kinds) for kind in kinds}
    bits = {row: 1 if all(row) else 2 << rank for rank, row in enumerate(dict.fromkeys(rows.values()))}
    filters = {}
    for kind, row in rows.items():
        mask = sum({bits[rows[other]] for other, met in zip(kinds, row, strict=True) if met})
        filters[kind] = Filter() if all(row) else Filter(bits[row], mask and mask | 1)
    return {body: filters[body.layers, body.loose] for body in bodies}


def passing_pairs(bodies: Sequence[SceneBody], contents: SceneContents) -> Iterator[tuple[SceneBody, SceneBody]]:
    """Yield each loose body with something that it passes through, noting any pair that is a mistake."""
    loose = [body for body in bodies if body.loose]
    kinds = {body.layers for body in loose}
    lopsided = {own for own in kinds for other in kinds if contents.pushes(own, other) != contents.pushes(other, own)}
    for other in (body for body in bodies if body.one_way or body.hollow or (body.loose and body.layers in lopsided)):
        yield from ((body, other) for body in loose if body is not other and _goes_through(contents, body, other))


def _goes_through(contents: SceneContents, body: SceneBody, other: SceneBody) -> bool:
    own, under, name = bounds_of(body.shape, body.pose), bounds_of(other.shape, other.pose), "/".join(other.path)
    is_above = (own.top + own.bottom) / 2 < under.top
    if other.one_way:
        return not is_above
    if other.hollow and body.hollow:
        _note(contents, body, f"and {name} are both hollow, and hollow shapes never meet", contents.words.fill_shape)
        return True
    sees, is_seen = contents.pushes(body.layers, other.layers), contents.pushes(other.layers, body.layers)
    is_over = is_above and own._replace(bottom=math.inf).near(under, 0)
    is_near = own.near(under, own.bottom - own.top) and own.top <= (under.top + under.bottom) / 2
    if not other.loose or sees == is_seen or not (is_near if sees else is_over):
        return False
    if is_seen:
        cure = f"add the layer of {name} to its Collision Mask"
        _note(contents, body, f"falls through {name}, since their masks match only one way", cure)
    # The one push that is left does nothing only where it is straight down.
    if sees or abs(own.left + own.right - under.left - under.right) > (under.right - under.left) / 10:
        what = f"it and {name} have masks that match one way only, so that just one of them is pushed"
        contents.note(body.path, what, body.span, body.node)
    return is_seen


def _note(contents: SceneContents, body: SceneBody, what: str, cure: str) -> None:
    span = body.shape_span if body.hollow and body.shape_span else body.span
    contents.note_mistake(SetupKind.NO_COLLIDER, body.path, what, cure, span, body.node, only_as_cause=True)
