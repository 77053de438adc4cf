"""The level stands as it first opens, and falls when it is woken.

## What it measures
Bodies that start asleep stay where they are until something touches them. The level is simulated again with all of them
awake, and this fires for each sleeper that then hangs in the air, has too little under it, or falls.

## Why it matters
The first shot that comes near brings down what it never hit, and scores for it.

## Example
```yaml
scalesling: 2
objects:
  - {id: keg, type: wood, x: 400, y: 400, w: 40, h: 40, asleep: true}
```

## Cure
Put it where it can stand. If it is meant to hang until it is hit, add `allow: [sometimes-falls]` to it.
```yaml
scalesling: 2
objects:
  - {id: keg, type: wood, x: 400, y: 580, w: 40, h: 40, asleep: true}
```

## Limits
Under `--run` the woken level is simulated in our model, from the bodies that the game built.
"""

from collections.abc import Iterator
from dataclasses import replace

from scalesling_tools.model.finding import Severity
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules import floating, unsupported
from scalesling_tools.rules.drift import fall_in_words
from scalesling_tools.rules.motion_causes import explain_motion
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule, fault_of


def check(inspection: Inspection) -> Iterator[Fault]:
    layout = inspection.layout
    asleep = {layout.item(index).name for index in layout.sleepers if index not in inspection.fallen}
    if not asleep:
        return
    objects = tuple(replace(item, asleep=False) for item in inspection.level.objects)
    woken = Inspection(replace(inspection.level, objects=objects, recorded=None))
    explained = set()
    for cause in (*floating.combine(woken, list(floating.check(woken))), *unsupported.check(woken)):
        index = woken.layout.index_of[cause.objects[0]]
        if cause.objects[0] in asleep and (index in woken.fallen or woken.aftermath.goes_too_far(index)):
            explained.add(woken.island_of[index])
            message = f"{cause.message}; it starts asleep, and falls when it is woken"
            yield replace(cause, message=message, shared_cause=None)
    for index, fall in woken.fallen.items():
        item = woken.layout.item(index)
        if item.name in asleep and woken.island_of[index] not in explained:
            explained.add(woken.island_of[index])
            message = f"{item.label} starts asleep, and when it is woken it {fall_in_words(woken, fall)}"
            yield replace(fault_of(item), message=message, cure=explain_motion(woken, [index]).cure)


RULE = Rule("sometimes-falls", Severity.WARNING, __doc__, Concern.MARGIN, check, (Family.SUPPORTS, Family.SETTLE))
