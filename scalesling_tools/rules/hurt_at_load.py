"""Before any shot, the game's score changes, or a body loses health.

## What it measures
Under `--run`, the game's own numbers as the level opens and once it has come to rest. The score is `score` under `run`,
or else any number that is called a score. Health is a number called `health`, `hp` or `life` on a body or on its owner.

Without `--run`, the closing speed of each impact against the `hurt_at` of the objects in it. For Unity, `init` reads
that from the game's scripts.

## Why it matters
A drop too small to see can still count as a hit. The player starts with points that they did not earn, against a
target that is half dead.

## Example
A pig is typed 8 px above its roof. It lands hard enough to lose half its life, and that scores 1000.

## Cure
Close the gap or part the overlap that causes the hit, or have the game ignore hits until the first shot.

## Limits
A score that only a module can see is not found. A body that is destroyed is reported as `breaks-at-load`.
"""

from collections.abc import Iterator

from scalesling_tools.model import wording
from scalesling_tools.model.finding import Offer, Severity, SharedCause
from scalesling_tools.model.numbers import in_full, rounded, shown
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule


def check(inspection: Inspection) -> Iterator[Fault]:
    level, layout = inspection.level, inspection.layout
    yield from _in_our_model(inspection)
    if not (level.recorded and level.recorded.hurts and layout.movable):
        return
    tracks, hurts = inspection.settling.run.tracks, level.recorded.hurts
    scores = [f"the game's `{h.name}` goes from {shown(h.before)} to {shown(h.after)}" for h in hurts if not h.object]
    scores = [] if inspection.broken else scores[:1]
    for name, what, before, after in hurts:
        if name in layout.index_of and (index := layout.index_of[name]) in tracks and index not in inspection.broken:
            lost = f"the `{what}` of {layout.item(index).label} drops from {shown(before)} to {shown(after)}"
            yield _fault(inspection, index, ", and ".join([lost, *scores]), before - after)
            scores = []
    if scores:
        yield _fault(inspection, max(tracks, key=lambda index: tracks[index].peak), scores[0], None)


def _in_our_model(inspection: Inspection) -> Iterator[Fault]:
    layout = inspection.layout
    hurt = sorted(inspection.hurt.items(), key=lambda pair: (-rounded(pair[1].speed), pair[0]))
    shared = None
    for index, (speed, other) in hurt:
        item, cure = layout.item(index), "close the gap that causes the hit"
        message = (
            f"{item.label} is hurt as the level opens: it meets {layout.bodies[other].label} at "
            f"{wording.length(inspection.level, speed, item.hurt_at)}/s, and is hurt from {in_full(item.hurt_at or 0)}"
        )
        if len(hurt) > 1 and not shared:
            others = wording.listed(layout.item(body).label for body, _ in hurt[1:])
            shared = SharedCause(f"{message}; the same goes for {others}", cure, item.origin.span)
        data = {"speed": rounded(speed)}
        yield Fault(item.origin.span, message, cure, (item.name,), data, shared, rounded(speed), offer=Offer.LOWER)


def _fault(inspection: Inspection, index: int, what: str, loss: float | None) -> Fault:
    item, cure = inspection.layout.item(index), "close the gap that causes the hit, or ignore hits until the first shot"
    if (drop := inspection.settling.run.tracks[index].peak) > inspection.layout.tolerances.visible_move:
        cure = f"{item.label} moves {wording.length(inspection.level, drop)} as the level opens: {cure}"
    return Fault(item.origin.span, f"before any shot, {what}", cure, (item.name,), measure=loss and rounded(loss))


RULE = Rule("hurt-at-load", Severity.WARNING, __doc__, Concern.DAMAGE, check, (Family.SETTLE,))
