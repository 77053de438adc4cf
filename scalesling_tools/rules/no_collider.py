"""Something in a scene that is meant to be solid is not.

## What it measures

A loose body with no shape, a shape under the wrong parent, or a 3D collider on a 2D body. Where something falls for it,
also a disabled or trigger collider, two hollow shapes, and masks that match one way. It is an error where a
loose body falls out of the world for want of a collider.

## Why it matters

The body falls for ever, or the fort falls through its ledge.

## Example

A pig's `CollisionShape2D` under its sprite.

## Cure

The finding gives the change, in the editor's words.

## Limits

A body is not blamed if its script makes shapes, or may switch on a disabled one.
"""

from scalesling_tools.model.level import SetupKind
from scalesling_tools.rules.mistakes import mistake_rule

RULE = mistake_rule("no-collider", __doc__, SetupKind.NO_COLLIDER)
