"""Everything that a picture of one level shows, ready for a template."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from scalesling_tools.geometry.layout import solid_of
from scalesling_tools.geometry.poses import Bounds
from scalesling_tools.geometry.solids import place
from scalesling_tools.model.level import Ground
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.play import Demolition
from scalesling_tools.model.recording import Screenshot
from scalesling_tools.model.report import Report
from scalesling_tools.output.escaping import inert
from scalesling_tools.output.pictures.marks import Mark, Marker
from scalesling_tools.output.pictures.replays import demolition_of
from scalesling_tools.output.pictures.sprites import (
    JointSprite,
    Sprite,
    joint_sprite_of,
    look_of,
    rough_outlines,
    sprite_of,
)
from scalesling_tools.output.pictures.view import View, path_through
from scalesling_tools.output.shared_causes import by_cause, messages
from scalesling_tools.output.solutions import solution_sentences
from scalesling_tools.output.text import no_findings
from scalesling_tools.physics.inspection.inspection import Inspection

MOST_MARKS = 40
_CAPTION_WIDTH = 124
_MOST_CAPTIONS = 12
# In the level's own size: how far the window widens to show where things end up.
_FOLLOW = 0.4
# In that widening: how far below a floor may be, and still be shown.
_FURTHEST_FLOOR = 30
# In the picture's pixels: further than anyone pans.
_FAR = 100_000


@dataclass(frozen=True)
class Drawing:
    """The shapes, marks and captions of one level's picture."""

    title: str
    view: View
    ground: tuple[float, float, float] | None
    """Its left, right and top."""
    bodies: list[Sprite]
    ties: list[JointSprite]
    marks: list[Mark]
    captions: list[tuple[Mark | None, str]]
    """Lines of text, the first of each finding's with its mark."""
    demolition: Demolition | None = None
    ball: float = 0
    """The projectile's radius."""
    screenshot: Screenshot | None = None


def draw(inspection: Inspection, report: Report, title: str, view: View | None = None) -> Drawing:
    level = inspection.level
    demolition = demolition_of(inspection, report.solution) if report.solution else None
    view = view or view_of(inspection, report, demolition)
    marker, groups = Marker(inspection, view), by_cause(report)
    marks = [marker.mark(number, findings) for number, findings in enumerate(groups[:MOST_MARKS], 1)]
    return Drawing(
        title=inert(title),
        view=view,
        ground=ground_line(level.ground, view),
        bodies=[
            sprite_of(item, view, None, any(piece.changes(item) for piece in level.unread))
            for item in in_drawing_order(level.objects)
        ],
        ties=[joint_sprite_of(joint, view) for joint in level.joints],
        marks=marks,
        captions=_captions(report, marks),
        demolition=demolition,
        ball=demolition.ball_radius * view.scale if demolition else 0,
        screenshot=level.recorded.screenshot if level.recorded else None,
    )


def ground_line(ground: Ground | None, view: View) -> tuple[float, float, float] | None:
    """The ground's left, right and top in the picture."""
    if not ground:
        return None
    (left, top), (right, _) = (view.point((x, ground.y)) for x in (ground.left, ground.right))
    return max(left, -_FAR), min(right, _FAR), top


def in_drawing_order(objects: Sequence[LevelObject]) -> list[LevelObject]:
    """The objects with sensors at the back, and loose ones in front."""
    return sorted(objects, key=lambda item: (not item.sensor, item.loose))


def view_of(inspection: Inspection, report: Report, demolition: Demolition | None) -> View:
    """A view around what is loose, scores or is at fault. A long floor or a far wall would make all that tiny."""
    level, named = inspection.level, {name for finding in report.findings for name in finding.objects[:1]}
    around = [solid_of(item).bounds for item in level.objects]
    boxes = [
        box
        for item, box in zip(level.objects, around, strict=True)
        if item.loose or item.target or item.points or item.name in named
    ] or list(around)
    boxes += [Bounds.around([joint.start, joint.end]) for joint in level.joints]
    if not boxes:
        return View.around(boxes, level.notation.y_up)
    if demolition:
        starts = [level.launcher.point] if level.launcher else [flight[0] for flight in demolition.flights if flight]
        boxes += [Bounds.around([start]) for start in starts]
    typed = Bounds.union(boxes)
    reach = _FOLLOW * max(typed.right - typed.left, typed.bottom - typed.top)
    around += [
        Bounds.around([point])
        for flight in (demolition.flights if demolition else ())
        for point in flight
        if typed.left <= point[0] <= typed.right
    ]
    boxes += [box for box in around if typed.grown(reach).holds(box)]
    floors = [
        box.top for box in around if box.left <= typed.right and box.right >= typed.left and box.top >= typed.bottom
    ]
    if (floor := min([*floors, level.ground.y if level.ground else math.inf])) < typed.bottom + _FURTHEST_FLOOR * reach:
        boxes.append(typed._replace(top=floor, bottom=floor))
    if inspection.simulated:
        ends = (
            place(inspection.layout.bodies[index].solid.figure, track.end).bounds
            for index, track in inspection.settling.run.tracks.items()
        )
        boxes += [end for end in ends if end.near(typed, reach)]
    return View.around(boxes, level.notation.y_up)


def thumbnail_paths(inspection: Inspection, view: View) -> dict[str, str]:
    """A thumbnail's SVG paths, one for each material. Whole numbers keep a page of a thousand small."""
    paths: dict[str, str] = {}
    for item in sorted(inspection.level.objects, key=lambda item: not item.sensor):
        for outline in rough_outlines(item):
            points = [(round(x), round(y)) for x, y in map(view.point, outline)]
            paths[look_of(item)] = paths.get(look_of(item), "") + path_through(points)
    return paths


def _captions(report: Report, marks: Sequence[Mark]) -> list[tuple[Mark | None, str]]:
    told = messages(report)
    lines: list[tuple[Mark | None, str]] = [
        (None, line) for line in textwrap.wrap(inert(f"hint: {report.hint}"), _CAPTION_WIDTH) if report.hint
    ]
    for mark, first in zip(marks[:_MOST_CAPTIONS], told, strict=False):
        text = inert(f"{first.severity}[{first.rule}], line {first.line}: {first.message}")
        lines += [
            (None if rank else mark, line) for rank, line in enumerate(textwrap.wrap(text, _CAPTION_WIDTH, max_lines=3))
        ]
    if len(told) > _MOST_CAPTIONS:
        lines.append((None, f"and {len(told) - _MOST_CAPTIONS} more; `scalesling check` lists them all"))
    margin = "" if report.tilt_margin is None else f" Tilt margin {report.tilt_margin:.1f}°."
    if not told:
        lines.append((None, f"{no_findings([report]).capitalize()}.{margin}"))
    elif report.outcome and not any(first.tells_outcome for first in told):
        lines.append((None, f"The level {report.outcome}."))
    return lines + [(None, line) for line in textwrap.wrap(inert(" ".join(solution_sentences(report))), _CAPTION_WIDTH)]
