"""A level from a game's own file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from fractions import Fraction
from typing import Any

from scalesling_tools.geometry.poses import Pose
from scalesling_tools.geometry.scene import block_size
from scalesling_tools.model.level import Ground, Level, LevelObject, Notation, Stars
from scalesling_tools.model.settings import NATIVE_TYPES, ObjectType, Settings
from scalesling_tools.model.shapes import Box, Circle, Shape
from scalesling_tools.model.source import FILE_START, Origin, Span
from scalesling_tools.model.tolerances import SMALLEST_BLOCK_IN_PIXELS, USUAL_BLOCK
from scalesling_tools.readers import fields
from scalesling_tools.readers.fields import NUMBER, TEXT, Context
from scalesling_tools.readers.format import Format, LevelFile
from scalesling_tools.readers.mapping.language import RECORD_KINDS, FormatMapping, RecordRule
from scalesling_tools.readers.mapping.paths import Found, meets, misspelt_key, records_at, select
from scalesling_tools.readers.mapping.placement import placed
from scalesling_tools.readers.mapping.values import ValueReader
from scalesling_tools.readers.mapping.writer import MappedWriter, Placement, Record
from scalesling_tools.readers.objects import check_ids, known_name, make_object, typed
from scalesling_tools.syntax.nodes import ReadError, Scalar, one_or_many

# For a config that lists no types, and so accepts any.
_USUAL_TYPES = {**NATIVE_TYPES, **dict.fromkeys(("ground", "floor", "terrain", "static"), NATIVE_TYPES["platform"])}


_MISREADINGS = (*Notation().misreadings, "centre", "flipped")


class MappedReader:
    """Reads the level at `root`. A format with records and a floor of its own overrides how they are found."""

    def __init__(self, file: LevelFile, mapping: FormatMapping, root: Found) -> None:
        self._editor, config = file.document.editor, file.config
        self.file, self.context, self.mapping, self._root, self._config = file, file.context(), mapping, root, config
        self._values = ValueReader(self.context, self._editor.decimal_mark, mapping.quoted_numbers)
        self._placements: list[Placement] = []
        any_type = not config.values.get("types") or not config.mapping
        listed = config.over(Settings(stars=None, types=_USUAL_TYPES if any_type else {}))
        self._patterns = {name: kind for name, kind in listed.types.items() if "*" in name}
        self._patterns |= {"*": ObjectType()} if any_type else {}
        self._named = {name: kind for name, kind in listed.types.items() if "*" not in name}
        self._types: dict[str, ObjectType] = {}
        self._settings = replace(listed, types=self._types)

    def level(self) -> Level:
        objects = tuple(self._object(index, record) for index, record in enumerate(self.records()))
        if not objects:
            raise ReadError("the mapping finds no object in this file", FILE_START)
        check_ids(objects, self.file.source)
        name = self.mapping.level.get("name")
        return Level(
            source=self.file.source,
            settings=self._with_gravity(self._with_scale(self._settings, objects)),
            name=self._values.read(replace(name, optional=True), self._root, "name", TEXT).value if name else None,
            ground=self._ground(objects),
            objects=objects,
            stars=self._stars(),
            bonus_points=self._bonus(),
            notation=Notation(self.mapping.y_up, _MISREADINGS),
            writer=MappedWriter(self._editor, self._placements),
            quirks=tuple(self.context.found),
        )

    def usual_ground(self, objects: Sequence[LevelObject]) -> Ground | None:
        """Where the mapping does not say."""
        return None

    def records(self) -> Iterator[Record]:
        paths = dict.fromkeys(rule.list_path for rule in self.mapping.rules)
        for path in paths:
            if not select(self._root, path) and (key := misspelt_key(self._root, path)) and key.text not in paths:
                raise ReadError(f"there is no `{path}`; is `{key.text}` meant to be that?", key.span)
        if not any(select(self._root, path) for path in paths):
            raise ReadError(
                f"the mapping looks for objects in `{'`, `'.join(paths)}`, and the file has none", FILE_START
            )
        for path in paths:
            rules = [rule for rule in self.mapping.rules if rule.list_path == path]
            for found in records_at(self._root.node, path):
                rule = next((rule for rule in rules if meets(found, rule.where)), None)
                if rule is None:
                    raise ReadError(
                        "no rule of the mapping fits this record; add one, with `skip: true` if it makes no body",
                        found.node.span,
                    )
                if not rule.skip:
                    yield Record(found, rule)

    def _object(self, index: int, record: Record) -> LevelObject:
        (node, name), rule = record.found, record.rule
        readings = {
            key: self._values.read(spec, record.found, key, RECORD_KINDS[key]) for key, spec in rule.values.items()
        }
        values = {key: reading.value for key, reading in readings.items() if reading.value is not None}
        nodes = {key: reading.node for key, reading in readings.items() if isinstance(reading.node, Scalar)}
        values["type"] = self._type_name(
            Scalar(nodes.get("type", node).span, values.get("type", name or "object").strip())
        )
        if "material" in values:
            word = Scalar(nodes.get("material", node).span, values["material"])
            values["material"] = known_name(word, "material", self._settings.materials, self.context)
        pose, shape, frame = placed(
            values, self._shape(values, rule, node.span), rule.frame, self.mapping.y_up, record.offset
        )
        self._placements.append(Placement(record, frame, {key: values[key] for key in Pose._fields if key in values}))
        # A value that a template supplies has no place of its own, and stands at the record's.
        own = {key: typed(found) for key, found in nodes.items() if found.span != node.span or key == "id"}
        return make_object(index, values | pose._asdict(), shape, Origin(node.span, own), self._settings)

    def _type_name(self, word: Scalar) -> str:
        """A type takes its values from every pattern that it matches, in order, and then from its own entry."""
        name = word.text.lower() if self.mapping.ignore_case else word.text
        if name in self._types:
            return name
        matched = [kind for pattern, kind in self._patterns.items() if fnmatchcase(name.lower(), pattern.lower())]
        context = Context() if self.mapping.ignore_case else self.context
        if not matched or context.spelling_of(word, self._named):
            name = known_name(word, "type", self._named, context)
            matched.append(self._named[name])
        self._types[name] = ObjectType(**{key: value for kind in matched for key, value in kind.given.items()})
        return name

    def _shape(self, values: Mapping[str, Any], rule: RecordRule, span: Span) -> Shape:
        usual = self._types[values["type"]].shape
        factor = 2 if rule.frame.get("half_extents") else 1
        shape: Shape | None = values.get("vertices") or (Circle(values["r"]) if "r" in values else None)
        if shape is None and "w" in values and "h" in values:
            shape = Box(factor * values["w"], factor * values["h"])
        elif shape is None and isinstance(usual, Box):
            shape = Box(factor * values.get("w", 0) or usual.w, factor * values.get("h", 0) or usual.h)
        if shape := shape or usual:
            return shape
        raise ReadError(f"neither this record nor the type `{values['type']}` gives a size", span)

    def _ground(self, objects: tuple[LevelObject, ...]) -> Ground | None:
        spec = self.mapping.level.get("ground")
        if spec is None:
            return self.usual_ground(objects)
        y, node = self._values.read(spec, self._root, "ground", NUMBER)
        if y is None:
            return None
        return Ground((-y if self.mapping.y_up else y) + 0.0, span=node.span if node else FILE_START)

    def _with_gravity(self, settings: Settings) -> Settings:
        spec = self.mapping.level.get("gravity")
        gravity = self._values.read(spec, self._root, "gravity", NUMBER).value if spec else None
        if gravity is None:
            return settings
        if abs(gravity) < fields.SMALLEST_SIZE:
            raise ReadError("`gravity` is 0, so nothing here can stand or fall", FILE_START)
        # Its sign only repeats which way y points.
        return replace(settings, physics=replace(settings.physics, gravity=abs(gravity)))

    def _with_scale(self, settings: Settings, objects: tuple[LevelObject, ...]) -> Settings:
        """Where the config does not give the scale, blocks too small to be pixels are taken to be of the usual size."""
        size, given = block_size(objects), self._config.values
        in_pixels = given.get("unit", "px" if size >= SMALLEST_BLOCK_IN_PIXELS else "") == "px"
        if not (settings.pixels_per_unit or in_pixels):
            limits = replace(settings.limits.per_pixel(size / USUAL_BLOCK), **given.get("limits", {}))
            settings = replace(settings, limits=limits, unit=given.get("unit", "units"))
        return settings

    def _stars(self) -> Stars | None:
        thresholds: list[Fraction] = []
        factors, numbers, spans = [], {}, []
        for spec in self.mapping.level.get("stars", []):
            found = self._values.locate(spec, self._root, "stars")
            spans += [found.span] if found else []
            for node in one_or_many(found) if found else [None]:
                value = self._values.interpret(spec, node, "stars", fields.exact(0)).value if node else spec.default
                if value is None:
                    continue
                if isinstance(node, Scalar) and spec.table is None and spec.times:
                    numbers[str(len(thresholds))] = typed(node)
                thresholds.append(value)
                factors.append(Fraction(str(spec.times)))
            if found and not one_or_many(found):
                factors.append(Fraction(str(spec.times or 1)))
        if not (spans or thresholds):
            return None
        span = spans[0] if spans else FILE_START
        return Stars(tuple(thresholds), span, Origin(span, numbers), tuple(factors))

    def _bonus(self) -> Fraction:
        shots = self.mapping.level.get("shots", {})
        if "count" in shots:
            count = self._values.read(shots["count"], self._root, "shots", fields.exact(0)).value or 0
        else:
            path = shots.get("list", "")
            if path and not select(self._root, path):
                raise ReadError(f"there is no `{path}` here to give the shots", FILE_START)
            count = (
                sum(meets(found, shots.get("where", {})) for found in records_at(self._root.node, path)) if shots else 0
            )
        return Fraction(shots.get("bonus", 0) * max(count - 1, 0))


def _read(file: LevelFile, rank: int) -> Level:
    assert file.config.mapping
    return MappedReader(file, file.config.mapping, Found(file.document.root)).level()


FORMAT = Format((), lambda file: file.config.mapping is not None, _read)
