"""Works out where each node must go in its parent's space, so that the bodies end up where a fix planned."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from scalesling_tools.config.fields.fields import SMALLEST_SIZE
from scalesling_tools.geometry.poses import Pose
from scalesling_tools.geometry.transforms import Affine
from scalesling_tools.model.level import Level, Writer
from scalesling_tools.model.moves import Move, UnwritableError
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.source import FILE_START, Edit
from scalesling_tools.model.tolerances import ROUNDING
from scalesling_tools.readers.scenes.assembly import Assembled
from scalesling_tools.syntax.editor import Editor
from scalesling_tools.syntax.nodes import Table


class NodeMove(NamedTuple):
    """A change to a node's own position and angle, in its parent's space."""

    node: Any
    shift: Vec
    turn: float
    decimals: int


class SceneWriter(Writer):
    """Writes moves into a scene. Only the level's own file is ever edited."""

    adds_records = True

    def __init__(self, assembled: Assembled) -> None:
        self._bodies, self._joints = assembled.bodies, assembled.joints
        self._skipped = assembled.skipped
        self.editor = Editor(assembled.level.source, Table(FILE_START, {}))

    def edits(
        self, level: Level, moves: Mapping[int, Move], shifts: Mapping[int, tuple[Vec, Vec]], decimals: int
    ) -> list[Edit]:
        motions = {}
        for index, body in enumerate(self._bodies):
            if level.objects[index].loose or index in moves:
                (x, y, _), (dx, dy, turn) = body.pose, moves.get(index, Move())
                motions[body.node] = Affine.of(Pose(x + dx, y + dy, turn)) @ Affine(origin=(-x, -y))
        motions = self._of_instances(level, moves, motions, 10.0**-decimals / 2) | motions
        pins = {joint.node: Affine(origin=shifts[index][0]) for index, joint in enumerate(self._joints) if joint.node}
        steps = [self._step(node, motion, motions, decimals) for node, motion in motions.items()]
        steps += [self._step(node, motion, motions, decimals)._replace(turn=0) for node, motion in pins.items()]
        return self.written([step for step in steps if step.turn or any(step.shift)])

    def copy(self, level: Level, item: LevelObject, new_id: str | None) -> list[Edit]:
        node = self._bodies[item.index].node
        others = (body.node for body in self._bodies if body.node is not node)
        if any(node in self.ancestors_of(other) for other in others):
            raise UnwritableError(f"{item.label} has other bodies under it, so it is not copied")
        return self.duplicated(node, (new_id or "").rpartition("/")[2])

    def set_stars(self, level: Level, thresholds: Sequence[int]) -> list[Edit]:
        typed = list(level.stars.origin.values.values()) if level.stars else []
        if len(typed) != len(thresholds):
            raise UnwritableError("the scene has no list of that many stars of its own; set them in the editor")
        return [self.editor.set_number(old, new) for old, new in zip(typed, thresholds, strict=True)]

    def _of_instances(
        self, level: Level, moves: Mapping[int, Move], motions: Mapping[Any, Affine], slack: float
    ) -> dict[Any, Affine]:
        """An instance moves as a whole if most of its bodies move alike, and it holds nothing that must stay."""
        inside: dict[Any, list[int]] = {}
        for index, body in enumerate(self._bodies):
            for node in filter(self.is_instance, self.ancestors_of(body.node)):
                inside.setdefault(node, []).append(index)
        pinned = {node for body in self._skipped for node in self.ancestors_of(body.node)}
        found = {}
        for node, indices in inside.items():
            bodies = [self._bodies[index] for index in indices]
            own = [motions[body.node] for body in bodies if body.node in motions]
            stays = any(
                body.node not in motions and level.objects[index].origin.carrier is None
                for index, body in zip(indices, bodies, strict=True)
            )
            if node in motions or node in pinned or stays or moves.keys().isdisjoint(indices):
                continue
            keys = [
                (*(round(length / slack) for length in motion.origin), round(motion.pose.angle, 3)) for motion in own
            ]
            ((usual, count),) = Counter(keys).most_common(1)
            if 2 * count > len(own):
                found[node] = own[keys.index(usual)]
        return found

    def _step(self, node: Any, motion: Affine, motions: Mapping[Any, Affine], decimals: int) -> NodeMove:
        """Return a node's own move: what is left once the nearest moving ancestor has carried it along."""
        parent, own = self.frames_of(node)
        carried = next((motions[ancestor] for ancestor in self.ancestors_of(node) if ancestor in motions), Affine())
        if abs(parent.determinant) < SMALLEST_SIZE**2:
            raise UnwritableError("a parent of it has a scale of 0")
        before, after = parent.inverse() @ own, (carried @ parent).inverse() @ motion @ own
        decimals += max(0, math.ceil(math.log10(max(parent.scale)) - ROUNDING))
        dx, dy = (round(new - old, decimals + 1) for new, old in zip(after.origin, before.origin, strict=True))
        return NodeMove(node, (dx, dy), round(math.remainder(after.pose.angle - before.pose.angle, 360), 4), decimals)

    def frames_of(self, node: Any) -> tuple[Affine, Affine]:
        """The transforms of a node's parent and of the node, in the level's space."""
        raise NotImplementedError

    def ancestors_of(self, node: Any) -> Iterable[Any]:
        """The nodes whose transforms it follows, nearest first."""
        raise NotImplementedError

    def is_instance(self, node: Any) -> bool:
        """Whether it is the root of another scene or a prefab, and has a position."""
        raise NotImplementedError

    def duplicated(self, node: Any, name: str) -> list[Edit]:
        """The edits that add a copy of a node straight after it. Raises UnwritableError."""
        raise NotImplementedError

    def written(self, steps: Sequence[NodeMove]) -> list[Edit]:
        raise NotImplementedError
