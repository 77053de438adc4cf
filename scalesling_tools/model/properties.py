"""The properties of a body, each declared once. The fields, the schemas and the engines take them from here."""

from dataclasses import dataclass, field, fields
from enum import Enum, auto
from fractions import Fraction
from typing import Any, NamedTuple


class Filter(NamedTuple):
    """What collides with what, as in Box2D and Matter.js."""

    category: int = 1
    mask: int = 0xFFFFFFFF
    group: int = 0

    def meets(self, other: "Filter") -> bool:
        if self.group and self.group == other.group:
            return self.group > 0
        return bool(self.category & other.mask and other.category & self.mask)


class Kind(Enum):
    FLAG = auto()
    NUMBER = auto()
    POSITIVE = auto()
    WHOLE = auto()
    EXACT = auto()
    BITS = auto()


class Since(Enum):
    """Which levels may give a property on an object. A config's types always may."""

    VERSION_1 = auto()
    VERSION_2 = auto()
    LATER = auto()
    """Version 2 too, but a released level may be using the key for its own ends."""


class PropertyDeclaration(NamedTuple):
    """A body property's default, kind of value, description and bounds."""

    default: Any
    kind: Kind
    about: str
    since: Since = Since.VERSION_2
    bounds: tuple[float, ...] = ()
    nullable: bool = False


def _declared(*values: Any, **more: Any) -> Any:
    declaration = PropertyDeclaration(*values, **more)
    return field(default=declaration.default, metadata={"declaration": declaration})


@dataclass(frozen=True, slots=True, kw_only=True)
class BodyProperties:
    """The physical properties that an object, its type or the config can set."""

    static: bool = _declared(False, Kind.FLAG, "True if it never moves.", Since.VERSION_1)
    density: float = _declared(1.0, Kind.POSITIVE, "Mass for each unit of area.", Since.VERSION_1)
    friction: float = _declared(0.6, Kind.NUMBER, "Coefficient of friction.", Since.VERSION_1, (0, 1000))
    points: Fraction = _declared(Fraction(0), Kind.EXACT, "What destroying it scores.", Since.VERSION_1, (0,))
    category: int = _declared(1, Kind.BITS, "The bits of the kinds of body that it is.")
    mask: int = _declared(0xFFFFFFFF, Kind.BITS, "The bits of the kinds of body that it collides with.")
    group: int = _declared(
        0, Kind.WHOLE, "Bodies of one group always collide if it is positive, and never if negative."
    )
    asleep: bool = _declared(False, Kind.FLAG, "True if it stays where it is until something touches it.")
    fixed_rotation: bool = _declared(False, Kind.FLAG, "True if it cannot turn.")
    bounce: float = _declared(0.0, Kind.NUMBER, "Restitution. A pair has the larger of its two.", bounds=(0, 10))
    breaks_at: float | None = _declared(
        None, Kind.POSITIVE, "The closing speed at which an impact destroys it.", nullable=True
    )
    target: bool = _declared(False, Kind.FLAG, "True if it must be destroyed to win.")
    mass: float = _declared(0.0, Kind.POSITIVE, "In place of density × area.", Since.LATER)
    hurt_at: float | None = _declared(
        None, Kind.POSITIVE, "The closing speed at which an impact damages it.", Since.LATER, nullable=True
    )
    sensor: bool = _declared(
        False, Kind.FLAG, "True if, like water, it holds nothing up and overlaps nothing.", Since.LATER
    )
    gravity_scale: float = _declared(
        1.0, Kind.NUMBER, "The share of gravity that it feels.", Since.LATER, (-1000, 1000)
    )
    linear_drag: float = _declared(
        0.0, Kind.NUMBER, "Speed lost to the air, as a share a second.", Since.LATER, (0, 100)
    )
    angular_drag: float = _declared(
        0.0, Kind.NUMBER, "Spin lost to the air, as a share a second.", Since.LATER, (0, 100)
    )

    @property
    def filter(self) -> Filter:
        return Filter(self.category, self.mask, self.group)


PROPERTIES: dict[str, PropertyDeclaration] = {
    field.name: field.metadata["declaration"] for field in fields(BodyProperties)
}
DEFAULTS = {name: declaration.default for name, declaration in PROPERTIES.items()}
