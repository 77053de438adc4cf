"""The configured engine has no such shape or joint, so something like it was run.

## What it measures
Whether the engine can represent all of the level. Matter.js, and Phaser's copy of it, has no rope, no weld, no shape
without thickness, one friction for a whole body, and one drag for speed and spin. It fires once for each of these.

## Why it matters
The game has to make do in some way too. If its way is another, the engine's result here may not be the game's.

## Example
A sign that hangs on a rope, under `engine: matter`.

## Cure
If the game does as the finding says, turn the rule off in the config.

## Limits
A concave polygon is always built from convex pieces. A game that hands one to Planck whole gets its hull;
`scalesling bodies --against` shows that.
"""

from collections.abc import Iterator, Sequence

from scalesling_tools.model.evidence import Remark
from scalesling_tools.model.finding import Severity
from scalesling_tools.model.objects import Joint, LevelObject
from scalesling_tools.model.shapes import Edges, Terrain, parts_of
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule, grouped

_STAND_INS = {
    "rope": "has no rope, so a constraint that goes limp while slack stands in",
    "weld": "has no weld, so two pins stand in",
    "spring": "is given no spring, so a rod stands in",
    "slider": "is given no slider, so a hinge stands in",
    "motor": "is given no motor, so a weld stands in for one that holds still, and a free hinge for one that turns",
    "turn limits": "is given no limits on a hinge, so a free hinge stands in",
    "edges": "has no edges, so boxes 1 px thick stand in",
    "part friction": "has one friction for a whole body, so that of the first part stands in",
    "angular drag": "has one drag for speed and spin, so `linear_drag` stands in for `angular_drag`",
}


def check(inspection: Inspection) -> Iterator[Fault]:
    level, engine = inspection.level, inspection.level.settings.engine
    if not engine:
        return
    uses: list[tuple[Joint | LevelObject, str]] = [(joint, joint.type) for joint in level.joints]
    uses += [(joint, "motor") for joint in level.joints if joint.motor]
    uses += [(joint, "turn limits") for joint in level.joints if joint.turn_limits]
    uses += [(item, feature) for item in level.objects if not item.sensor for feature in _features(item)]
    for owner, feature in uses:
        if feature in engine.kind.lacks:
            lack = _STAND_INS[feature]
            cure = f"if the game does the same, add `rules: {{{RULE.name}: off}}` to scalesling.yaml"
            yield Fault(owner.origin.span, f"{engine.name} {lack}", cure, evidence=Remark(), also_about=(owner,))


def combine(inspection: Inspection, faults: Sequence[Fault]) -> Iterator[Fault]:
    return (first for first, *_ in grouped(faults, lambda fault: fault.message).values())


def _features(item: LevelObject) -> Iterator[str]:
    parts = () if isinstance(item.shape, Terrain) else parts_of(item.shape)
    if any(isinstance(part.shape, Edges) for part in parts):
        yield "edges"
    if len({item.friction if part.friction is None else part.friction for part in parts}) > 1:
        yield "part friction"
    if item.loose and item.angular_drag != item.linear_drag:
        yield "angular drag"


RULE: Rule = Rule("engine-stand-in", Severity.WARNING, __doc__, Concern.GAME, check, (Family.SETTLE,), combine=combine)
