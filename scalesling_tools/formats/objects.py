"""Making a level's objects: what a record leaves out comes from its type, then its material, then a default."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from scalesling_tools.formats.fields import TEXT, Quirks
from scalesling_tools.formats.nodes import Items, Node, ReadError, Scalar, Table
from scalesling_tools.formats.spelling import suggestion
from scalesling_tools.geometry.solids import figure_of
from scalesling_tools.model.level import LevelObject
from scalesling_tools.model.settings import DEFAULT_DENSITY, DEFAULT_FRICTION, ObjectType, Settings
from scalesling_tools.model.shapes import Shape
from scalesling_tools.model.source import Origin, Typed

MAX_OBJECTS = 20_000


def known_name(node: Node, what: str, known: Mapping[str, ObjectType], quirks: Quirks) -> str:
    """The `type` or `material` that a node names."""
    word = TEXT.read(node, what, quirks)
    if name := quirks.spelling_of(Scalar(node.span, word), known):
        return name
    raise ReadError(
        f"unknown {what} `{word}`: define it under `{what}s` in scalesling.yaml; {suggestion(word, known)}",
        node.span,
    )


def make_object(index: int, values: Mapping[str, Any], shape: Shape, origin: Origin, settings: Settings) -> LevelObject:
    """`values` has native keys in the native frame, and a `type` and `material` that the settings know."""
    if index >= MAX_OBJECTS:
        raise ReadError(f"the level has more than {MAX_OBJECTS:,} objects", origin.span)
    material: str | None = values.get("material")
    layers = [settings.types[values["type"]], *([settings.materials[material]] if material else [])]

    def resolved(key: str, default: Any) -> Any:
        if key in values:
            return values[key]
        return next((value for layer in layers if (value := getattr(layer, key)) is not None), default)

    mass = None if "density" in values and "mass" not in values else resolved("mass", None)
    if isinstance(mass, Mapping):
        mass = mass.get(material)
    return LevelObject(
        index=index,
        id=values.get("id"),
        type=values["type"],
        material=material,
        x=values["x"],
        y=values["y"],
        angle=values.get("angle", 0.0),
        shape=shape,
        mass=mass or resolved("density", DEFAULT_DENSITY) * figure_of(shape).area,
        friction=resolved("friction", DEFAULT_FRICTION),
        points=resolved("points", Fraction(0)),
        static=resolved("static", False),
        sensor=resolved("sensor", False),
        gravity_scale=resolved("gravity_scale", 1.0),
        linear_drag=resolved("linear_drag", 0.0),
        angular_drag=resolved("angular_drag", 0.0),
        allow=values.get("allow", frozenset()),
        origin=origin,
    )


def origin_of(node: Table | Items) -> Origin:
    """A list's values go by their position."""
    members = (
        enumerate(node.items)
        if isinstance(node, Items)
        else ((key, entry.value) for key, entry in node.entries.items())
    )
    return Origin(node.span, {str(key): typed(value) for key, value in members if isinstance(value, Scalar)})


def typed(node: Scalar) -> Typed:
    return Typed(node.span, node.text, node.home or node.span)
