"""A draft config, and its YAML text."""

import glob
import json
import re
from dataclasses import dataclass, field, replace
from typing import Any

from scalesling_tools.model.tolerances import USUAL_BLOCK
from scalesling_tools.syntax.yaml import in_one_line


@dataclass
class Draft:
    """A config in the making, with the guesses, suggestions and questions that go into its comments."""

    top: dict[str, Any] = field(default_factory=dict)
    mapping: dict[str, Any] = field(default_factory=dict)
    rules: list[dict[str, Any]] = field(default_factory=list)
    types: dict[str, Any] = field(default_factory=dict)
    """A type's values, or a TODO."""
    guesses: list[str] = field(default_factory=list)
    suggestions: dict[str, Any] = field(default_factory=dict)
    """Keys that are written commented out."""

    @property
    def questions(self) -> list[str]:
        values = [*self.types.values(), *self.mapping.values()]
        return [value for value in values if isinstance(value, str) and value.startswith("TODO")]

    def with_stand_ins(self) -> "Draft":
        """A draft that can be read, with a size in place of each question about a type. It is never written."""
        questions = self.questions
        types = {
            name: {"w": USUAL_BLOCK, "h": USUAL_BLOCK} if given in questions else given
            for name, given in self.types.items()
        }
        mapping = {key: given for key, given in self.mapping.items() if given not in questions}
        return replace(self, types=types, mapping=mapping)

    def text(self) -> str:
        lines = ["# Drafted by `scalesling init`. Check each guess against the game:"]
        lines += [f"# - {json.dumps(guess)[1:-1]}" for guess in self.guesses]
        lines += ["scalesling: 1", *(f"{key}: {_flow(value)}" for key, value in self.top.items())]
        lines += [f"# {key}: {_flow(value)}" for key, value in self.suggestions.items()]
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
    return in_one_line(_printable(value))


def _printable(value: object) -> object:
    """Numbers without float noise, and text without half characters, which YAML cannot hold."""
    if isinstance(value, dict):
        return {_printable(key): _printable(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_printable, value))
    if isinstance(value, float):
        return round(value, 10) if value % 1 else int(value)
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def numbered_glob(path: str) -> str:
    """A glob for a file, and for those whose names differ from it by a number."""
    return re.sub(r"\d+", "[0-9]*", glob.escape(path))
