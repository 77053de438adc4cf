"""Something can pass right through a solid between two of the game's steps.

## What it measures
How far the config's `projectile` travels in `physics.game_step`, the longest step that the game ever takes (1/60 s
if not given). Once a body's centre passes a solid's middle, the engine pushes it out of the far side, so it
crosses when that travel is more than its radius plus half the solid's thickness. The same test is made for each
loose object falling from its height onto a static below it. Objects of one type share one finding.

## Why it matters
On a slow frame the shot goes through the wall, or a troll through the platform that it should have landed on.

## Example
With `projectile: {r: 10, speed: 960}` at 60 steps a second, a shot moves 16 px a step and can cross a 10 px wall.
At 15 px a step it cannot.

## Cure
Clamp the step, lower the speed or thicken the solid: the finding gives the value of each that is safe. If the
engine sweeps fast bodies, set `physics.continuous_collision: true`.

## Limits
Nothing is reported without a `projectile` or a `game_step`. A solid's thickness is its narrowest width, and
touching neighbours are not counted towards it.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from scalesling_tools.geometry.broad_phase import near_pairs
from scalesling_tools.geometry.clearance import clearance
from scalesling_tools.geometry.layout import Layout
from scalesling_tools.model import wording
from scalesling_tools.model.finding import Severity
from scalesling_tools.model.numbers import rounded, shown
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.properties import Filter
from scalesling_tools.model.settings import Projectile
from scalesling_tools.model.tolerances import ROUNDING
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.rule import Concern, Fault, Rule, grouped

_USUAL_STEP = 1 / 60


class _Threat(NamedTuple):
    """A mover that may hit a solid."""

    solid: LevelObject
    thickness: float
    speed: float
    radius: float
    faller: LevelObject | None = None

    @property
    def longest_safe_step(self) -> float:
        return (self.radius + self.thickness / 2) / self.speed


def check(inspection: Inspection) -> Iterator[Fault]:
    settings = inspection.level.settings
    if settings.physics.continuous_collision or not (settings.projectile or settings.physics.game_step):
        return
    step = settings.physics.game_step or _USUAL_STEP
    threats = sorted(
        _threats(inspection.layout, settings.projectile),
        key=lambda threat: (threat.longest_safe_step, threat.solid.index),
    )
    yield from (
        _fault(inspection, threat, step) for threat in threats if step > threat.longest_safe_step * (1 + ROUNDING)
    )


def combine(inspection: Inspection, faults: Sequence[Fault]) -> Iterator[Fault]:
    by_name = inspection.level.by_name
    for alike in grouped(faults, lambda fault: by_name[fault.objects[0]].type).values():
        names = tuple(dict.fromkeys(fault.objects[0] for fault in alike))
        also = f"; {wording.listed(by_name[name].label for name in names[1:])} can be crossed too" if names[1:] else ""
        yield replace(alike[0], message=alike[0].message + also, objects=names)


def _threats(layout: Layout, projectile: Projectile | None) -> Iterator[_Threat]:
    for body in layout.bodies:
        if projectile and body.item and body.filter.meets(Filter()):
            yield _Threat(body.item, body.solid.figure.thickness, projectile.speed, projectile.r)
    columns = [
        body.solid.bounds._replace(bottom=math.inf) if body.loose else body.solid.bounds for body in layout.bodies
    ]
    for pair in near_pairs(columns, 0):
        lower, upper = sorted(pair, key=lambda index: layout.bodies[index].loose)
        faller, ledge = layout.bodies[upper], layout.bodies[lower]
        if faller.item and ledge.item and faller.loose and not ledge.loose and upper not in layout.jointed:
            drop = 0 if layout.passes(*pair) else clearance(faller.solid, ledge.solid, layout.tolerances)
            if 0 < drop < math.inf and faller.weight > 0:
                speed = math.sqrt(2 * layout.physics.gravity * faller.item.gravity_scale * drop)
                height = faller.solid.bounds.bottom - faller.solid.bounds.top
                yield _Threat(ledge.item, ledge.solid.figure.thickness, speed, height / 2, faller.item)


def _fault(inspection: Inspection, worst: _Threat, step: float) -> Fault:
    level = inspection.level
    travel = worst.speed * step
    mover = f"{worst.faller.label}, falling from its height," if worst.faller else "the projectile"
    message = f"{mover} moves {wording.length(level, travel)} in a step of {shown(step)} s, and can cross "
    message += f"{worst.solid.label}, which is {wording.length(level, worst.thickness)} thick"
    cures = [f"clamp the step to {_down(worst.longest_safe_step)} s"]
    if not worst.faller:
        cures.append(f"keep the speed to {_down(worst.longest_safe_step * worst.speed / step)} {level.settings.unit}/s")
    cures.append(f"or make it {_down(-2 * (travel - worst.radius)).lstrip('-')} {level.settings.unit} thick")
    data = {"thickness": rounded(worst.thickness)}
    return Fault(
        worst.solid.origin.span,
        message,
        ", ".join(cures),
        (worst.solid.name,),
        data,
        measure=rounded(step / worst.longest_safe_step),
        also_about=(worst.faller,) if worst.faller else (),
    )


def _down(value: float) -> str:
    """Rounded down to three digits, so that advice is on the safe side."""
    unit = 10.0 ** (math.floor(math.log10(abs(value))) - 2)
    return shown(math.floor(round(value / unit, 6)) * unit)


RULE: Rule = Rule("tunnelling", Severity.WARNING, __doc__, Concern.GAME, check, combine=combine)
