"""Works out the marks that show each finding in a picture."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count

from scalesling_tools.geometry.layout import solid_of
from scalesling_tools.geometry.poses import Bounds
from scalesling_tools.model import wording
from scalesling_tools.model.evidence import EngineMovement, Hover, Intersection, Movement, Overhang, Remark
from scalesling_tools.model.finding import Finding
from scalesling_tools.model.level import ANYWHERE, UnreadNote
from scalesling_tools.model.shapes import Vec
from scalesling_tools.output.pictures.sprites import Sprite, sprite_of
from scalesling_tools.output.pictures.view import View
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.simulation.results import Run

_MOST_GHOSTS = 60
_MOST_ARROWS = 8
_BADGE_SPACING = 22
# In pixels of the picture: how far the mark of something whose size is unknown reaches.
_UNKNOWN_SIZE = 9
_GOLDEN_ANGLE = 2.4

Line = tuple[Vec, Vec]


@dataclass
class Mark:
    """Something drawn over a finding, in the picture's coordinates."""

    number: int
    severity: str
    objects: list[int] = field(default_factory=list)
    related: list[int] = field(default_factory=list)
    """The other objects that its message names, such as a support."""
    anchor: Vec | None = None
    """What its number points at."""
    badge: Vec | None = None
    regions: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    outlines: list[Sprite] = field(default_factory=list)
    ghosts: list[Sprite] = field(default_factory=list)
    arrows: list[Line] = field(default_factory=list)
    plumb: Line | None = None
    base: Line | None = None
    label: tuple[Vec, str] | None = None


def free_spot(view: View, anchor: Vec, taken: Sequence[Vec]) -> Vec:
    """A place for a number: the first along a spiral that is inside the picture and clear of the others."""
    for rank in count():
        radius, turn = _BADGE_SPACING * math.sqrt(0.7 + rank / 4), rank * _GOLDEN_ANGLE - math.pi / 4
        spot = view.clamped(
            (round(anchor[0] + radius * math.cos(turn)), round(anchor[1] + radius * math.sin(turn))), 12
        )
        if all(math.dist(spot, other) >= _BADGE_SPACING for other in taken):
            break
    return spot


def _is_named(label: str, message: str) -> bool:
    return label in message and bool(re.search(rf"(?<![\w/-]){re.escape(label)}(?![\w/#-])", message))


class Marker:
    """Makes the marks of one level."""

    def __init__(self, inspection: Inspection, view: View) -> None:
        self._inspection, self._view = inspection, view
        self._items = {item.name: item for item in inspection.level.objects}
        self._bodies = {body.name: index for index, body in enumerate(inspection.layout.bodies)}
        self._badges: list[Vec] = []

    def mark(self, number: int, findings: Sequence[Finding]) -> Mark:
        """The mark for some findings that share one message."""
        items = [self._items[name] for finding in findings for name in finding.objects if name in self._items]
        mark = Mark(number, findings[0].severity, sorted({item.index for item in items}))
        mark.related = [item.index for item in self._items.values() if _is_named(item.label, findings[0].message)]
        for finding in findings:
            match finding.evidence:
                case Intersection():
                    self._overlap(mark, finding)
                case Hover(gap):
                    self._floating(mark, finding, gap)
                case Overhang() as overhang:
                    self._unsupported(mark, finding, overhang)
                case Remark(unread=int(rank)):
                    self._place_unread(mark, self._inspection.level.unread[rank])
                case Movement(peak=None):
                    pass
                case Movement():
                    self._drift(mark, finding, self._inspection.settling.run)
                case EngineMovement() if in_engine := self._inspection.engine_run:
                    self._drift(mark, finding, in_engine.settling.run)
                case _:
                    self._outline(mark, finding)
        if items:
            bounds = solid_of(items[0]).bounds
            mark.anchor = mark.anchor or self._view.point((bounds.right, bounds.top))
        if mark.anchor:
            mark.anchor = self._view.clamped(mark.anchor, 0)
            mark.badge = free_spot(self._view, mark.anchor, self._badges)
            self._badges.append(mark.badge)
        return mark

    def _outline(self, mark: Mark, finding: Finding) -> None:
        mark.outlines += [sprite_of(self._items[name], self._view) for name in finding.objects if name in self._items]

    def _place_unread(self, mark: Mark, unread: UnreadNote) -> None:
        """Mark something that was not read: on its objects, or else where it may be."""
        changed = list(filter(unread.changes, self._items.values()))
        mark.objects = sorted({*mark.objects, *(item.index for item in changed)})
        box = solid_of(changed[0]).bounds if changed else Bounds(*unread.region or ANYWHERE)
        if all(map(math.isfinite, box)):
            left, top, right, bottom = box.grown(
                _UNKNOWN_SIZE / self._view.scale * (unread.size_unknown and not changed)
            )
            if not changed:
                mark.unread.append(self._view.path([(left, top), (right, top), (right, bottom), (left, bottom)]))
            mark.anchor = mark.anchor or self._view.point((right, top))

    def _overlap(self, mark: Mark, finding: Finding) -> None:
        from scalesling_tools.geometry.regions import shared_regions  # Slow to import.

        first, second = (self._inspection.layout.bodies[self._bodies[name]].solid for name in finding.objects)
        for region in shared_regions(first, second):
            mark.regions.append(self._view.path(region))
            mark.anchor = mark.anchor or self._view.point((max(x for x, _ in region), min(y for _, y in region)))

    def _floating(self, mark: Mark, finding: Finding, gap: float | None) -> None:
        self._outline(mark, finding)
        solid = solid_of(self._items[finding.objects[0]])
        x, y = self._view.point((solid.centre[0], solid.bounds.bottom))
        end = self._view.clamped((x, y + (gap * self._view.scale if gap is not None else math.inf)), 0)
        mark.arrows.append(((x, y), end))
        if gap is not None:
            mark.label = (x + 8, (y + end[1]) / 2), wording.length(self._inspection.level, gap)

    def _unsupported(self, mark: Mark, finding: Finding, found: Overhang) -> None:
        self._outline(mark, finding)
        left, right, y = found.base
        centre, foot = self._view.point(found.centre), self._view.point((found.centre[0], y))
        mark.plumb = centre, (foot[0], max(foot[1], centre[1]) + 34)
        mark.base = self._view.point((left, y)), self._view.point((right, y))
        if found.length:
            edge = mark.base[found.towards_right]
            mark.arrows.append(((edge[0], foot[1] + 22), (foot[0], foot[1] + 22)))
            mark.label = (
                (max(edge[0], foot[0]) + 8, foot[1] + 27),
                wording.length(self._inspection.level, found.length),
            )

    def _drift(self, mark: Mark, finding: Finding, run: Run) -> None:
        moved = [name for name in finding.objects if self._bodies[name] in run.tracks]
        for rank, name in enumerate(moved[:_MOST_GHOSTS]):
            item, end = self._items[name], run.tracks[self._bodies[name]].end
            mark.ghosts.append(sprite_of(item, self._view, end))
            start, stop = self._view.point((item.x, item.y)), self._view.clamped(self._view.point(end[:2]))
            if rank < _MOST_ARROWS and math.dist(start, stop) > 6:
                mark.arrows.append((start, stop))
