"""Guesses an object's role, such as target or ammunition, from its names. Such a guess never removes a fault."""

import glob
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from scalesling_tools.model.objects import LevelObject

TARGET_WORDS = ("troll", "pig", "foe", "target", "enemy", "monster", "boss")
# What games call a level's list of star thresholds.
STARS_NAME = re.compile(r"\w*stars?\w*|thresholds|medals", re.IGNORECASE)
_EXPLOSIVE_WORDS = ("tnt", "bomb", "explo", "dynamite", "barrel", "keg", "mine")
_OTHER_ACTORS = ("bird", "player", "hero", "airship", "coin", "gem", "treasure", "star", "pickup", "bonus")
_THROWN = re.compile(r"(?:bird|birdie|player|projectile|ammo|ammunition|bullet|shot|throw(?:n|able)?)s?", re.IGNORECASE)
_TRAILING_NUMBER = re.compile(r"(?<=\D)[ _-]*\(?\d+\)?$")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def names_one_of(name: str, words: tuple[str, ...]) -> bool:
    """Whether a word of a name such as `BigPig` or `tnt_crate` starts with one of these."""
    return any(word.lower().startswith(words) for word in _WORD.findall(name))


def looks_thrown(*names: str) -> bool:
    """Whether these names suggest what the player fires. `RedBird` does, and `Birdhouse` does not."""
    return any(_THROWN.fullmatch(word) for name in names for word in _WORD.findall(name)) and not looks_like_target(
        *names
    )


def looks_like_sling(name: str) -> bool:
    return names_one_of(name, ("sling", "catapult", "launcher", "cannon", "trebuchet", "pouch"))


def looks_like_target(*names: str) -> bool:
    return any(names_one_of(name, TARGET_WORDS) for name in names)


def without_number(name: str) -> str:
    """`Crate`, for `Crate2` or `Crate (2)`."""
    return _TRAILING_NUMBER.sub("", name)


def patterns_for(items: Iterable[LevelObject], others: Iterable[LevelObject]) -> list[str]:
    """Patterns for the config that match these objects and their like, and none of the others."""
    names = [name for item in others for name in (item.type, *item.name.split("/"))]
    patterns: list[str] = []
    for item in items:
        own = without_number(item.name.rpartition("/")[2].partition("#")[0])
        word = next((pattern for pattern in _WORD.findall(own) if _THROWN.fullmatch(pattern)), own)
        tries = (f"{word}*" if own.startswith(word) else f"*{word}*", f"{own}*") if own == glob.escape(own) else ()
        safe = (pattern for pattern in tries if not any(fnmatchcase(name, pattern) for name in names))
        if not any(fnmatchcase(own, pattern) for pattern in patterns):
            patterns.append(next(safe, glob.escape(item.name)))
    return list(dict.fromkeys(patterns))


def special_role(item: LevelObject) -> str | None:
    """What it is, such as "a target", if it is more than a building block."""
    if item.static:
        return "static"
    if item.target:
        return "a target"
    switched_on = [key for key, typed in item.origin.values.items() if typed.text.lower() not in ("false", "0", "")]
    for role, words in (("an explosive", _EXPLOSIVE_WORDS), ("a target", TARGET_WORDS)):
        if any(names_one_of(name, words) for name in (item.type, *switched_on)):
            return role
    return "no building block" if names_one_of(item.type, _OTHER_ACTORS) else None
