"""What is to change in a level, and the level as it would then be."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from scalesling_tools.geometry.solids import figure_of, is_upright
from scalesling_tools.model.level import Joint, Level, LevelObject
from scalesling_tools.model.shapes import Box, Vec


@dataclass(frozen=True, slots=True)
class Post:
    """A copy of the object `model`, cut to another size and put under `beam`."""

    model: int
    beam: int
    id: str | None
    x: float
    y: float
    shape: Box


@dataclass(frozen=True)
class Plan:
    """Objects go by their index in `original`; added posts follow the last of them."""

    original: Level
    moves: Mapping[int, Vec] = field(default_factory=dict)
    posts: tuple[Post, ...] = ()

    @property
    def changes_board(self) -> bool:
        return bool(self.moves or self.posts)

    @cached_property
    def file_order(self) -> list[int]:
        """Its indices in the order of the written file, where each post follows its model."""
        typed = len(self.original.objects)
        places = [*range(typed), *(post.model for post in self.posts)]
        return sorted(range(len(places)), key=places.__getitem__)

    def with_moves(self, moves: Mapping[int, Vec]) -> "Plan":
        total = dict(self.moves)
        for index, (dx, dy) in moves.items():
            old_dx, old_dy = total.pop(index, (0, 0))
            if any(move := (round(old_dx + dx, 9), round(old_dy + dy, 9))):
                total[index] = move
        return replace(self, moves=total)

    def with_post(self, post: Post) -> "Plan":
        return replace(self, posts=(*self.posts, post))

    @cached_property
    def level(self) -> Level:
        objects = list(self.original.objects)
        for index, (dx, dy) in self.moves.items():
            objects[index] = replace(objects[index], x=objects[index].x + dx, y=objects[index].y + dy)
        for post in self.posts:
            model = objects[post.model]
            mass = model.mass * figure_of(post.shape).area / figure_of(model.shape).area
            objects.append(
                replace(model, index=len(objects), id=post.id, x=post.x, y=post.y, shape=post.shape, mass=mass)
            )
        return replace(
            self.original, objects=tuple(objects), joints=tuple(map(self._moved_joint, self.original.joints))
        )

    def anchor_moves(self, joint: Joint) -> tuple[Vec, Vec]:
        """An anchor moves with its block. The two blocks of a hinge or weld always move alike."""
        first = self.moves.get(joint.a, (0, 0))
        return first, first if joint.is_pin else (0, 0) if joint.b is None else self.moves.get(joint.b, (0, 0))

    def _moved_joint(self, joint: Joint) -> Joint:
        start, end = (
            (x + dx, y + dy)
            for (x, y), (dx, dy) in zip((joint.start, joint.end), self.anchor_moves(joint), strict=True)
        )
        return replace(joint, start=start, end=end)

    def excerpt(self, members: Iterable[int]) -> Level:
        """One structure alone, with the statics and any added post: far quicker to check than the whole level."""
        kept, typed = set(members), len(self.original.objects)
        objects = (item for item in self.level.objects if item.index in kept or item.static or item.index >= typed)
        return replace(
            self.level,
            objects=tuple(objects),
            joints=tuple(joint for joint in self.level.joints if kept & {joint.a, joint.b}),
            stars=None,
        )

    def can_move(self, item: LevelObject) -> bool:
        return item.loose and not is_rotated(item) and item.index < len(self.original.objects)


def is_rotated(item: LevelObject) -> bool:
    return not (figure_of(item.shape).is_ball or is_upright(item.angle))
