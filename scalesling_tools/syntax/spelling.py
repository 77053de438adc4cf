"""Suggests what the author probably meant to type."""

from collections.abc import Collection
from difflib import get_close_matches

_LONGEST_COMPARED = 80


def one_typo_apart(typed: str, meant: str) -> bool:
    """Whether two words differ by one letter that is wrong, missing, added or swapped, ignoring case."""
    typed, meant = typed.lower(), meant.lower()
    if abs(len(typed) - len(meant)) > 1:
        return False
    same = next((i for i, (a, b) in enumerate(zip(typed, meant, strict=False)) if a != b), None)
    if same is None:
        return True
    a, b = typed[same:], meant[same:]
    return a[1:] == b[1:] or a[1:] == b or a == b[1:] or a[1::-1] + a[2:] == b


def same_but_for_case(typed: str, known: Collection[str]) -> str | None:
    return next((word for word in known if word.lower() == typed.strip().lower()), None)


def suggestion(typed: str, known: Collection[str]) -> str:
    """The end of a message about an unknown word: the nearest known one, or else all of them."""
    typed = typed[:_LONGEST_COMPARED]
    by_lower = {word.lower(): word for word in known}
    near = [word for word in by_lower if one_typo_apart(typed, word)] or get_close_matches(
        typed.lower(), by_lower, n=1, cutoff=0.7
    )
    return f"did you mean `{by_lower[near[0]]}`?" if near else f"known: {', '.join(sorted(known))}"
