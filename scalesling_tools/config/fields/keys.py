"""Missing and misspelt keys, in records that may also hold the game's own."""

from collections.abc import Iterable, Mapping

from scalesling_tools.config.fields.fields import Context
from scalesling_tools.syntax.nodes import ReadError, Table
from scalesling_tools.syntax.spelling import one_typo_apart

LONG_FORMS = {"w": "width", "h": "height", "r": "radius"}
# One typo from a key of ours, but far likelier to be the game's own.
_ORDINARY_WORDS = frozenset({"start", "starts", "round", "game", "points", "limit", "names"})


def near_miss(table: Table, key: str, known: Mapping[str, object]) -> str | None:
    """An unknown key that looks like a try at `key`."""
    forms = [key, LONG_FORMS[key]] if key in LONG_FORMS else [key]
    for typed in table.entries:
        if typed in known or typed in _ORDINARY_WORDS:
            continue
        if any(one_typo_apart(typed, form) if len(form) > 2 else _same_letters(typed, form) for form in forms):
            return typed
    return None


def _same_letters(typed: str, key: str) -> bool:
    """True if a short key is the other with its letters swapped or doubled. One letter off, as `gid`, is no typo."""
    return sorted(typed.lower()) == sorted(key) or typed == key * 2


def require(table: Table, keys: Iterable[str], owner: str, known: Mapping[str, object]) -> None:
    for key in keys:
        if key not in table.entries:
            if typed := near_miss(table, key, known):
                cause = f"{owner} has no `{key}`; is `{typed}` meant to be `{key}`?"
                raise ReadError(cause, table.entries[typed].key.span)
            raise ReadError(f"{owner} has no `{key}`", table.span)


def note_near_misses(table: Table, keys: Iterable[str], known: Mapping[str, object], context: Context) -> None:
    if table.entries.keys() <= known.keys():
        return
    for key in keys:
        if key not in table.entries and (typed := near_miss(table, key, known)):
            span = table.entries[typed].key.span
            message = f"`{typed}` is ignored; is it meant to be `{key}`?"
            context.note(f"key at {span.start}", message, f"write `{key}`, unless it is the game's own key", span)
