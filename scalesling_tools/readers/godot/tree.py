"""Builds a Godot scene's node tree, with every instance expanded and every override applied."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import PurePath

from scalesling_tools.geometry.poses import Pose
from scalesling_tools.geometry.transforms import Affine
from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.source import Span
from scalesling_tools.readers.godot.properties import NOT_ON_CANVAS
from scalesling_tools.readers.godot.resources import GodotFile, PropertySet
from scalesling_tools.readers.scenes.projects import MissingError, check_expansion
from scalesling_tools.syntax.godot import Constructor, Section
from scalesling_tools.syntax.nodes import ReadError

_DEEPEST = 256
_SCENE_TAGS = ("", "gd_scene", "ext_resource", "sub_resource", "node", "connection", "editable")
_DISABLED = 4


class SceneNode(PropertySet):
    """One node of an expanded scene, with its overrides applied."""

    def __init__(self, kind: str) -> None:
        super().__init__(kind)
        self.name = ""
        self.parent: SceneNode | None = None
        self.children: dict[str, SceneNode] = {}
        self.groups: list[str] = []
        self.scenes: list[str] = []
        """The scenes that it is the root of, outermost first."""
        self.section: Section | None = None
        """Its section in the level's own file, if it has one."""
        self.signals: set[str] = set()
        """Those of its signals that the scene connects."""
        self.missing: MissingError | None = None
        self.unique_id = ""
        self.home: Span | None = None
        """The heading that makes it, in whichever file."""
        self.placed_at: Vec | None = None
        """For a level's root, the position that the game gives it."""

    def ancestors(self) -> "Iterator[SceneNode]":
        node = self
        while node.parent:
            yield (node := node.parent)

    def walk(self) -> "Iterator[SceneNode]":
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children.values())

    def at(self, path: str) -> "SceneNode | None":
        node: SceneNode | None = self
        for step in path.split("/"):
            node = node and (node if step in ("", ".") else node.parent if step == ".." else node._child(step))
        return node

    def _child(self, name: str) -> "SceneNode | None":
        if not name.startswith("%"):
            return self.children.get(name)
        owners = (node for node in (self, *self.ancestors()) if node.scenes or not node.parent)
        named = (node for owner in owners for node in owner.walk() if node.name == name[1:])
        return next((node for node in named if node.flag("unique_name_in_owner")), None)

    @cached_property
    def path(self) -> tuple[str, ...]:
        """Its node path. That leaves out the root's name, unless it is the root."""
        return (*self.parent.path, self.name) if self.parent and self.parent.parent else (self.name,)

    @property
    def span(self) -> Span:
        """The line of the level's own file that places it."""
        section = next(node.section for node in (self, *self.ancestors()) if node.section)
        place = section.values.get("position")
        return place._replace(start=section.keys["position"]) if place else section.heading

    def span_of(self, key: str) -> Span:
        """The line that sets a property, in whichever file, or else the node's heading."""
        return self.typed[key][1] if key in self.typed else self.home or self.span

    @property
    def viewport(self) -> "SceneNode | None":
        """The viewport that it is inside, if any. Each has a physics world of its own."""
        return next((ancestor for ancestor in self.ancestors() if ancestor.kind.endswith("Viewport")), None)

    @property
    def follows_parent(self) -> bool:
        return bool(self.parent and not NOT_ON_CANVAS.fullmatch(self.parent.kind) and not self.flag("top_level"))

    @property
    def is_processed(self) -> bool:
        modes = (node.number("process_mode") for node in (self, *self.ancestors()))
        return next(filter(None, modes), 0) != _DISABLED

    @property
    def degrees(self) -> float:
        """Its rotation. Godot 3 saves a quarter turn as 1.5708, which is rounded to 90."""
        degrees = self.number("rotation_degrees", self.number("rect_rotation", math.degrees(self.number("rotation"))))
        return degrees - rest if abs(rest := math.remainder(degrees, 90)) < 1e-3 else degrees

    @cached_property
    def local(self) -> Affine:
        """Its transform in its parent's space. Raises MissingError."""
        if self.number("anchor_left") or self.number("anchor_top"):
            raise MissingError(f"`{self.name}` is anchored to the window, whose size is unknown")
        if moved := next((key for key in self.typed if key.startswith("global_")), None):
            raise MissingError(f"the `{moved}` of `{self.name}` is not modelled")
        if "transform" in self.typed and len(numbers := self.numbers("transform")) == 6:
            return Affine(*zip(numbers[::2], numbers[1::2], strict=True))
        corner = (self.number(f"margin_{side}") + self.number(f"offset_{side}") for side in ("left", "top"))
        x, y = self.placed_at or self.pair("position", (next(corner), next(corner)))
        across, down = self.pair("scale", self.pair("rect_scale", (1, 1)))
        skew, degrees = self.number("skew"), self.degrees
        px, py = self.pair("pivot_offset", self.pair("rect_pivot_offset"))
        stretch = Affine((across, 0), (-math.sin(skew) * down, math.cos(skew) * down))
        return Affine.of(Pose(x + px, y + py, degrees)) @ stretch @ Affine(origin=(-px, -py))

    @cached_property
    def world(self) -> Affine:
        return self.parent.world @ self.local if self.parent and self.follows_parent else self.local


