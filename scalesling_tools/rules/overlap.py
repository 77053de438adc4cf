"""Two solids start inside each other.

## What it measures
The shortest move that parts two solids, by their true outlines: rotated boxes, circles and concave polygons
too. The ground counts as a solid named `ground`. It fires above `limits.overlap`. Two identical loose objects in one
place are an error in every profile.

## Why it matters
The engine pushes the pair apart in the first frames. The player sees the fort twitch, and what stands on the
pair may come down before the first shot.

## Example
Two 42 px planks, 32 px apart, overlap by 10.
```yaml
objects:
  - {id: left, type: wood, x: 400, y: 592, w: 42, h: 16}
  - {id: right, type: wood, x: 432, y: 592, w: 42, h: 16}
```

## Cure
Move one object, or both, by the depth. `x` and `y` are the centre, so a block on the ground stands half its
height above it.
```yaml
objects:
  - {id: left, type: wood, x: 395, y: 592, w: 42, h: 16}
  - {id: right, type: wood, x: 437, y: 592, w: 42, h: 16}
```

## Limits
Two statics may overlap, and a sensor such as water overlaps nothing. Text output gives a cluster of overlaps
one message; JSON has one finding a pair. For a heap of thousands of pairs, a sample is listed and the level is
`not-checked`.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from scalesling_tools.geometry.broad_phase import connected_groups
from scalesling_tools.geometry.overlaps import Overlap, is_pasted_twice, lie_side_by_side
from scalesling_tools.geometry.penetration import way_out
from scalesling_tools.model import wording
from scalesling_tools.model.evidence import Intersection
from scalesling_tools.model.finding import OVERLAP, Severity, SharedCause
from scalesling_tools.model.numbers import rounded
from scalesling_tools.model.shapes import Edges, Terrain, Vec
from scalesling_tools.model.tolerances import WALL_SLOPE
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.rule import Concern, Family, Fault, Remedy, Rule

_DUPLICATES = "they are identical and in one place, so these are probably duplicates from a paste: keep one"
# With more overlaps than this, a cure does not look for what is in its way.
_MOST_TRIED = 50


class _Cure(NamedTuple):
    text: str
    moves_other: bool = False


def check(inspection: Inspection) -> Iterator[Fault]:
    yield from _faults(inspection, inspection.deep_overlaps)
    inspection.refuse_heap()


def check_under_supports(inspection: Inspection) -> Iterator[Fault]:
    """Report only the overlaps that keep a structure's supports from being judged."""
    unjudged = inspection.support.unjudged
    return _faults(inspection, [overlap for overlap in inspection.deep_overlaps if overlap.mover in unjudged])


def pair_names(inspection: Inspection, overlap: Overlap) -> tuple[str, str]:
    """The names of the two bodies, in the file's order and with the ground last."""
    mover, other = inspection.layout.item(overlap.mover), inspection.layout.bodies[overlap.other]
    return (other.name, mover.name) if other.item and other.item.index < mover.index else (mover.name, other.name)


def _faults(inspection: Inspection, overlaps: Sequence[Overlap]) -> Iterator[Fault]:
    for overlap in overlaps:
        message, cure = _message(inspection, overlap), _cure(inspection, overlap)
        yield Fault(
            inspection.layout.item(overlap.mover).origin.span,
            message,
            cure.text,
            objects=pair_names(inspection, overlap),
            shared_cause=_told_from_other(inspection, overlap, cure.text) if cure.moves_other else None,
            data={"depth": rounded(overlap.depth)},
            measure=rounded(overlap.depth),
            evidence=Intersection(overlap.depth, is_pasted_twice(inspection.layout, overlap)),
        )


