"""Reads the scripts on a Unity scene's objects, and finds the objects that they refer to."""

import re
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path

from scalesling_tools.files.reads import depend_on
from scalesling_tools.model.level import Damage, Stars
from scalesling_tools.model.level_names import mentions_a_level
from scalesling_tools.model.shapes import Vec
from scalesling_tools.readers.scenes.exported import stars_of
from scalesling_tools.readers.scenes.hosts import vector_in
from scalesling_tools.readers.scenes.projects import MissingError
from scalesling_tools.readers.scenes.scripts import AttachedScript, PropertyChange, behaviour_at, may_hold
from scalesling_tools.readers.unity.assets import UnityObject, UnityProject, asset_paths, guid_in
from scalesling_tools.readers.unity.hierarchy import GameObject
from scalesling_tools.syntax.behaviours import Behaviour
from scalesling_tools.syntax.nodes import text_of

_OF_AN_OBJECT = re.compile(
    r"(.*?)\.?(?:(?:gameObject|transform)\.)?(?:GetComponent<\w+>\(\)|GetComponent\(typeof\(\w+\)\)|rigidbody2D|transform)"
)
_NOT_OURS = ("MonoBehaviour", "NetworkBehaviour")


class UnityScripts:
    """The scripts attached to the objects of one scene."""

    def __init__(self, objects: Sequence[GameObject], project: UnityProject) -> None:
        self._project, self._by_guid = project, dict[str, AttachedScript]()
        self._fields: dict[tuple[int, str], list[str]] = {}
        self._owners = {
            thing: game_object
            for game_object in objects
            for thing in (game_object.thing, game_object.transform, *game_object.components)
        }
        self.on = {
            thing: (game_object, self._script_of(thing))
            for game_object in objects
            for thing in game_object.components
            if thing.kind == "MonoBehaviour"
            and game_object.transform.kind == "Transform"
            and game_object.is_active
            and thing.number("m_Enabled", 1)
        }
        self.changes: dict[GameObject, list[PropertyChange]] = {}
        self.steered = {game_object for game_object, script in self.on.values() if not script.classes}
        self.perhaps_frozen: set[str] = set()
        """The names in each script that freezes something other than an object that it plainly names."""
        for thing, (_, script) in self.on.items():
            if not all(any(self._meant(thing, script, owner)) for owner in script.freezes):
                self.perhaps_frozen |= script.names
                linked = (self._owners.get(link) for link in self._links(thing) if link)
                self.perhaps_frozen.update(node.path[-1] for node in linked if node)
            for change in filter(may_hold, script.start_up):
                for target in self._meant(thing, script, change.owner):
                    self.changes.setdefault(target, []).append(change)
            self.steered.update(
                game_object for owner in script.steers for game_object in self._meant(thing, script, owner)
            )

    def of(self, node: GameObject) -> list[AttachedScript]:
        return [self.on[thing][1] for thing in node.components if thing in self.on]

    def releases(self, body: GameObject) -> bool:
        """Whether a script may make a body dynamic: one that is linked to it, or that does so to whatever it finds."""
        for thing, (_, script) in self.on.items():
            for owner in script.releases:
                meant = list(self._meant(thing, script, owner))
                is_listed = not meant and any(self._owners.get(link) is body for link in self._links(thing) if link)
                if body in meant or is_listed or (not meant and script.loops_over_bodies):
                    return True
        return False

    def damage_of(self, node: GameObject) -> Damage | None:
        from scalesling_tools.readers.unity.damage import damage_by  # Only `init` asks.

        return next(
            filter(None, (damage_by(thing, self.on[thing][1]) for thing in node.components if thing in self.on)), None
        )

    def numbers_of(self, node: GameObject, name: str) -> list[str]:
        """Return the saved numbers of a script's field. Unity saves every public field in the scene."""
        texts = (text_of(thing.node(name)) for thing in node.components if thing.kind == "MonoBehaviour")
        return [text for text in texts if re.fullmatch(r"\d{1,12}(?:\.\d+)?", text)]

    def shots_in(self, name: str) -> list[str]:
        return [number for node, _ in self.on.values() for number in self.numbers_of(node, name)] if name else []

    def stars_in(self, name: str) -> Stars | None:
        """An array of whole numbers is saved as their bytes, in hexadecimal."""
        for thing in self.on:
            members = list(thing.members(name))
            if not members and re.fullmatch(r"(?:[0-9a-f]{8}){2,}", packed := text_of(thing.node(name))):
                numbers = [str(number) for (number,) in struct.iter_unpack("<I", bytes.fromhex(packed))]
                return stars_of(numbers, thing.span_of(name))
            if len(members) > 1:
                return stars_of([f"{thing.number(path):.12g}" for path in members], thing.span_of(name))
        return None

    def placement(self, thing: UnityObject, script: AttachedScript, level: Path, root: Vec) -> Vec | None:
        """Return where a script puts a level that it spawns, in Unity's own axes."""
        calls = [
            step.values
            for step in script.steps()
            if re.search(r"\bInstantiate(?:<\w+>)?$", step.target) and step.values
        ]
        levels = [
            call
            for call in calls
            if mentions_a_level(text := " ".join(script.meanings(call[0]))) or "Resources" in text
        ]
        places: set[Vec | None] = set()
        for _, *rest in levels or calls:
            near = next(self._meant(thing, script, rest[0].removesuffix(".position")), None) if rest else None
            if not rest:
                places.add(None)
            elif near:
                x, y = near.world.origin if rest[0].endswith(".position") else near.world.point(root)
                places.add((x, -y))
            elif (point := vector_in(script.meanings(rest[0]))) is not None:
                places.add(point)
            else:
                raise MissingError("its place is worked out as the game runs")
        if len(places) > 1:
            raise MissingError("it is put in several places")
        return places.pop() if places else None

    def _meant(self, thing: UnityObject, script: AttachedScript, expression: str) -> Iterator[GameObject]:
        """The objects whose components an expression stands for: its own, or one that the inspector links."""
        if (key := (id(script), expression)) not in self._fields:
            self._fields[key] = list(_fields_behind(script, expression))
        for name in self._fields[key]:
            if (linked := thing.linked(name) if name else thing) in self._owners:
                yield self._owners[linked]

    def _links(self, thing: UnityObject) -> Iterator[UnityObject | None]:
        """What the inspector links a script's fields to, alone or in a list."""
        for key in thing.document.root.entries:
            if not key.startswith("m_"):
                yield from map(thing.linked, (key, *thing.members(key)))

    def _script_of(self, thing: UnityObject) -> AttachedScript:
        if (guid := guid_in(thing.node("m_Script"))) not in self._by_guid:
            path = asset_paths(self._project.root).get(guid)
            if path:
                depend_on(Path(f"{path}.meta"))
            self._by_guid[guid] = AttachedScript.of(
                self._at(path) if path else None, self._base, runs_every_class=False
            )
        return self._by_guid[guid]

    def _base(self, name: str) -> Behaviour | None:
        paths = () if name in _NOT_OURS else asset_paths(self._project.root).values()
        return next((self._at(path) for path in paths if path.name == f"{name.partition('<')[0]}.cs"), None)

    def _at(self, path: Path) -> Behaviour | None:
        return behaviour_at(path, self._project.root, self._project.disk)


def _fields_behind(script: AttachedScript, expression: str) -> Iterator[str]:
    """An empty name stands for the script's own object."""
    tried = (step.values for step in script.steps() if step.target.startswith("TryGetComponent"))
    if expression and any(
        value.startswith("out") and value.endswith(expression) for values in tried for value in values
    ):
        yield ""
    for meaning in script.meanings(expression):
        name = found[1] if (found := _OF_AN_OBJECT.fullmatch(meaning)) else meaning
        if name.isidentifier() or (found and not name):
            yield name
