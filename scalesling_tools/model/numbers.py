"""Formats and rounds numbers for output."""

from fractions import Fraction


def rounded(value: float) -> float:
    """A measurement for programs: six significant digits."""
    return (round(value, 6) if -1 < value < 1 else float(f"{value:.6g}")) + 0.0


def plain(value: Fraction) -> float:
    """An exact number as JSON would write it: whole numbers stay whole."""
    return int(value) if value.denominator == 1 else float(value)


def shown(value: float, unlike: float | None = None) -> str:
    """A measurement for people: three significant digits, or as many as it takes to differ from `unlike`."""
    for digits in range(3, 10):
        whole = abs(value) >= 10 ** (digits - 1)
        number = round(value) if whole else float(f"{round(value, 9):.{digits}g}")
        if number != unlike:
            break
    return in_full(number)


def in_full(value: float) -> str:
    """A number with all of its real digits and no exponent."""
    return f"{round(value, 9) + 0.0:.9f}".rstrip("0").rstrip(".")
