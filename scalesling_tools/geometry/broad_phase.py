"""Finds the pairs of boxes that are close enough to need exact geometry."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from scalesling_tools.geometry.poses import Bounds
from scalesling_tools.model.errors import UndecidedError

Pair = tuple[int, int]

# A few seconds' worth. A brick wall at the limit of 20,000 objects needs a fifth of it.
_MOST_COMPARISONS = 40_000_000
_MOST_PAIRS = 1_000_000


def near_pairs(boxes: Sequence[Bounds], margin: float) -> Iterator[Pair]:
    """Sweep and prune: each pair of indices, lower first, whose boxes come within `margin`."""
    swept = [(*box, index) for index, box in enumerate(boxes)]
    if _is_tall(boxes):
        swept = [(top, left, bottom, right, index) for left, top, right, bottom, index in swept]
    swept.sort()
    starts = [box[0] for box in swept]
    comparisons = pairs = 0
    for rank, (_, top, right, bottom, index) in enumerate(swept, 1):
        top, bottom = top - margin, bottom + margin
        candidates = swept[rank : bisect_right(starts, right + margin, rank)]
        near = [
            other for _, other_top, _, other_bottom, other in candidates if other_top <= bottom and top <= other_bottom
        ]
        comparisons, pairs = comparisons + len(candidates), pairs + len(near)
        if comparisons > _MOST_COMPARISONS or pairs > _MOST_PAIRS:
            raise UndecidedError("too many objects are crowded together for all of them to be compared")
        for other in near:
            yield (index, other) if index < other else (other, index)


def _is_tall(boxes: Sequence[Bounds]) -> bool:
    """Whether the boxes are spread out more down than across, which makes down the better way to sweep."""
    return len(boxes) > 100 and len({box.bottom for box in boxes}) > 2 * len({box.right for box in boxes})


def connected_groups(members: Iterable[int], links: Iterable[Pair]) -> list[list[int]]:
    """The members, sorted into the groups that the links join. Links to non-members join nothing."""
    leader = {member: member for member in sorted(members)}

    def leader_of(member: int) -> int:
        while leader[member] != member:
            leader[member] = leader[leader[member]]
            member = leader[member]
        return member

    for first, second in links:
        if first in leader and second in leader:
            leader[leader_of(first)] = leader_of(second)
    groups: dict[int, list[int]] = {}
    for member in leader:
        groups.setdefault(leader_of(member), []).append(member)
    return list(groups.values())
