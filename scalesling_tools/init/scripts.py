"""Finding the levels among a script's names."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from scalesling_tools.init.survey import Sample, object_lists, pooled, sample_of
from scalesling_tools.model.source import Source, Span
from scalesling_tools.readers.mapping.paths import records_at
from scalesling_tools.syntax.code import Block, Call, as_unknown, inner_nodes
from scalesling_tools.syntax.nodes import Items, Node

_FEWEST_FOR_A_PATTERN = 2


@dataclass(frozen=True)
class LevelCandidate:
    """A top-level value of a script that may be a level, or a list of levels."""

    path: str
    roots: list[Node]
    lists: dict[str, list[Sample]]

    @cached_property
    def records(self) -> set[Span]:
        return {sample.found.node.span for samples in self.lists.values() for sample in samples if sample.placed}

    @property
    def imported(self) -> bool:
        return all(span.file for span in self.records)


def levels_in(script: Block) -> list[LevelCandidate]:
    """The values of a script that look like levels, leaving out any that is part of another."""
    names = sorted((name for name in script.entries if name not in script.imported), key=lambda name: name != "default")
    found = [other for name in names for other in _candidates(name, script.entries[name].value)]
    found = found or list(filter(None, [_level("", script)]))
    found.sort(key=lambda other: (-len(other.records), "" in other.lists))
    kept: list[LevelCandidate] = []
    for candidate in found:
        if not any(candidate.records <= other.records for other in kept):
            kept.append(candidate)
    return kept


def of_one_kind(found: Mapping[Source, list[LevelCandidate]]) -> dict[Source, list[LevelCandidate]]:
    """Keep the commoner kind of candidate: levels that are bare lists, or levels that name their lists."""
    counts: Counter[bool] = Counter()
    for candidate in chain.from_iterable(found.values()):
        counts["" in candidate.lists] += len(candidate.records)
    bare = counts[True] > counts[False]
    kept = {source: [other for other in some if ("" in other.lists) is bare] for source, some in found.items()}
    return {source: some for source, some in kept.items() if some}


def level_paths(levels: Sequence[LevelCandidate]) -> list[str]:
    """`level1` and `level2` become `level*`, which will find the third too."""
    paths = sorted({candidate.path for candidate in levels if candidate.path})
    stems = Counter(re.sub(r"\d+", "*", path) for path in paths)
    patterns = (stem if stems[stem := re.sub(r"\d+", "*", path)] >= _FEWEST_FOR_A_PATTERN else path for path in paths)
    return list(dict.fromkeys(patterns))


def _candidates(name: str, node: Node) -> Iterator[LevelCandidate]:
    if isinstance(node, Block) and not (node.calls() or node.result()):
        yield from filter(None, (_level(f"{name}.{key}", node.entries[key].value) for key in node.entries))
        return
    members = [] if isinstance(node, Call | Block) else inner_nodes(node)
    inner = [candidate for member in members if not isinstance(member, Call) and (candidate := _level("", member))]
    # An object of lists is one level, and an object of objects is several.
    several = isinstance(node, Items) or not any(isinstance(member, Items) for member in members)
    if inner and several:
        lists = pooled(pair for other in inner for pair in other.lists.items())
        yield LevelCandidate(f"{name}.*", [root for other in inner for root in other.roots], lists)
    elif level := _level(name, node):
        yield level


def _level(path: str, node: Node) -> LevelCandidate | None:
    result = node.result() if isinstance(node, Block) else node
    lists = {} if result is None or isinstance(result, Block) else dict(object_lists(result))
    if isinstance(node, Block) and not any(lists):
        lists = {"": [sample_of(found) for found in records_at(node, "")]}
    lists = {name: list(_usable(samples)) for name, samples in lists.items()}
    lists = {name: samples for name, samples in lists.items() if any(sample.placed for sample in samples)}
    return LevelCandidate(path, [result if result and any(lists) else node], lists) if lists else None


def _usable(samples: Sequence[Sample]) -> Iterator[Sample]:
    """The samples whose values are constants. The others say nothing of what their fields mean."""
    for sample in samples:
        node = sample.found.node
        if isinstance(node, Call):
            yield from [] if node.plumbing or node.condition else [sample]
        elif not any(map(as_unknown, (node, *([] if sample.placed else sample.leaves.values())))):
            yield sample
