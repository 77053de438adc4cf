"""The stars can be reached, but no longer follow the formula.

## What it measures
Each threshold in `stars` against floor(share × total points), in exact arithmetic, with the shares from the
config: 0.5, 0.75 and 0.95 by default. An empty list is stale too.

## Why it matters
The board was edited and the stars were not, so this level is easier or harder than the rest for no reason.

## Example
A stone was added after the stars were set.
```yaml
objects:
  - {type: troll, x: 600, y: 573}
  - {type: stone, x: 500, y: 580, w: 40, h: 40}
stars: [250, 375, 475]
```

## Cure
Write the expected thresholds. If the game tunes its stars by hand, set `stars: null` in the config.
```yaml
objects:
  - {type: troll, x: 600, y: 573}
  - {type: stone, x: 500, y: 580, w: 40, h: 40}
stars: [350, 525, 665]
```

## Limits
A level without `stars` is not checked. Thresholds above the total are reported as `stars-unreachable` instead.
"""

from collections.abc import Iterator

from scalesling_tools.model.finding import Severity
from scalesling_tools.model.numbers import plain
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.scoring import expected_stars, stars_reachable
from scalesling_tools.physics.inspection.star_wording import as_list, cure, what_changed
from scalesling_tools.rules import stars_unreachable
from scalesling_tools.rules.rule import Concern, Family, Fault, Remedy, Rule


def check(inspection: Inspection) -> Iterator[Fault]:
    level = inspection.level
    expected = expected_stars(level)
    if level.stars and expected and stars_reachable(level) and list(level.stars.thresholds) != expected:
        board = f"the {plain(level.best_score)} points to be had"
        if level.stars.thresholds:
            message = f"the stars {as_list(level.stars.thresholds)} do not follow from {board}{what_changed(level)}"
        else:
            message = f"the stars have not been set for {board}"
        yield Fault(
            level.stars.span,
            message,
            cure(level, expected),
            data={"expected": expected},
        )


RULE = Rule(
    "stars-stale",
    Severity.ERROR,
    __doc__,
    Concern.GAME,
    check,
    (Family.STARS,),
    remedy=Remedy.STARS,
    improves_on=stars_unreachable.RULE,
)
