"""What an object is for, as far as the words in its type and keys tell."""

import re

from scalesling_tools.model.objects import LevelObject

TARGET_WORDS = ("troll", "pig", "foe", "target", "enemy", "monster", "boss")
_EXPLOSIVE_WORDS = ("tnt", "bomb", "explo", "dynamite", "barrel", "keg", "mine")
_OTHER_ACTORS = ("bird", "player", "hero", "airship", "coin", "gem", "treasure", "star", "pickup", "bonus")
_THROWN_WORDS = ("bird", "player", "projectile", "ammo", "bullet", "shot", "throw")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def names_one_of(name: str, words: tuple[str, ...]) -> bool:
    """Whether a word of a name such as `BigPig` or `tnt_crate` starts with one of these."""
    return any(word.lower().startswith(words) for word in _WORD.findall(name))


def looks_thrown(item: LevelObject) -> bool:
    return any(names_one_of(name, _THROWN_WORDS) for name in (item.name, item.type))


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
