"""A check reached no answer for this level.

## What it measures
Whether every measurement finished. It fires when a solver gives up or would take too long, when the process
checking the level dies, when so much is unread that no structure can be judged, and when the level fits together only
under another anchor, scale or axis than the config gives.

## Why it matters
A level that was never checked must not look like one that passed.

## Example
A structure of thousands of blocks that statics holds up and the simulation does not, and that is too large to
simulate more finely.

## Cure
Fix the level's other findings, and look for extreme sizes or densities. Make scenery that never falls `static`.
## Limits
This rule cannot be waived or put in a baseline.
"""

from scalesling_tools.model.finding import Severity
from scalesling_tools.rules.rule import Concern, Rule

RULE = Rule("not-checked", Severity.ERROR, __doc__, Concern.CHECKING, recordable=False)
