"""A config in the making, and its text."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

_PLAIN = re.compile(r"[$A-Za-z_][-\w.$@/ ]*(?<! )")
_RESERVED = re.compile(r"true|false|null|yes|no|on|off", re.IGNORECASE)


@dataclass
class Draft:
    top: dict[str, Any] = field(default_factory=dict)
    mapping: dict[str, Any] = field(default_factory=dict)
    rules: list[dict[str, Any]] = field(default_factory=list)
    types: dict[str, Any] = field(default_factory=dict)
    """A type's values, or a TODO."""
    guesses: list[str] = field(default_factory=list)

    @property
    def questions(self) -> list[str]:
        values = [*self.types.values(), *self.mapping.values()]
        return [value for value in values if isinstance(value, str) and value.startswith("TODO")]

    def text(self) -> str:
        lines = ["# Drafted by `scalesling init`. Check each guess against the game:"]
        lines += [f"# - {json.dumps(guess)[1:-1]}" for guess in self.guesses]
        lines += ["scalesling: 1", *(f"{key}: {_flow(value)}" for key, value in self.top.items())]
        if self.mapping:
            lines += ["mapping:", *(f"  {key}: {_flow(value)}" for key, value in self.mapping.items())]
        if self.rules:
            lines += ["  objects:", *(f"    - {_flow(rule)}" for rule in self.rules)]
        if self.types:
            lines += ["types:  # each takes density, friction, points, static and a size"]
            lines += [f"  {_flow(name)}: {_flow(values)}" for name, values in self.types.items()]
        return "\n".join([*lines, ""])


def size_question(name: str) -> str:
    return f"TODO: how big is `{name}`? Write {{w: 40, h: 40}} or {{r: 20}}, or skip it in `objects`"


def _flow(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_flow(key)}: {_flow(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    if isinstance(value, str) and _PLAIN.fullmatch(value) and not _RESERVED.fullmatch(value):
        return value
    if isinstance(value, float):
        value = round(value, 6) if value % 1 else int(value)
    text = json.dumps(value, ensure_ascii=False).encode(errors="replace").decode()
    return "".join(letter if letter.isprintable() else f"\\U{ord(letter):08x}" for letter in text)
