"""A level's stars and its bodies' points, from the properties of its scripts that the config names."""

import re
from collections.abc import Sequence
from fractions import Fraction

from scalesling_tools.model.level import Stars
from scalesling_tools.model.source import Origin, Span, Typed
from scalesling_tools.readers.scenes.scripts import Script

_NUMBER = re.compile(r"(?<![\w.])\d{1,12}(?:\.\d+)?")


def numbers_in(text: str, span: Span) -> list[Typed]:
    """Those of a list as it is typed, such as `Array[int]([400, 600])`."""
    spans = (span._replace(start=found.start(), end=found.end()) for found in _NUMBER.finditer(text, *span[:2]))
    return [Typed(own, text[own.start : own.end], own) for own in spans]


def default_in(script: Script, name: str) -> list[str]:
    """The numbers that a script starts a property with. None are given if it works them out."""
    first = next((own.bindings[name][0] for own in script.classes if name in own.bindings), "")
    is_plain = re.fullmatch(r"(?:\w*Array\w*(?:\[\w+\])?\()?[\[(\d.,f\])]+", first)
    return _NUMBER.findall(first) if is_plain else []


def stars_of(numbers: Sequence[str], span: Span, typed: Sequence[Typed] = ()) -> Stars | None:
    """`typed` are the numbers where the level's own file has them."""
    origin = Origin(span, {str(rank): number for rank, number in enumerate(typed)})
    return Stars(tuple(map(Fraction, numbers)), span, origin) if numbers else None
