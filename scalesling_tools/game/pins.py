"""Forces a level's number into the game's code, for games whose functions cannot be called from outside."""

import re
from typing import Literal, NamedTuple

_SIMPLE = re.compile(
    r"\s*(?:[\w$]+\.)*(?P<name>[A-Za-z_$][\w$]*)\s*"
    r"(?:\((?P<call>.*)\)|\[(?P<index>.*)\]|=(?!=)(?P<variable>.*?));?\s*"
)
_CONSTANT = re.compile(r"\s*(?:-?\d+(?:\s*[-+]\s*\d+)?|'[\w -]*'|\"[\w -]*\")\s*")
PinKind = Literal["call", "index", "variable"]
_KINDS: tuple[PinKind, ...] = ("call", "index", "variable")


class Pin(NamedTuple):
    """A function, list or variable, and the level number to force on it."""

    name: str
    value: str
    kind: PinKind
    """What is fixed: a function's first parameter, each lookup in a list, or each variable and parameter so named."""


def pin_for(statement: str) -> Pin | None:
    """The pin for a statement as simple as `loadLevel(3)`, `LEVELS[3]` or `currentLevel = 3`, or else None."""
    if not (found := _SIMPLE.fullmatch(statement)):
        return None
    pins = (Pin(found["name"], found[kind].strip(), kind) for kind in _KINDS if _CONSTANT.fullmatch(found[kind] or ""))
    return next(pins, None)


def pinned_script(script: bytes, pin: Pin) -> bytes:
    """JavaScript with the pin in it. No line moves."""
    name, value = re.escape(pin.name.encode()), pin.value.encode()
    body = rb"\s*(?:=>)?\s*\{"
    if pin.kind == "index":
        return re.sub(rb"(\b%s\s*\[)[^\[\]\n]+\](?!\s*=[^=])" % name, lambda found: found[1] + value + b"]", script)
    if pin.kind == "call":
        head = rb"\b%s\s*(?:[=:]\s*(?:async\s*)?(?:function\s*)?)?\(\s*([\w$]+)[^()]*\)" % name
        return re.sub(head + body, lambda found: found[0] + b"%s=%s;" % (found[1], value), script)
    script = re.sub(rb"(\b%s\s*[:=]\s*)\d+\b" % name, lambda found: found[1] + value, script)
    takers = (
        rb"\b(?!(?:if|for|while|switch|catch|with)\b)[\w$]+\s*(?:=\s*)?\((?:[^()]*,)?\s*%s\s*(?:[,=][^()]*)?\)" % name
    )
    return re.sub(takers + body, lambda found: found[0] + b"%s=%s;" % (pin.name.encode(), value), script)
