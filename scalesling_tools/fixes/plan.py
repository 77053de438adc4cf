"""A repair plan: the moves, posts and stars to write, and the level that results."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.poses import Pose, is_upright
from scalesling_tools.model.level import Level
from scalesling_tools.model.moves import Move
from scalesling_tools.model.objects import Joint, LevelObject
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
    """The changes to make to one level.

    Objects go by their index in `original`; added posts follow the last of them.
    """

    original: Level
    moves: Mapping[int, Move] = field(default_factory=dict)
    posts: tuple[Post, ...] = ()
    stars: tuple[int, ...] | None = None

    @property
    def changes_board(self) -> bool:
        return bool(self.moves or self.posts)

    @cached_property
    def file_order(self) -> list[int]:
        """Its indices in the order of the written file, where each post follows its model."""
        typed = len(self.original.objects)
        places = [*range(typed), *(post.model for post in self.posts)]
        return sorted(range(len(places)), key=places.__getitem__)

    def with_moves(self, moves: Mapping[int, Vec | Move]) -> "Plan":
        total = dict(self.moves)
        for index, more in moves.items():
            old = total.pop(index, Move())
            if any(move := Move(*(round(a + b, 9) for a, b in zip(old, Move(*more), strict=True)))):
                total[index] = move
        return replace(self, moves=total)

    @property
    def touched(self) -> set[int]:
        """The objects that it moves, or puts a post under."""
        return {*self.moves, *(post.beam for post in self.posts)}

    def only_for(self, members: Collection[int]) -> "Plan":
        moves = {index: move for index, move in self.moves.items() if index in members}
        return Plan(self.original, moves, tuple(post for post in self.posts if post.beam in members))

    def with_post(self, post: Post) -> "Plan":
        return replace(self, posts=(*self.posts, post))

    @cached_property
    def level(self) -> Level:
        objects = list(self.original.objects)
        for index, (dx, dy, turn) in self.moves.items():
            item = objects[index]
            objects[index] = replace(item, x=item.x + dx, y=item.y + dy, angle=round(item.angle + turn, 9))
        for item in objects:
            if (carrier := item.origin.carrier) is not None and carrier in self.moves and not item.loose:
                dx, dy = self._carried(carrier, (item.x, item.y))
                turn = self.moves[carrier].turn
                objects[item.index] = replace(item, x=item.x + dx, y=item.y + dy, angle=item.angle + turn)
        for post in self.posts:
            model = objects[post.model]
            mass = model.mass * figure_of(post.shape).area / figure_of(model.shape).area
            origin = replace(
                model.origin, place=None, skipped_before=max(item.origin.skipped_before for item in objects)
            )
            changes: dict[str, Any] = {"id": post.id, "x": post.x, "y": post.y, "shape": post.shape, "mass": mass}
            objects.append(replace(model, index=len(objects), origin=origin, **changes))
        return replace(
            self.original, objects=tuple(objects), joints=tuple(map(self._moved_joint, self.original.joints))
        )

    def anchor_moves(self, joint: Joint) -> tuple[Vec, Vec]:
        """How far a joint's two anchors move.

        An anchor moves with its block. The two blocks of a hinge or weld always move alike.
        """
        first = self._carried(joint.a, joint.start)
        if not joint.is_pin:
            return first, self._carried(joint.b, joint.end)
        # A pin in something fixed stays, whatever the solver's give has done to the other end.
        fixed = joint.b is None or self.original.objects[joint.b].static or self.original.objects[joint.a].static
        turned = any(self.moves.get(end, Move()).turn for end in (joint.a, joint.b) if end is not None)
        return ((0, 0), (0, 0)) if fixed and turned else (first, first)

    def _carried(self, index: int | None, point: Vec) -> Vec:
        if index is None or index not in self.moves:
            return 0, 0
        item, (dx, dy, turn) = self.original.objects[index], self.moves[index]
        arm = point[0] - item.x, point[1] - item.y
        ((x, y),) = Pose(0, 0, turn).to_level([arm])
        return dx + (x - arm[0]), dy + (y - arm[1])

    def _moved_joint(self, joint: Joint) -> Joint:
        start, end = (
            (x + dx, y + dy)
            for (x, y), (dx, dy) in zip((joint.start, joint.end), self.anchor_moves(joint), strict=True)
        )
        return replace(joint, start=start, end=end)

    def excerpt(self, members: Iterable[int]) -> Level:
        """One structure alone, with the statics and any added post: far quicker to check than the whole level."""
        kept, typed = set(members), len(self.original.objects)
        objects = (
            item
            for item in self.level.objects
            if item.index in kept or item.static or item.held or item.asleep or item.index >= typed
        )
        return replace(
            self.level,
            objects=tuple(objects),
            joints=tuple(joint for joint in self.level.joints if kept & {joint.a, joint.b}),
            stars=None,
        )

    def can_move(self, item: LevelObject) -> bool:
        return item.loose and not is_rotated(item) and item.index < len(self.original.objects)


def why_rotated_stays(item: LevelObject) -> str:
    return f"{item.label} is rotated, so it would turn as it lands; only `fix --settle` moves a rotated block"


def is_rotated(item: LevelObject) -> bool:
    return not (figure_of(item.shape).is_ball or is_upright(item.angle))
