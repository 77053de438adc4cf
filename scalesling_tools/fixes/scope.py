"""Which repairs to make."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Scope:
    overlaps: bool = True
    posts: bool = True
    stars: bool = True
    lower: bool = False
