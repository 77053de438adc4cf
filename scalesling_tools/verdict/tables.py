"""Builds the tables of measurements that each command prints, passing rows included."""

from collections import Counter
from fractions import Fraction
from itertools import zip_longest

from scalesling_tools.model.level import Level
from scalesling_tools.model.numbers import plain, rounded
from scalesling_tools.model.report import DriftRow, OverlapRow, PointsRow, StarRow, SupportRow, Tables
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.scoring import expected_stars
from scalesling_tools.physics.inspection.settling import Settling
from scalesling_tools.rules.overlap import pair_names
from scalesling_tools.rules.rule import Family


def tables_for(family: Family, inspection: Inspection) -> Tables:
    match family:
        case Family.ALL | Family.SOLVE:
            return Tables()
        case Family.OVERLAPS:
            return Tables(overlaps=_overlap_rows(inspection))
        case Family.SUPPORTS:
            return Tables(supports=_support_rows(inspection))
        case Family.SETTLE:
            return Tables(settling=drift_rows(inspection))
        case Family.STARS:
            return Tables(points=_points_rows(inspection.level), stars=_star_rows(inspection.level))
        case Family.BODIES:
            from scalesling_tools.physics.simulation.reference.read_back import (
                measure_bodies,  # pymunk is slow to import.
            )

            return Tables(bodies=tuple(measure_bodies(inspection.level)))


def drift_rows(inspection: Inspection, settling: Settling | None = None) -> tuple[DriftRow, ...]:
    """Return how far each body moved, by default in the run that the outcome rests on."""
    settling, rows = settling or inspection.settling, []
    for index in _in_file_order(inspection):
        item, track = inspection.layout.item(index), settling.run.tracks[index]
        turn = round(track.end.angle - item.angle, 2) + 0.0
        peak = rounded(track.peak) if track.returned else None
        is_destroyed = inspection.level.recorded and index in inspection.broken
        motion = "destroyed" if is_destroyed else settling.motions[index].value
        rows.append(DriftRow(item.name, item.type, rounded(track.drift), turn, motion, peak))
    return tuple(rows)


def _in_file_order(inspection: Inspection) -> list[int]:
    return sorted(inspection.layout.movable, key=lambda index: inspection.layout.item(index).index)


def _overlap_rows(inspection: Inspection) -> tuple[OverlapRow, ...]:
    verdicts = dict.fromkeys(inspection.deep_overlaps, "waived")
    verdicts |= dict.fromkeys(inspection.faulty_overlaps, "too deep")
    return tuple(
        OverlapRow(
            *pair_names(inspection, overlap),
            rounded(overlap.depth),
            verdicts.get(overlap, "within the limit"),
        )
        for overlap in sorted(inspection.overlaps, key=lambda overlap: -rounded(overlap.depth))
    )


def _support_rows(inspection: Inspection) -> tuple[SupportRow, ...]:
    layout, support = inspection.layout, inspection.support
    verdicts = dict.fromkeys(support.disturbed - support.unjudged, "stands, but for an overlap")
    verdicts |= dict.fromkeys(support.unjudged, "not judged: an overlap is in the way")
    verdicts |= {index: "lands" if support.drops.get(index) else "stands" for index in support.standing}
    verdicts |= dict.fromkeys(layout.sleepers, "asleep")
    verdicts |= dict.fromkeys(support.rocking, "rocks, then stands")
    verdicts |= {found.body: "unsupported" for found in inspection.unsupported}
    verdicts |= {found.body: "floating" for found in inspection.floating}
    drops: dict[int, float | None] = {index: rounded(support.drops.get(index, 0)) for index in support.rests_on}
    drops |= {found.body: found.below and rounded(found.below.gap) for found in inspection.floating}
    return tuple(
        SupportRow(
            layout.item(index).name,
            layout.item(index).type,
            (
                *(layout.bodies[other].name for other in support.rests_on.get(index, ())),
                *(["joints"] if index in layout.jointed else []),
            ),
            drops.get(index),
            verdicts.get(index, "stands if the rest does"),
        )
        for index in _in_file_order(inspection)
    )


def _points_rows(level: Level) -> tuple[PointsRow, ...]:
    counts = Counter(item.type for item in level.objects)
    points = dict.fromkeys(counts, Fraction(0))
    for item in level.objects:
        points[item.type] += item.points
    return tuple(PointsRow(name, counts[name], plain(points[name])) for name in sorted(counts))


def _star_rows(level: Level) -> tuple[StarRow, ...]:
    typed = map(plain, level.stars.thresholds if level.stars else ())
    return tuple(StarRow(star, *pair) for star, pair in enumerate(zip_longest(typed, expected_stars(level) or ()), 1))
