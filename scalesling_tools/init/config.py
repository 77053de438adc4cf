"""Drafts a whole config from sample level files."""

import glob
import json
import math
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path, PurePath

from scalesling_tools.config.config import PRESETS
from scalesling_tools.files.sources import Files
from scalesling_tools.init import fields
from scalesling_tools.init.draft import Draft, numbered_glob
from scalesling_tools.init.frames import choose_frame, levels_under, likelier_axis
from scalesling_tools.init.games import DetectedGame
from scalesling_tools.init.scoring import add_points_table, type_names
from scalesling_tools.init.scripts import level_paths, levels_in, of_one_kind
from scalesling_tools.init.survey import Sample, is_number, object_lists, path_for, pooled
from scalesling_tools.init.tables import add_ground, answer_from, declared_in
from scalesling_tools.model.engines import ENGINES
from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.level import Level
from scalesling_tools.model.settings import Profile
from scalesling_tools.model.source import FILE_START, Source
from scalesling_tools.model.wording import listed
from scalesling_tools.physics.inspection.fit import better_reading
from scalesling_tools.readers.imports import Imports
from scalesling_tools.readers.loader import Loader
from scalesling_tools.readers.mapping.formats import is_tiled
from scalesling_tools.readers.science_birds.reader import is_science_birds
from scalesling_tools.rules.configs import NO_CONFIG
from scalesling_tools.syntax.code import Block
from scalesling_tools.syntax.documents import (
    JAVASCRIPT,
    KNOWN_SUFFIXES,
    SCRIPT_SUFFIXES,
    Document,
    Expectation,
    parse_document,
)
from scalesling_tools.syntax.format_notes import FormatNotes
from scalesling_tools.syntax.nodes import Element, Items, Node, ReadError, Scalar, errors_in, members_of
from scalesling_tools.syntax.table import delimiter_of

_TABLE = "table"
_NO_OBJECTS = "no list of objects with positions was found; write a `mapping`, as `scalesling schema config` describes"
_PICTURE = re.compile(r"\.(?:png|jpe?g)$", re.IGNORECASE)
_CANVAS = re.compile(r"createCanvas\(\s*(\d+)\s*,\s*(\d+)")


def draft_config(sources: Sequence[Source], found: Collection[str] = (), others: Collection[str] = ()) -> Draft:
    """Draft a config for these files.

    Raises LevelError for a file with no objects, unless it was only `found` in a folder and the rest have some.

    `others` are the paths of files nearby that are no levels.
    """
    draft = Draft(top={"levels": _globs(sources, others), "profile": Profile.EXACT.value})
    try:
        if all(map(is_science_birds, sources)):
            draft.top["preset"] = PRESETS[0]
            draft.guesses.append(
                f"the files are for the stock Science Birds; the other presets are {', '.join(PRESETS[1:])}"
            )
            return draft
    except ReadError:
        pass  # Parsing, below, reports it with its file.
    sources = [source for source in sources if source.text.strip()] or sources
    if constants := _constants(sources):
        draft.top["constants"] = constants
    strays = [source.path for source in sources if source.path in found and _is_stray(source)]
    if len(strays) == len(sources):
        raise LevelError(
            sources[0],
            _NO_OBJECTS,
        )
    if strays:
        sources = [source for source in sources if source.path not in strays]
        draft.top["levels"] = _globs(sources, [*strays, *others])
        draft.guesses.append(f"these hold no level, and are passed over: {listed(strays)}")
    documents = [_parsed(source, constants) for source in sources]
    if any(document.syntax == JAVASCRIPT for document in documents):
        _draft_scripts(draft, sources, documents)
    elif all(is_tiled(document.root) for document in documents):
        _draft_tiled(draft, [Loader(NO_CONFIG).read(source) for source in sources])
    elif _are_native(sources):
        draft.guesses.append("the files are native levels, and need no mapping")
    else:
        _draft_mapping(draft, sources, documents)
    return draft


def suggest_engine(draft: Draft, manifest: Source) -> None:
    """Suggest an `engine` from a package.json. It is not switched on, since checking would then need Node."""
    with suppress(ValueError, RecursionError, AttributeError, TypeError):
        lists = json.loads(manifest.text)
        used = {name for key in ("dependencies", "devDependencies") for name in lists.get(key, ())}
        if found := next(
            ((name, package) for name, kind in ENGINES.items() for package in kind.npm_names if package in used), None
        ):
            draft.suggestions["engine"] = found[0]
            draft.guesses.append(
                f"the game runs on {found[1]}, which is in package.json; "
                f"uncomment `engine: {found[0]}` to settle each level in it too"
            )


