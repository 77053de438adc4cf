"""Adds to a level the ground and fixed pieces that the config says the game's code creates."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from scalesling_tools.config.config import HELD_BY_CONFIG, Config
from scalesling_tools.config.fields import fields
from scalesling_tools.config.fields.body import shape_from
from scalesling_tools.config.fields.keys import require
from scalesling_tools.config.fields.shared import world_of
from scalesling_tools.geometry.transforms import upside_down
from scalesling_tools.model.errors import ConfigError
from scalesling_tools.model.level import Launcher, Level
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.settings import ObjectType, Settings
from scalesling_tools.model.source import Origin, Source
from scalesling_tools.readers.objects import make_object
from scalesling_tools.syntax.nodes import Node, ReadError, errors_in


def with_surroundings(level: Level, config: Config) -> Level:
    if (launcher := config.values.get("launcher")) and (level.launcher is None or level.launcher.implied):
        x, y = launcher.point
        level = replace(level, launcher=Launcher((x, 0.0 - y if level.notation.y_up else y)))
    if "shots" in config.values or "bonus" in config.values:
        shots = config.values.get("shots") if level.shots is None else level.shots
        level = replace(level, shots=shots, shot_bonus=level.shot_bonus or config.values.get("bonus", Fraction(0)))
    if "bounds" in config.values and (level.world is None or level.world.implied):
        sides, node = config.values["bounds"]
        with errors_in(config.source, ConfigError):
            level = replace(level, world=world_of(sides, node, level.notation.y_up))
    if "held" in config.values and not (level.notation.from_editor or level.recorded):
        held = (
            replace(item, held=HELD_BY_CONFIG) if item.loose and config.holds(item.name, item.type) else item
            for item in level.objects
        )
        level = replace(level, objects=tuple(held))
    if (scenery := config.values.get("scenery")) and not level.recorded:
        settings = replace(level.settings, types={**config.over(Settings()).types, **level.settings.types})
        with errors_in(config.source, ConfigError):
            added = [
                _piece(level, rank, values, node, settings, config.source)
                for rank, (values, node) in enumerate(scenery)
            ]
        level = replace(
            level, objects=(*level.objects, *added), sources={**level.sources, config.source.path: config.source}
        )
    return level


def _piece(
    level: Level, rank: int, values: dict[str, Any], node: Node, settings: Settings, config: Source
) -> LevelObject:
    table, name = fields.as_table(node, "scenery"), values.get("type", "platform")
    require(table, ("x", "y"), "this scenery", values)
    kind = settings.types.get(name, ObjectType(None, {"friction": settings.physics.ground_friction}))
    shape = shape_from(values, table, kind.shape)
    if shape is None:
        raise ReadError("this scenery has no shape: give `w` and `h`, or `r`, `vertices` or `edges`", node.span)
    values = values | {"type": name, "static": True, "id": f"scenery[{rank}]"}
    if level.notation.y_up:
        values, shape = values | {key: 0.0 - values.get(key, 0) for key in ("y", "angle")}, upside_down(shape)
    origin = Origin(node.span._replace(file=config.path))
    return make_object(len(level.objects) + rank, values, shape, origin, replace(settings, types={name: kind}))
