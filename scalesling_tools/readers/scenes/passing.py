"""Which of a scene's bodies meet: by their layers, and pair by pair where layers cannot say."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from scalesling_tools.model.level import MistakeKind
from scalesling_tools.model.properties import Filter
from scalesling_tools.readers.scenes.contents import SceneBody, SceneContents
from scalesling_tools.readers.scenes.outlines import bounds_of


def filters_of(bodies: Sequence[SceneBody], contents: SceneContents) -> dict[SceneBody, Filter]:
    """Each engine has its own rule for layers, so bodies that meet the same others get a bit of their own."""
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
    """Each loose body, with something that it goes through. What is a mistake, or cannot be modelled, is noted."""
    loose = [body for body in bodies if body.loose]
    kinds = {body.layers for body in loose}
    lopsided = {own for own in kinds for other in kinds if contents.pushes(own, other) != contents.pushes(other, own)}
    for other in (body for body in bodies if body.one_way or body.hollow or (body.loose and body.layers in lopsided)):
        under = bounds_of(other.shape, other.pose)
        for body in (each for each in loose if each is not other):
            own = bounds_of(body.shape, body.pose)
            is_above = (own.top + own.bottom) / 2 < under.top
            is_over = is_above and own._replace(bottom=math.inf).near(under, 0)
            name, sees, is_seen = (
                "/".join(other.path),
                *(contents.pushes(a.layers, b.layers) for a, b in ((body, other), (other, body))),
            )
            if other.one_way and not is_above:
                yield body, other
            elif other.hollow and body.hollow:
                what = f"and {name} are both hollow, and hollow shapes never meet"
                _note(contents, body, what, contents.words.fill_shape)
                yield body, other
            elif other.loose and is_over and is_seen and not sees:
                cure = f"add the layer of {name} to its Collision Mask"
                _note(contents, body, f"falls through {name}, since their masks match only one way", cure)
                yield body, other
            elif (
                other.loose
                and sees
                and not is_seen
                and own.near(under, own.bottom - own.top)
                and not own.top > (under.top + under.bottom) / 2
            ):
                what = f"its mask matches {name} one way only, so that just one of them is pushed"
                contents.note(body.path, what, body.span, body.node)


def _note(contents: SceneContents, body: SceneBody, what: str, cure: str) -> None:
    span = body.shape_span if body.hollow and body.shape_span else body.span
    contents.note_mistake(MistakeKind.NO_COLLIDER, body.path, what, cure, span, body.node, only_as_cause=True)
