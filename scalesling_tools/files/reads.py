"""Records every read of the disk during some work, to tell later whether its result is stale."""

import hashlib
import os
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from importlib import import_module
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
Question = tuple[str, str, tuple[Hashable, ...]]
"""A function's module and name, and its arguments."""
# Stands for every file of a folder, where a level looked for one there and did not find it.
ANY_FILE = "*"

_current: ContextVar["Reads | None"] = ContextVar("reads", default=None)
_askers: dict[tuple[str, str], Callable[..., bytes]] = {}
_remembered: list[dict[Any, Any]] = []


@dataclass
class Reads:
    """The questions that some work asked of the disk, with the answers that it got."""

    answers: dict[Question, bytes] = field(default_factory=dict)
    """A digest of the answer to each question."""
    paths: set[str] = field(default_factory=set)
    """The files that were read, or looked for and not found. Not those that a search only passed over."""

    def still_hold(self) -> bool:
        """Whether the disk would give every answer again."""
        for (module, name, arguments), digest in self.answers.items():
            import_module(module)
            if _askers[module, name](*arguments) != digest:
                return False
        return True


@contextmanager
def recording() -> Iterator[Reads]:
    outer, reads = _current.get(), Reads()
    token = _current.set(reads)
    try:
        yield reads
    finally:
        _current.reset(token)
        if outer:
            outer.answers |= reads.answers
            outer.paths |= reads.paths


def depend_on(path: Path) -> str:
    """Note that a change to this file matters. Returns the name that it goes by."""
    name = Path(os.path.normpath(path)).as_posix()
    if reads := _current.get():
        reads.paths.add(name)
    return name


def question(ask: Callable[P, T]) -> Callable[P, T]:
    """Decorate a function that reads the disk, so that its answer is recorded. It must take positional arguments."""
    key = ask.__module__, ask.__name__
    _askers[key] = lambda *arguments: _digest(ask(*arguments))  # type: ignore[call-arg]

    @wraps(ask)
    def recorded(*arguments: P.args, **more: P.kwargs) -> T:
        answer = ask(*arguments, **more)
        if reads := _current.get():
            # If a file changes between two reads, the result matches neither, and must not be kept.
            digest = _digest(answer)
            if reads.answers.setdefault((*key, arguments), digest) != digest:
                reads.answers[*key, arguments] = b""
        return answer

    return recorded


def search(find: Callable[P, T]) -> Callable[P, T]:
    """Decorate a function that looks at many files, so that it runs once a run."""
    key = find.__module__, find.__name__
    known: dict[tuple[object, ...], tuple[T, bytes]] = {}
    _remembered.append(known)

    def answered(*arguments: Any) -> tuple[T, bytes]:
        if arguments not in known:
            token = _current.set(None)
            try:
                answer = find(*arguments)  # type: ignore[call-arg]
            finally:
                _current.reset(token)
            known[arguments] = answer, _digest(answer)
        return known[arguments]

    @wraps(find)
    def recorded(*arguments: P.args, **_: P.kwargs) -> T:
        answer, digest = answered(*arguments)
        if reads := _current.get():
            reads.answers[*key, arguments] = digest
        return answer

    _askers[key] = lambda *arguments: answered(*arguments)[1]
    return recorded


def for_one_run() -> dict[Any, Any]:
    """A table for things found on the disk, which `forget_searches` empties."""
    _remembered.append(table := dict[Any, Any]())
    return table


def forget_searches() -> None:
    """Forget the answers of all searches. Call this wherever files may have changed."""
    for known in _remembered:
        known.clear()


def is_affected(used: Collection[Path], changes: Collection[Path], may_be_sought: Callable[[Path], bool]) -> bool:
    """Whether a change touches a file in use. All paths are absolute, and a changed folder stands for all in it."""
    if any(place in changes for path in used for place in (path, *path.parents)):
        return True
    searched = [path.parent for path in used if path.name == ANY_FILE]
    return any(change.is_relative_to(folder) and may_be_sought(change) for folder in searched for change in changes)


def _digest(answer: object) -> bytes:
    return hashlib.sha256(answer if isinstance(answer, bytes) else ascii(answer).encode()).digest()
