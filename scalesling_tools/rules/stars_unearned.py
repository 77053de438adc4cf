"""`solve` won, and no line of play that it found earns the top star.

## What it measures
The score of the best win that `solve` found, against the level's thresholds. It names whatever scores and was never
destroyed in any line that was tried.

## Why it matters
A star can be within the points on the board and still be out of any player's reach.

## Example
Crates stand on a pedestal so wide that no shot pushes them off it, and the third star needs their points.

## Cure
Lower the threshold, give another shot, or move what was never destroyed within reach.

## Limits
A search proves nothing: a better line may exist. Try a larger `--budget`.
"""

from scalesling_tools.model import wording
from scalesling_tools.model.finding import Severity
from scalesling_tools.model.level import Level
from scalesling_tools.model.numbers import in_full, plain
from scalesling_tools.model.play import Solution
from scalesling_tools.rules.rule import Concern, Fault, Rule


def fault_in(level: Level, found: Solution) -> Fault | None:
    if not (level.stars and found.won and found.searched and found.stars < found.stars_on_offer):
        return None
    missed = [str(rank) for rank in range(found.stars + 1, found.stars_on_offer + 1)]
    needed = plain(sorted(level.stars.thresholds)[found.stars])
    message = (
        f"no line of play that was found {found.where} earns star{'s' if len(missed) > 1 else ''} "
        f"{wording.listed(missed)}: the best scored {in_full(found.score)}, and the next star needs {needed}"
    )
    if found.never_destroyed:
        message += (
            f"; nothing ever destroyed {wording.listed(level.by_name[name].label for name in found.never_destroyed)}"
        )
    cure = "lower the stars, or bring more within reach; a larger `--budget` may find a better line"
    return Fault(level.stars.span, message, cure, data={"score": found.score}, measure=needed - found.score)


RULE = Rule("stars-unearned", Severity.WARNING, __doc__, Concern.GAME)
