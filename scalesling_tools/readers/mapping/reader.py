"""Reads a level in a game's own format, through the config's mapping."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from fractions import Fraction
from typing import Any, cast

from scalesling_tools.config.fields import fields
from scalesling_tools.config.fields.body import SHAPE_KEYS, check_part_count
from scalesling_tools.config.fields.fields import NUMBER, Context, Field
from scalesling_tools.config.fields.shared import world_of
from scalesling_tools.config.mapping import CENTROID, RECORD_KINDS, FormatMapping, ValueSource
from scalesling_tools.geometry.poses import Pose
from scalesling_tools.geometry.transforms import upside_down
from scalesling_tools.model.level import ANYWHERE, Ground, Launcher, Level, Notation, Stars, UnreadNote
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.settings import NATIVE_TYPES, ObjectType, Settings, WorldBounds, type_over
from scalesling_tools.model.shapes import Box, Capsule, Circle, Compound, Part, Shape, Simple
from scalesling_tools.model.source import FILE_START, Origin
from scalesling_tools.readers.format import LevelFile
from scalesling_tools.readers.mapping.joints import MappedJoints
from scalesling_tools.readers.mapping.paths import NamedNode, meets, records_at, select
from scalesling_tools.readers.mapping.placement import cells_of, placed, sized
from scalesling_tools.readers.mapping.records import LevelRecords, note_unknown, start_of, whole_of
from scalesling_tools.readers.mapping.roots import name_of
from scalesling_tools.readers.mapping.values import ReadValue, ValueReader
from scalesling_tools.readers.mapping.writer import MappedRecord, MappedWriter, Placement
from scalesling_tools.readers.objects import check_ids, known_name, make_object, typed
from scalesling_tools.syntax.code import Call, Constant, NotConstantError, Unknown, refusal_of
from scalesling_tools.syntax.nodes import ReadError, Scalar, is_null, one_or_many

# For a config that lists no types, and so accepts any.
_USUAL_TYPES = {**NATIVE_TYPES, **dict.fromkeys(("ground", "floor", "terrain", "static"), NATIVE_TYPES["platform"])}


_MISREADINGS = (*Notation().misreadings, "centre", "flipped")


# Nobody types a multiple of this and means radians.
_ROUND_DEGREES = 15
# Nothing stands or falls by these, so the rest is judged even if they are not constant.
_OF_PLAY = ("id", "points", "target", "stars", "shots", "launcher")


class MappedReader:
    """Reads the level at `root`. A format with records and a floor of its own overrides how they are found."""

    def __init__(self, file: LevelFile, mapping: FormatMapping, root: NamedNode) -> None:
        self._editor, config = file.document.editor, file.config
        self.file, self.context, self.mapping, self._root, self._config = file, file.context(), mapping, root, config
        self._values = ValueReader(self.context, self._editor.decimal_mark, mapping.quoted_numbers)
        self._placements: list[Placement] = []
        self.unread: list[UnreadNote] = []
        self._skipped: list[str] = []
        any_type = not config.values.get("types") or not config.mapping
        listed = config.over(Settings(stars=None, types=_USUAL_TYPES if any_type else {}))
        self._patterns = {name: kind for name, kind in listed.types.items() if "*" in name}
        self._patterns |= {"*": ObjectType()} if any_type else {}
        self._named = {name: kind for name, kind in listed.types.items() if "*" not in name}
        self._types: dict[str, ObjectType] = {}
        self._settings = replace(listed, types=self._types)

    def level(self) -> Level:
        found: list[LevelObject] = []
        for record in self.records():
            try:
                found += self._objects(record)
            except NotConstantError as failure:
                note_unknown(self.unread, failure.unknown, record.found.node.span, **self._known_region(record))
        objects = tuple(found)
        if not (objects or self.unread):
            raise ReadError(
                f"the mapping finds no object in this {whole_of(self.mapping)}", start_of(self._root, self.mapping)
            )
        check_ids(objects, self.file.source)
        joints = MappedJoints(self._values, self.mapping.y_up, objects, self._placements, self._skipped)
        settings = self._settings
        level = Level(
            self.file.source, settings, None, None, objects, notation=Notation(self.mapping.y_up, _MISREADINGS)
        )
        readers: dict[str, Callable[[], Any]] = {
            "settings": lambda: self._with_gravity(settings),
            "name": lambda: name_of(self._root, self.mapping, self._values),
            "ground": lambda: self._ground(objects),
            "stars": self._stars,
            "shots": self._shots,
            "shot_bonus": lambda: self.mapping.level.get("shots", {}).get("bonus", Fraction(0)),
            "launcher": self._launcher,
            "joints": lambda: joints.read(self.mapping.level.get("joints", ()), self._root),
            "world": self._world,
        }
        for key, read in readers.items():
            try:
                level = replace(level, **{key: read()})
            except NotConstantError as failure:
                note_unknown(self.unread, failure.unknown, region=None if key in _OF_PLAY else ANYWHERE)
        # Where nothing says what anything scores, the stars cannot be judged.
        sources = [
            *(kind.given for kind in self._config.over(Settings(types={})).types.values()),
            *(rule.values for rule in self.mapping.rules),
        ]
        is_scored = level.best_score or not self._config.mapping or any("points" in source for source in sources)
        return replace(
            level,
            stars=level.stars if is_scored else None,
            unread=tuple(self.unread),
            writer=MappedWriter(self._editor, self._placements, joints.local),
            format_notes=tuple(self.context.found),
        )

    def usual_ground(self, objects: Sequence[LevelObject]) -> Ground | None:
        """The ground to use where the mapping gives none."""
        return None

    def records(self) -> Iterator[MappedRecord]:
        return iter(LevelRecords(self._root, self.mapping, self.file.source, self.unread).all())

    def _known_region(self, record: MappedRecord) -> dict[str, Any]:
        """As much as is known of where a record is that could not be read whole."""
        known: dict[str, float] = {}
        for key in record.rule.values.keys() & {"x", "y", "w", "h", "r"}:
            with suppress(ReadError):
                known[key] = self._values.read(record.rule.values[key], record.found, key, NUMBER).value or 0
        x, y = known.get("x"), known.get("y")
        y = -y if y and self.mapping.y_up else y
        sizes = [known.get(key) for key in record.rule.values.keys() & {*SHAPE_KEYS, "columns", "rows", "x2"}]
        # Whatever its anchor and angle, and even if these are half sizes.
        reach = 2 * sum(abs(size or 0) for size in sizes)
        (left, right), (top, bottom) = (
            (-math.inf, math.inf) if at is None else (at - reach, at + reach) for at in (x, y)
        )
        return {"region": (left, top, right, bottom), "size_unknown": None in sizes or not reach}

    def _start_of(self, spec: ValueSource) -> NamedNode:
        """Where to look for a level's value: in the level, or else once at the root of its file."""
        if not (self.mapping.level_paths and spec.path) or select(self._root, spec.path):
            return self._root
        whole = NamedNode(self.file.document.root)
        return whole if select(whole, spec.path) else self._root

    def _level_value(self, spec: ValueSource, key: str, kind: Field[Any] = NUMBER) -> ReadValue:
        return self._values.read(spec, self._start_of(spec), key, kind)

    def _objects(self, record: MappedRecord) -> Iterator[LevelObject]:
        node, name = record.found
        record, values, nodes = self._read(record)
        kind = values.get("type", name or "object").strip()
        if record.label and "id" not in record.rule.values:
            values["id"] = record.label
        names = [values["id"]] if "id" in values else [record.place or "", kind]
        if self._config.skips(*names):
            self._skipped.append(names[0])
            return
        values["type"] = self._type_name(Scalar(nodes.get("type", node).span, kind), record.is_scenery)
        if "material" in values:
            word = Scalar(nodes.get("material", node).span, values["material"])
            values["material"] = known_name(word, "material", self._settings.materials, self.context)
        if 0 in [values.pop(key) for key in ("mass", "density") if values.get(key) == 0]:
            values["static"] = values.get("static", "mass" not in values)
        if record.is_scenery:
            usual = self._types[values["type"]].given.get("friction")
            values = {
                "friction": self._settings.physics.ground_friction if usual is None else usual,
                **values,
                "static": True,
            }
        parts = list(self._parts(record))
        shape = Compound(tuple(part for part, _ in parts)) if parts else self._shape(values, record, values["type"])
        placement, shape = self._placement(record, values, nodes, shape)
        cells = values.get("columns", 1), values.get("rows", 1)
        placement = placement._replace(parts=tuple(placement for _, placement in parts), in_grid=cells != (1, 1))
        for cell, pose in cells_of(placement.pose, shape, *cells, self.mapping.y_up):
            own = values | pose._asdict() | ({"id": values["id"] + cell} if "id" in values else {})
            origin = Origin(node.span, placement.typed, record.place and record.place + cell, len(self._skipped))
            self._placements.append(placement)
            yield make_object(len(self._placements) - 1, own, shape, origin, self._settings)

    def _read(self, record: MappedRecord) -> tuple[MappedRecord, dict[str, Any], dict[str, Scalar]]:
        """The record with its own factors in its rule, its values, and where those stand in the file."""
        specs, readings = {}, {}
        for key, spec in record.rule.values.items():
            try:
                specs[key] = self._values.with_factor(spec, record.found, key)
                readings[key] = self._values.read(specs[key], record.found, key, RECORD_KINDS[key])
            except NotConstantError as failure:
                if key not in _OF_PLAY or isinstance(record.found.node, Unknown):
                    raise
                note_unknown(self.unread, failure.unknown, record.found.node.span, region=None)
        return (
            record._replace(rule=replace(record.rule, values=specs)),
            {key: reading.value for key, reading in readings.items() if reading.value is not None},
            {key: reading.node for key, reading in readings.items() if isinstance(reading.node, Scalar)},
        )

    def _placement(
        self, record: MappedRecord, values: Mapping[str, Any], nodes: Mapping[str, Scalar], shape: Shape
    ) -> tuple[Placement, Shape]:
        node, given = record.found.node, record.rule.frame
        given = {"angles": "radians", **given} if isinstance(node, Call) and node.is_matter_body else given
        if given.get("angles") == "radians" and (angle := values.get("angle", 0)) and not angle % _ROUND_DEGREES:
            turned = math.remainder(math.degrees(angle), 360)
            message = f"an angle of {angle:g} looks like degrees, but is read as radians, which makes it {turned:.0f}°"
            self.context.note(
                "degrees",
                message,
                f"if {angle:g}° is meant, write {math.radians(angle):.6g}",
                nodes.get("angle", node).span,
            )
        pose, shape, frame = placed(values, shape, given, self.mapping.y_up, record.offset)
        # A value that a template supplies has no place of its own, and stands at the record's.
        own = {
            key: typed(found)
            for key, found in nodes.items()
            if found.span != record.found.node.span or key == "id" or isinstance(found, Constant)
        }
        return Placement(
            record, frame, {key: values[key] for key in (*Pose._fields, "x2", "y2") if key in values}, own, pose
        ), shape

    def _parts(self, whole: MappedRecord) -> Iterator[tuple[Part, Placement]]:
        if (rule := whole.rule.parts) is None:
            return
        inherited = {key: value for key, value in whole.rule.frame.items() if value != CENTROID}
        rule = replace(rule, frame={**inherited, **rule.frame})
        members = [found for found in records_at(whole.found.node, rule.list_path) if not is_null(found.node)]
        members = [found for found in members if meets(found, rule.where)]
        check_part_count(len(members) or 1, whole.found.node.span)
        for found in members:
            record, values, nodes = self._read(MappedRecord(found, rule))
            placement, shape = self._placement(record, values, nodes, self._shape(values, record, None))
            yield Part(cast(Simple, shape), *placement.pose, values.get("density"), values.get("friction")), placement

    def _type_name(self, word: Scalar, may_be_unknown: bool) -> str:
        """A record's type, which is defined on first use.

        A type takes its values from every pattern that it matches, in order, and then from its own entry.
        """
        name = word.text.lower() if self.mapping.ignore_case else word.text
        if name in self._types:
            return name
        matched = [kind for pattern, kind in self._patterns.items() if fnmatchcase(name.lower(), pattern.lower())]
        context = self.context if self._config.values.get("types") and not self.mapping.ignore_case else Context()
        if not (matched or may_be_unknown) or context.spelling_of(word, self._named):
            name = known_name(word, "type", self._named, context)
            matched.append(self._named[name])
        self._types[name] = type_over(*matched)
        return name

    def _shape(self, values: Mapping[str, Any], record: MappedRecord, type_name: str | None) -> Shape:
        """The shape of a record, with y down. A part has no type."""
        if record.shape:
            return record.shape
        usual, span = self._types[type_name].shape if type_name else None, record.found.node.span
        factor = 2 if record.rule.frame.get("half_extents") else 1
        w, h = (factor * values[key] if key in values else None for key in "wh")
        if "x2" in values and "y2" in values:
            w, h = (abs(values[f"{axis}2"] - values.get(axis, 0)) for axis in "xy")
            if min(w, h) < fields.SMALLEST_SIZE:
                raise ReadError("the two corners of this box leave it no size", span)
        shape: Shape | None = usual
        if outline := values.get("vertices") or values.get("edges"):
            shape = sized(outline, w, h)
        elif "parts" in values or "r" in values:
            shape = values.get("parts") or Circle(values["r"])
            if (w or h) and ("parts" in values or {w, h} - {None, 2 * values["r"]}):
                message = "this record gives two shapes, and its width and height are ignored"
                self.context.note("two shapes", message, "give each shape its own rule, with `where`", span)
        elif isinstance(usual, Box | Capsule):
            shape = replace(usual, w=w or usual.w, h=h or usual.h)
        elif w and h:
            shape = Box(w, h)
        if shape is None and (asked := self._config.open_types.get(type_name or "")):
            raise ReadError(f"this level needs a TODO in {self._config.source.path} that is still open: {asked}", span)
        if shape is None:
            whose = f"neither this record nor the type `{type_name}` gives a" if type_name else "this part has no"
            raise ReadError(f"{whose} size", span)
        return upside_down(shape) if self.mapping.y_up else shape

    def _world(self) -> WorldBounds | None:
        specs = self.mapping.level.get("bounds", {})
        sides = {side: self._level_value(spec, side).value for side, spec in specs.items()}
        given = {side: at for side, at in sides.items() if at is not None}
        return world_of(given, self._root.node, self.mapping.y_up) if given else None

    def _ground(self, objects: tuple[LevelObject, ...]) -> Ground | None:
        spec = self.mapping.level.get("ground")
        if spec is None:
            return self.usual_ground(objects)
        y, node = self._level_value(spec, "ground")
        if y is None:
            return None
        return Ground((-y if self.mapping.y_up else y) + 0.0, span=node.span if node else FILE_START)

    def _with_gravity(self, settings: Settings) -> Settings:
        spec = self.mapping.level.get("gravity")
        gravity = self._level_value(spec, "gravity").value if spec else None
        if gravity is None:
            return settings
        if abs(gravity) < fields.SMALLEST_SIZE:
            raise ReadError("`gravity` is 0, so nothing here can stand or fall", FILE_START)
        # Its sign only repeats which way y points.
        return replace(settings, physics=replace(settings.physics, gravity=abs(gravity)))

    def _stars(self) -> Stars | None:
        thresholds: list[Fraction] = []
        factors, numbers, spans = [], {}, []
        for spec in self.mapping.level.get("stars", []):
            found = self._values.locate(spec, self._start_of(spec), "stars")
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

    def _launcher(self) -> Launcher | None:
        spec = self.mapping.level.get("launcher")
        start = self._start_of(spec if isinstance(spec, ValueSource) else spec[0]) if spec else self._root
        if not (axes := self._values.point(spec, start, "launcher") if spec else []):
            return None
        (x, node), (y, _) = axes
        return Launcher((x, 0.0 - y if self.mapping.y_up else y), node.span if node else FILE_START)

    def _shots(self) -> int | None:
        if not (shots := self.mapping.level.get("shots")):
            return None
        if "count" in shots:
            count = self._level_value(shots["count"], "shots", fields.exact(0)).value or 0
        else:
            path = shots.get("list", "")
            if path and not select(self._root, path):
                raise ReadError(f"there is no `{path}` here to give the shots", FILE_START)
            listed = records_at(self._root.node, path)
            for node, _ in listed:
                if isinstance(node, Unknown):
                    raise refusal_of(node)
            count = sum(meets(found, shots.get("where", {})) for found in listed)
        return int(count)


def read(file: LevelFile, rank: int) -> Level:
    assert file.config.mapping
    return MappedReader(file, file.config.mapping, file.roots[rank].found).level()
