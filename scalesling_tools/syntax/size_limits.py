"""How large a level may be. The limits are far above real use, and are there so that nothing hangs."""

import re

from scalesling_tools.model.source import FILE_START
from scalesling_tools.syntax.nodes import ReadError

MAX_FILE_BYTES = 10_000_000
MAX_OBJECTS = 20_000
MAX_VALUES = 1_000_000
MAX_LEVELS = 2000
MAX_SCRIPT_CHARACTERS = 4_000_000
MAX_BEHAVIOUR_BYTES = 1_000_000
MAX_SCRIPTS = 2000
MAX_EXPRESSION_DEPTH = 100
MAX_HELPER_STEPS = 400_000
TOO_MANY_OBJECTS = f"the level has more than {MAX_OBJECTS:,} objects"

_KEYS_OF_EVERY_OBJECT = (re.compile(r"""\bx["']? ?[:=]"""), re.compile(r"""\btype["']? ?[:=]"""))


def refuse_oversized(text: str, known_format: bool) -> None:
    """Raise if the text holds too many objects. It counts in the text, since parsing a huge file is slow."""
    if len(text) < 10 * MAX_OBJECTS:
        return
    if known_format and all(len(key.findall(text)) > MAX_OBJECTS for key in _KEYS_OF_EVERY_OBJECT):
        raise ReadError(TOO_MANY_OBJECTS, FILE_START)
    # Between its tags, XML may hold a tile layer of any size, which is never parsed.
    marks = ("<", "=") if text.lstrip().startswith("<") else (",", ";", "\n")
    if max(map(text.count, marks)) > MAX_VALUES:
        raise ReadError(f"the file holds more than {MAX_VALUES:,} values", FILE_START)
