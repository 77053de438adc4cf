"""Which pairs are close enough to be worth exact geometry."""

from collections.abc import Iterable, Iterator, Sequence

from scalesling_tools.geometry.solids import Bounds

Pair = tuple[int, int]


def near_pairs(boxes: Sequence[Bounds], margin: float) -> Iterator[Pair]:
    """Sweep and prune: each pair of indices, lower first, whose boxes come within `margin`."""
    order = sorted(range(len(boxes)), key=lambda index: boxes[index].left)
    for rank, index in enumerate(order):
        _, top, right, bottom = boxes[index]
        top, right, bottom = top - margin, right + margin, bottom + margin
        for later in range(rank + 1, len(order)):
            other = order[later]
            box = boxes[other]
            if box.left > right:
                break
            if box.top <= bottom and top <= box.bottom:
                yield (index, other) if index < other else (other, index)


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
