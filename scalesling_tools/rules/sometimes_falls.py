"""The level stands as it first opens, and not on some other opening.

## What it measures
Bodies that start asleep stay where they are until something touches them. The level is simulated again with all of them
awake, and this fires for each sleeper that then hangs in the air, has too little under it, or falls.
So it is for a scene whose blocks are all frozen until a script releases them.

Under `playable`, a collapse that statics does not prove is run again: a Unity level in Box2D, if that is installed, in
20 orders of creation, and any other in our simulation, with small disturbances. This fires if it falls in only some.

Under `--run` each level is also restarted, by the game's own button, its R key or its scene. If the game's step follows
the time that a frame takes, it is given one frame of 1 s. If it reads the window's size, it is opened at 800 × 600 and
at 1920 × 1080.

## Why it matters
The first shot that comes near brings down what it never hit. Or the fort falls for a player whose screen is wider or
whose machine is slower than the author's.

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

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from scalesling_tools.model import wording
from scalesling_tools.model.finding import Offer, Severity, SharedCause
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.roles import patterns_for
from scalesling_tools.model.settings import Profile
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules import floating, unsupported
from scalesling_tools.rules.drift import fall_in_words
from scalesling_tools.rules.motion_causes import explain_motion
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule, fault_of

# A restart may add a fresh bird to those that are there, but not half as many bodies again.
_MANY_MORE = 1.5
_CURES = {
    "restart": "have a restart remove every body of the last try, and reset whatever built them",
    "frame": "cap the step that the physics takes, as with `min(dt, 1 / 30)`, or use a fixed step",
    "window": "place the floor and the fort by the same measure: both by the window's size, or neither",
}


def check(inspection: Inspection) -> Iterator[Fault]:
    yield from _when_woken(inspection)
    yield from _in_some_runs(inspection)
    level = inspection.level
    for when, retry in level.retries if level.recorded else ():
        cure = next(cure for word, cure in _CURES.items() if word in when)
        if fault := _on_retry(inspection, Inspection(replace(retry, settings=level.settings))):
            yield replace(fault, message=f"{when}, {fault.message}", cure=cure)


def _in_some_runs(inspection: Inspection) -> Iterator[Fault]:
    is_run_again = inspection.level.settings.profile is Profile.PLAYABLE and inspection.simulated
    for opinion in inspection.second_opinions if is_run_again else ():
        if 0 < len(opinion.falls) < opinion.runs:
            index, fall = opinion.falls[0]
            item = inspection.layout.item(index)
            yield replace(
                fault_of(item),
                message=f"the level collapses {opinion.count_in_words}: {item.label} {fall_in_words(inspection, fall)}",
                cure=explain_motion(inspection, [index]).cure,
                data={"falls": len(opinion.falls), "runs": opinion.runs},
                measure=len(opinion.falls) / opinion.runs,
                offer=Offer.SETTLE,
            )


def _on_retry(first: Inspection, again: Inspection) -> Fault | None:
    before, after = (
        [inspection.layout.item(index) for index in inspection.layout.movable] for inspection in (first, again)
    )
    if before and len(after) >= _MANY_MORE * len(before) + 1:
        count = "every piece is there twice" if len(after) == 2 * len(before) else "pieces of the last try are left"
        return replace(fault_of(before[0]), message=f"{count}: {len(after)} loose bodies, and not {len(before)}")
    if first.fallen or not again.fallen:
        return None
    index, fall = next(iter(again.fallen.items()))
    item = again.layout.item(index)
    known = (item.name,) if item.name in first.level.by_name else ()
    return Fault(item.origin.span, f"the level collapses: {item.label} {fall_in_words(again, fall)}", objects=known)


def _when_woken(inspection: Inspection) -> Iterator[Fault]:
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
            item = woken.layout.item(index)
            state, release = _waiting_words(item)
            message = f"{cause.message}; it {state}, and falls when it is {release}"
            yield replace(cause, message=message, cure=cause.cure + _release_advice(item), shared_cause=None)
    for index, fall in woken.fallen.items():
        item = woken.layout.item(index)
        if item.name in asleep and woken.island_of[index] not in explained:
            explained.add(woken.island_of[index])
            state, release = _waiting_words(item)
            message = f"{item.label} {state}, and when it is {release} it {fall_in_words(woken, fall)}"
            yield replace(
                fault_of(item), message=message, cure=explain_motion(woken, [index]).cure + _release_advice(item)
            )


def _waiting_words(item: LevelObject) -> tuple[str, str]:
    return ("starts frozen", "released") if item.origin.waits_for_start else ("starts asleep", "woken")


def _release_advice(item: LevelObject) -> str:
    if not item.origin.waits_for_start:
        return ""
    not_held = json.dumps([f"!{pattern}" for pattern in patterns_for([item], ())], ensure_ascii=False)
    return f". To judge the level as released, add `held: {not_held}` to scalesling.yaml"


def combine(inspection: Inspection, faults: Sequence[Fault]) -> Iterator[Fault]:
    """A level that is meant to fall once it is released gets one message, and not one for each block."""
    objects = inspection.level.by_name
    released = [fault for fault in faults if fault.objects and objects[fault.objects[0]].origin.waits_for_start]
    shared = None
    if len(released) > 1:
        others = wording.listed(objects[fault.objects[0]].label for fault in released[1:])
        shared = SharedCause(f"{released[0].message}; the same goes for {others}", released[0].cure)
    return (replace(fault, shared_cause=shared) if fault in released else fault for fault in faults)


RULE = Rule(
    "sometimes-falls",
    Severity.WARNING,
    __doc__,
    Concern.MARGIN,
    check,
    (Family.SUPPORTS, Family.SETTLE),
    combine=combine,
)
