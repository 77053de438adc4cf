"""Something that could be solid was not read, or not understood.

## What it measures
Whether every body of the level is known. It fires on the line of a missing tileset or prefab, a kind of shape or
joint that is not modelled, or an expression that only running the game would settle. It is an error where
the level names a scene or prefab that the project has not got, since the game then lacks that piece too.

## Why it matters
The missing piece may be what holds the fort up. So a fault that it could explain is only a warning, and that
structure has no say in the outcome and is not fixed. It could explain one if it is near, is joined to it, or could be
anywhere. Every other fault stays an error. A level with no structure left to judge is `not-checked`.

## Example
A map that is not a side view.
```xml
<map orientation="isometric" width="9" height="9" tilewidth="32" tileheight="32">
  <objectgroup><object type="wood" x="64" y="256" width="32" height="32"/></objectgroup>
</map>
```

## Cure
Supply what is missing, or if it makes no body, skip it. The finding says how.
```xml
<map orientation="orthogonal" width="9" height="9" tilewidth="32" tileheight="32">
  <objectgroup><object type="wood" x="64" y="256" width="32" height="32"/></objectgroup>
</map>
```

## Limits
A piece whose place is known, and not its size, is taken to reach 50 blocks each way, and to be under anything that
falls out of the world. Where this rule is waived, the other findings are errors again, and are still not fixed.
"""

from collections.abc import Iterator

from scalesling_tools.model import wording
from scalesling_tools.model.evidence import Remark
from scalesling_tools.model.finding import Severity, SharedCause
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule, grouped


def check(inspection: Inspection) -> Iterator[Fault]:
    alike = grouped(inspection.level.unread, lambda each: each.why)
    for rank, unread in enumerate(inspection.level.unread):
        shared = None
        if unread.why and len(names := [each.name or "" for each in alike[unread.why]]) > 1:
            state = "missing from the level" if unread.is_lost else "not fully read"
            shared = SharedCause(f"{wording.listed(names)} are {state}: {unread.why}", alike[unread.why][0].cure)
        yield Fault(
            unread.span,
            unread.message,
            unread.cure,
            shared_cause=shared,
            evidence=Remark(unread.name, rank),
            loses_a_piece=unread.is_lost,
        )


RULE = Rule("partly-read", Severity.WARNING, __doc__, Concern.FILE, check, tuple(Family))
