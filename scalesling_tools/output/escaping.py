"""Escapes text from a level, so that no terminal, CI runner or Markdown renderer acts on it."""

import json
import re

# Control characters, line separators, lone surrogates and the marks that reorder text on screen.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#!$@:]|(?<=www)\.")


def inert(text: str) -> str:
    """One printable line: anything that a terminal or a CI runner would act on is spelt out instead."""
    text = _ACTIVE.sub(lambda match: match[0].encode("unicode_escape").decode(), text).replace("##[", "##\\[")
    return text.replace("::", "\\::", 1) if text.lstrip().startswith("::") else text


def as_json(document: object) -> str:
    """A document as ASCII JSON, with no `##[`, which GitHub's runner would take for a command."""
    return json.dumps(document, indent=2, allow_nan=False).replace("##[", "#\\u0023[") + "\n"


def as_markdown(text: str) -> str:
    """Escape text for Markdown, by turning each active punctuation mark into a character reference."""
    return _MARKUP.sub(lambda match: f"&#{ord(match[0])};", inert(text))
