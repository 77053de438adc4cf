"""Joints between the bodies of a layout."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from scalesling_tools.geometry.broad_phase import Pair, connected_groups, near_pairs
from scalesling_tools.geometry.penetration import way_out
from scalesling_tools.geometry.poses import Bounds
from scalesling_tools.geometry.separation import separation
from scalesling_tools.geometry.solids import Solid, piece_of
from scalesling_tools.model.objects import Joint
from scalesling_tools.model.shapes import Vec

WORLD = -1


class Link(NamedTuple):
    """A joint with its ends as bodies, and its anchors in their own frames."""

    joint: Joint
    first: int
    second: int
    """A body, or WORLD."""
    first_anchor: Vec
    second_anchor: Vec
    groove: tuple[Vec, ...] = ()
    """The two ends of a slider's groove, in the frame of `second`."""

    @property
    def ends(self) -> Pair:
        return self.first, self.second

    def points(self, solids: Mapping[int, Solid]) -> tuple[Vec, Vec]:
        """Where its two anchors are now."""
        (start,) = solids[self.first].pose.to_level([self.first_anchor])
        if self.second == WORLD:
            return start, self.second_anchor
        (end,) = solids[self.second].pose.to_level([self.second_anchor])
        return start, end


def links_of(joints: Sequence[Joint], body_of: Mapping[int, int], solids: Sequence[Solid]) -> tuple[Link, ...]:
    """Turn a level's joints into links between bodies.

    `body_of` gives each object's body. The order does not depend on the file's.
    """
    links = []
    for joint in joints:
        first, second = body_of[joint.a], WORLD if joint.b is None else body_of[joint.b]
        points = (joint.end, *(joint.groove[:2] if joint.groove else ()))
        far, *groove = points if second == WORLD else solids[second].pose.to_local(points)
        links.append(Link(joint, first, second, solids[first].pose.to_local([joint.start])[0], far, tuple(groove)))
    return tuple(sorted(links, key=lambda link: (link[1:], link.joint.type, link.joint.strength or 0)))


def passing_pairs(
    links: Sequence[Link], solids: Sequence[Solid], fixed: Sequence[int], touch: float
) -> frozenset[Pair]:
    """The pairs that pass through each other, as jointed bodies do in a game's engine.

    Where a joint does not say, they are those on one hinge or weld, those that a rope or rod joins and that overlap
    as typed, and a body and any fixed thing that it is pinned into.
    """
    told = (link for link in links if link.joint.collide is False and link.second != WORLD)
    pairs: set[Pair] = {(min(link.ends), max(link.ends)) for link in told}
    links = [link for link in links if link.joint.collide is None]
    pins = [link for link in links if link.joint.is_pin]
    spots = [Bounds.around([link.joint.start]) for link in pins]
    for group in connected_groups(range(len(pins)), near_pairs(spots, touch)):
        pairs.update(combinations(sorted({end for rank in group for end in pins[rank].ends} - {WORLD}), 2))
    for link in links:
        others = _fixed_at(link.joint.start, solids, fixed, touch) if link.joint.is_pin else {link.second} - {WORLD}
        for other in others:
            for end in {link.first, link.second} - {WORLD, other}:
                if way_out(solids[end], solids[other]):
                    pairs.add((min(end, other), max(end, other)))
    return frozenset(pairs)


def _fixed_at(point: Vec, solids: Sequence[Solid], fixed: Sequence[int], touch: float) -> Iterator[int]:
    dot = piece_of((point,), touch)
    for index in fixed:
        near = (piece for piece in solids[index].pieces_near(dot.bounds) if piece.bounds.near(dot.bounds, 0))
        if any(separation(dot, piece).distance <= 0 for piece in near):
            yield index