def draft_for_running(game: DetectedGame) -> Draft:
    more = "the first `check --run` finds how to open its levels, and `init --run` saves that in the config"
    return Draft(top={"profile": Profile.EXACT.value, "run": game.run}, guesses=[game.advice, more])


def _constants(sources: Sequence[Source]) -> dict[str, float]:
    """The `width` and `height` that p5 gives a sketch, if the sources use them."""
    for size in filter(None, (_CANVAS.search(source.text) for source in sources)):
        given = {"width": float(size[1]), "height": float(size[2]), "PI": math.pi, "HALF_PI": math.pi / 2}
        return {
            name: value
            for name, value in given.items()
            if any(re.search(rf"\b{name}\b", source.text) for source in sources)
        }
    return {}


def _is_stray(source: Source) -> bool:
    """True for a file among the samples that is no level. A damaged one that is named like a level may be one."""
    is_numbered = re.search(r"\d", PurePath(source.path).stem)
    try:
        document = _parsed(source, {})
    except LevelError:
        return not is_numbered
    if document.syntax == JAVASCRIPT or is_tiled(document.root):
        return (
            document.syntax != JAVASCRIPT
            and isinstance(next(Loader(NO_CONFIG).levels(source)), LevelError)
            and not is_numbered
        )
    # A sprite sheet has places and sizes too.
    return all(_PICTURE.search(sample.text("type")) for _, samples in object_lists(document.root) for sample in samples)


def _globs(sources: Sequence[Source], others: Collection[str] = ()) -> list[str]:
    """The `levels` patterns for the samples.

    Every file of a sample's suffix beside it; where its folder holds other things, only those named like it.
    """
    patterns = set()
    for source in sources:
        path = PurePath(source.path)
        beside = f"{glob.escape(path.parent.as_posix())}/*{path.suffix}"
        if not (path.parent.name and path.suffix):
            patterns.add(glob.escape(path.as_posix()))
        else:
            patterns.add(numbered_glob(source.path) if any(fnmatchcase(other, beside) for other in others) else beside)
    return sorted(patterns)


def _parsed(source: Source, constants: Mapping[str, float]) -> Document:
    known = PurePath(source.path).suffix.lower() in KNOWN_SUFFIXES
    tabular = not known and source.text.lstrip()[:1] not in "{[<"
    with errors_in(source, LevelError):
        imports = Imports(Files(), Path(), source).resolve
        document = parse_document(
            source, FormatNotes(), Expectation(_TABLE if tabular else None, imports=imports, constants=constants)
        )
        if document.syntax == _TABLE and (header := _header(document)):
            return parse_document(source, FormatNotes(), Expectation(_TABLE, delimiter_of(source.text), header))
    return document


def _header(document: Document) -> list[str]:
    """The last row of words before the first row with numbers, if it is as wide and names a position."""
    words: list[str] = []
    for row in document.root.items if isinstance(document.root, Items) else ():
        cells = [cell for cell in row.members if isinstance(cell, Scalar)] if isinstance(row, Element) else []
        if sum(map(is_number, cells)) >= 2:
            columns = {word: Scalar(FILE_START, "0") for word in words}
            is_header = len(words) >= len(cells) and path_for([r"\w*x|x\w*|left"], columns)
            return words if is_header else []
        words = [cell.text for cell in cells]
    return []


def _title_rows(rows: Sequence[Sample]) -> int:
    # A line of preamble, such as the sling's place, may look like a short row.
    usual = Counter(len(members_of(row.found.node)) for row in rows if row.placed).most_common(1)[0][0]
    first = next(
        rank
        for rank, row in enumerate(rows)
        if row.placed and ("type" in row.paths or len(members_of(row.found.node)) == usual)
    )
    return first if len({row.section for row in rows[first:]}) == 1 else 0


def _are_native(sources: Sequence[Source]) -> bool:
    """True if the files are native levels that fit together as they are read."""
    try:
        levels = [Loader(NO_CONFIG).read(source) for source in sources]
    except LevelError:
        return False
    return not any(level.format_notes or better_reading(level) for level in levels)


