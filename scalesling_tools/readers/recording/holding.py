"""Decides which bodies a running game holds still. Only what the recording shows counts, never a name alone."""

import math
from collections.abc import Mapping, Sequence

from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.poses import Pose
from scalesling_tools.readers.scenes.contents import Hold, SceneBody
from scalesling_tools.readers.scenes.holding import is_stacked, is_thrown

# As shares of a body's size: how far it may stir and be still, and how far it may hang from its sling's anchor.
_STILL = 1 / 20
_IN_THE_SLING = 2


class HoldDetector:
    """Finds held bodies. `ways` has each loose body's poses, and `floor` is the y below which nothing fixed lies."""

    def __init__(self, ways: Mapping[SceneBody, Sequence[Pose]], frames: int, floor: float) -> None:
        self._ways, self._frames, self._floor = ways, frames, floor

    def hold_of(self, body: SceneBody, flags: Mapping[str, object], anchor: tuple[float, float] | None) -> Hold | None:
        """How the game holds a body, if it does.

        `flags` are the body's own in the recording. `anchor` is the fixed end of its spring, if it has one.
        """
        way, size = self._ways[body], figure_of(body.shape).size
        travel = max(
            math.dist(pose[:2], way[0][:2]) + math.radians(abs(pose.angle - way[0].angle)) * size for pose in way
        )
        has_lasted = len(way) >= self._frames
        is_still = has_lasted and travel <= _STILL * size
        if flags.get("frozen") and is_still:
            return Hold.FROZEN
        is_suspect = anchor or flags.get("steered") or (is_still and is_thrown(body) and not flags.get("asleep"))
        if not is_suspect or not has_lasted or way[-1].y > self._floor + size or is_stacked(body, list(self._ways)):
            return None
        if anchor and (travel <= size or math.dist(way[-1][:2], anchor) <= _IN_THE_SLING * size):
            return Hold.SLING
        return Hold.STEERED if flags.get("steered") else Hold.STILL if is_still else None
