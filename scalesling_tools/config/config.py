"""scalesling.yaml, and the presets, which are configs that ship with the package."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from scalesling_tools.config.engine import ENGINE
from scalesling_tools.config.fields import fields
from scalesling_tools.config.fields.body import BODY_FIELDS, SHAPE_KEYS, VERSION_2_FIELDS, WEIGHT_FIELDS, shape_from
from scalesling_tools.config.fields.fields import FLAG, NOT_NEGATIVE, NUMBER, POSITIVE, TEXT, Context, Field
from scalesling_tools.config.fields.shared import BOUNDS, LAUNCHER, LIMITS, POINT, SHOTS, VERSION, WAIVABLE_RULE
from scalesling_tools.config.run import RUN
from scalesling_tools.files.disk import read_source
from scalesling_tools.model.engines import GameEngine
from scalesling_tools.model.errors import ConfigError
from scalesling_tools.model.finding import Severity
from scalesling_tools.model.level import Host
from scalesling_tools.model.settings import FrictionMix, ObjectType, Profile, Projectile, Settings, type_over
from scalesling_tools.model.source import FILE_START, Source, Span
from scalesling_tools.syntax.nodes import Node, ReadError, Scalar, Table, errors_in, scalars_in, text_of
from scalesling_tools.syntax.yaml import parse_yaml

if TYPE_CHECKING:
    from scalesling_tools.config.mapping import FormatMapping

CONFIG_NAME = "scalesling.yaml"
HELD_BY_CONFIG = "the config says so"
PRESETS = ("science-birds", "science-birds-chatgpt4pcg", "science-birds-phyq")

_MASS_BY_MATERIAL = fields.table_of(POSITIVE)
_GRADE = fields.choice("severity", [*Severity, "off"])
_FRACTIONS = fields.list_of(fields.exact(0, 1))


def _mass(node: Node, key: str, context: Context) -> float | dict[str, float]:
    return _MASS_BY_MATERIAL.read(node, key, context) if isinstance(node, Table) else POSITIVE.read(node, key, context)


def _severity(node: Node, key: str, context: Context) -> Severity | None:
    # A YAML 1.1 tool that rewrites the config turns `off` into `false`.
    grade = "off" if isinstance(node, Scalar) and node.text == "false" else _GRADE.read(node, key, context)
    return None if grade == "off" else Severity(grade)


def _star_fractions(node: Node, key: str, context: Context) -> tuple[Fraction, ...]:
    fractions = _FRACTIONS.read(node, key, context)
    if not fractions or sorted(fractions) != list(fractions):
        raise ReadError("`stars` must list shares of the total, smallest first, or be null", node.span)
    return fractions


def _mapping(node: Node, key: str, context: Context) -> "FormatMapping":
    from scalesling_tools.config.mapping import MAPPING  # Slow to import.

    return MAPPING.read(node, key, context)


_HOST = fields.record({"scene": TEXT, "at": POINT})


def _host(node: Node, key: str, context: Context) -> tuple[Host, Span]:
    given: dict[str, Any] = (
        _HOST.read(node, key, context) if isinstance(node, Table) else {"scene": TEXT.read(node, key, context)}
    )
    if "scene" not in given:
        raise ReadError("`host` needs `scene`", node.span)
    return Host(given["scene"].removeprefix("res://"), given.get("at")), node.span


_PROJECTILE = fields.requiring(
    fields.record({"r": POSITIVE, "speed": POSITIVE, "density": POSITIVE, "gravity_scale": POSITIVE}), "r", "speed"
).then(lambda values: Projectile(**values))

TYPE_VALUES = fields.record(
    {
        **BODY_FIELDS,
        **VERSION_2_FIELDS,
        **WEIGHT_FIELDS,
        "mass": Field(_mass, {"anyOf": [POSITIVE.schema, _MASS_BY_MATERIAL.schema]}).about(
            "A mass, or one for each material, in place of density × area."
        ),
    }
)
_TYPE = fields.with_node(TYPE_VALUES)
_SCENERY = fields.record({"type": TEXT, "x": NUMBER, "y": NUMBER, "angle": NUMBER, **BODY_FIELDS, **VERSION_2_FIELDS})
_TYPES_FROM = fields.requiring(
    fields.record(
        {
            "file": TEXT.about("The game's file of code or data, relative to this config."),
            "table": TEXT.about("The name or path of the table in it. Default: the whole file."),
            **dict.fromkeys(
                ("points", "density", "friction", "breaks_at", "w", "h", "r"), TEXT.about("`$key` of an entry.")
            ),
        }
    ),
    "file",
)

CONFIG = fields.record(
    {
        "scalesling": VERSION,
        "levels": fields.list_of(TEXT).about("Globs for the level files, relative to this config."),
        "preset": fields.choice("preset", PRESETS).about("Which build of Science Birds its XML files are for."),
        "profile": fields.choice("profile", [*Profile])
        .then(Profile)
        .about("`exact` fails on any overlap or gap, and `playable` only on a collapse."),
        "unit": TEXT.about("What to call a length in messages."),
        "pixels_per_unit": POSITIVE.about("How many pixels a length is drawn as. The default limits follow it."),
        "mapping": Field(_mapping, {}).about("How to read the game's own level files."),
        "physics": fields.record(
            {
                "gravity": POSITIVE.about("Downward acceleration, in lengths a second squared."),
                "friction_mix": fields.choice("friction rule", [*FrictionMix])
                .then(FrictionMix)
                .about("A pair's friction, from its two: Box2D takes `sqrt` of the product, and Matter.js `min`."),
                "ground_friction": BODY_FIELDS["friction"].about("The ground's coefficient of friction."),
                "resting_gap": NOT_NEGATIVE.about("How far apart the engine's contact skin keeps resting bodies."),
                "game_step": POSITIVE.about("The longest step that the game ever takes, in seconds."),
                "continuous_collision": FLAG.about("True if the engine sweeps fast bodies, so that nothing tunnels."),
            }
        ),
        "engine": ENGINE,
        "limits": LIMITS,
        "bounds": BOUNDS,
        "scenery": fields.list_of(fields.with_node(_SCENERY)).about("Statics that the game adds to every level."),
        "host": Field(_host, {"anyOf": [TEXT.schema, _HOST.schema]}).about(
            "The scene that levels with no floor are put into. `at` replaces the position of their root."
        ),
        "held": fields.list_of(TEXT).about("Patterns for bodies that a script holds still. `!` marks one that is not."),
        "constants": fields.table_of(NUMBER).about("Names that a script takes from its surroundings."),
        "run": RUN.about("How to start the game. It is read only under `--run`."),
        "skip": fields.list_of(TEXT).about("Patterns for the names or node paths of objects that make no body."),
        "stars": fields.nullable(Field(_star_fractions, _FRACTIONS.schema)).about(
            "Each star's share of the board's points. With null, thresholds need only be reachable."
        ),
        "types": fields.table_of(_TYPE).about("New types of object, and changes to the built-in ones."),
        "types_from": fields.with_node(_TYPES_FROM).about("The game's own table of types, which is read on every run."),
        "exported": fields.record({"stars": TEXT, "points": TEXT, "shots": TEXT}).about(
            "In Godot or Unity, the scripts' properties that hold a level's stars and shots, and a body's points."
        ),
        "materials": fields.table_of(_TYPE).about("Science Birds materials; a type's own values come first."),
        "projectile": fields.nullable(_PROJECTILE).about("What the player fires, and its top speed."),
        "launcher": LAUNCHER,
        "shots": SHOTS,
        "bonus": fields.exact(0).about("The points for each shot that a win leaves unused."),
        "rules": fields.table_of(Field(_severity, {"enum": [*Severity, "off", False]}), WAIVABLE_RULE).about(
            "Severities that differ from the default."
        ),
    }
)


@dataclass(frozen=True, eq=False)
class Config:
    """A validated config: the values that it changes, and no others."""

    rule_names: Mapping[str, bool]
    """Every rule, and whether it can be waived."""
    source: Source = field(default_factory=lambda: Source(CONFIG_NAME, ""))
    values: Mapping[str, Any] = field(default_factory=dict)
    open_question: ConfigError | None = None
    open_types: Mapping[str, str] = field(default_factory=dict)
    """The TODO of each type that has one. It stops only the levels that need that type's size."""

    @property
    def folder(self) -> Path:
        return Path(self.source.path).parent

    @property
    def level_globs(self) -> tuple[str, ...] | None:
        return self.values.get("levels")

    @property
    def preset(self) -> str | None:
        return self.values.get("preset")

    @property
    def mapping(self) -> "FormatMapping | None":
        return self.values.get("mapping")

    def engine(self, chosen: str | None) -> GameEngine | None:
        """The engine to settle levels in, if any.

        `chosen` replaces the config's name for it, and keeps its other values.
        """
        values = {**(self.values.get("engine") or {}), **({"name": chosen} if chosen else {})}
        return GameEngine(**values, folder=str(self.folder.absolute()), is_trusted=bool(chosen)) if values else None

    def skips(self, *names: str) -> bool:
        return any(
            fnmatchcase(name, pattern) or name == pattern for pattern in self.values.get("skip", ()) for name in names
        )

    def holds(self, *names: str) -> bool | None:
        """What the last pattern of `held` that matches says of a body, if any does."""
        for pattern in reversed(self.values.get("held", ())):
            if any(fnmatchcase(name, own := pattern.removeprefix("!")) or name == own for name in names):
                return not pattern.startswith("!")
        return None

    @property
    def host(self) -> Host | None:
        """The scene that the config names as having the floor. Raises ConfigError if it is missing."""
        host, span = self.values.get("host", (None, FILE_START))
        if host and not (self.folder / host.path).is_file():
            raise ConfigError(self.source, f"the host, `{host.path}`, is no file beside this config", span)
        return host and Host(Path(os.path.normpath(self.folder / host.path)).as_posix(), host.at)

    def over(self, base: Settings) -> Settings:
        values = self.values
        scale = values.get("pixels_per_unit")
        limits = base.limits.per_pixel(1 / scale) if scale and base.unit == "px" else base.limits
        with errors_in(self.source, ConfigError):
            return replace(
                base,
                unit=values.get("unit", base.unit),
                profile=values.get("profile", base.profile),
                pixels_per_unit=scale,
                physics=replace(base.physics, **values.get("physics", {})),
                limits=limits.with_given(values.get("limits", {})),
                stars=values.get("stars", base.stars),
                types=_merge_types(base.types, values.get("types", {})),
                materials=_merge_types(base.materials, values.get("materials", {})),
                projectile=values.get("projectile", base.projectile),
                rules={**base.rules, **values.get("rules", {})},
            )


