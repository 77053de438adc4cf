"""A saved win no longer holds, and no other as good was found.

## What it measures
`solve --save` keeps each level's best win. `solve` plays that first. If it no longer wins as many stars, the search
looks near it and then afresh, and this fires only if that finds nothing as good.

## Why it matters
An edit to a level, a shared piece or the game's physics has made the level harder, or unwinnable.

## Example
A wall is raised by one block, and the only shot that reached the target now falls short.

## Cure
Undo the edit. If it is meant, run `solve --save` again, or delete the level's line from scalesling-wins.json.

## Limits
A search proves nothing: a win may still exist.
"""

from scalesling_tools.model.finding import Severity
from scalesling_tools.model.numbers import in_full
from scalesling_tools.model.play import SavedWin, Solution
from scalesling_tools.model.source import FILE_START
from scalesling_tools.model.wording import counted
from scalesling_tools.rules.rule import Concern, Fault, Rule


def fault_in(saved: SavedWin | None, found: Solution) -> Fault | None:
    if not (saved and found.searched) or (found.won and found.stars >= min(saved.stars, found.stars_on_offer)):
        return None
    now = f"the best that was found has {counted(found.stars, 'star')}" if found.won else "no other was found"
    had = f"{in_full(saved.score)} points" + (f" and {counted(saved.stars, 'star')}" if saved.stars else "")
    message = f"the saved win, for {had}, no longer holds {found.where}, and {now}"
    return Fault(FILE_START, message, "undo the edit that changed this; if it is meant, run `solve --save` again")


RULE = Rule("win-lost", Severity.ERROR, __doc__, Concern.GAME)
