"""Something that could be solid was not read, or not understood.

## What it measures
Whether every body of the level is known. It fires on the line of a missing tileset or prefab, a kind of shape or
joint that is not modelled, or an expression that only running the game would settle.

## Why it matters
The missing piece may be what holds the fort up. So in such a level, findings that it could explain are only
warnings, and `fix` changes nothing. An overlap between two objects that were both read stays an error.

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
Where this rule is waived, the other findings are errors again, and `fix` still changes nothing.
"""

from collections.abc import Iterator

from scalesling_tools.inspection.inspection import Inspection
from scalesling_tools.model.evidence import Remark
from scalesling_tools.model.finding import Severity
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule


def check(inspection: Inspection) -> Iterator[Fault]:
    for piece in inspection.level.unread:
        yield Fault(piece.span, piece.message, piece.cure, evidence=Remark(piece.message))


RULE = Rule("partly-read", Severity.WARNING, __doc__, Concern.FILE, check, tuple(Family))
