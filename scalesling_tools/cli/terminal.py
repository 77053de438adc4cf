"""Writing to standard output and standard error."""

import itertools
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from rich.console import Console
from rich.text import Text

from scalesling_tools.output.escaping import inert

T = TypeVar("T")

_FEWEST_FOR_A_BAR = 30


def console(stderr: bool = False) -> Console:
    """A Rich console that prints text as it is: no markup, no emoji codes and no wrapping."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def print_lines(lines: Iterable[Text], stderr: bool = False) -> None:
    out = console(stderr)
    for line in lines:
        if out.is_terminal:
            out.print(line)
        else:
            print(line.plain, file=out.file)


def print_markdown(text: str) -> None:
    out = console()
    if not out.is_terminal:
        sys.stdout.write(text)
        return
    from rich.markdown import Markdown  # Slow to import.

    out.print(Markdown(text), soft_wrap=False, width=min(out.width, 100))


def print_error(message: str, below: Iterable[str] = ()) -> None:
    console(stderr=True).print(Text.assemble(("error", "bold red"), f": {inert(message)}"))
    print_lines((Text(inert(line)) for line in below), stderr=True)


def print_note(message: str) -> None:
    console(stderr=True).print(Text.assemble(("note", "bold"), f": {inert(message)}"))


@contextmanager
def progress(total: int, doing: str) -> Iterator[Callable[[], object]]:
    """A bar on standard error, in a terminal, and the function that moves it on by one."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.progress import MofNCompleteColumn, Progress  # Slow to import.

    columns, counts = (*Progress.get_default_columns(), MofNCompleteColumn()), itertools.count()
    # No refresh thread: worker processes may be forked while the bar is up.
    with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task(doing, total=total)
        yield lambda: bar.update(task, advance=1, refresh=next(counts) % (total // 200 + 1) == 0)


@contextmanager
def waiting(doing: str) -> Iterator[None]:
    """A spinner on standard error, in a terminal, once this has taken a second."""
    if not sys.stderr.isatty():
        yield
        return
    with ExitStack() as stack:
        timer = threading.Timer(1, lambda: stack.enter_context(Console(stderr=True).status(doing)))
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()


def with_progress(results: Iterable[T], total: int, doing: str, slow: bool = False) -> Iterator[T]:
    if total < _FEWEST_FOR_A_BAR and not slow:
        yield from results
        return
    with progress(total, doing) as advance:
        for result in results:
            advance()
            yield result
