"""Pairs the running game's bodies with the data records that made them, by position."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, pairwise, permutations, product
from statistics import median
from typing import NamedTuple

from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.source import Span
from scalesling_tools.readers.tracing.records import DataRecord, NumberRoles

# In halves of a body's sides: its centre, its corners on the left, and the middles of its top and bottom.
_ANCHORS = ((0, 0), (-1, -1), (-1, 1), (0, 1), (0, -1))
# Two positions agree within this share of the level's usual body. Engines keep them in single precision.
_SAME = 2e-3
# A scale and an offset can be made to fit any two bodies, so it takes more to believe them.
_FEWEST_TO_BELIEVE = 3
_MOST_BODIES_TRIED, _MOST_READINGS = 24, 6


class Built(NamedTuple):
    """A body as the game made it, in the game's own axes."""

    rank: int
    x: float
    y: float
    w: float
    h: float
    is_loose: bool
    is_round: bool
    first_size: Vec
    """Before anything scaled it. A game places a body by the size that it means it to have."""
    lines: tuple[Span, ...]
    """Those that were running as it was made."""


class PositionRule(NamedTuple):
    """How the game turns a record's position into a body's: a scale, an offset and an anchor."""

    scale: Vec = (1, 1)
    offset: Vec = (0, 0)
    anchor: Vec = (0, 0)

    @property
    def zoom(self) -> float:
        return abs(self.scale[0])

    def in_game(self, spot: "Spot") -> Vec:
        return spot.x * self.scale[0] + self.offset[0], spot.y * self.scale[1] + self.offset[1]

    def in_data(self, body: Built) -> Vec:
        x, y = _anchored(body, self.anchor)
        return (x - self.offset[0]) / self.scale[0], (y - self.offset[1]) / self.scale[1]


class Spot(NamedTuple):
    """A position that a record may describe, under one layout of its numbers."""

    x: float
    y: float
    record: DataRecord
    layout: NumberRoles


class Pairing(NamedTuple):
    """The records found for a level's bodies, with the bodies that are out of place and any rival lists."""

    spots: Mapping[int, Spot]
    """By each body's rank."""
    misplaced: Collection[int] = ()
    """The bodies that are only near their records' places."""
    rivals: Sequence[tuple[Span, int, Spot]] = ()
    """Where several places fit equally well: each, with one of its records and the body which that would move."""


