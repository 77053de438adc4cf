"""Drafting the config of a Godot or Unity project from its levels."""

import glob
import re
from collections.abc import Sequence

from scalesling_tools.init.draft import Draft, numbered_glob
from scalesling_tools.model.level import Damage, Level
from scalesling_tools.model.roles import looks_like_target, looks_thrown, patterns_for, without_number
from scalesling_tools.model.settings import Profile
from scalesling_tools.model.wording import counted
from scalesling_tools.physics.inspection.play_draft import play_draft


def draft_for_scenes(levels: Sequence[Level], broken: Sequence[str], others: Sequence[str]) -> Draft:
    """Draft the config.

    `broken` are the paths of the scenes that could not be read, and `others` of those that are no levels.
    """
    draft = Draft(
        top={
            "levels": _patterns([*(level.path for level in levels), *broken], others),
            "profile": Profile.PLAYABLE.value,
        }
    )
    draft.guesses.append(f"the game has {counted(len(levels), 'level')}, in the scenes under `levels`")
    hosts = {level.host for level in levels if level.host}
    if len(hosts) == 1 and all(host.is_placed for host in hosts):
        path, at, _ = hosts.pop()
        draft.top["host"] = {"scene": path, "at": list(at)} if at else path
        draft.guesses.append(f"a script adds the levels to {path}, which has the floor")
    movable = [item for level in levels for item in level.objects if not item.static]
    thrown = [item for item in movable if looks_thrown(item.name.rpartition("/")[2], item.type)]
    held = [item for item in movable if item.held or (item.origin.scripted and item in thrown)]
    if held:
        draft.top["held"] = patterns_for(held, [item for item in movable if item not in held and item not in thrown])
        draft.guesses.append("scripts hold the bodies under `held` still until they are thrown")
    names = [[without_number(item.name.rpartition("/")[2]) for item in level.objects if item.loose] for level in levels]
    if all(any(map(looks_like_target, name)) for name in names):
        targets = sorted(
            {
                re.split(r"[^A-Za-z]", name)[0] or name
                for level_names in names
                for name in level_names
                if looks_like_target(name)
            }
        )
        draft.types = {f"{glob.escape(name)}*": {"target": True} for name in targets if looks_like_target(name)}
        draft.guesses.append("the bodies under `types` must be destroyed to win")
    _add_play(draft, levels)
    _add_damage(draft, levels)
    return draft


def _patterns(paths: Sequence[str], others: Sequence[str]) -> list[str]:
    """The `levels` globs for these scenes, and for those that will differ from them by a number."""
    taken = set(map(numbered_glob, others))
    return sorted({glob.escape(path) if numbered_glob(path) in taken else numbered_glob(path) for path in paths})


def _add_play(draft: Draft, levels: Sequence[Level]) -> None:
    """Add the launcher, projectile and targets that `solve` needs."""
    given = play_draft(levels)
    if draft.types or any(level.landmarks for level in levels):
        draft.top |= {key: given[key] for key in ("launcher", "projectile")}
        draft.types = {name: {**values, "breaks_at": given["breaks_at"]} for name, values in draft.types.items()}
        draft.guesses.append(
            "`launcher` is at the sling, or else the bird; the projectile's speed and `breaks_at` only suit the "
            "levels' sizes, so give the game's own before you trust `solve` without --run"
        )


def _add_damage(draft: Draft, levels: Sequence[Level]) -> None:
    """Add `breaks_at` and `hurt_at` from the game's scripts. Where objects of one type differ, the toughest counts."""
    found: dict[str, list[Damage | None]] = {}
    for level in levels:
        for item in level.objects:
            if item.loose and not looks_thrown(item.name.rpartition("/")[2], item.type):
                found.setdefault(item.type, []).append(level.damage_of(item))
    for kind, own in sorted(found.items()):
        known = [damage for damage in own if damage]
        if len(known) < len(own):
            continue
        speeds = {key: [getattr(damage, key) for damage in known] for key in ("breaks_at", "hurt_at")}
        if values := {key: max(numbers) for key, numbers in speeds.items() if all(numbers)}:
            draft.types[glob.escape(kind)] = values
            keys = " and ".join(f"`{key}`" for key in values)
            draft.guesses.append(f"{kind} takes its {keys} from {known[0].place}")
