"""A body has code that reacts to being hit, and a setting keeps that code from ever running.

## What it measures

In Godot: a `RigidBody2D` whose `body_entered` signal is connected, while Contact Monitor is off or it reports no
contacts. In Unity: a script on a 2D body with only the 3D `OnCollisionEnter`, or a misspelt `OnCollisionEnter2D`, and
a target whose only colliders are triggers.

## Why it matters

The pig shrugs off every shot, so the level cannot be won.

## Example

A pig's `body_entered` is connected to its script, and its Max Contacts Reported is still 0.

## Cure

Tick Contact Monitor, and set Max Contacts Reported to 1 or more.

## Limits

Nothing is said if any script of the scene sets those properties itself.
"""

from scalesling_tools.model.level import SetupKind
from scalesling_tools.rules.mistakes import mistake_rule

RULE = mistake_rule("silent-hit", __doc__, SetupKind.SILENT_HIT)
