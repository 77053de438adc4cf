"""Works out which object of a level's old version became which of the new, whatever their order and ids."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache

from scalesling_tools.compare.snapshots import Snapshot, in_words
from scalesling_tools.geometry.layout import block_size
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.properties import PROPERTIES
from scalesling_tools.model.shapes import Shape, shape_keys

ObjectPair = tuple[LevelObject, LevelObject]
# Past this many possible pairs, what is left unpaired counts as removed and added.
_MOST_PAIRS = 250_000
# In blocks: how far an object without an id may move while it also changes, and still count as the same one.
_REACH = 2


def properties_of(item: LevelObject) -> dict[str, str]:
    """Everything about an object but its name, type, shape and place."""
    values = {name: getattr(item, name) for name in (*PROPERTIES, "material", "friction_mix", "rough", "allow")}
    values |= {"held": bool(item.held), "objects that it passes through": len(item.passes)}
    return {name: in_words(value) for name, value in values.items()}


@lru_cache(maxsize=1024)
def shape_of(shape: Shape) -> str:
    """A text that is equal for equal shapes."""
    return str(shape_keys(shape, lambda length: round(length, 4) + 0.0))


def pose_of(item: LevelObject) -> tuple[float, float, float]:
    return round(item.x, 4), round(item.y, 4), round(item.angle, 3) % 360


class ObjectPairing:
    """Pairs the surest matches first. What stays in `removed` and `added` has no partner."""

    def __init__(self, before: Snapshot, after: Snapshot) -> None:
        self.pairs: list[ObjectPair] = []
        self.removed, self.added = list(before.objects), list(after.objects)
        # A scene's types come from the names of its nodes, and a new name is no change.
        has_types = not after.report.from_editor
        self._kinds = {
            id(item): (item.type if has_types else "", shape_of(item.shape), *properties_of(item).values())
            for item in (*before.objects, *after.objects)
        }
        self._pair_by(lambda item: (self._kind(item), pose_of(item), item.id))
        kept_ids = len(self.pairs)
        self._pair_by(lambda item: (self._kind(item), pose_of(item)))
        self._trusts_ids = not after.report.from_game and 2 * kept_ids >= len(self.pairs)
        self._pair_by(self._id)
        self._pair_by(lambda item: (pose_of(item), shape_of(item.shape)))
        self._pair_by(lambda item: (pose_of(item), item.type))
        if len(self.removed) * len(self.added) <= _MOST_PAIRS:
            self._pair_moved_together()
            self._pair_nearest(self._kind, math.inf)
            self._pair_nearest(lambda item: item.type, _REACH * block_size(after.objects))

    def _kind(self, item: LevelObject) -> Hashable:
        return self._kinds[id(item)]

    def _id(self, item: LevelObject) -> str | None:
        """Its id, if that follows the object. One that ends in a count, as `crate#2` does, goes by file order."""
        return item.id if self._trusts_ids and "#" not in (item.id or "") else None

    def _pair_by(self, key_of: Callable[[LevelObject], Hashable]) -> None:
        waiting: dict[Hashable, list[LevelObject]] = {}
        for old in reversed(self.removed):
            waiting.setdefault(key_of(old), []).append(old)
        waiting.pop(None, None)
        self._take([(olds.pop(), new) for new in self.added if (olds := waiting.get(key_of(new)))])

    def _candidates(self, key_of: Callable[[LevelObject], Hashable]) -> list[ObjectPair]:
        """Every unpaired old and new object with the same key. Two objects with different ids are different objects."""
        return [
            (old, new)
            for old in self.removed
            for new in self.added
            if key_of(old) == key_of(new) and not (self._id(old) and self._id(new))
        ]

    def _pair_moved_together(self) -> None:
        """Pair the objects that all moved by the same amount.

        When a whole fort is dragged, the nearest block to each old place is often the wrong one.
        """
        pairs = sorted(self._candidates(self._kind), key=_distance)
        for shift, count in Counter(map(_shift, pairs)).most_common(1):
            if count > 1 and 2 * count > len({id(old) for old, _ in pairs}):
                self._take([pair for pair in pairs if _shift(pair) == shift])

    def _pair_nearest(self, key_of: Callable[[LevelObject], Hashable], reach: float) -> None:
        self._take(sorted((pair for pair in self._candidates(key_of) if _distance(pair) <= reach), key=_distance))

    def _take(self, pairs: Sequence[ObjectPair]) -> None:
        """Accept each pair in turn, unless one of its objects has a partner by then."""
        taken: set[int] = set()
        for old, new in pairs:
            if taken.isdisjoint((id(old), id(new))):
                taken |= {id(old), id(new)}
                self.pairs.append((old, new))
        self.removed = [item for item in self.removed if id(item) not in taken]
        self.added = [item for item in self.added if id(item) not in taken]


def _shift(pair: ObjectPair) -> tuple[float, float]:
    return round(pair[1].x - pair[0].x, 3), round(pair[1].y - pair[0].y, 3)


def _distance(pair: ObjectPair) -> float:
    return math.hypot(*_shift(pair))
