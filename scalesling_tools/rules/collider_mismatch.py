"""A loose body's collider is grossly unlike its drawing, or its centre of mass is not inside it.

## What it measures

Whether the collider misses the drawing, or is over twice its width or height. A drawn polygon may not be over twice its
collider either. Godot takes the centre of mass from origins, and not from outlines.

## Why it matters

The fort looks sound, and topples on a flat floor.

## Example

Posts that were copied from a beam, and still share its shape.

## Cure

Make the shape unique, and centre it on its node.

## Limits

A sprite's transparent margin is unknown, so a small collider on a large sprite passes.
"""

from scalesling_tools.model.level import SetupKind
from scalesling_tools.rules.mistakes import mistake_rule

RULE = mistake_rule("collider-mismatch", __doc__, SetupKind.MISMATCH)