class Pairer:
    """Pairs bodies with the records of one game."""

    def __init__(self, records: Sequence[DataRecord]) -> None:
        spots = [
            Spot(record.numbers[layout.x].value, record.numbers[layout.y].value, record, layout)
            for record in records
            for layout in record.layouts
        ]
        self.spots, self._by_x = spots, sorted(spots, key=lambda spot: spot.x)
        self._xs = [spot.x for spot in self._by_x]
        self._sizes = Counter((container, record.form) for record in records for container in record.containers)

    def reading_for(self, levels: Sequence[Sequence[Built]]) -> PositionRule | None:
        """The one that explains the most loose bodies of the whole game."""
        sample = sorted(levels, key=len)[-3:]
        total = sum(body.is_loose for bodies in sample for body in bodies)

        counts = {
            reading: self.explained(sample, reading) for reading in (PositionRule(anchor=anchor) for anchor in _ANCHORS)
        }
        if 2 * max(counts.values()) < total:
            others = {reading: self.explained(sample, reading) for reading in self._likely_readings(sample[-1])}
            counts |= {key: count for key, count in others.items() if count >= max(_FEWEST_TO_BELIEVE, total / 2)}
        best = max(counts, key=counts.__getitem__)
        return best if counts[best] else None

    def explained(self, levels: Sequence[Sequence[Built]], reading: PositionRule) -> int:
        """How many loose bodies are just where a record says, be it one of several that do."""
        count = 0
        for bodies in levels:
            spots, misplaced, rivals = self.pair(bodies, reading)
            count += sum(body.is_loose and (bool(rivals) or body.rank in spots.keys() - misplaced) for body in bodies)
        return count

    def pair(self, bodies: Sequence[Built], reading: PositionRule, ruled_out: Collection[Span] = ()) -> Pairing:
        """A record on a line that made the body is its own. The rest come from the list that they fill best."""
        slack = _SAME * _usual_size(bodies) / reading.zoom
        options = {
            body.rank: [
                spot for spot in self._at(*reading.in_data(body), slack) if spot.record.containers.isdisjoint(ruled_out)
            ]
            for body in bodies
        }
        paired: dict[int, Spot] = {}
        for body in bodies:
            own = (spot for line in body.lines for spot in options[body.rank] if _starts_on(spot.record, line))
            if spot := next(own, None):
                paired[body.rank] = spot
        on_stack, rivals, home = set(paired), [], None
        while fits := self._fits({rank: own for rank, own in options.items() if rank not in paired}, paired):
            best = max(score for score, _ in fits.values())
            tied = {frozenset(s.record for s in own.values()): c for c, (score, own) in fits.items() if score == best}
            first = next(iter(tied.values()))
            # Levels are often alike, so a list that explains only a few of the bodies is another level's.
            waiting = sum(body.is_loose and body.rank not in paired for body in bodies)
            is_enough = 2 * len(fits[first][1]) >= waiting or best == len(fits[first][1]) > _FEWEST_TO_BELIEVE
            if best <= (0 if home is None and not on_stack else 1) or not is_enough:
                break
            if home is None and len(tied) > 1 and frozenset.intersection(*tied) != next(iter(tied)):
                rivals = _rivals({container: fits[container][1] for container in tied.values()})
                break
            home, paired = home or first, paired | fits[first][1]
        near = dict(self._near(bodies, reading, paired, home))
        for body in (body for body in bodies if body.rank not in paired and body.rank not in near):
            # A game may anchor each kind of body in its own way.
            at, reach = reading.in_data(body), max(body.w, body.h) / reading.zoom
            own = (spot for spot in self._at(*at, reach) if any(_starts_on(spot.record, line) for line in body.lines))
            if spot := min(own, key=lambda found: math.dist(at, found[:2]), default=None):
                near[body.rank] = spot
        return Pairing(paired | near, near.keys(), rivals)

    def _fits(
        self, options: Mapping[int, Sequence[Spot]], paired: Mapping[int, Spot]
    ) -> dict[Span, tuple[float, dict[int, Spot]]]:
        """For each container, the bodies that it explains, less the like records of it that made none."""
        found: dict[Span, dict[int, Spot]] = {}
        taken = {(container, spot.record) for spot in paired.values() for container in spot.record.containers}
        for rank, spots in options.items():
            # A record comes before the pair of numbers inside it.
            for spot in sorted(spots, key=lambda spot: (spot.record.span.file, spot.record.span.start)):
                for container in sorted(spot.record.containers):
                    if rank not in found.setdefault(container, {}) and (container, spot.record) not in taken:
                        found[container][rank] = spot
                        taken.add((container, spot.record))
        fits = {}
        for container, own in found.items():
            like = sum(self._sizes[container, form] for form in {spot.record.form for spot in own.values()})
            fits[container] = len(own) - (like - len(own)), own
        return {container: fit for container, fit in fits.items() if fit[1]}

    def _near(
        self, bodies: Sequence[Built], reading: PositionRule, paired: Mapping[int, Spot], home: Span | None
    ) -> Iterator[tuple[int, Spot]]:
        """A record of the level that is left over goes with the nearest body left over, if that is beside it."""
        used = {spot.record for spot in paired.values()}
        keys = {spot.layout[:2] for spot in paired.values()}
        left = [s for s in self.spots if home in s.record.containers and s.record not in used and s.layout[:2] in keys]
        left = [spot for spot in left if not any(record.span.holds(spot.record.span) for record in used)]
        apart = [
            (math.dist(reading.in_data(body), spot[:2]) * reading.zoom, body, spot)
            for body in bodies
            for spot in (left if body.rank not in paired and body.is_loose else ())
        ]
        taken: set[object] = set()
        for distance, body, spot in sorted(apart, key=lambda found: found[0]):
            if distance <= max(body.w, body.h) and taken.isdisjoint((body.rank, spot.record)):
                taken |= {body.rank, spot.record}
                yield body.rank, spot

    def _at(self, x: float, y: float, slack: float) -> list[Spot]:
        first, last = bisect_left(self._xs, x - slack), bisect_left(self._xs, x + slack)
        return [spot for spot in self._by_x[first:last] if abs(spot.y - y) <= slack]

    def _likely_readings(self, bodies: Sequence[Built]) -> list[PositionRule]:
        """Two records of a list, laid on two bodies, give a reading. It is likely if the list's others then fit."""
        slack = _SAME * _usual_size(bodies)
        lists: dict[object, list[Spot]] = {}
        for spot in self.spots:
            lists.setdefault((spot.record.siblings, spot.record.form, spot.layout[:2]), []).append(spot)
        votes = Counter[PositionRule]()
        for anchor in _ANCHORS:
            points = [_anchored(body, anchor) for body in bodies]
            for spots in (spots[:_MOST_BODIES_TRIED] for spots in lists.values() if 1 < len(spots) <= 2 * len(bodies)):
                laid = (_laid_on(*pair, points[:_MOST_BODIES_TRIED], slack) for pair in _samples(spots))
                for scale, offset in dict.fromkeys(chain.from_iterable(laid)):
                    places = ((s.x * scale[0] + offset[0], s.y * scale[1] + offset[1]) for s in spots)
                    count = sum(any(math.dist(place, point) <= slack for point in points) for place in places)
                    if count >= 0.75 * len(spots):
                        votes[PositionRule(scale, offset, anchor)] += count
        return [reading for reading, _ in votes.most_common(_MOST_READINGS)]


