"""A joint in a scene holds nothing.

## What it measures

Whether the joint names two different bodies, one of them loose.

## Why it matters

The bridge swings down from its other end.

## Example

A `PinJoint2D` with only Node A set.

## Cure

Name both bodies.

## Limits

A Godot joint whose ends a script may set is only partly read.
"""

from scalesling_tools.model.level import SetupKind
from scalesling_tools.rules.mistakes import mistake_rule

RULE = mistake_rule("idle-joint", __doc__, SetupKind.IDLE_JOINT)
