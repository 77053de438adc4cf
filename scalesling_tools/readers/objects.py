"""Builds a level's objects. What a record leaves out comes from its type, then its material, then a default."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from scalesling_tools.config.fields.fields import TEXT, Context
from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.model.level import GROUND_NAME
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.properties import DEFAULTS
from scalesling_tools.model.settings import ObjectType, Settings, layered
from scalesling_tools.model.shapes import Compound, Edges, Shape, Terrain, parts_of
from scalesling_tools.model.source import Origin, Source, Typed
from scalesling_tools.syntax.nodes import Items, Node, ReadError, Scalar, Table
from scalesling_tools.syntax.size_limits import MAX_OBJECTS, TOO_MANY_OBJECTS
from scalesling_tools.syntax.spelling import suggestion

_PLACE_NAME = re.compile(r"objects\[(\d{1,9})\]")


def known_name(node: Node, what: str, known: Mapping[str, ObjectType], context: Context) -> str:
    """The `type` or `material` that a node names."""
    word = TEXT.read(node, what, context)
    if name := context.spelling_of(Scalar(node.span, word), known):
        return name
    raise ReadError(
        f"unknown {what} `{word}`: define it under `{what}s` in scalesling.yaml; {suggestion(word, known)}",
        node.span,
    )


def make_object(index: int, values: Mapping[str, Any], shape: Shape, origin: Origin, settings: Settings) -> LevelObject:
    """Build one object.

    `values` has native keys in the native frame, and a `type` and `material` that the settings know.
    """
    if index >= MAX_OBJECTS:
        raise ReadError(TOO_MANY_OBJECTS, origin.span)
    material: str | None = values.get("material")
    of_material = settings.materials[material].given if material else {}
    resolved = layered(DEFAULTS, of_material, settings.types[values["type"]].given, values)
    if isinstance(mass := resolved["mass"], Mapping):
        mass = mass.get(material)
    if isinstance(shape, Compound):
        shape = replace(
            shape, parts=tuple(replace(part, density=part.density or resolved["density"]) for part in shape.parts)
        )
    if not mass and not isinstance(shape, Terrain) and all(isinstance(part.shape, Edges) for part in parts_of(shape)):
        if values.get("static") is False:
            raise ReadError("edges have no area, and so no mass: they cannot be loose", origin.span)
        resolved["static"] = True
    resolved["mass"] = mass or _mass_of(shape, resolved["density"])
    return LevelObject(
        index=index,
        id=values.get("id"),
        type=values["type"],
        material=material,
        x=values["x"],
        y=values["y"],
        angle=values.get("angle", 0.0),
        shape=shape,
        allow=values.get("allow", frozenset()),
        origin=origin,
        **{key: resolved[key] for key in DEFAULTS},
    )


def _mass_of(shape: Shape, density: float) -> float:
    if isinstance(shape, Compound):
        return sum(_mass_of(part.shape, part.density or density) for part in shape.parts)
    return density * figure_of(shape).area


def check_ids(objects: Sequence[LevelObject], source: Source) -> None:
    first_with: dict[str, LevelObject] = {}
    for item in objects:
        if item.id is None:
            continue
        typed_id = item.origin.values.get("id")
        span = typed_id.span if typed_id and item.origin.span.holds(typed_id.span) else item.origin.span
        place = _PLACE_NAME.fullmatch(item.id)
        if item.id == GROUND_NAME or (place and int(place[1]) != item.index):
            raise ReadError(f"the id `{item.id}` is reserved: choose another", span)
        if (first := first_with.setdefault(item.id, item)) is not item:
            line, _ = source.position(first.origin.span.start)
            raise ReadError(f"the id `{item.id}` is already used on {{line}}", span, line)


def origin_of(node: Table | Items) -> Origin:
    """Where a record and each of its values are in the file. A list's values go by their position."""
    if isinstance(node, Items):
        return Origin(
            node.span, {str(rank): typed(item) for rank, item in enumerate(node.items) if isinstance(item, Scalar)}
        )
    return Origin(
        node.span, {key: typed(value) for key, (_, value) in node.entries.items() if isinstance(value, Scalar)}
    )


def typed(node: Scalar) -> Typed:
    return Typed(node.span, node.text, node.home or node.span)
