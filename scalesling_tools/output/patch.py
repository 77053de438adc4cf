"""A repair as a unified diff that `patch` and `git apply` accept."""

import difflib
import re

from scalesling_tools.model.source import Source
from scalesling_tools.output.escaping import inert

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")


def unified_diff(before: Source, after: Source) -> str:
    mark = "\ufeff" if before.bom and before.encoding == "utf-8" else ""
    old, new = (_LINE.findall(mark + source.text) for source in (before, after))
    name = inert(before.path)
    lines = difflib.unified_diff(old, new, f"a/{name}", f"b/{name}")
    diff = "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
    return _CONTROL.sub(lambda match: inert(match[0]), diff)
