"""JavaScript's literals, operators and `Math`, on values that are known."""

import json
import math
import operator
import re
import sys
from collections.abc import Callable, Sequence

from scalesling_tools.syntax.code import Primitive

_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]{1,6})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(\r\n|.))", re.DOTALL)
_CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": "", "\r\n": ""}
_OLD_OCTAL = re.compile(r"0[0-7]+")


def _int32(number: float) -> int:
    return (int(number) + 2**31) % 2**32 - 2**31 if math.isfinite(number) else 0


ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": math.fmod,
    "**": math.pow,
    "|": lambda a, b: _int32(a) | _int32(b),
    "&": lambda a, b: _int32(a) & _int32(b),
    "^": lambda a, b: _int32(a) ^ _int32(b),
    "<<": lambda a, b: _int32(_int32(a) << (_int32(b) & 31)),
    ">>": lambda a, b: _int32(a) >> (_int32(b) & 31),
    ">>>": lambda a, b: (_int32(a) % 2**32) >> (_int32(b) & 31),
}
SIGNS: dict[str, Callable[[float], float]] = {"-": operator.neg, "+": operator.pos, "~": lambda a: ~_int32(a)}
_SAME_IN_PYTHON = "sin cos tan asin acos atan atan2 sqrt cbrt hypot floor ceil trunc pow exp log2 log10"
MATH_FUNCTIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in _SAME_IN_PYTHON.split()},
    "abs": abs,
    "log": lambda a: math.log(a),
    "min": lambda *all_: math.nan if any(map(math.isnan, all_)) else min(all_),
    "max": lambda *all_: math.nan if any(map(math.isnan, all_)) else max(all_),
    "round": lambda a: math.floor(a) + (a % 1 >= 0.5),
    "sign": lambda a: a and a / abs(a),
}
MATH_CONSTANTS = {"PI": math.pi, "E": math.e, "SQRT2": math.sqrt(2), "SQRT1_2": math.sqrt(0.5), "LN2": math.log(2)}
GLOBALS: dict[str, Primitive] = {"NaN": math.nan, "Infinity": math.inf}


def computed(function: Callable[..., float], values: Sequence[Primitive]) -> float | None:
    """Apply an operator to numbers. None for other operands, which JavaScript converts in ways of its own."""
    numbers = [float(value) for value in values if isinstance(value, float | bool)]
    if len(numbers) < len(values):
        return None
    try:
        return float(function(*numbers))
    except (ArithmeticError, ValueError, TypeError):
        return math.nan


def number_from(literal: str) -> float:
    digits = literal.replace("_", "").removesuffix("n")
    try:
        if _OLD_OCTAL.fullmatch(digits):
            return float(int(digits, 8))
        return float(int(digits, 0) if digits[1:2].lower() in ("x", "o", "b") else digits)
    except (OverflowError, ValueError):
        return math.inf


def unescaped(text: str) -> str:
    def meaning(match: re.Match[str]) -> str:
        if digits := match[1] or match[2] or match[3]:
            return chr(min(int(digits, 16), sys.maxunicode))
        return _CONTROLS.get(match[4], match[4])

    if "\\" not in text:
        return text
    return _ESCAPE.sub(meaning, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def as_text(value: Primitive) -> str:
    if isinstance(value, float):
        if not math.isfinite(value):
            return repr(value).replace("nan", "NaN").replace("inf", "Infinity")
        return str(int(value)) if value.is_integer() and abs(value) < 1e21 else repr(value)
    return value if isinstance(value, str) else json.dumps(value)
