"""Decides whether a scene that has been read is a level."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from statistics import median

from scalesling_tools.geometry.layout import solid_of
from scalesling_tools.geometry.poses import Bounds
from scalesling_tools.model.level import Level
from scalesling_tools.model.level_names import is_named_like_a_level, is_numbered
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.roles import looks_thrown, names_one_of
from scalesling_tools.model.source import FILE_START
from scalesling_tools.model.wording import listed
from scalesling_tools.readers.format import Candidate
from scalesling_tools.readers.scenes.assembly import has_floor, has_lost_its_floor
from scalesling_tools.readers.scenes.mistakes import stands_on
from scalesling_tools.readers.scenes.survey import NO_LOOSE_BODY, TRIAL, part_of

_LEAST_HEAP = 3
# A prefab of fewer bodies that only joints hold up is a part, such as a rope or a door.
_LEAST_BUILDING = 12
_NO_BODIES = ("splash", "particle", "effect", "menu", "hud", "ui", "sound", "music", "audio", "camera", "background")


def why_no_level(level: Level, candidate: Candidate | None) -> str | None:
    """Return why a scene is not a level, or nothing if it is one."""
    path = Path(level.path)
    own = [item for item in level.objects if item.origin.span.file in ("", level.path) and item.origin.carrier is None]
    loose, fixed = [item for item in own if item.loose], [item for item in own if item.static]
    lacks = [piece for piece in level.unread if piece.span != FILE_START and piece.span.file in ("", level.path)]
    is_named = is_named_like_a_level(path)
    if not loose:
        may_be_solid = (not (piece.objects or names_one_of(piece.name or "", _NO_BODIES)) for piece in lacks)
        if any(may_be_solid) and (fixed or is_named or not candidate):
            return None
        if level.mistakes and fixed and any(not mistake.only_as_cause for mistake in level.mistakes):
            return None
        if held := [item for item in own if item.held]:
            is_level = fixed and not (candidate and all(looks_thrown(item.name, item.type) for item in held))
            return (
                None
                if is_level
                else f"nothing in it is loose, since scripts hold {listed(item.label for item in held)}"
            )
        return f"{NO_LOOSE_BODY}: every body in it is static or frozen" if fixed else NO_LOOSE_BODY
    if candidate is None:
        return None
    if level.is_interface and not (fixed or level.host or is_numbered(path)):
        return "it is a menu: its root is a Control with buttons, and it has nothing to stand on"
    if fixed and not (lacks or is_numbered(path)) and _is_only_ammunition(loose):
        return "its only loose bodies are what the player throws"
    if not (fixed or is_named) and _lie_in_one_heap(loose):
        return "it is a box of spare pieces: they lie in one heap, with no floor"
    if len(loose) == 1 and not fixed and not (is_named and level.host):
        return f"it is one body, {loose[0].label}, and so a prefab"
    has_own_floor = has_floor(level) and not level.host
    if candidate.users and not has_own_floor:
        return part_of(candidate.users)
    if path.suffix.lower() == ".prefab" and not (is_named or level.host):
        blocks = [item for item in loose if not looks_thrown(item.name, item.type)]
        is_fort = has_own_floor and len(blocks) > 1 and _mostly_over_floor(blocks, fixed)
        is_jointed_building = len(blocks) >= _LEAST_BUILDING and has_own_floor and level.joints
        return None if is_fort or is_jointed_building else "it is a prefab, and nothing shows it to be a level"
    is_whole = has_own_floor or level.host or fixed or lacks or has_lost_its_floor(level)
    if is_whole or (is_named and not TRIAL.search(path.stem)) or path.suffix.lower() == ".unity":
        return None
    return "it has nothing to stand on, and no scene was found that adds it: if it is a level, set `host`"


def _is_only_ammunition(loose: Sequence[LevelObject]) -> bool:
    """Whether all the loose bodies are projectiles. Bodies that touch are a structure, whatever their names."""
    if not all(looks_thrown(item.name, item.type) for item in loose):
        return False
    boxes = {solid_of(item).bounds for item in loose}
    return not any(first.near(second, 0) for first, second in combinations(boxes, 2))


def _lie_in_one_heap(loose: Sequence[LevelObject]) -> bool:
    """Whether most bodies overlap at one point, as a box of spare pieces does."""
    if len(loose) < _LEAST_HEAP:
        return False
    centre = Bounds.around([(median(item.x for item in loose), median(item.y for item in loose))])
    return sum(solid_of(item).bounds.near(centre, 0) for item in loose) >= max(_LEAST_HEAP, 2 * len(loose) / 3)


def _mostly_over_floor(loose: Sequence[LevelObject], fixed: Sequence[LevelObject]) -> bool:
    floors = [solid_of(item).bounds for item in fixed]
    return 2 * sum(any(stands_on(solid_of(item).bounds, floor) for floor in floors) for item in loose) > len(loose)
