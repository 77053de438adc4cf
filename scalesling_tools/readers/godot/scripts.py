"""Reads the scripts on a Godot scene's nodes, and finds the nodes that they refer to."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from scalesling_tools.files.folders import paths_by_id
from scalesling_tools.geometry.transforms import Affine
from scalesling_tools.model.level import Stars
from scalesling_tools.model.shapes import Vec
from scalesling_tools.readers.godot.resources import GodotProject, located
from scalesling_tools.readers.godot.tree import SceneNode
from scalesling_tools.readers.scenes.exported import default_in, numbers_in, stars_of
from scalesling_tools.readers.scenes.hosts import level_variables, vector_in
from scalesling_tools.readers.scenes.projects import MissingError
from scalesling_tools.readers.scenes.scripts import AttachedScript, PropertyChange, behaviour_at, change_in
from scalesling_tools.syntax.behaviours import Behaviour, parse_behaviour

_CLASS_NAME = re.compile(rb"(?:class_name|class)\s+(\w+)\s*(?:$|[:,]|extends)", re.MULTILINE)
_NODE = re.compile(r"""(?:\$|(?=%))["']?([^"'.]+)["']?|(?:get_node\w*|GetNode\w*(?:<\w+>)?)\([\^@]?["'](.+)["']\)""")
_PARENT = re.compile(r"get_parent\(\)|GetParent(?:<\w+>)?\(\)")
_CONNECTS = re.compile(
    r"""(?:(.*)\.)?(?:body_(?:shape_)?entered\.connect\(.*|[cC]onnect\(&?["']body_(?:shape_)?entered["']|BodyEntered)"""
)
_PLACE = re.compile(r"(.*?)\.?(global_?)?position", re.IGNORECASE)


class GodotScripts:
    """The scripts attached to the nodes of one scene."""

    def __init__(self, root: SceneNode, project: GodotProject) -> None:
        self._project = project
        self._by_path: dict[Path, AttachedScript] = {}
        self.on = {node: self._script_of(node) for node in root.walk() if node.get("script") is not None}
        self.changes: dict[SceneNode, list[PropertyChange]] = {}
        """What start-up sets on each node. A change to a shape or another resource goes to the node that has it."""
        self.steered = {node for node, script in self.on.items() if not script.classes}
        self.perhaps_frozen: set[str] = set()
        """The names in each script that freezes something other than a node that it plainly names."""
        # Children are ready before their parents.
        for node, script in sorted(self.on.items(), key=lambda pair: -len([*pair[0].ancestors()])):
            for change in script.start_up:
                for target in self.nodes_meant(node, script, change.owner):
                    self.changes.setdefault(target, []).append(change)
            self.steered.update(other for owner in script.steers for other in self.nodes_meant(node, script, owner))
            if not all(any(self.nodes_meant(node, script, owner)) for owner in script.freezes):
                self.perhaps_frozen |= script.names
                self.perhaps_frozen.update(
                    step for key in script.names & node.typed.keys() for step in node.path_at(key).split("/") if step
                )

    def releases(self, body: SceneNode) -> bool:
        """Whether a script may unfreeze a body: one that names it, or that unfreezes whatever it finds."""
        for node, script in self.on.items():
            for owner in script.releases:
                meant = list(self.nodes_meant(node, script, owner))
                if body in meant or (not meant and (script.loops_over_bodies or body.name in script.names)):
                    return True
        return False

    def listens_for_hits_on(self, body: SceneNode) -> bool:
        """Whether a script connects to one of a body's contact signals."""
        for node, script in self.on.items():
            for step in script.steps():
                found = _CONNECTS.fullmatch(
                    f"{step.target}({''.join(step.values[:1])}" if step.is_call else step.target
                )
                if found and body in self.nodes_meant(node, script, found[1] or ""):
                    return True
        return False

    @cached_property
    def rescaler(self) -> str | None:
        """The name of an autoload that sets the scale of rigid bodies, as a game does to keep it."""
        for name, path in self._project.autoloads.items():
            script = AttachedScript.of(self._at(path), lambda base: None, False)
            sets_scale = any(change and change.key == "scale" for change in map(change_in, script.steps()))
            if sets_scale and "RigidBody2D" in script.names:
                return name
        return None

    def words_of(self, node: SceneNode) -> frozenset[str] | None:
        """The words in a node's script, or None if it could not be read."""
        classes = self.on[node].classes if node in self.on else [Behaviour()]
        return frozenset().union(*(behaviour.words for behaviour in classes)) if classes else None

    def numbers_of(self, node: SceneNode, name: str) -> list[str]:
        """A property as the scene sets it, or else as its script starts it."""
        if name in node.typed:
            file, span = node.typed[name]
            return [number.text for number in numbers_in(file.source.text, span)]
        return default_in(node_script, name) if (node_script := self.on.get(node)) else []

    def shots_in(self, name: str) -> list[str]:
        return [number for node in self.on for number in self.numbers_of(node, name)] if name else []

    def stars_in(self, name: str) -> Stars | None:
        node = next((node for node in self.on if len(self.numbers_of(node, name)) > 1), None)
        if node and name in node.typed and node.typed[name][0] is self._project.scene:
            typed = numbers_in(self._project.scene.source.text, node.span_of(name))
            return stars_of(self.numbers_of(node, name), node.span_of(name), typed)
        return stars_of(self.numbers_of(node, name), node.span) if node else None

    def nodes_meant(self, node: SceneNode, script: AttachedScript, expression: str) -> Iterator[SceneNode]:
        for meaning in script.meanings(expression):
            meaning = re.sub(r"\.[sS]hape$", "", meaning)
            named, exported = _NODE.fullmatch(meaning), node.path_at(meaning) if meaning.isidentifier() else ""
            path = "." if meaning in ("", "self", "this") else ".." if _PARENT.fullmatch(meaning) else exported
            if (path := named[1] or named[2] if named else path) and (found := node.at(path)):
                yield found

    def placement(self, node: SceneNode, script: AttachedScript, level: Path, root: Vec) -> Vec | None:
        names, steps = level_variables(script, level), list(script.steps())
        adders = (step for step in steps if re.search(r"add_?child", step.target, re.I) and names & {*step.values})
        parents = {step.target.rpartition(".")[0] for step in adders}
        parent = next(self.nodes_meant(node, script, parents.pop()), None) if len(parents) == 1 else node
        frame = parent.world if parent else None
        if frame is None or frame[:2] != Affine()[:2]:
            raise MissingError("its parent is unknown, turned or scaled")
        places = set()
        for change in filter(None, map(change_in, steps)):
            if change.owner.partition(".")[0] in names and re.search("position|scale|rotation", "".join(change[:2])):
                if change.owner not in names or "position" not in change.key:
                    raise MissingError("it is turned, scaled or moved along one axis")
                at = self._point(node, script, change.value)
                places.add(at if change.key.startswith("global") else frame.point(at))
        if len(places) > 1:
            raise MissingError("it is put in several places")
        return places.pop() if places else frame.point(root) if any(frame.origin) else None

    def _point(self, node: SceneNode, script: AttachedScript, expression: str) -> Vec:
        meanings = script.meanings(expression)
        for found in filter(None, map(_PLACE.fullmatch, meanings)):
            for marker in self.nodes_meant(node, script, found[1]):
                return (marker.world if found[2] else marker.local).origin
        if (point := vector_in(meanings)) is None:
            raise MissingError("its place is worked out as the game runs")
        return node.pair(expression, point)

    def _script_of(self, node: SceneNode) -> AttachedScript:
        with suppress(MissingError):
            if path := node.file_at("script"):
                if path not in self._by_path:
                    self._by_path[path] = self._with_bases(self._at(path), path.parent, path.suffix)
                return self._by_path[path]
            if built_in := node.resource("script"):
                own = parse_behaviour(str(built_in.get("script/source", "")), False)
                return self._with_bases(own, self._project.root, ".gd")
        return AttachedScript([])

    def _with_bases(self, own: Behaviour | None, folder: Path, suffix: str) -> AttachedScript:
        root = self._project.root

        def base_of(name: str) -> Behaviour | None:
            if name.endswith(".gd"):
                return self._at(located(root, name, "", folder))
            path = paths_by_id(root, (suffix,), _CLASS_NAME).get(name)
            return self._at(path) if path else None

        return AttachedScript.of(own, base_of, runs_every_class=self._project.version == 3 and suffix == ".gd")

    def _at(self, path: Path) -> Behaviour | None:
        return behaviour_at(path, self._project.root, self._project.disk)
