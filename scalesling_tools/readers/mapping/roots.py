"""Finds each level in a file, and its name."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import NamedTuple, cast

from scalesling_tools.config.fields.fields import TEXT, Context
from scalesling_tools.config.mapping import FormatMapping, ValueSource
from scalesling_tools.model.source import FILE_START
from scalesling_tools.readers.mapping.paths import NamedNode, meets, misspelt_key, records_at, select, steps_of
from scalesling_tools.readers.mapping.values import ValueReader
from scalesling_tools.syntax.code import Block, Call, NotConstantError, Object, Unknown
from scalesling_tools.syntax.editor import Editor
from scalesling_tools.syntax.nodes import Element, Items, Node, ReadError, Table
from scalesling_tools.syntax.size_limits import MAX_LEVELS


class LevelRoot(NamedTuple):
    found: NamedNode
    fragment: str | None


class NoLevelError(ReadError):
    """Nothing in the file is where the mapping looks for levels."""


def level_roots(editor: Editor, mapping: FormatMapping) -> list[LevelRoot]:
    whole = NamedNode(editor.root)
    roots = _named(_at_paths(whole, mapping), mapping) if mapping.level_paths else [LevelRoot(whole, None)]
    editor.levels = [root.found.node for root in roots]
    editor.values_read = lambda: (node for root in roots for node in _values_read(root.found, mapping))
    return roots


def name_of(root: NamedNode, mapping: FormatMapping, values: ValueReader) -> str | None:
    """A level's name, if the mapping gives one and it is a constant."""
    with suppress(NotConstantError):
        if spec := mapping.level.get("name"):
            return cast(str | None, values.read(replace(spec, optional=True), root, "name", TEXT).value)
    return None


def has_records(root: NamedNode, mapping: FormatMapping) -> bool:
    for rule in (rule for rule in mapping.rules if not rule.skip):
        for found in records_at(root.node, rule.list_path):
            with suppress(NotConstantError):
                if isinstance(found.node, Call) and (found.node.plumbing or not meets(found, rule.where)):
                    continue
            if rule.list_path or isinstance(root.node, Items | Block):
                return True
    return False


def _at_paths(whole: NamedNode, mapping: FormatMapping) -> list[tuple[NamedNode, str]]:
    found: dict[int, tuple[NamedNode, str]] = {}
    for path in mapping.level_paths:
        reached, steps = [(whole, "")], steps_of(path)
        for step in steps:
            before = reached
            reached = [other for outer, place in reached for other in _step(outer, place, step)]
            if len(reached) > MAX_LEVELS:
                raise ReadError(f"the file holds more than {MAX_LEVELS:,} levels", FILE_START)
        # A file's names are its helpers and constants as well as its levels.
        if steps and _is_pattern(steps[-1]) and all(isinstance(outer.node, Block) for outer, _ in before):
            reached = [other for other in reached if _is_level(other[0], whole.node, mapping, steps[-1])]
        for root in reached:
            found.setdefault(id(root[0].node), root)
    if found:
        return list(found.values())
    cause = f"the mapping looks for levels at `{'`, `'.join(mapping.level_paths)}`, and the file has none"
    for path in mapping.level_paths:
        if key := misspelt_key(whole, path):
            raise ReadError(f"{cause}; is `{key.text}` meant to be that?", key.span)
    raise NoLevelError(cause, FILE_START)


def _is_level(found: NamedNode, whole: Node, mapping: FormatMapping, pattern: str) -> bool:
    exported = whole.exported if isinstance(whole, Block) else ()
    if isinstance(found.node, Block | Unknown | Call) and pattern == "*" and exported and found.name not in exported:
        return False
    paths = [rule.list_path for rule in mapping.rules if rule.list_path]
    return has_records(found, mapping) or any(select(found, path) or misspelt_key(found, path) for path in paths)


def _is_pattern(step: str) -> bool:
    return "*" in step and "[" not in step


def _step(outer: NamedNode, place: str, step: str) -> Iterator[tuple[NamedNode, str]]:
    node, dot = outer.node, f"{place}." if place else ""
    if _is_pattern(step) and isinstance(node, Table) and not isinstance(node, Element):
        left_out = node.imported if isinstance(node, Block) else ()
        for key in (key for key in node.entries if fnmatchcase(key, step) and key not in left_out):
            yield NamedNode(node.entries[key].value, key), dot + key
        if isinstance(node, Object) and node.rest:
            yield NamedNode(node.rest, outer.name), dot + step
        return
    inner = select(outer, step)
    for rank, found in enumerate(inner):
        yield found, f"{place or found.name}[{rank}]" if step == "*" or len(inner) > 1 else dot + step


def _named(found: Sequence[tuple[NamedNode, str]], mapping: FormatMapping) -> list[LevelRoot]:
    """Give each level an address: its name if that is unique, so that a baseline survives reordering."""
    names: list[str | None] = []
    for root, _ in found:
        try:
            names.append(name_of(root, mapping, ValueReader(Context(), ".", True)))
        except ReadError:
            names.append(None)
    counts = Counter(names)
    return [
        LevelRoot(root, name if name and counts[name] == 1 else place)
        for (root, place), name in zip(found, names, strict=True)
    ]


def _values_read(root: NamedNode, mapping: FormatMapping) -> Iterable[Node]:
    level = mapping.level
    specs = [*level.values(), *level.get("stars", ()), *level.get("bounds", {}).values()]
    paths = {spec.path for spec in specs if isinstance(spec, ValueSource) and spec.path}
    paths |= {rule.list_path for rule in (*mapping.rules, *level.get("joints", ()))}
    return [found.node for path in paths for found in records_at(root.node, path)]
