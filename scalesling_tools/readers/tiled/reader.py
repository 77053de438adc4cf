"""A Tiled map as a level. Its objects become records, which the mapping's rules then read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from scalesling_tools.model.level import Ground, LevelObject
from scalesling_tools.model.source import FILE_START
from scalesling_tools.readers.fields import NUMBER
from scalesling_tools.readers.format import Format, LevelFile
from scalesling_tools.readers.mapping.language import TILED, FormatMapping
from scalesling_tools.readers.mapping.paths import Found, meets
from scalesling_tools.readers.mapping.reader import MappedReader
from scalesling_tools.readers.mapping.writer import Record
from scalesling_tools.readers.tiled.objects import map_bottom, properties_of, tiled_objects
from scalesling_tools.syntax.nodes import Element, Node, ReadError, Table


def is_tiled(root: Node) -> bool:
    if isinstance(root, Element):
        return root.name == "map"
    if not isinstance(root, Table) or "layers" not in root.entries:
        return False
    return "tilewidth" in root.entries or "tiledversion" in root.entries or root.text_at("type") == "map"


def _recognises(file: LevelFile) -> bool:
    mapping = file.config.mapping
    return mapping.format == TILED if mapping else is_tiled(file.document.root)


class _MapReader(MappedReader):
    def __init__(self, file: LevelFile) -> None:
        root = file.document.root
        if not is_tiled(root) or not isinstance(root, Table):
            raise ReadError("this is not a Tiled map", FILE_START)
        super().__init__(file, file.config.mapping or FormatMapping(format=TILED), Found(root))
        self._map = root

    def records(self) -> Iterator[Record]:
        for each in tiled_objects(self._map, self.file, self.context):
            found = Found(each.record, each.record.text_at("layer"))
            rule = next(rule for rule in self.mapping.rules if meets(found, rule.where))
            if each.caution and not rule.skip:
                self.context.note(
                    each.caution, each.caution, "correct that, or skip it in the mapping", each.record.span
                )
            if each.values and not rule.skip:
                merged = replace(rule, values={**each.values, **rule.values}, frame={**each.frame, **rule.frame})
                yield Record(found, merged, each.offset, each.element)

    def usual_ground(self, objects: Sequence[LevelObject]) -> Ground | None:
        if node := properties_of(self._map).get("ground"):
            return Ground(NUMBER.read(node, "ground", self.context), span=node.span)
        has_floor = any(item.static and not item.points for item in objects)
        bottom = None if has_floor else map_bottom(self._map, self.context)
        return Ground(bottom) if bottom else None


FORMAT = Format(
    suffixes=(".tmx", ".tmj", ".json"),
    recognises=_recognises,
    read=lambda file, rank: _MapReader(file).level(),
    borrows=(".tx", ".tsx", ".tj", ".tsj", ".json", ".xml"),
)
