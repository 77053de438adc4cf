"""Chooses the screenshot that shows a level as it opens, and works out where it lies in the game's world."""

import math
import re
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from scalesling_tools.game.agent import Message
from scalesling_tools.game.opening import Opening
from scalesling_tools.game.timeline import TrackedBody
from scalesling_tools.model.shapes import Vec

_IMAGE = re.compile(r"data:image/(?:webp|jpeg|png);base64,[A-Za-z0-9+/=]+")
# In the world's seconds: after this, the bodies may no longer be where they were put.
_LATEST = 0.2
# In the screenshot's pixels: how far the middle of something drawn may be from its body's.
_TOLERANCE = 3
# A view is accepted if it puts this share of the loose bodies, and at least three, on something that was drawn.
_LEAST_SHARE, _LEAST_BODIES = 0.6, 3
_MOST_BODIES, _MOST_ANCHORS = 60, 4


def screenshot_of(opening: Opening) -> Message | None:
    """The `image`, with the world's points at its `top_left` and `bottom_right`. None if those cannot be found."""
    taken = [shot for shot in opening.world.screenshots if opening.start <= shot["time"] <= opening.start + _LATEST]
    if not taken or not _IMAGE.fullmatch(str(taken[0]["image"])):
        return None
    corners = taken[0].get("corners") or _fitted_corners(opening, taken[0])
    return {"image": taken[0]["image"], "top_left": corners[0], "bottom_right": corners[1]} if corners else None


def _fitted_corners(opening: Opening, screenshot: Message) -> tuple[Vec, Vec] | None:
    """For a game with no camera to ask: the scale and offset that lay its bodies on the things that it drew."""
    time, (width, height) = screenshot["time"], screenshot["size"]
    down = -1 if opening.world.settings_at(time)["gravity"][1] < 0 else 1
    loose = [body for body in opening.bodies if body.is_loose_at(time) and body.size][:_MOST_BODIES]
    # A game draws its bodies before it steps them, or after.
    moments = [moment for moment in opening.world.times if moment >= time][:2]
    placings = ([(x, down * y) for x, y in (_middle_of(body, moment) for body in loose)] for moment in moments[::-1])
    if not (view := next(filter(None, (fit_view(middles, screenshot["drawn"]) for middles in placings)), None)):
        return None
    scale, (left, top) = view
    return (-left / scale, -top / scale * down), ((width - left) / scale, (height - top) / scale * down)


def _middle_of(body: TrackedBody, time: float) -> Vec:
    """The middle of the box around a body."""
    x, y, angle = body.pose_at(time)
    cos, sin = math.cos(angle), math.sin(angle)
    points = [point for shape in body.state_at(time)["shapes"] for point in shape["points"]]
    xs, ys = zip(*((x + u * cos - v * sin, y + u * sin + v * cos) for u, v in points), strict=True)
    return (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2


def fit_view(middles: Sequence[Vec], drawn: Sequence[Vec]) -> tuple[float, Vec] | None:
    """The scale and offset under which most of `middles` fall on points of `drawn`. None if too few do.

    Two bodies that lie far apart are tried against every pair of drawn points that lies in the same direction.
    """
    if min(len(set(middles)), len(drawn)) < _LEAST_BODIES:
        return None
    bodies, points = np.array(sorted(set(middles))), np.unique(np.round(drawn, 1), axis=0)
    steps = points[None, :] - points[:, None]
    best, best_count = None, max(_LEAST_BODIES, math.ceil(_LEAST_SHARE * len(bodies))) - 1
    for first, second in sorted(combinations(bodies, 2), key=lambda pair: -math.dist(*pair))[:_MOST_ANCHORS]:
        span = second - first
        scales = steps @ span / (span @ span)
        is_parallel = np.linalg.norm(steps - scales[..., None] * span, axis=2) < _TOLERANCE
        for start, end in np.argwhere(is_parallel & (scales * np.hypot(*span) > 10 * _TOLERANCE)):
            scale = float(scales[start, end])
            offset = points[start] - scale * first
            misses = np.linalg.norm((bodies * scale + offset)[:, None] - points, axis=2)
            count = len(set(misses.argmin(axis=1)[misses.min(axis=1) < _TOLERANCE].tolist()))
            if count > best_count:
                best, best_count = (scale, (float(offset[0]), float(offset[1]))), count
            if count == len(bodies):
                return best
    return best
