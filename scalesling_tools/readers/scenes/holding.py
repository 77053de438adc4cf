"""Works out which of a scene's loose bodies the game's scripts hold still, or may hold still."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from scalesling_tools.config.config import HELD_BY_CONFIG, Config
from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.model.objects import JointType
from scalesling_tools.model.roles import looks_like_target, looks_thrown, without_number
from scalesling_tools.readers.scenes.contents import Hold, NodePath, SceneBody, SceneContents
from scalesling_tools.readers.scenes.outlines import bounds_of

_AMMUNITION_FOLDER = re.compile(r"birds|ammo|ammunition|projectiles|shots", re.IGNORECASE)
# So many at the very origin are waiting there, whatever they are called.
_A_QUEUE = 3


def is_thrown(body: SceneBody) -> bool:
    names = (body.path[-1], *body.kinds, *body.scripts)
    return looks_thrown(*names) or any(map(_AMMUNITION_FOLDER.fullmatch, body.path[-2:-1]))


def held_in_config(config: Config, body: SceneBody) -> bool | None:
    """Return what the config's `held` says about a body, or None if it says nothing."""
    paths = ("/".join(body.path[:steps]) for steps in range(2, len(body.path) + 1))
    return config.holds(*body.path, *paths, without_number(body.path[-1]), *body.kinds)


def waiting_for_start(bodies: Sequence[SceneBody]) -> set[SceneBody]:
    """Return the level's blocks if all of them are frozen until a script releases them."""
    blocks = [body for body in bodies if (body.loose or body.is_frozen) and not is_thrown(body)]
    waiting = {body for body in blocks if body.is_released and (body.is_frozen or body.hold is Hold.FROZEN)}
    has_free_block = any(body.loose and not body.hold for body in blocks)
    return waiting if len(waiting) > 1 and not has_free_block else set()


def frozen_to_release(contents: SceneContents, config: Config) -> set[NodePath]:
    """The frozen bodies to read again as loose ones: those that wait for a start, or that the config says are free."""
    waiting = waiting_for_start(contents.bodies)
    frozen = (body for body in contents.bodies if body.is_frozen)
    return {body.path for body in frozen if body in waiting or held_in_config(config, body) is False}


def holds_of(contents: SceneContents, bodies: Sequence[SceneBody], config: Config) -> dict[SceneBody, dict[str, Any]]:
    """Return, for each loose body, its `held` and `ghost` values, or else that it is `scripted`."""
    loose = [body for body in bodies if body.loose]
    suspects = [body for body in loose if is_thrown(body) or body.is_mentioned]
    lone = {body for body in suspects if not is_stacked(body, loose)}
    ammunition = set(filter(is_thrown, lone))
    places = Counter(body.pose[:2] for body in loose if body in ammunition or body.pose[:2] == (0, 0))
    springs = [joint.ends for joint in contents.joints if joint.type is JointType.SPRING]
    anchored = {end for ends in springs for end in ends if sum(bool(other and other.loose) for other in ends) == 1}
    waiting = waiting_for_start(bodies)
    found: dict[SceneBody, dict[str, Any]] = {}
    for body in loose:
        said = held_in_config(config, body)
        hold, thrown, count = body.hold, body in ammunition, places[body.pose[:2]]
        if not hold and thrown and body in anchored and not contents.is_recorded:
            hold = Hold.SLING
        elif not hold and (_is_parked(body, count, contents) if thrown else contents.has_scripts and count >= _A_QUEUE):
            hold = Hold.PARKED
        if said is False:
            found[body] = {}
        elif body in waiting and not said:
            found[body] = {"asleep": True, "waits_for_start": True}
        elif hold is Hold.WEIGHTLESS and not (thrown or said) and _is_touched(body, loose):
            # What rests on it pushes it down all the same.
            found[body] = {"gravity_scale": 0}
        elif hold or said:
            # Ammunition is put somewhere else before it can be in anything's way.
            is_away = thrown or hold in (Hold.ABSENT, Hold.PARKED, Hold.SLING, Hold.STEERED)
            found[body] = {"held": hold.value if hold else HELD_BY_CONFIG, "ghost": is_away}
        else:
            is_target = looks_like_target(body.path[-1], *body.kinds, *body.scripts)
            is_in_doubt = body.is_steered or (body.is_mentioned and body in lone)
            found[body] = {"scripted": (thrown and contents.scripts_may_hold) or (is_in_doubt and not is_target)}
    return found


def is_stacked(body: SceneBody, loose: Sequence[SceneBody]) -> bool:
    """Whether it lies on another loose body, or carries one."""
    own = bounds_of(body.shape, body.pose)
    reach = min(own.right - own.left, own.bottom - own.top) / 4
    others = (bounds_of(other.shape, other.pose) for other in loose if other is not body)
    return any(
        min(own.right, other.right) - max(own.left, other.left) > reach / 4
        and min(abs(own.bottom - other.top), abs(own.top - other.bottom)) < reach
        for other in others
    )


def _is_parked(body: SceneBody, in_one_place: int, contents: SceneContents) -> bool:
    """A click in the editor may have nudged it off the origin."""
    is_at_origin = math.hypot(*body.pose[:2]) < figure_of(body.shape).size / 2
    return contents.has_scripts if is_at_origin else in_one_place > 1 and contents.scripts_may_hold


def _is_touched(body: SceneBody, loose: Sequence[SceneBody]) -> bool:
    own = bounds_of(body.shape, body.pose)
    reach = min(own.right - own.left, own.bottom - own.top) / 4
    return any(
        bounds_of(other.shape, other.pose).near(own, reach) for other in loose if other is not body and not other.hold
    )
