"""Guesses from a name whether something is a level. Such a guess only chooses what to look at first."""

import re
from pathlib import PurePath

_LEVEL_WORD = re.compile(r"level|lvl|stage|niveau|nivel|fase", re.IGNORECASE)
_OTHER_NAME = re.compile(r"fort|castle|^\d|^(?:main|game|world|map\W?\d*)$", re.IGNORECASE)


def mentions_a_level(text: str) -> bool:
    return bool(_LEVEL_WORD.search(text))


def is_named_like_a_level(path: PurePath) -> bool:
    return mentions_a_level(f"{path.parent.name}/{path.stem}") or bool(_OTHER_NAME.search(path.stem))


def is_numbered(path: PurePath) -> bool:
    """Whether it looks like one of a series."""
    return mentions_a_level(path.stem) or any(map(str.isdigit, path.stem))


def are_of_one_series(first: PurePath, second: PurePath) -> bool:
    """True for `level2` and `level3` in one folder. Both are levels, even if one is built on the other."""
    names = {re.sub(r"\d+", "0", path.name) for path in (first, second)}
    return first.parent == second.parent and len(names) == 1 and mentions_a_level(first.stem)


def is_only_a_number(name: str) -> bool:
    """True for `3` and `Level_3b`, and false for `Test3`."""
    return bool(re.match(rf"(?:{_LEVEL_WORD.pattern})?[\W_]*\d", name, re.IGNORECASE))
