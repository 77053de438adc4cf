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

In a scene with scripts, which may set a joint's ends, it fires only where something falls.
"""

from functools import partial

from scalesling_tools.model.finding import Severity
from scalesling_tools.model.level import MistakeKind
from scalesling_tools.rules.mistakes import faults_of_kind
from scalesling_tools.rules.rule import Concern, Family, Rule

RULE = Rule(
    "idle-joint",
    Severity.WARNING,
    __doc__,
    Concern.FILE,
    partial(faults_of_kind, MistakeKind.IDLE_JOINT),
    (Family.SUPPORTS, Family.SETTLE),
    mistake=MistakeKind.IDLE_JOINT,
)
