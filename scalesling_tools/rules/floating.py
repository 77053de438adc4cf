"""A loose object hangs in the air.

## What it measures
How far the object would drop straight down before it met a solid. It fires when that gap is over
`limits.drift` and no neighbours grip the object. A smaller gap is ordinary settling.

## Why it matters
The object drops as the level opens. It may break, kill a troll or knock the fort over, and score for the player.

## Example
```yaml
objects:
  - {id: crate, type: wood, x: 400, y: 540, w: 40, h: 40}
```

## Cure
Lower it by the gap, put back what it stood on, or make it `static` if it is meant to hang. If it misses a support
beside it, the finding names that support, and `fix --lower` leaves it alone.
```yaml
objects:
  - {id: crate, type: wood, x: 400, y: 580, w: 40, h: 40}
```

## Limits
What stands on a floating object is not reported too. Water holds nothing up. `gap` is null where nothing at
all lies below.
"""

from collections.abc import Iterator, Sequence

from scalesling_tools.model import wording
from scalesling_tools.model.evidence import Hover
from scalesling_tools.model.finding import Severity, SharedCause
from scalesling_tools.model.numbers import rounded, shown
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.rule import Concern, Family, Fault, Remedy, Rule, bodies_in, fault_of, grouped


def check(inspection: Inspection) -> Iterator[Fault]:
    return (fault_of(inspection.layout.item(found.body)) for found in inspection.floating)


def combine(inspection: Inspection, faults: Sequence[Fault]) -> Iterator[Fault]:
    level, layout, kept = inspection.level, inspection.layout, set(bodies_in(inspection, faults))
    hanging = sorted(
        (floating for floating in inspection.floating if floating.body in kept),
        key=lambda floating: layout.item(floating.body).index,
    )
    # Objects at one height over one thing are a row typed with one wrong number, or one missing floor.
    missed = inspection.missed_supports
    rows = grouped(
        hanging, lambda found: found.below and (shown(found.below.gap), found.below.body, missed.get(found.body))
    )
    for row in rows.values():
        items = [layout.item(found.body) for found in row]
        if below := row[0].below:
            gap = wording.length(level, below.gap, unlike=layout.limits.drift)
            where = f"{gap} above {layout.bodies[below.body].label} {wording.limit(level, layout.limits.drift)}"
            cure, row_cure = (f"lower {them} by {gap}, or put a support under {them}" for them in ("it", "them"))
            if (support := missed.get(row[0].body)) is not None:
                where += f", misses {wording.located(level, layout.item(support))}, and falls past it"
                cure = _way_onto(inspection, row[0].body, support)
                row_cure = "move them over their supports, or put supports under them"
        else:
            where = "with nothing below, not even the ground"
            cure, row_cure = "put a support under it", "put supports under them"
        names = wording.listed(wording.located(level, item) for item in items)
        shared_cause = SharedCause(f"{len(row)} objects hang {where}: {names}", row_cure) if len(row) > 1 else None
        for item, found in zip(items, row, strict=True):
            found_gap = rounded(found.below.gap) if found.below else None
            message, data = f"{item.label} hangs {where}", {"gap": found_gap}
            hover = Hover(found_gap, found.body in inspection.support.disturbed)
            yield Fault(item.origin.span, message, cure, (item.name,), data, shared_cause, found_gap, hover)


def _way_onto(inspection: Inspection, index: int, support: int) -> str:
    own, other = (inspection.layout.bodies[body].solid.bounds for body in (index, support))
    across, _ = own.gap_to(other)
    short = f", which it misses by {wording.length(inspection.level, abs(across))}" if across else ""
    return f"put a support under it, or move it onto {inspection.layout.bodies[support].label}{short}"


RULE: Rule = Rule(
    "floating",
    Severity.ERROR,
    __doc__,
    Concern.SUPPORT,
    check,
    (Family.SUPPORTS,),
    combine=combine,
    remedy=Remedy.LOWERING,
    implies_motion=True,
)