def _draft_tiled(draft: Draft, levels: Sequence[Level]) -> None:
    draft.mapping["format"] = "tiled"
    for level in levels:
        for name, kind in sorted(level.settings.types.items()):
            values = {key: kind.given[key] for key in ("density", "friction", "static", "sensor") if key in kind.given}
            draft.types[name] = values | ({"points": int(points)} if (points := kind.given.get("points")) else {})
    draft.guesses.append("the files are Tiled maps; an object's type is its class, or else its layer's name")
    draft.guesses.append("lengths are pixels, with gravity 1000")


def _refuse_scene_graph(source: Source, samples: Sequence[Sample]) -> None:
    for sample in samples:
        if sample.placed and path_for([r"parent\.?(?:id)?|father"], sample.leaves):
            cause = (
                "these records are nodes of an editor's scene, each placed about its parent, which a mapping cannot "
            )
            cause += "describe; `scalesling check --run` judges the game's own bodies"
            raise LevelError(source, cause, sample.found.node.span)


def _draft_scripts(draft: Draft, sources: Sequence[Source], documents: Sequence[Document]) -> None:
    found = {}
    for source, document in zip(sources, documents, strict=True):
        with errors_in(source, LevelError):
            if isinstance(document.root, Block) and (levels := levels_in(document.root)):
                found[source] = levels
    if not found:
        cause = (
            "no list of objects with constant positions was found; `scalesling check --run` judges what the game builds"
        )
        raise LevelError(sources[0], cause)
    found = of_one_kind(found)
    # A file that only gathers the levels of others would have each checked twice.
    own = {
        source: levels for source, levels in found.items() if not all(candidate.imported for candidate in levels)
    } or found
    draft.top["levels"] = (
        _globs(list(own)) if len(own) == len(found) else sorted({numbered_glob(source.path) for source in own})
    )
    levels = [level for own_levels in own.values() for level in own_levels]
    draft.mapping["format"] = JAVASCRIPT
    if paths := level_paths(levels):
        draft.mapping["level"] = paths[0] if len(paths) == 1 else paths
        draft.guesses.append(f"the levels are {', '.join(paths)}")
    lists = pooled(pair for level in levels for pair in level.lists.items())
    _draft_rules(
        draft,
        list(own),
        [root for level in levels for root in level.roots],
        lists,
        documents[sources.index(next(iter(own)))].root,
    )


def _draft_mapping(draft: Draft, sources: Sequence[Source], documents: Sequence[Document]) -> None:
    every: list[tuple[str, Sequence[Sample]]] = []
    titles: set[int] = set()
    for source, document in zip(sources, documents, strict=True):
        found = list(object_lists(document.root))
        titles.add(_title_rows(found[0][1]) if found and document.syntax == _TABLE else 0)
        if not found:
            raise LevelError(
                source,
                _NO_OBJECTS,
            )
        _refuse_scene_graph(source, [sample for _, samples in found for sample in samples])
        every += found
    lists = pooled(every)
    # A title or a count is passed over by its place, so that a mistyped row is never taken for one.
    if len(titles) == 1 and (count := titles.pop()) and "" in lists:
        lists = {
            f"{count}..": [
                row for document in documents for _, rows in object_lists(document.root) for row in rows[count:]
            ]
        }
    draft.mapping["format"] = documents[0].syntax
    if documents[0].syntax == _TABLE:
        draft.mapping["delimiter"] = delimiter_of(sources[0].text)
    _draft_rules(draft, sources, [document.root for document in documents], lists, documents[0].root)


def _draft_rules(
    draft: Draft, sources: Sequence[Source], roots: Sequence[Node], lists: Mapping[str, Sequence[Sample]], whole: Node
) -> None:
    """Add the record rules, level values and frame to the draft. `whole` is the root of the first file."""
    fields.add_rules(draft, lists)
    draft.mapping["y_axis"] = likelier_axis([sample for samples in lists.values() for sample in samples])
    fields.add_level_values(draft, roots, lists)
    declared = declared_in(Path(), [source.path for source in sources if not source.path.endswith(SCRIPT_SUFFIXES)])
    answer_from(draft, declared, type_names(declared))
    choose_frame(draft, sources)
    add_ground(draft, declared, whole if len(sources) == 1 else None)
    add_points_table(draft, declared, lambda tried: levels_under(tried.with_stand_ins(), sources))
    draft.guesses.append(
        f"the types are {', '.join(draft.types)}; densities and frictions not in the files are the defaults"
    )