def tree_of(scene: GodotFile) -> SceneNode:
    _count(scene, [scene.source.path], {})
    root = _expanded(scene, is_level=True)
    depths = {root: 0}
    for node in root.walk():
        depths.update(dict.fromkeys(node.children.values(), depths[node] + 1))
        if depths[node] > _DEEPEST:
            raise ReadError(f"nodes are nested more than {_DEEPEST} deep", node.span)
    return root


def _nodes(file: GodotFile) -> list[Section]:
    sections = [section for section in file.sections if section.tag == "node"]
    if file.head.tag != "gd_scene" or not sections:
        raise ReadError("this is not a Godot scene with nodes in it", file.head.heading)
    if stray := next((section for section in file.sections if section.tag not in _SCENE_TAGS), None):
        raise ReadError(f"a Godot scene has no `[{stray.tag}]` heading", stray.heading)
    return sections


def _count(file: GodotFile, chain: list[str], known: dict[str, int]) -> int:
    """Count a scene's nodes without building them, so that a runaway scene is refused at once."""
    if file.source.path not in known:
        total = 0
        for section in _nodes(file):
            total += 1
            if "instance" in section.attributes:
                with suppress(MissingError):
                    inner = file.external(section.attributes["instance"])
                    check_expansion(total, longer := [*chain, inner.source.path], section.heading)
                    total += _count(inner, longer, known)
            check_expansion(total, chain, section.heading)
        known[file.source.path] = total
    return known[file.source.path]


def _expanded(file: GodotFile, is_level: bool = False) -> SceneNode:
    first, *others = _nodes(file)
    root = _filled(_made(file, first), file, first, is_level)
    renamed: dict[str, SceneNode | None] = {}
    for section in others:
        above, name = section.text("parent"), section.text("name")
        parent = root.at(above) or renamed.get(above) or _by_ids(root, section.attributes.get("parent_id_path"))
        node = parent and parent.children.get(name)
        is_new = not section.attributes.keys().isdisjoint(("type", "instance", "instance_placeholder"))
        if is_new and not parent and not _is_in_unread(root, above):
            # The engine puts a node whose parent has vanished under the root, with that path in its name.
            parent, name = root, f"{above.replace('/', '_')}#{name}"
        # Since 4.6 an override follows a node that was renamed.
        if parent and not (node or is_new) and (wanted := section.text("unique_id")):
            node = next((node for node in parent.walk() if node.unique_id == wanted), None)
            renamed[f"{above}/{name}".removeprefix("./")] = node
        if parent and is_new and not (node and section.text("type") == node.kind and node.section is None):
            node = parent.children[f"{name}@" if name in parent.children else name] = _made(file, section)
            node.name, node.parent = name or node.name, parent
        # Like the engine, this drops an override of a node that no longer exists.
        if node:
            _filled(node, file, section, is_level)
    for section in file.sections:
        if section.tag == "connection" and (sender := root.at(section.text("from"))):
            sender.signals.add(section.text("signal"))
    return root


def _by_ids(root: SceneNode, path: object) -> SceneNode | None:
    """Find a node by its ids, one for each nested scene. Godot 4.6 does so when a parent was renamed."""
    node: SceneNode | None = None
    for number in path.arguments if isinstance(path, Constructor) else ():
        below = (found for found in (node or root).walk() if found is not node)
        if not (node := next((found for found in below if _has_id(found, number)), None)):
            break
    return node


def _has_id(node: SceneNode, number: object) -> bool:
    return isinstance(number, float) and node.unique_id == f"{number:.12g}"


def _is_in_unread(root: SceneNode, path: str) -> bool:
    steps = path.split("/")
    return any((node := root.at("/".join(steps[:count]))) and node.missing for count in range(len(steps) + 1))


def _made(file: GodotFile, section: Section) -> SceneNode:
    node = SceneNode(section.text("type"))
    if "instance_placeholder" in section.attributes:
        node.missing = MissingError("it is a placeholder, which a script loads")
    elif "instance" in section.attributes:
        try:
            inner = file.external(section.attributes["instance"])
        except MissingError as failure:
            node.missing = failure
        else:
            node = _expanded(inner)
            node.scenes.insert(0, PurePath(inner.source.path).stem)
    node.name, node.unique_id = section.text("name") or "node", section.text("unique_id")
    node.home = node.home or section.heading
    return node


def _filled(node: SceneNode, file: GodotFile, section: Section, is_level: bool) -> SceneNode:
    groups = section.attributes.get("groups")
    node.groups += map(str, groups if isinstance(groups, list) else ())
    node.section = section if is_level else None
    return node.take(file, section)
