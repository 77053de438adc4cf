"""Finds the keys that identify a record, such as `guid`. A copy of the record must not repeat them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from scalesling_tools.syntax.nodes import Entry, Node, Scalar, Table

_IDENTITY_KEY = re.compile(
    r"(?:gu|uu|u|i|o|file|instance|entity|object|node|unique|save|net|network)?id|name|label|key|serial|slug"
)
_UUID = re.compile(r"\{?[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}\}?", re.IGNORECASE)
# With fewer records than this, values that all differ may do so by chance.
_FEWEST_TO_TELL = 3


def identities_in(record: Node, records: Sequence[Node]) -> dict[str, tuple[Table, Entry]]:
    """A record's identifying entries, by path. A value that another record shares identifies nothing."""
    seen: dict[str, Counter[str]] = {}
    for other in records:
        for path, _, _, text in _values(other):
            seen.setdefault(path, Counter())[text] += 1
    found = {}
    for path, table, entry, text in _values(record):
        key = re.sub(r"[-_ ]", "", entry.key.text.lower())
        all_differ = seen[path].total() == len(seen[path]) >= _FEWEST_TO_TELL and key.endswith("id")
        if (
            path != "id"
            and seen[path][text] == 1
            and (_IDENTITY_KEY.fullmatch(key) or _UUID.fullmatch(text) or all_differ)
        ):
            found[path] = table, entry
    return found


def _values(node: Node, prefix: str = "") -> Iterator[tuple[str, Table, Entry, str]]:
    if isinstance(node, Table):
        for key, entry in node.entries.items():
            if isinstance(entry.value, Scalar):
                yield prefix + key, node, entry, entry.value.text
            else:
                yield from _values(entry.value, f"{prefix}{key}.")
