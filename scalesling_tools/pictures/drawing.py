"""Everything that a picture of one level shows, ready for a template."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from scalesling_tools.geometry.poses import Bounds
from scalesling_tools.geometry.scene import solid_of
from scalesling_tools.geometry.solids import place
from scalesling_tools.inspection.inspection import Inspection
from scalesling_tools.model.finding import Finding
from scalesling_tools.model.report import Report
from scalesling_tools.pictures.marks import Mark, Marker
from scalesling_tools.pictures.sprites import Sprite, Tie, look_of, rough_outlines, sprite_of, tie_of
from scalesling_tools.pictures.view import LEFT_MARGIN, WIDTH, View, path_through
from scalesling_tools.reporting.escaping import inert
from scalesling_tools.reporting.text import by_cause

MOST_MARKS = 40
_CAPTION_WIDTH = 124
_MOST_CAPTIONS = 12
# In the level's own size: how far the window widens to show where things end up.
_FOLLOW = 0.4


@dataclass(frozen=True)
class Drawing:
    title: str
    view: View
    ground: tuple[float, float, float] | None
    """Its left, right and top."""
    bodies: list[Sprite]
    ties: list[Tie]
    marks: list[Mark]
    captions: list[tuple[Mark | None, str]]
    """Lines of text, the first of each finding's with its mark."""


def draw(inspection: Inspection, report: Report, title: str, view: View | None = None) -> Drawing:
    level = inspection.level
    view = view or view_of(inspection)
    marker, groups = Marker(inspection, view), by_cause(report)
    marks = [marker.mark(number, findings) for number, findings in enumerate(groups[:MOST_MARKS], 1)]
    ground = None
    if level.ground:
        (left, top), (right, _) = (view.point((x, level.ground.y)) for x in (level.ground.left, level.ground.right))
        ground = max(left, LEFT_MARGIN), min(right, WIDTH), top
    return Drawing(
        title=inert(title),
        view=view,
        ground=ground,
        bodies=[
            sprite_of(item, view) for item in sorted(level.objects, key=lambda item: (not item.sensor, item.loose))
        ],
        ties=[tie_of(joint, view) for joint in level.joints],
        marks=marks,
        captions=_captions(report, groups, marks),
    )


def view_of(inspection: Inspection) -> View:
    level = inspection.level
    boxes = [solid_of(item).bounds for item in level.objects]
    boxes += [Bounds.around([joint.start, joint.end]) for joint in level.joints]
    if boxes and level.ground:
        boxes.append(boxes[0]._replace(top=level.ground.y, bottom=level.ground.y))
    if boxes and inspection.simulated:
        typed = Bounds.union(boxes)
        reach = _FOLLOW * max(typed.right - typed.left, typed.bottom - typed.top)
        ends = (
            place(inspection.scene.bodies[index].solid.figure, track.end).bounds
            for index, track in inspection.settling.run.tracks.items()
        )
        boxes += [end for end in ends if end.near(typed, reach)]
    return View.around(boxes, level.notation.y_up)


def thumbnail_paths(inspection: Inspection, view: View) -> dict[str, str]:
    """One path for each look, in whole numbers, to keep a page of a thousand small."""
    paths: dict[str, str] = {}
    for item in sorted(inspection.level.objects, key=lambda item: not item.sensor):
        for outline in rough_outlines(item):
            points = [(round(x), round(y)) for x, y in map(view.point, outline)]
            paths[look_of(item)] = paths.get(look_of(item), "") + path_through(points)
    return paths


def _captions(
    report: Report, groups: Sequence[Sequence[Finding]], marks: Sequence[Mark]
) -> list[tuple[Mark | None, str]]:
    lines: list[tuple[Mark | None, str]] = [
        (None, line) for line in textwrap.wrap(inert(f"hint: {report.hint}"), _CAPTION_WIDTH) if report.hint
    ]
    for mark, (first, *_) in zip(marks[:_MOST_CAPTIONS], groups, strict=False):
        text = inert(f"{first.severity}[{first.rule}], line {first.line}: {(first.shared_cause or first).message}")
        lines += [
            (None if rank else mark, line) for rank, line in enumerate(textwrap.wrap(text, _CAPTION_WIDTH, max_lines=3))
        ]
    if len(groups) > _MOST_CAPTIONS:
        lines.append((None, f"and {len(groups) - _MOST_CAPTIONS} more; `scalesling check` lists them all"))
    margin = "" if report.tilt_margin is None else f" Tilt margin {report.tilt_margin:.1f}°."
    if groups and report.outcome and not any(report.outcome in first.message for first, *_ in groups):
        lines.append((None, f"The level {report.outcome}."))
    return lines if groups else [*lines, (None, f"No problems.{margin}")]
