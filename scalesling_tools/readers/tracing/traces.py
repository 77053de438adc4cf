"""Traces each body that the game built to the record that asked for it, and compares the two."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from scalesling_tools.files.folders import is_within
from scalesling_tools.files.sources import Files
from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.roles import looks_like_sling
from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.source import Span
from scalesling_tools.readers.tracing.pairing import Built, Pairer, Pairing, PositionRule, Spot
from scalesling_tools.readers.tracing.records import DataRecord, NumberRoles, Thresholds
from scalesling_tools.readers.tracing.sources import records_in

# A body is as large as was asked if each side is within this share.
_SAME_SIZE = 0.03
# A record may give whole sides, half sides, or a diameter for a radius.
_FACTORS = (1, 2, 0.5)
# Where more than one body in this many is off its record's place, the game has a rule of its own for that.
_FEW = 4
_MOST_SLINGS = 4


class Traced(NamedTuple):
    """One body's record, and how far its size and position differ from what the record asks."""

    record: DataRecord
    layout: NumberRoles
    is_shared: bool
    """Whether other levels are built from the same line."""
    size: Vec | None
    """What the record asks for, in the game's units, if the game is known to take sizes from such records."""
    shift: Vec | None
    """How far the body is from its record's place, if the like of it are exactly at theirs."""


class Trace(NamedTuple):
    """The traced bodies and star thresholds of one level."""

    bodies: Mapping[int, Traced] = {}
    scale: Vec = (1, 1)
    stars: Thresholds | None = None
    rivals: Sequence[tuple[Span, int, Spot]] = ()
    landmarks: Mapping[str, Vec] = {}
    """Where each record that is named as a sling is would put a body."""


class Tracer:
    """Traces all of a game's levels together, since the game reads them all in the same way."""

    def __init__(self, folder: Path, files: Files, roles: Mapping[Span, str], recordings: Sequence[Any]) -> None:
        self._folder, self._files, records = folder, files, records_in(folder, files, roles)
        self._stars, self._pairer = records.stars, Pairer(records.all())
        self._levels = [list(self._built(recording)) for recording in recordings]
        self._readings = list(self._each_reading(self._pairer.reading_for(self._levels)))

    def _each_reading(self, usual: PositionRule | None) -> Iterator[PositionRule]:
        """Yield each level's position rule. A game may centre each level, and so give each its own offset."""
        for bodies in self._levels:
            if usual and not self._pairer.explained([bodies], usual):
                yield self._pairer.reading_for([bodies]) or usual
            else:
                yield usual or PositionRule()

    def traces(self, ruled_out: Collection[Span] = ()) -> list[Trace]:
        """Trace every level. `ruled_out` are the files and lists that the game was seen not to use."""
        levels = [
            (bodies, reading, self._pairer.pair(bodies, reading, ruled_out))
            for bodies, reading in zip(self._levels, self._readings, strict=True)
        ]
        pairs = [(b, own.spots[b.rank], way.zoom) for bodies, way, own in levels for b in bodies if b.rank in own.spots]
        factors = _size_factors(pairs)
        users = Counter(span for _, _, own in levels for span in {spot.record.span for spot in own.spots.values()})
        exact = {_kind(spot) for _, _, own in levels for rank, spot in own.spots.items() if rank not in own.misplaced}

        slings = [spot for spot in self._pairer.spots if any(map(looks_like_sling, spot.record.words))][:_MOST_SLINGS]

        def traced(body: Built, reading: PositionRule, own: Pairing) -> Traced:
            spot = own.spots[body.rank]
            factor = factors.get((spot.record.form, spot.layout, body.is_round))
            size = _asked(spot, body, factor * reading.zoom) if factor else None
            is_odd_one = _kind(spot) in exact and _FEW * len(own.misplaced) <= len(own.spots)
            shift = _shift(body, spot, reading) if body.rank in own.misplaced and is_odd_one else None
            return Traced(spot.record, spot.layout, users[spot.record.span] > 1, size, shift)

        return [
            Trace(
                {body.rank: traced(body, reading, own) for body in bodies if body.rank in own.spots},
                reading.scale,
                self._stars_of(own),
                own.rivals,
                {f"{spot.x} {spot.y}": reading.in_game(spot) for spot in slings},
            )
            for bodies, reading, own in levels
        ]

    def _stars_of(self, pairing: Pairing) -> Thresholds | None:
        """Return the star thresholds of the one object that holds most of the level's records."""
        counts = Counter(own for spot in pairing.spots.values() for own in spot.record.containers & self._stars.keys())
        best = [container for container, count in counts.items() if count == max(counts.values())]
        return self._stars[best[0]] if len(best) == 1 else None

    def _built(self, recording: Any) -> Iterator[Built]:
        for rank, body in enumerate(recording.get("bodies", ())):
            if shapes := [shape for shape in body["shapes"] if shape["points"]]:
                is_round = len(shapes) == len(shapes[0]["points"]) == 1
                reach = 2 * shapes[0].get("radius", 0) if is_round else 0
                axes = zip(*(point for shape in shapes for point in shape["points"]), strict=True)
                w, h = (max(axis) - min(axis) + reach for axis in axes)
                is_loose = not body.get("static") or bool(body.get("frozen"))
                first = (body["resized"]["w"], body["resized"]["h"]) if "resized" in body else (w, h)
                yield Built(rank, body["x"], body["y"], w, h, is_loose, is_round, first, tuple(self._lines(body)))

    def _lines(self, body: Any) -> Iterator[Span]:
        for frame in body.get("stack", ()):
            with suppress(LevelError, IndexError, ValueError):
                if is_within(self._folder, path := self._folder / frame["file"]):
                    source = self._files.source(path)
                    yield source.line_span(frame["line"])._replace(file=source.path)


def is_same_size(asked: Vec, built: Vec) -> bool:
    """Whether two sizes match, either way round, since a game may stand a piece up by swapping its sides."""
    return all(abs(a - b) <= _SAME_SIZE * a for a, b in zip(sorted(asked), sorted(built), strict=True))


def _asked(spot: Spot, body: Built, scale: float) -> Vec | None:
    numbers, layout = spot.record.numbers, spot.layout
    if layout.r and (body.is_round or not layout.h):
        return (2 * scale * numbers[layout.r].value,) * 2
    if layout.w and layout.h and not body.is_round:
        return scale * numbers[layout.w].value, scale * numbers[layout.h].value
    return None


def _size_factors(pairs: Sequence[tuple[Built, Spot, float]]) -> dict[object, float]:
    """For each form of record, what its sizes are multiplied by, if most of its bodies bear that out."""
    votes: dict[object, Counter[float | None]] = {}
    for body, spot, scale in pairs:
        sizes = {factor: _asked(spot, body, factor * scale) for factor in _FACTORS}
        fitting = (factor for factor, size in sizes.items() if size and is_same_size(size, (body.w, body.h)))
        votes.setdefault((spot.record.form, spot.layout, body.is_round), Counter())[next(fitting, None)] += 1
    best = {form: (*counts.most_common(1)[0], counts.total()) for form, counts in votes.items()}
    return {form: factor for form, (factor, count, total) in best.items() if factor and 2 * count >= total}


def _kind(spot: Spot) -> object:
    return spot.record.form, spot.record.words[:1]


def _shift(body: Built, spot: Spot, reading: PositionRule) -> Vec:
    x, y = reading.in_data(body)
    return (x - spot.x) * reading.scale[0], (y - spot.y) * reading.scale[1]
