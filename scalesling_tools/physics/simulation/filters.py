"""Converts collision filters for an engine that has few bits, and only negative groups."""

from collections.abc import Iterable

from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.properties import Filter


def filter_bits(filters: Iterable[Filter], most: int) -> dict[Filter, tuple[int, int, int]]:
    """For each filter: a group whose members never meet or else 0, a bit of its kind's own, and a mask."""
    kind_of = {given: given._replace(group=max(0, given.group)) for given in filters}
    kind_of[Filter()] = Filter()
    bits = {kind: 1 << rank for rank, kind in enumerate(sorted(set(kind_of.values())))}
    if len(bits) > most:
        raise UndecidedError(f"there are more than {most} different collision filters")
    return {
        own: (max(0, -own.group), bits[kind], sum(bits[other] for other in bits if kind.meets(other)))
        for own, kind in kind_of.items()
    }
