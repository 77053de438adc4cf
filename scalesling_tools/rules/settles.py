"""Things drop or shift into place as the level opens, and nothing worse happens.

## What it measures
Under `profile: playable`, it stands in for the `overlap`, `floating`, `unsupported`, `drift` and `not-at-rest`
findings of a structure that does not collapse: no object turns past `limits.turn` or moves further than `limits.fall`,
no round one drops that far, and nothing leaves the world or breaks. It names the object that moves most.

## Why it matters
The player sees the fort twitch. That is harmless in most games, but the level is not quite the one that was typed.

## Example
The crate was dragged roughly into place.
```yaml
objects:
  - {id: crate, type: wood, x: 400, y: 562.5, w: 40, h: 40, angle: 2}
```

## Cure
`scalesling fix --settle` writes where each object comes to rest. To live with it, add `allow: [settles]` to the level.
```yaml
objects:
  - {id: crate, type: wood, x: 400, y: 580, w: 40, h: 40, angle: 0}
```

## Limits
A fall that has not begun to show when the time is up is an error only under `exact`.
"""

from collections.abc import Iterator, Sequence

from scalesling_tools.inspection.inspection import Inspection
from scalesling_tools.model import wording
from scalesling_tools.model.finding import Offer, Severity
from scalesling_tools.model.numbers import rounded
from scalesling_tools.rules.rule import Concern, Fault, Rule, bodies_in


def combine(inspection: Inspection, faults: Sequence[Fault]) -> Iterator[Fault]:
    """The profile supplies the faults: one for each body of the structures that settle."""
    layout, tracks = inspection.layout, inspection.settling.run.tracks
    worst = max(sorted(bodies_in(inspection, faults)), key=lambda index: rounded(tracks[index].peak))
    item, peak = layout.item(worst), rounded(tracks[worst].peak)
    message = f"the level settles as it opens: {item.label} moves most, by {wording.length(inspection.level, peak)}"
    if tracks[worst].speed > layout.tolerances.visible_speed:
        message += ", and has not stopped"
    move = tracks[worst].end.x - item.x, tracks[worst].end.y - item.y
    dx, dy = (each if abs(each) > layout.tolerances.visible_move / 2 else 0 for each in move)
    shift = wording.shift(inspection.level, (dx, dy))
    yield Fault(
        item.origin.span,
        message,
        f"move it {shift}" if shift else "close the gaps and overlaps around it",
        (item.name,),
        {"drift": rounded(tracks[worst].drift), "peak_drift": peak},
        measure=peak,
        evidence=inspection.movement_of([worst], peak, lists_all=False),
        offer=Offer.SETTLE,
    )


RULE: Rule = Rule("settles", Severity.WARNING, __doc__, Concern.MOVEMENT, combine=combine, settling_cures=True)
