"""A check reached no answer for this level.

## What it measures
Whether every measurement finished. It fires when a solver gives up or would take too long, when the process
checking the level dies, and when the blocks are so much smaller than the limits that any fall would pass.

## Why it matters
A level that was never checked must not look like one that passed.

## Example
A structure of thousands of blocks that statics holds up and the simulation does not, and that is too large to
simulate more finely.

## Cure
Fix the level's other findings, and look for extreme sizes or densities. Make scenery that never falls `static`.
For a level in metres, set `pixels_per_unit` and `physics.gravity` in the config.

## Limits
This rule cannot be waived or put in a baseline.
"""

from collections.abc import Iterator

from scalesling_tools.inspection.inspection import Inspection
from scalesling_tools.model.finding import Severity
from scalesling_tools.model.numbers import in_full, shown
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule


def check(inspection: Inspection) -> Iterator[Fault]:
    if inspection.limits_are_blind:
        scene = inspection.scene
        yield Fault(
            min(scene.item(index).origin.span for index in scene.loose),
            f"the blocks are about {shown(scene.tolerances.block_size)} across, too small to be pixels, so the drift "
            f"limit of {in_full(scene.limits.drift)} would pass any fall",
            "set `pixels_per_unit` and `physics.gravity` in scalesling.yaml",
        )


RULE = Rule(
    "not-checked",
    Severity.ERROR,
    __doc__,
    Concern.CHECKING,
    check,
    (Family.OVERLAPS, Family.SUPPORTS, Family.SETTLE),
    recordable=False,
)