def combine(inspection: Inspection, faults: Sequence[Fault]) -> Iterator[Fault]:
    """Give each cluster of overlaps one message. A duplicate keeps a message of its own, since its cure is another."""
    by_pair = {fault.objects: fault for fault in faults}
    kept = [overlap for overlap in inspection.deep_overlaps if pair_names(inspection, overlap) in by_pair]
    twins = [overlap for overlap in kept if is_pasted_twice(inspection.layout, overlap)]
    others = [overlap for overlap in kept if overlap not in twins]
    for cluster in (*_clusters(inspection, twins), *_clusters(inspection, others)):
        shared = _shared_cause(inspection, cluster) if len(cluster) > 1 else None
        shared = shared and replace(shared, cure=_DUPLICATES) if cluster[0] in twins else shared
        own = (by_pair[pair_names(inspection, overlap)] for overlap in cluster)
        yield from (replace(fault, shared_cause=shared or fault.shared_cause) for fault in own)


def _depth(inspection: Inspection, overlap: Overlap) -> tuple[str, str]:
    """The depth and the limit, in words."""
    level, limit = inspection.level, inspection.layout.limits.overlap
    return wording.length(level, overlap.depth, unlike=limit), wording.limit(level, limit)


def _message(inspection: Inspection, overlap: Overlap) -> str:
    mover, other = inspection.layout.item(overlap.mover), inspection.layout.bodies[overlap.other].item
    depth, limit = _depth(inspection, overlap)
    if other is None:
        return f"{mover.label} is sunk {depth} into the ground {limit}"
    return f"{mover.label} overlaps {wording.located(inspection.level, other)} by {depth} {limit}"


def _cure(inspection: Inspection, overlap: Overlap) -> _Cure:
    level, layout = inspection.level, inspection.layout
    mover, other = layout.item(overlap.mover), layout.bodies[overlap.other]
    dx, dy = overlap.way_out
    if other.item is None:
        return _Cure(_move(inspection, overlap.mover, overlap.other, (dx, dy), "it"))
    if is_pasted_twice(layout, overlap):
        return _Cure("they are identical and in one place, so this is probably a duplicate from a paste: delete one")
    if abs(dy) > abs(dx) and lie_side_by_side(layout, overlap):
        own, far = layout.bodies[overlap.mover].solid.bounds, other.solid.bounds
        dx, dy = min(far.right - own.left, far.left - own.right, key=abs), 0
        return _Cure(f"move {mover.label} {wording.shift(level, (dx, dy))}, or the other as far the other way")
    if isinstance(other.item.shape, Terrain | Edges) and dy > abs(dx):
        return _Cure(f"lift {mover.label} out of it")
    if other.loose and dy > abs(dx):
        return _Cure(_move(inspection, overlap.other, overlap.mover, (-dx, -dy), other.label), moves_other=True)
    cure = _move(inspection, overlap.mover, overlap.other, (dx, dy), mover.label)
    if other.loose and abs(dx) > abs(dy):
        cure += f", or each {wording.length(level, overlap.depth / 2)} away from the other"
    return _Cure(cure)


def _move(inspection: Inspection, index: int, other: int, move: Vec, called: str) -> str:
    """Advice to move a body out of another, with whatever would then be in its way."""
    level, bodies = inspection.level, inspection.layout.bodies
    in_the_way = [bodies[body] for body in _in_the_way(inspection, index, move)]
    if walls := [body.label for body in in_the_way if not body.loose]:
        between, excess = wording.listed([bodies[other].label, *walls]), wording.length(level, math.hypot(*move))
        return f"{called} does not fit between {between}: make it {excess} smaller, or its place that much larger"
    along = f", along with {wording.listed(body.label for body in in_the_way)}" if in_the_way else ""
    return f"move {called} {wording.shift(level, move)}{along}"