def _samples(spots: Sequence[Spot]) -> list[tuple[Spot, Spot]]:
    """A few pairs, since the game may have moved or left out any one record's body."""
    pairs = [(first, second) for first, second in pairwise(spots) if first[:2] != second[:2]]
    pairs = [(first, second) for first, second in pairs if first.x != second.x and first.y != second.y] or pairs
    return pairs[:: max(len(pairs) // 3, 1)]


def _laid_on(first: Spot, second: Spot, points: Sequence[Vec], slack: float) -> Iterator[tuple[Vec, Vec]]:
    across, down = second.x - first.x, second.y - first.y
    for (x, y), (other_x, other_y) in permutations(points, 2):
        scale = math.hypot(other_x - x, other_y - y) / math.hypot(across, down)
        scale = float(f"{scale:.6g}")
        for sideways, upright in product((scale, -scale), repeat=2) if scale else ():
            if abs(other_x - x - sideways * across) <= slack and abs(other_y - y - upright * down) <= slack:
                yield (sideways, upright), (round(x - sideways * first.x, 4), round(y - upright * first.y, 4))


def _rivals(fits: Mapping[Span, Mapping[int, Spot]]) -> list[tuple[Span, int, Spot]]:
    """For each, a record that the others have not got, and whose x can be changed if any can."""
    counts = Counter(spot.record for own in fits.values() for spot in own.values())
    return [
        (container, *min(own.items(), key=lambda p: (counts[p[1].record], not p[1].record.numbers[p[1].layout.x].term)))
        for container, own in fits.items()
    ]


def _starts_on(record: DataRecord, line: Span) -> bool:
    return record.span.file == line.file and record.span.start < line.end and line.start < record.span.end


def _anchored(body: Built, anchor: Vec) -> Vec:
    return body.x + anchor[0] * body.first_size[0] / 2, body.y + anchor[1] * body.first_size[1] / 2


def _usual_size(bodies: Sequence[Built]) -> float:
    return median([max(body.w, body.h) for body in bodies if body.is_loose] or [1])
