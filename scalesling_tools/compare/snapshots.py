"""What `diff` keeps of one version of a level. Unlike a level, it can be sent between processes."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from enum import Enum
from fractions import Fraction
from typing import NamedTuple

from scalesling_tools.geometry.broad_phase import near_pairs
from scalesling_tools.geometry.clearance import clearance
from scalesling_tools.geometry.layout import Layout
from scalesling_tools.geometry.poses import Pose
from scalesling_tools.model.level import Ground, Level
from scalesling_tools.model.numbers import in_full
from scalesling_tools.model.objects import Joint, LevelObject
from scalesling_tools.model.report import Report
from scalesling_tools.model.source import Span
from scalesling_tools.physics.inspection.inspection import Inspection

# In blocks: an object this close above another counts as resting on it.
_LARGEST_GAP = 0.25


class ReplayedWin(NamedTuple):
    """What came of firing the shots of a level's saved win."""

    won: bool
    stars: int = 0
    score: float = 0


@dataclass(frozen=True)
class Snapshot:
    """One version of a level: its report, objects, joints and settings, and whether its saved win holds."""

    report: Report
    is_read: bool = False
    """False for a file that could not be read as a level. It then has nothing but its report."""
    objects: tuple[LevelObject, ...] = ()
    joints: tuple[Joint, ...] = ()
    ground: Ground | None = None
    y_up: bool = False
    settings: Mapping[str, str] = field(default_factory=dict)
    """Every value of the level that belongs to no object, in words, by its name."""
    lines: Mapping[Span, tuple[str, int]] = field(default_factory=dict)
    """The file and line of each object and joint."""
    rests_on: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    """For each loose object whose supports are known, their labels."""
    ends: Mapping[int, Pose] = field(default_factory=dict)
    """Where each object that moves past the drift limit comes to rest."""
    win: ReplayedWin | None = None


def snapshot_of(inspection: Inspection, report: Report, win: ReplayedWin | None) -> Snapshot:
    level, layout = inspection.level, inspection.layout
    spans = [*(item.origin.span for item in level.objects), *(joint.origin.span for joint in level.joints)]
    tracks = inspection.settling.run.tracks if inspection.simulated else {}
    return Snapshot(
        report=report,
        is_read=True,
        objects=level.objects,
        joints=level.joints,
        ground=level.ground,
        y_up=level.notation.y_up,
        settings={name: in_words(value) for name, value in _settings_of(level)},
        lines={span: (span.file or level.path, level.line_of(span)) for span in spans},
        rests_on=_supports_of(layout),
        ends={
            layout.item(index).index: track.end for index, track in tracks.items() if track.drift > layout.limits.drift
        },
        win=win,
    )


def in_words(value: object) -> str:
    """A value as a level file would give it. Numbers lose their float noise, so equal words mean equal values."""
    match value:
        case None | () | "":
            return "none"
        case bool():
            return str(value).lower()
        case float() | Fraction():
            return in_full(float(f"{float(value):.6g}"))
        case Enum():
            return str(value.value)
        case frozenset():
            return in_words(sorted(value))
        case tuple() | list():
            return f"[{', '.join(map(in_words, value))}]"
    return str(value)


def _supports_of(layout: Layout) -> dict[int, tuple[str, ...]]:
    """What lies just under each loose object. A block that was dragged into place is seldom exactly on it."""
    bodies, reach = layout.bodies, _LARGEST_GAP * layout.tolerances.block_size
    under: dict[int, list[str]] = {index: [] for index in layout.movable}
    for pair in near_pairs([body.solid.bounds for body in bodies], reach):
        for upper, lower in (pair, pair[::-1]):
            may_rest = upper in under and not layout.passes(upper, lower)
            if may_rest and clearance(bodies[upper].solid, bodies[lower].solid, layout.tolerances) <= reach:
                under[upper].append(bodies[lower].label)
    return {
        layout.item(index).index: tuple(sorted(labels))
        for index, labels in under.items()
        if labels or index not in layout.jointed
    }


def _settings_of(level: Level) -> Iterator[tuple[str, object]]:
    settings, ground, up = level.settings, level.ground, -1 if level.notation.y_up else 1
    yield "ground", ground and ground.y * up
    if ground and any(map(math.isfinite, (ground.left, ground.right))):
        yield "the ground's ends", (ground.left, ground.right)
    yield "stars", level.stars and level.stars.thresholds
    yield "shots", level.shots
    yield "shot_bonus", level.shot_bonus
    yield "launcher", level.launcher and (level.launcher.point[0], level.launcher.point[1] * up)
    yield "world", level.world and level.world[:4]
    yield "allow", level.allow
    yield "profile", settings.profile
    for key in fields(settings.physics):
        if key.name != "built_on" and (ground or key.name != "ground_friction"):
            yield key.name, getattr(settings.physics, key.name)
    for key in fields(settings.projectile) if settings.projectile else ():
        yield f"projectile.{key.name}", getattr(settings.projectile, key.name)
    for name in settings.limits.given:
        yield f"limits.{name}", getattr(settings.limits, name)
    for rule, severity in settings.rules.items():
        yield f"rules.{rule}", severity or "off"