def _in_the_way(inspection: Inspection, index: int, move: Vec) -> list[int]:
    """The bodies that a move would drive into, directly or through the loose ones that it pushes."""
    layout, pushed = inspection.layout, [index]
    if len(inspection.deep_overlaps) > _MOST_TRIED:
        return []
    for body in pushed:
        if body == index or layout.bodies[body].loose:
            solid = layout.bodies[body].solid
            moved = solid.moved(*move)
            for other, found in enumerate(layout.bodies):
                if other not in pushed and moved.bounds.near(found.solid.bounds, 0) and not layout.passes(body, other):
                    before, after = (math.hypot(*way_out(place, found.solid) or (0, 0)) for place in (solid, moved))
                    if after > max(before + layout.tolerances.touch, layout.limits.overlap):
                        pushed.append(other)
    return pushed[1:]


def _told_from_other(inspection: Inspection, overlap: Overlap, cure: str) -> SharedCause:
    """Word an overlap from the other object's side, for when the cure moves that one."""
    mover, other = map(inspection.layout.item, (overlap.mover, overlap.other))
    depth, limit = _depth(inspection, overlap)
    message = f"{other.label} overlaps {wording.located(inspection.level, mover)} by {depth} {limit}"
    return SharedCause(message, cure, other.origin.span)


def _clusters(inspection: Inspection, overlaps: Sequence[Overlap]) -> list[list[Overlap]]:
    """Group the overlaps that share an object, since they are likely to share a cause."""
    links = [overlap.pair for overlap in overlaps]
    groups = connected_groups({index for link in links for index in link}, links)
    group_of = {index: rank for rank, group in enumerate(groups) for index in group}
    clusters: list[list[Overlap]] = [[] for _ in groups]
    for overlap in sorted(overlaps, key=lambda overlap: inspection.layout.item(overlap.mover).index):
        clusters[group_of[overlap.mover]].append(overlap)
    return clusters


def _shared_cause(inspection: Inspection, cluster: list[Overlap]) -> SharedCause:
    level, layout = inspection.level, inspection.layout
    depths = wording.length_range(level, [overlap.depth for overlap in cluster])
    limit = wording.limit(level, layout.limits.overlap)
    counts = Counter(index for overlap in cluster for index in overlap.pair)
    ((hub, hub_count),) = counts.most_common(1)

    def names(indices: Sequence[int]) -> str:
        items = [layout.bodies[index].item for index in indices]
        return wording.listed(wording.located(level, item) if item else "the ground" for item in items)

    if hub_count < len(cluster):
        message = f"{len(cluster)} pairs among {names(list(counts))} overlap by {depths} {limit}"
        return SharedCause(message, "space them by their full sizes; `scalesling overlaps` lists every pair")
    others = [index for index in counts if index != hub]
    if layout.bodies[hub].loose:
        message = f"{names([hub])} overlaps {names(others)} by {depths} {limit}"
        item = layout.item(hub)
        return SharedCause(message, _cure_of_hub(inspection, hub, cluster), item.origin.span)
    moves = {wording.shift(level, overlap.way_out) for overlap in cluster}
    cure = f"move them {moves.pop()}" if len(moves) == 1 else "move each out; `scalesling overlaps` says how far"
    return SharedCause(f"{len(others)} objects are sunk {depths} into {names([hub])} {limit}: {names(others)}", cure)


def _cure_of_hub(inspection: Inspection, hub: int, cluster: list[Overlap]) -> str:
    """For a body that overlaps several others: one move, if all of them ask for the same."""
    label = inspection.layout.item(hub).label
    moves = [(1 if overlap.mover == hub else -1) * complex(*overlap.way_out) for overlap in cluster]
    longest = max(moves, key=abs)
    if any(abs(move / abs(move) - longest / abs(longest)) > WALL_SLOPE for move in moves):
        return f"check the position and size of {label}"
    other = next(index for index in cluster[0].pair if index != hub)
    return _move(inspection, hub, other, (longest.real, longest.imag), label)


RULE = Rule(
    OVERLAP,
    Severity.ERROR,
    __doc__,
    Concern.PLACEMENT,
    check,
    (Family.OVERLAPS,),
    partial_checks={Family.SUPPORTS: check_under_supports},
    combine=combine,
    remedy=Remedy.PARTING,
    implies_motion=True,
)
