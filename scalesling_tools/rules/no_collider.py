"""Something in a scene that is meant to be solid is not.

## What it measures

A loose body with no shape, a shape under the wrong parent, or a 3D collider on a 2D body. Where something falls for it,
also a disabled or trigger collider, two hollow shapes, and masks that match one way.

## Why it matters

The body falls for ever, or the fort falls through its ledge.

## Example

A pig's `CollisionShape2D` under its sprite.

## Cure

The finding gives the change, in the editor's words.

## Limits

A script is taken to switch on a disabled shape of its own body. One that makes a shape from nothing is not seen.
"""

from functools import partial

from scalesling_tools.model.finding import Severity
from scalesling_tools.model.level import MistakeKind
from scalesling_tools.rules.mistakes import faults_of_kind
from scalesling_tools.rules.rule import Concern, Family, Rule

RULE = Rule(
    "no-collider",
    Severity.WARNING,
    __doc__,
    Concern.FILE,
    partial(faults_of_kind, MistakeKind.NO_COLLIDER),
    (Family.SUPPORTS, Family.SETTLE),
    mistake=MistakeKind.NO_COLLIDER,
)
