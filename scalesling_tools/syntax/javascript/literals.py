"""Collects every call, list and object in a script, evaluated as far as it is constant."""

import re
from contextlib import suppress
from dataclasses import replace

from scalesling_tools.model.source import Source
from scalesling_tools.syntax.javascript.declarations import SCOPES
from scalesling_tools.syntax.javascript.modules import Modules, Resolver
from scalesling_tools.syntax.javascript.scopes import Scope
from scalesling_tools.syntax.javascript.tree import CALLS, FUNCTIONS, Syntax, parts
from scalesling_tools.syntax.nodes import MAX_DEPTH, Items, Node, ReadError

_BLOCKS = FUNCTIONS | {"switch_case", "statement_block"}
_SCRIPT = re.compile(r"<script\b(?![^>]*(?:json|importmap|template))[^>]*>(.*?)</script", re.IGNORECASE | re.DOTALL)
_DIGIT = re.compile(r"\d")


def literals_in(source: Source, resolve: Resolver) -> Items:
    """Each function, block and case is a list of what it makes. Of a page, the scripts are read. Raises ReadError."""
    modules = Modules(_scripts_of(source) if source.path.lower().endswith(".html") else source, resolve, {})
    script = modules.first.script

    def block(node: Syntax, scope: Scope, depth: int) -> Items:
        found: list[Node] = []
        waiting = [(inner, scope, False) for inner in reversed(parts(node))] if depth < MAX_DEPTH else []
        while waiting:
            inner, own, is_within_value = waiting.pop()
            if not script.holds(inner, _DIGIT):
                continue
            own = own.inner(inner) if inner.type in SCOPES else own
            if inner.type in _BLOCKS:
                found.append(block(inner, own, depth + 1))
                continue
            # A call may hand on a list, or be made on one, without being worked out to anything.
            is_value = inner.type in CALLS or (inner.type in ("array", "object") and not is_within_value)
            with suppress(ReadError):
                found += [modules.value(inner, own)] if is_value else []
            is_within_value = inner.type in ("array", "object", "pair")
            waiting += [(child, own, is_within_value) for child in reversed(parts(inner))]
        return Items(script.span(node), found)

    return block(modules.first.scope.node, modules.first.scope, 0)


def _scripts_of(page: Source) -> Source:
    """Return a page with everything but its scripts blanked, so that no offset moves."""
    text, at = "", 0
    for found in _SCRIPT.finditer(page.text):
        text += re.sub(r"[^\r\n]", " ", page.text[at : found.start(1)])[:-1] + ";" + found[1]
        at = found.end(1)
    return replace(page, path=f"{page.path}.js", text=text)
