"""Reads a Tiled map as a level. Its objects and tile layers become records, which the mapping's rules then read."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from scalesling_tools.config.fields import fields
from scalesling_tools.config.fields.body import SHAPE_KEYS, VERSION_2_FIELDS
from scalesling_tools.config.fields.fields import NUMBER
from scalesling_tools.config.mapping import RECORD_KINDS, FormatMapping, RecordRule, ValueSource
from scalesling_tools.geometry.layout import block_size, solid_of
from scalesling_tools.model.level import Ground, Level, Notation, UnreadNote
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.settings import WorldBounds
from scalesling_tools.model.shapes import Edges, Terrain
from scalesling_tools.model.source import FILE_START
from scalesling_tools.readers.format import LevelFile
from scalesling_tools.readers.mapping.formats import is_tiled
from scalesling_tools.readers.mapping.paths import NamedNode, meets
from scalesling_tools.readers.mapping.reader import MappedReader
from scalesling_tools.readers.mapping.writer import MappedRecord
from scalesling_tools.readers.tiled.elements import Layer, children, is_on, layers_in, properties_of, table_of
from scalesling_tools.readers.tiled.objects import tiled_objects
from scalesling_tools.readers.tiled.terrain import TileLayers
from scalesling_tools.readers.tiled.tilesets import Tilesets
from scalesling_tools.syntax.documents import TILED
from scalesling_tools.syntax.nodes import ReadError, Scalar, Table, text_of


class _MapReader(MappedReader):
    def __init__(self, file: LevelFile) -> None:
        root = file.document.root
        if not is_tiled(root) or not isinstance(root, Table):
            raise ReadError("this is not a Tiled map", FILE_START)
        super().__init__(file, file.config.mapping or FormatMapping(format=TILED), NamedNode(root))
        self._map, self._folder = root, Path(file.source.path).parent
        self._tilesets = Tilesets(file.files, self.context)
        self._tiles = TileLayers(root, self._folder, self._tilesets, self.context, self.mapping.level.get("terrain"))
        self._side_view = root.text_at("orientation") in ("", "orthogonal")
        width, height, across, down = (
            fields.number_at(root, key, self.context) for key in ("width", "height", "tilewidth", "tileheight")
        )
        bounded = not is_on(root.get("infinite"))
        self._right: float = width * across if bounded else 0
        self._bottom: float = height * down if bounded else 0

    def level(self) -> Level:
        if not self._side_view:
            message = f"the map is {self._map.text_at('orientation')}, which is not a side view"
            self.unread.append(UnreadNote(message, "only an orthogonal map can be judged", self._map.span))
        level = super().level()
        size = (
            WorldBounds(0, 0, self._right, self._bottom, implied=True) if min(self._right, self._bottom) > 0 else None
        )
        unread = *level.unread, *self._tiles.unread, *self._tiles.unread_layers(level)
        # Tiled's own anchors and axes are no guess.
        overridden = self.mapping.y_up or any(rule.frame for rule in self.mapping.rules)
        notation = replace(level.notation if overridden else Notation(misreadings=()), dragged=True)
        return replace(level, world=level.world or size, unread=unread, notation=notation)

    def records(self) -> Iterator[MappedRecord]:
        layers = list(layers_in(Layer(self._map), self.context)) if self._side_view else []
        # Under version 1 these properties are the game's own.
        keys = VERSION_2_FIELDS.keys() - SHAPE_KEYS if self.file.config.values.get("scalesling", 1) > 1 else set()
        newer = {key: ValueSource(f"properties.{key}", optional=True) for key in sorted(keys)}
        for tiled_object in tiled_objects(self._map, layers, self._folder, self._tilesets, self.context):
            found = NamedNode(tiled_object.record, tiled_object.record.text_at("layer"))
            rule = self._rule_for(found)
            if tiled_object.missing and not rule.skip:
                span = found.node.span
                self.unread.append(
                    UnreadNote(tiled_object.missing, "correct that, or skip it in the mapping", span, objects_at=span)
                )
            if tiled_object.values and not rule.skip:
                resized = not rule.values.keys().isdisjoint(SHAPE_KEYS) or "shape" in rule.frame
                merged = replace(
                    rule,
                    values={**newer, **tiled_object.values, **rule.values},
                    frame={**tiled_object.frame, **rule.frame},
                )
                shape = None if resized else tiled_object.shape
                yield MappedRecord(
                    found,
                    merged,
                    tiled_object.offset,
                    tiled_object.element,
                    shape=shape,
                    is_scenery="edges" in tiled_object.values,
                )
        # Last, so that the objects keep their numbers.
        names: Counter[str] = Counter(
            child.text_at("name") for layer in layers for child in children(layer.node, "object", "objects")
        )
        for layer in layers:
            if children(layer.node, "data", "") or layer.node.entries.keys() & {"data", "chunks"}:
                yield from self._terrains(layer, names)

    def _rule_for(self, found: NamedNode) -> RecordRule:
        return next(rule for rule in self.mapping.rules if meets(found, rule.where))

    def _terrains(self, layer: Layer, names: Counter[str]) -> Iterator[MappedRecord]:
        span = layer.node.span
        words = {"layer": layer.name, "shape": "terrain", "visible": str(layer.visible).lower()}
        record = {key: Scalar(span, text) for key, text in words.items()}
        found = NamedNode(table_of({**record, "properties": table_of(layer.properties, span)}, span), layer.name)
        if self._rule_for(found).skip or self.file.config.skips(layer.name):
            return
        for terrain, friction in self._tiles.terrains(layer):
            name = f"{layer.name} tiles".strip()
            names[name] += 1
            values = {
                "id": ValueSource(default=name + (f" {names[name]}" if names[name] > 1 else "")),
                "points": ValueSource(default=Fraction(0)),
            }
            if friction := friction or layer.properties.get("friction"):
                values["friction"] = ValueSource(
                    default=RECORD_KINDS["friction"].read(Scalar(span, text_of(friction)), "friction", self.context)
                )
            yield MappedRecord(found, RecordRule(values=values), layer.offset, shape=terrain, is_scenery=True)

    def usual_ground(self, objects: Sequence[LevelObject]) -> Ground | None:
        """Failing a property, the map's bottom edge. Beside terrain, only if something stands on that edge."""
        if node := properties_of(self._map).get("ground"):
            return Ground(NUMBER.read(node, "ground", self.context), span=node.span)
        floors = [item.shape for item in objects if item.static and not item.points]
        reach = block_size(objects) / 4
        in_use = any(item.loose and abs(solid_of(item).bounds.bottom - self._bottom) <= reach for item in objects)
        usable = not floors or (in_use and all(isinstance(shape, Terrain | Edges) for shape in floors))
        return Ground(self._bottom, implied=True) if self._bottom and usable else None


def read(file: LevelFile, rank: int) -> Level:
    return _MapReader(file).level()
