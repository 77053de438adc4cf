"""A star needs more points than the board holds.

## What it measures
Each threshold in `stars` against the total points of the level's objects. `expected` is the list that the
config's formula gives, or null under `stars: null`.

## Why it matters
The player clears the whole board and still misses the star, with no way to learn why.

## Example
These stars were set while a 900-point airship was still in the level.
```yaml
objects:
  - {type: troll, x: 600, y: 573}
stars: [700, 1050, 1330]
```

## Cure
Write the expected thresholds, or put back what was removed.
```yaml
objects:
  - {type: troll, x: 600, y: 573}
stars: [250, 375, 475]
```

## Limits
The total is the points of the objects, plus any bonus for unused shots that a mapping gives. Points for damage
are not known here.
"""

from collections.abc import Iterator

from scalesling_tools.model.finding import Severity
from scalesling_tools.model.numbers import plain
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.scoring import expected_stars, stars_reachable
from scalesling_tools.physics.inspection.star_wording import cure, what_changed
from scalesling_tools.rules.rule import Concern, Family, Fault, Remedy, Rule


def check(inspection: Inspection) -> Iterator[Fault]:
    level = inspection.level
    if level.stars and not stars_reachable(level):
        expected, total = expected_stars(level), plain(level.best_score)
        holder = "the board and the unused shots give" if level.bonus_points else "the board holds"
        needed = plain(max(level.stars.thresholds))
        yield Fault(
            level.stars.span,
            f"the stars need up to {needed} points, but {holder} {total}{what_changed(level)}",
            cure(level, expected) if expected else f"lower them to {total} or less",
            data={"expected": expected},
            measure=needed - total,
        )


RULE = Rule("stars-unreachable", Severity.ERROR, __doc__, Concern.GAME, check, (Family.STARS,), remedy=Remedy.STARS)
