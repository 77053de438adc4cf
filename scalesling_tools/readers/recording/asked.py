"""Compares the bodies that a game built with what its data and code asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from fractions import Fraction
from pathlib import Path
from typing import Any

from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.poses import Pose
from scalesling_tools.geometry.solids import place
from scalesling_tools.model import wording
from scalesling_tools.model.level import Level, Stars, UnreadNote
from scalesling_tools.model.numbers import in_full
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.recording import Mismatch
from scalesling_tools.model.shapes import Box, Circle
from scalesling_tools.model.source import Origin, Span, Typed
from scalesling_tools.readers.format import LevelFile
from scalesling_tools.readers.recording.places import Maker, Places
from scalesling_tools.readers.tracing.records import Number
from scalesling_tools.readers.tracing.traces import Trace, Traced, is_same_size


def local(file: LevelFile, span: Span) -> Span:
    """A record's span, as a level refers to it. The level then has that file among its sources."""
    path = file.files.source(Path(span.file)).path
    return span._replace(file="" if path == file.source.path else path)


def as_maker(file: LevelFile, maker: Maker, traced: Traced | None) -> Maker:
    """A body's maker, moved to the record that the body was traced to, if any."""
    if not traced:
        return maker
    record, numbers = traced.record, traced.record.numbers
    keys = {"x": traced.layout.x, "y": traced.layout.y}
    keys |= {side: key for side in "wh" if traced.size and (key := getattr(traced.layout, side))}
    own = {role: numbers[key] for role, key in keys.items() if record.span.holds(numbers[key].span)}
    typed = {role: _typed(file, number) for role, number in own.items()}
    span = local(file, record.span)
    is_on_its_line = (
        maker.span and maker.span.file == span.file and span.start < maker.span.end and maker.span.start < span.end
    )
    name = maker.name if is_on_its_line or not record.words else record.words[0]
    return Maker(span, name, (*record.words, *maker.kinds), typed, traced.is_shared)


def mismatch_of(
    item: LevelObject, given: Mapping[str, Any], traced: Traced | None, places: Places, up: int
) -> Mismatch | None:
    """How a body differs from the size in its data, or else from the size that the code first gave it."""
    left, top, right, bottom = place(figure_of(item.shape), Pose(0, 0, 0)).bounds
    resized, built = given.get("resized", {}), (right - left, bottom - top)
    size = (traced and traced.size) or (resized and (resized["w"], resized["h"]))
    padding = 2 * max(shape.get("radius", 0) for shape in given["shapes"] if len(shape["points"]))
    sizes = [built] if isinstance(item.shape, Circle) else [built, (built[0] - padding, built[1] - padding)]
    is_resized = size and min(size) > 0 and not any(is_same_size(size, own) for own in sizes)
    shift = traced.shift if traced and not is_resized else None
    if not (is_resized or shift):
        return None
    is_round = isinstance(item.shape, Circle) or resized.get("round")
    shape = (Circle(size[0] / 2) if is_round else Box(*size)) if size and is_resized else item.shape
    made = (found.span for frame in resized.get("stack") or given.get("stack", ()) if (found := places.of(frame)))
    return Mismatch(
        shape, shift and (shift[0], up * shift[1]), next(made, None), bool(resized), bool(traced and traced.size)
    )


def with_stars(file: LevelFile, level: Level, trace: Trace, traced: Sequence[LevelObject]) -> Level:
    """The level with its traced star thresholds, if the points of everything on the board are known."""
    scoring = [name.lower() for name, kind in level.settings.types.items() if "points" in kind.given]
    if not (trace.stars and scoring):
        return level
    span = local(file, trace.stars.span)
    known = [name.lower() for name in level.settings.types]
    if unknown := sorted({item.type for item in traced if item.loose and not _is_among(item, known)}):
        message = f"the stars were not checked, since the points of {wording.listed(unknown)} are not known"
        note = UnreadNote(message, "give their `points` under `types` in scalesling.yaml", span, region=None)
        return replace(level, unread=(*level.unread, note))
    typed = {str(rank): _typed(file, number) for rank, number in enumerate(trace.stars.numbers)}
    thresholds = tuple(Fraction(number.text) for number in typed.values())
    return replace(level, stars=Stars(thresholds, span, Origin(span, typed)))


def _is_among(item: LevelObject, patterns: Sequence[str]) -> bool:
    return bool(item.points) or any(fnmatchcase(item.type.lower(), pattern) for pattern in patterns)


def _typed(file: LevelFile, number: Number) -> Typed:
    span = local(file, number.span)
    return Typed(span, in_full(number.value), span)
