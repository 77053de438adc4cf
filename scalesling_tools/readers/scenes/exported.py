"""Reads a level's stars and its bodies' points from the script properties that the config names."""

import re
from collections.abc import Sequence
from fractions import Fraction

from scalesling_tools.model.level import Stars
from scalesling_tools.model.source import Origin, Span, Typed
from scalesling_tools.readers.scenes.scripts import AttachedScript

_NUMBER = re.compile(r"(?<![\w.])\d{1,12}(?:\.\d+)?")


def numbers_in(text: str, span: Span) -> list[Typed]:
    """Return the numbers of a typed list, such as `Array[int]([400, 600])`."""
    spans = (span._replace(start=found.start(), end=found.end()) for found in _NUMBER.finditer(text, *span[:2]))
    return [Typed(own, text[own.start : own.end], own) for own in spans]


def default_in(script: AttachedScript, name: str) -> list[str]:
    """Return a property's default numbers in a script, or nothing if the script computes them."""
    first = next((own.bindings[name][0] for own in script.classes if name in own.bindings), "")
    is_plain = re.fullmatch(r"(?:\w*Array\w*(?:\[\w+\])?\()?[\[(\d.,f\])]+", first)
    return _NUMBER.findall(first) if is_plain else []


def stars_of(numbers: Sequence[str], span: Span, typed: Sequence[Typed] = ()) -> Stars | None:
    """Build the star thresholds. `typed` locates the numbers if they are in the level's own file."""
    origin = Origin(span, {str(rank): number for rank, number in enumerate(typed)})
    return Stars(tuple(map(Fraction, numbers)), span, origin) if numbers else None
