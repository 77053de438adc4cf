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

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import partial

from scalesling_tools.model import wording
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.evidence import Remark
from scalesling_tools.model.finding import Severity, SharedCause
from scalesling_tools.model.level import UnreadNote
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.nearness import Nearness
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule, grouped

_MOST_SKIPPED = 8


def check(inspection: Inspection, may_advise: bool = True) -> Iterator[Fault]:
    unread = inspection.level.unread
    alike = grouped(unread, lambda piece: piece.why)
    needed = _near_what_moves(inspection) if may_advise else set(unread)
    for rank, piece in enumerate(unread):
        shared = None
        if piece.why and len(group := alike[piece.why]) > 1:
            shared = SharedCause(_message_for(group), _cure_for(group, needed))
        yield Fault(
            piece.span,
            piece.message,
            _cure_for([piece], needed),
            shared_cause=shared,
            evidence=Remark(piece.name, rank, piece.why if piece.is_lost else ""),
            loses_a_piece=piece.is_lost,
        )


def _near_what_moves(inspection: Inspection) -> set[UnreadNote]:
    """The pieces that may hold something up. To skip one of those would turn its absence into errors."""
    unread = inspection.level.unread
    if not any(piece.skip_if for piece in unread):
        return set()
    try:
        moving = (
            island for island in inspection.aftermath.islands if any(map(inspection.aftermath.goes_too_far, island))
        )
        nearness = Nearness(inspection, unread)
        return {piece for island in moving for piece in nearness.of(island)}
    except UndecidedError:
        return set(unread)


def _message_for(group: Sequence[UnreadNote]) -> str:
    names = Counter(piece.name or "" for piece in group)
    listed = wording.listed(name if count == 1 else f"{name} ({count} times)" for name, count in names.items())
    state = "missing from the level" if group[0].is_lost else "not fully read"
    return f"{listed} {'is' if len(names) == 1 else 'are'} {state}: {group[0].why}"


def _cure_for(group: Sequence[UnreadNote], needed: Collection[UnreadNote]) -> str:
    first = group[0]
    if len(group) > _MOST_SKIPPED or not all(piece.skip_if and piece not in needed for piece in group):
        return first.cure
    return f"{first.cure}; if {first.skip_if}, {wording.config_advice('skip', (piece.name or '' for piece in group))}"


# These commands simulate nothing, so they cannot tell whether a piece is needed.
_UNSIMULATED = dict.fromkeys((Family.OVERLAPS, Family.STARS, Family.BODIES), partial(check, may_advise=False))
RULE = Rule("partly-read", Severity.WARNING, __doc__, Concern.FILE, check, tuple(Family), _UNSIMULATED)
