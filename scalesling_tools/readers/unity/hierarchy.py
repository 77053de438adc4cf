"""Builds a scene's tree of game objects and their world transforms, which Unity composes in three dimensions."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from scalesling_tools.geometry.transforms import Affine
from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.source import FILE_START, Source, Span
from scalesling_tools.readers.scenes.projects import MissingError
from scalesling_tools.readers.unity.assets import TRANSFORMS, UnityObject
from scalesling_tools.syntax.nodes import ReadError, text_of

_DEEPEST = 256
Vec3 = tuple[float, ...]
Matrix = tuple[Vec3, ...]
"""Where the three axes and the origin go."""
_IDENTITY: Matrix = ((1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 0, 0))
_WORLD_SPACE = 2


@dataclass(eq=False)
class GameObject:
    """A game object, with its transform, its parent and its components."""

    thing: UnityObject
    transform: UnityObject
    parent: "GameObject | None" = None
    components: list[UnityObject] = field(default_factory=list)
    placed_at: Vec | None = None
    """For a level's root, the position that the game gives it."""

    def ancestors(self) -> "Iterator[GameObject]":
        node = self
        while node.parent:
            yield (node := node.parent)

    def component(self, kind: str) -> UnityObject | None:
        return next((thing for thing in self.components if thing.kind == kind), None)

    @cached_property
    def path(self) -> tuple[str, ...]:
        return (*(self.parent.path if self.parent else ()), text_of(self.thing.node("m_Name")) or "GameObject")

    @cached_property
    def is_active(self) -> bool:
        own = not self.thing.removed and bool(self.thing.number("m_IsActive", 1))
        return own and (not self.parent or self.parent.is_active)

    @property
    def position_key(self) -> str:
        return "m_AnchoredPosition" if self.transform.kind == "RectTransform" else "m_LocalPosition"

    @property
    def rotation(self) -> Vec3:
        """x, y, z and w."""
        parts = [self.transform.number(f"m_LocalRotation.{axis}", axis == "w") for axis in "xyzw"]
        length = math.hypot(*parts)
        return tuple(part / length for part in parts) if length else (0, 0, 0, 1)

    @cached_property
    def world(self) -> Affine:
        """The transform from its own space to the level's, with y down in both. Raises MissingError."""
        (ax, ay, _), (dx, dy, _), _, (x, y, _) = self._matrix
        return Affine((ax, -ay), (-dx, dy), (x, 0.0 - y))

    @cached_property
    def _matrix(self) -> Matrix:
        if (canvas := self.component("Canvas")) and canvas.number("m_RenderMode") != _WORLD_SPACE:
            raise MissingError("it is under a canvas that follows the screen, whose size is unknown")
        x, y, z, w = self.rotation
        axes = (
            (1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)),
            (2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)),
            (2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)),
        )
        scales = (self.transform.number(f"m_LocalScale.{axis}", 1) for axis in "xyz")
        # A quarter turn is saved to seven digits, which would leave it a hair askew.
        local = [
            [
                round(value, 6) * scale if abs(value) % 1 < 1e-6 or abs(value) > 1 - 1e-12 else value * scale
                for value in axis
            ]
            for axis, scale in zip(axes, scales, strict=True)
        ]
        local.append([*self._position, self.transform.number("m_LocalPosition.z")])
        *outer, origin = self.parent._matrix if self.parent else _IDENTITY
        return tuple(
            tuple(sum(outer[k][axis] * column[k] for k in range(3)) + origin[axis] * (rank == 3) for axis in range(3))
            for rank, column in enumerate(local)
        )

    @property
    def _position(self) -> list[float]:
        own = self.transform
        if own.kind != "RectTransform" or not self.parent or self.parent.transform.kind != "RectTransform":
            return list(self.placed_at or own.pair(self.position_key))
        rows = zip(
            *map(own.pair, ("m_AnchoredPosition", "m_AnchorMin", "m_AnchorMax", "m_Pivot")),
            self.parent._size,
            self.parent.transform.pair("m_Pivot"),
            strict=True,
        )
        return [at + size * (least + (most - least) * pivot - outer) for at, least, most, pivot, size, outer in rows]

    @cached_property
    def _size(self) -> list[float]:
        outer = self.parent._size if self.parent and self.transform.kind == "RectTransform" else (0, 0)
        rows = zip(*map(self.transform.pair, ("m_SizeDelta", "m_AnchorMin", "m_AnchorMax")), outer, strict=True)
        return [delta + size * (most - least) for delta, least, most, size in rows]

    def span_in(self, level: Source, axes: str = "yx") -> Span:
        """The line of the level's own file that places it. An instance has one for each axis."""
        for game_object in (self, *self.ancestors()):
            own, key = game_object.transform, game_object.position_key
            if own.document.source.path == level.path:
                return own.document.root.entries[key].span if key in own.document.root.entries else own.document.heading
            entries = (own.overrides[path][0] for axis in axes if (path := f"{key}.{axis}") in own.overrides)
            if entry := next((entry for entry in entries if entry.span.file == level.path), None):
                return entry.entries["propertyPath"].key.span._replace(end=(entry.get("value") or entry).span.end)
            if own.member and not (
                game_object.parent
                and (outer := game_object.parent.transform.member)
                and outer.instance is own.member.instance
            ):
                return own.member.instance.heading
        return FILE_START


def game_objects(things: Sequence[UnityObject]) -> dict[UnityObject, GameObject]:
    """Map each transform to its game object. One whose parent is in a missing prefab is left out."""
    found = {
        thing: GameObject(owner, thing)
        for thing in things
        if thing.kind in TRANSFORMS and (owner := thing.linked("m_GameObject"))
    }
    by_owner = {instance.thing: instance for instance in found.values()}
    for thing in things:
        owner = thing.linked("m_GameObject") if thing.kind != "GameObject" and not thing.removed else None
        if owner in by_owner:
            by_owner[owner].components.append(thing)
    lost = set()
    for thing, game_object in found.items():
        father = thing.linked("m_Father")
        game_object.parent = found.get(father) if father else None
        if not game_object.parent and thing.links_somewhere("m_Father"):
            lost.add(game_object)
    kept = {}
    for thing, game_object in found.items():
        line = [game_object, *islice(game_object.ancestors(), _DEEPEST)]
        if len(line) > _DEEPEST:
            raise ReadError(f"this transform is its own ancestor, or over {_DEEPEST} deep", thing.document.heading)
        if line[-1] not in lost:
            kept[thing] = game_object
    return kept
