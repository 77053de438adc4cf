"""Gives each recorded level the records that its bodies came from. A doubt is settled by trying it in the game."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from scalesling_tools.files.sources import Files
from scalesling_tools.game.levels import GameRecording
from scalesling_tools.model.errors import RunError
from scalesling_tools.model.level import Level
from scalesling_tools.model.source import Source, Span
from scalesling_tools.project.discovery.folders import levels_of
from scalesling_tools.project.target import Target
from scalesling_tools.readers.loader import Loader
from scalesling_tools.readers.recording.format import with_bodies
from scalesling_tools.readers.recording.reader import Capture
from scalesling_tools.readers.tracing.traces import Trace, Tracer
from scalesling_tools.readers.tracing.writer import changed
from scalesling_tools.syntax.editor import edited

_MOST_TRIALS = 4
Retry = Callable[[Sequence[Capture], Sequence[Source]], Sequence[GameRecording]]
"""Records some levels again, with these texts in place of the game's own."""


def traced(captures: Sequence[Capture], loader: Loader, texts: Sequence[Source], retry: Retry) -> list[Capture]:
    """Trace each recorded body to its record.

    `captures` are the levels of one game, and `texts` the edits that it ran with.
    """
    files, recordings = Files(texts), [with_bodies(capture.recording) for capture in captures]
    tracer = Tracer(captures[0].folder, files, dict(_mapped_roles(loader, texts)), recordings)
    ruled_out: set[Span] = set()
    traces = tracer.traces()
    for _ in range(_MOST_TRIALS):
        doubts = [(capture, trace) for capture, trace in zip(captures, traces, strict=True) if trace.rivals]
        if not (doubts and (unused := _unused(*doubts[0], files, texts, retry))):
            break
        ruled_out |= unused
        traces = tracer.traces(ruled_out)
    return [capture._replace(trace=trace) for capture, trace in zip(captures, traces, strict=True)]


def _mapped_roles(loader: Loader, texts: Sequence[Source]) -> Iterator[tuple[Span, str]]:
    """Yield each number's span with its meaning, such as `x`, if the config has a mapping."""
    paths: Iterable[Path] = ()
    with suppress(RunError):
        paths = levels_of(loader.config) if loader.config.mapping else ()
    for path in paths:
        for level in Target(path.as_posix(), loader).levels(Files(texts)):
            if isinstance(level, Level):
                values = [pair for item in level.objects for pair in item.origin.values.items()]
                values += [("stars", typed) for typed in level.stars.origin.values.values()] if level.stars else []
                yield from ((typed.span._replace(file=typed.span.file or level.path), key) for key, typed in values)


def _unused(capture: Capture, trace: Trace, files: Files, texts: Sequence[Source], retry: Retry) -> set[Span]:
    """Change a number in each place that fits, and see which of them moves its body."""
    before = with_bodies(capture.recording)["bodies"]
    for container, rank, spot in trace.rivals[:_MOST_TRIALS]:
        if (number := spot.record.numbers[spot.layout.x]).term:
            source = files.sources[number.term.span.file]
            (again,) = retry([capture], [*texts, edited(source, changed(files.sources, number, 1))])
            after = with_bodies(again)["bodies"]
            if len(after) == len(before) and after[rank]["x"] != before[rank]["x"]:
                others = [other for other, _, _ in trace.rivals if other != container]
                # A file that only repeats this level most likely repeats the others too.
                return {other if other.file == container.file else Span(0, 0, other.file) for other in others}
    return set()