def _merge_types(
    base: Mapping[str, ObjectType], changes: Mapping[str, tuple[dict[str, Any], Node]]
) -> dict[str, ObjectType]:
    merged = dict(base)
    for name, (values, node) in changes.items():
        old = base.get(name, ObjectType())
        shape = shape_from(values, fields.as_table(node, name), old.shape)
        if shape is None and ("w" in values or "h" in values):
            raise ReadError(f"`{name}` needs both `w` and `h`", node.span)
        rest = {key: value for key, value in values.items() if key not in SHAPE_KEYS}
        merged[name] = type_over(old, ObjectType(shape, rest))
    return merged


def read_config(source: Source, rule_names: Mapping[str, bool]) -> Config:
    """Parse and validate a config. A key that still has a TODO is left out, and stops only what reads level files."""
    with errors_in(source, ConfigError):
        root, question = parse_yaml(source.text), None
        entries = root.entries if isinstance(root, Table) else {}
        open_types = dict(_take_type_todos(entries["types"].value)) if "types" in entries else {}
        for key, entry in list(entries.items()):
            if todo := next((node for node in scalars_in(entry.value) if node.text.startswith("TODO")), None):
                asked = todo.text.removeprefix("TODO").lstrip(": ") or "what belongs here?"
                question = question or ConfigError(source, f"this TODO is still open: {asked}", todo.span)
                if key == "run":
                    raise question
                del entries[key]
        return Config(
            rule_names, source, CONFIG.read(root, CONFIG_NAME, Context(rules=rule_names)), question, open_types
        )


def _take_type_todos(types: Node) -> Iterator[tuple[str, str]]:
    """Takes each TODO out of the table, and gives it with its type's name."""
    entries = types.entries if isinstance(types, Table) else {}
    for name, entry in entries.items():
        if text_of(entry.value).startswith("TODO"):
            entries[name] = entry._replace(value=Table(entry.value.span, {}))
            yield name, text_of(entry.value).removeprefix("TODO").lstrip(": ")


@cache
def preset_settings(name: str) -> Settings:
    preset = read_config(read_source(Path(__file__).with_name("presets") / f"{name}.yaml", ConfigError), {})
    return preset.over(preset_settings(preset.preset) if preset.preset else Settings(types={}))
