"""Things drop or shift into place as the level opens, and nothing worse happens.

## What it measures
Under `profile: playable`, it stands in for the `overlap`, `floating`, `unsupported`, `drift` and `not-at-rest`
findings of a structure that ends as it was drawn: its pieces close small gaps, or drop together onto the floor. It
names the largest fault, on that fault's line, and the object that moves most.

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
from dataclasses import replace

from scalesling_tools.model import wording
from scalesling_tools.model.finding import Offer, Severity
from scalesling_tools.model.numbers import rounded
from scalesling_tools.model.source import Span
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.motion_causes import explain_motion
from scalesling_tools.rules.rule import Concern, Fault, Rule


def combine(inspection: Inspection, faults: Sequence[Fault]) -> Iterator[Fault]:
    """Give the bodies that settle one shared message, which names the largest cause."""
    level, layout, tracks = inspection.level, inspection.layout, inspection.settling.run.tracks
    bodies = {layout.index_of.get(name) for fault in faults for name in fault.objects}
    worst = max(sorted(tracks.keys() & bodies), key=lambda index: rounded(tracks[index].peak))
    item, peak = layout.item(worst), rounded(tracks[worst].peak)
    causes = sorted((fault for fault in faults if fault.message), key=lambda fault: -(fault.measure or 0))
    if causes:
        span, objects, said, cure = _from_causes(causes)
    else:
        span, objects, (said, cure, _) = item.origin.span, (), explain_motion(inspection, [worst])
    parts = [said] if said else []
    if peak > layout.tolerances.visible_move or not parts:
        goes_on = ", and has not stopped" if tracks[worst].speed > layout.tolerances.visible_speed else ""
        parts.append(f"{item.label} moves most, by {wording.length(level, peak)}{goes_on}")
    if (opinion := inspection.second_opinion_on(worst)) and not opinion.falls:
        parts.append(f"it stays up {opinion.count_in_words}")
    when = "as it opens"
    if worst in layout.sleepers and peak <= layout.tolerances.visible_move:
        when = f"when {item.label}, which starts asleep, is woken"
    movement = inspection.movement_of([worst], peak, lists_all=False)
    yield Fault(
        span,
        f"the level settles {when}: {'; '.join(parts)}",
        cure,
        tuple(name for name in dict.fromkeys((item.name, *objects)) if name in level.by_name),
        {"drift": rounded(tracks[worst].drift), "peak_drift": peak},
        measure=peak,
        evidence=replace(movement, is_slight=peak < layout.tolerances.block_size / 2),
        offer=Offer.SETTLE,
        tells_outcome=True,
    )


def _from_causes(causes: Sequence[Fault]) -> tuple[Span, tuple[str, ...], str, str]:
    """The line, the objects, the words and the cure of the largest cause. The cure says where to find the others."""
    first, told = causes[0], causes[0].shared_cause or causes[0]
    span = (first.shared_cause and first.shared_cause.at) or first.span
    others = len({fault.shared_cause or fault.objects for fault in causes}) - 1
    more = (
        f"; `scalesling check --profile exact` lists {wording.counted(others, 'more fault')} to cure" if others else ""
    )
    return span, first.objects, told.message, told.cure + more


RULE: Rule = Rule("settles", Severity.WARNING, __doc__, Concern.MOVEMENT, combine=combine, settling_cures=True)
