"""The interface of a level format: what its reader is given, and what it must provide."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from scalesling_tools.config.config import Config
from scalesling_tools.config.fields.fields import Context
from scalesling_tools.files.sources import Files
from scalesling_tools.model.level import Level
from scalesling_tools.model.source import Source
from scalesling_tools.readers.imports import Imports
from scalesling_tools.syntax.documents import Document, Expectation, parse_document
from scalesling_tools.syntax.format_notes import FormatNotes

if TYPE_CHECKING:
    from scalesling_tools.readers.mapping.roots import LevelRoot


@dataclass
class LevelFile:
    """A file to read, with its config. It is parsed on first use."""

    source: Source
    config: Config
    preset: str | None
    files: Files

    @cached_property
    def _parsed(self) -> tuple[Document, FormatNotes]:
        mapping, format_notes = self.config.mapping, FormatNotes()
        expected = mapping.expectation if mapping else Expectation()
        imports = Imports(self.files, self.config.folder, self.source)
        return parse_document(
            self.source,
            format_notes,
            expected._replace(imports=imports.resolve, constants=self.config.values.get("constants", {})),
        ), format_notes

    @cached_property
    def roots(self) -> "list[LevelRoot]":
        """The root of each level that the mapping finds."""
        from scalesling_tools.readers.mapping.roots import level_roots

        assert self.config.mapping
        return level_roots(self.document.editor, self.config.mapping)

    @property
    def document(self) -> Document:
        return self._parsed[0]

    def context(self) -> Context:
        """A new reading context for one level, starting with the notes from parsing the file."""
        parsed = vars(self).get("_parsed")
        return Context(list(parsed[1].found) if parsed else [], rules=self.config.rule_names)


class Candidate(NamedTuple):
    """A file that a search came upon, and that may or may not be a level."""

    passed_over: str | None = None
    """Why it is none, if a glance can tell."""
    users: tuple[str, ...] = ()
    """The names of the scenes that instance it."""


class Finder(NamedTuple):
    """How the levels of an editor's project are found."""

    marker: str
    """What a project's folder has in it."""
    candidates: Callable[[Path], Mapping[Path, Candidate]]
    """Takes a folder."""
    users: Callable[[Path], Sequence[Path]]
    """The scenes that instance a file."""
    why_no_level: Callable[[Level, Candidate | None], str | None]
    """Takes None for a file that was named."""
    why_unreadable: Callable[[Path], str | None]
    """A setting of the editor's that keeps a scene, and so all of them, from being read."""


@dataclass(frozen=True)
class Format:
    """One level format: how to recognise it, read it and find its files."""

    suffixes: tuple[str, ...]
    """The suffixes of the files in a folder that are taken for its levels."""
    recognises: Callable[[LevelFile], bool]
    read: Callable[[LevelFile, int], Level]
    """Takes the level's place among those in the file."""
    fragments: Callable[[LevelFile], Sequence[str | None]] = lambda file: [None]
    """What tells each of a file's levels from the others; None where it can hold only one."""
    dependency_suffixes: tuple[str, ...] = ()
    """The suffixes of the other files that a level may draw on."""
    may_be_host: Callable[[Path], bool] = lambda path: False
    """Whether a level may draw on a file that has none of those suffixes."""
    is_code: bool = False
    """Whether its files are source code, which is read only under a mapping."""
    finder: Finder | None = None
    """For an editor's scenes, of which only some are levels."""
