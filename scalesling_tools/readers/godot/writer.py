"""Writes positions and rotations into a Godot scene, as overrides where a node comes from another scene."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence

from scalesling_tools.geometry.transforms import Affine
from scalesling_tools.model.moves import UnwritableError
from scalesling_tools.model.numbers import in_full
from scalesling_tools.model.source import Edit, Span
from scalesling_tools.readers.godot.resources import GodotFile
from scalesling_tools.readers.godot.tree import SceneNode
from scalesling_tools.readers.scenes.assembly import Assembled
from scalesling_tools.readers.scenes.writer import NodeMove, SceneWriter
from scalesling_tools.syntax.editor import insertion, numeral
from scalesling_tools.syntax.godot import Section

_NUMBER = re.compile(r"(?<![\w.])[-+]?[\d.]+(?:[eE][-+]?\d+)?")
_RADIAN_DECIMALS = 6
_OWN_IDS = re.compile(r' unique_id=\d+| index="\d+"| parent_id_path=\w+\([^)]*\)|\r?\nunique_name_in_owner = true')


def ancestors_followed(node: SceneNode) -> Iterator[SceneNode]:
    while node.parent and node.follows_parent:
        yield (node := node.parent)


class GodotWriter(SceneWriter):
    """Edits a .tscn file."""

    def __init__(self, assembled: Assembled, scene: GodotFile) -> None:
        super().__init__(assembled)
        self._scene = scene

    def frames_of(self, node: SceneNode) -> tuple[Affine, Affine]:
        return node.parent.world if node.parent and node.follows_parent else Affine(), node.world

    def ancestors_of(self, node: SceneNode) -> Iterable[SceneNode]:
        return ancestors_followed(node)

    def is_instance(self, node: SceneNode) -> bool:
        return bool(node.scenes and node.parent) and node.kind.endswith("2D") and "transform" not in node.typed

    def written(self, steps: Sequence[NodeMove]) -> list[Edit]:
        newline, changes, sections = self.editor.newline, [], []
        opened: dict[str, None] = {}
        for step in steps:
            node: SceneNode = step.node
            edits, lines = self._changes(step)
            if node.section:
                changes += [*edits, insertion(self.editor.line_end(node.section.heading.end), lines)]
                continue
            above = list(node.ancestors())
            heading = f"[node name={_quoted(node.name)} parent={_quoted(_path(above[0]))}]"
            after = next(node.section for node in above if node.section)
            sections.append(insertion(self.editor.line_end(after.end), 2 * newline + heading + lines))
            # The editor drops an override inside an instance unless that is marked so.
            opened |= dict.fromkeys(_path(node) for node in reversed(above[:-1]) if node.scenes)
        known = {section.text("path") for section in self._scene.sections if section.tag == "editable"}
        marks = "".join(f"{newline}[editable path={_quoted(path)}]" for path in opened if path not in known)
        last = insertion(self.editor.line_end(self._scene.sections[-1].end), marks and newline + marks)
        return [edit for edit in (*changes, *sections, last) if edit.text]

    def duplicated(self, node: SceneNode, name: str) -> list[Edit]:
        """The edits that copy a node under a new name, with its children and its signals."""
        if not (node.parent and node.section and {"type", "instance"} & node.section.attributes.keys()):
            raise UnwritableError(f"{node.name} is made in another scene, so add the post there")
        old, new = _path(node), "/".join((*node.path[:-1], name))
        own = sorted((below.section for below in node.walk() if below.section), key=lambda section: section.heading)
        texts = [_renamed(self._text_of(section), "parent", old, new) for section in own]
        texts[0] = texts[0].replace(f"name={_quoted(node.name)}", f"name={_quoted(name)}", 1)
        newline = self.editor.newline
        edits = [insertion(self.editor.line_end(own[-1].end), "".join(2 * newline + text for text in texts))]
        for section in self._scene.sections:
            if key := {"connection": "from", "editable": "path"}.get(section.tag):
                text = self._text_of(section)
                if (copied := _renamed(text, key, old, new)) != text:
                    edits.append(
                        insertion(self.editor.line_end(section.end), newline + _renamed(copied, "to", old, new))
                    )
        return edits

    def _text_of(self, section: Section) -> str:
        """A section's text, without its unique ids."""
        text = self.editor.text[section.heading.start : self.editor.line_end(section.end)]
        return _OWN_IDS.sub("", text)

    def _changes(self, step: NodeMove) -> tuple[list[Edit], str]:
        """Edits of the node's own numbers, and the lines that it lacks."""
        node: SceneNode = step.node
        if "transform" in node.typed or node.placed_at:
            raise UnwritableError(f"the position of {node.name} is not typed as `position`")
        wanted: dict[str, list[float | None]] = {}
        if any(step.shift):
            moved = zip(node.pair("position"), step.shift, strict=True)
            wanted["position"] = [round(old + shift, step.decimals + 1) if shift else None for old, shift in moved]
        if step.turn:
            degrees = round(node.degrees + step.turn, 4)
            in_degrees = "rotation_degrees" in node.typed
            wanted["rotation_degrees" if in_degrees else "rotation"] = [
                degrees if in_degrees else round(math.radians(degrees), _RADIAN_DECIMALS)
            ]
        edits, lines = [], ""
        for key, numbers in wanted.items():
            if node.section and (span := node.section.values.get(key)):
                typed = _NUMBER.finditer(self.editor.text, span.start, span.end)
                pairs = zip(typed, numbers, strict=False)
                edits += [Edit(Span(*old.span()), numeral(new, old[0])) for old, new in pairs if new is not None]
            elif key == "position":
                x, y = (in_full(old if new is None else new) for old, new in zip(node.pair(key), numbers, strict=True))
                pad = " " if self._scene.head.text("format") == "2" else ""
                lines += f"{self.editor.newline}position = Vector2({pad}{x}, {y}{pad})"
            else:
                lines += f"{self.editor.newline}{key} = {numeral(numbers[0] or 0, '0.0')}"
        return edits, lines


def _renamed(section: str, attribute: str, old: str, new: str) -> str:
    """A section whose heading names a node path, or one below it, with that path replaced."""
    pattern = rf'(\A[^\r\n]* {attribute}=){re.escape(_quoted(old)[:-1])}(?=["/])'
    return re.sub(pattern, lambda found: found[1] + _quoted(new)[:-1], section)


def _path(node: SceneNode) -> str:
    return "/".join(node.path) if node.parent else "."


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
