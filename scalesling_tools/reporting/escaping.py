"""Keeping a level's text inert wherever it is shown."""

import re

# Control characters, line separators, lone surrogates and the marks that reorder text on screen.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def inert(text: str) -> str:
    """One printable line: anything that a terminal would act on is spelt out instead."""
    return _ACTIVE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
