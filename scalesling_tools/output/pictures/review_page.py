"""The page of `diff`: each level before and after on one scale, and an overlay with the moves."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from scalesling_tools.compare.changes import ChangeKind
from scalesling_tools.compare.levels import LevelDiff
from scalesling_tools.compare.snapshots import Snapshot
from scalesling_tools.geometry.layout import solid_of
from scalesling_tools.geometry.poses import Bounds
from scalesling_tools.output import review
from scalesling_tools.output.pictures.drawing import Drawing, ground_line, in_drawing_order
from scalesling_tools.output.pictures.marks import Mark, free_spot
from scalesling_tools.output.pictures.sprites import joint_sprite_of, sprite_of
from scalesling_tools.output.pictures.templating import environment
from scalesling_tools.output.pictures.view import View
from scalesling_tools.output.shared_causes import messages

# Only this many levels, the most affected, get pictures, and only this many changes to each get a number.
_MOST_DRAWN, _MOST_MARKS = 50, 40
# In the picture's pixels: a shorter move gets no arrow.
_SHORTEST_ARROW = 4


class Pictures(NamedTuple):
    before: Drawing | None
    after: Drawing | None
    overlay: Drawing | None


def render_review(ref: str, diffs: Sequence[LevelDiff]) -> str:
    pictures = [_pictures_of(diff) if rank < _MOST_DRAWN else None for rank, diff in enumerate(diffs)]
    template = environment().get_template("review.html")
    return template.render(
        ref=ref,
        levels=list(zip(diffs, pictures, strict=True)),
        review=review,
        messages=messages,
        most_marks=_MOST_MARKS,
    )


def _pictures_of(diff: LevelDiff) -> Pictures:
    before, after = (side if side and side.is_read else None for side in (diff.before, diff.after))
    view = _shared_view(diff)
    return Pictures(
        _drawing(before, "Before", view, [_where_things_end(before, view)]) if before else None,
        _drawing(after, "After", view, [_where_things_end(after, view)]) if after else None,
        _drawing(after, "The changes", view, _change_marks(diff, view)) if before and after else None,
    )


def _shared_view(diff: LevelDiff) -> View:
    """One view for both versions, around what is loose or was edited, down to the floor."""
    sides = [side for side in (diff.before, diff.after) if side]
    every = [item for side in sides for item in side.objects]
    edited = [item for change in diff.changes for item in (change.old, change.new) if item and len(sides) > 1]
    boxes = [solid_of(item).bounds for item in [item for item in every if item.loose or item.target] + edited or every]
    boxes += [Bounds.around([joint.start, joint.end]) for side in sides for joint in side.joints]
    if boxes:
        boxes += [Bounds.around([(boxes[0].left, side.ground.y)]) for side in sides if side.ground]
    return View.around(boxes, diff.latest.y_up)


def _drawing(level: Snapshot, title: str, view: View, marks: list[Mark]) -> Drawing:
    bodies = [sprite_of(item, view) for item in in_drawing_order(level.objects)]
    ties = [joint_sprite_of(joint, view) for joint in level.joints]
    return Drawing(title, view, ground_line(level.ground, view), bodies, ties, marks, [])


def _where_things_end(level: Snapshot, view: View) -> Mark:
    return Mark(0, "", ghosts=[sprite_of(level.objects[index], view, end) for index, end in level.ends.items()])


def _change_marks(diff: LevelDiff, view: View) -> list[Mark]:
    """A mark for each change. An old place is dashed, a new one is outlined, and an arrow joins the two."""
    marks: list[Mark] = []
    for number, row in enumerate(review.change_rows(diff), 1):
        mark = Mark(number, row.kind)
        for change in row.changes:
            old, new = change.old, change.new
            if old and (row.kind is not ChangeKind.CHANGED or not new or old.shape != new.shape):
                mark.ghosts.append(sprite_of(old, view))
            if shown := new or old:
                mark.outlines.append(sprite_of(shown, view))
                bounds = solid_of(shown).bounds
                mark.anchor = mark.anchor or view.clamped(view.point((bounds.right, bounds.top)), 0)
            if old and new and row.kind is ChangeKind.MOVED:
                arrow = view.point((old.x, old.y)), view.point((new.x, new.y))
                if math.dist(*arrow) >= _SHORTEST_ARROW:
                    mark.arrows.append(arrow)
        if mark.anchor and number <= _MOST_MARKS:
            mark.badge = free_spot(view, mark.anchor, [other.badge for other in marks if other.badge])
        marks.append(mark)
    return marks
