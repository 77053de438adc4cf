"""Judges by statics whether every body is held up, one structure at a time."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice

from scalesling_tools.geometry.broad_phase import Pair, connected_groups, near_pairs
from scalesling_tools.geometry.layout import Layout
from scalesling_tools.geometry.links import WORLD
from scalesling_tools.model.tolerances import WALL_SLOPE
from scalesling_tools.physics.statics.causes import falling_bodies, first_to_rock, obvious_causes
from scalesling_tools.physics.statics.equilibrium import holds
from scalesling_tools.physics.statics.hanging import Hanging, floating_bodies, floating_once_parted, hanging_bodies
from scalesling_tools.physics.statics.landing import gaps_below, landing_drops
from scalesling_tools.physics.statics.load_path import first_unbalanced
from scalesling_tools.physics.statics.results import Floating, Standing, Support, Unsupported
from scalesling_tools.physics.statics.rocking import resting_pose
from scalesling_tools.physics.statics.structure import Structure

# A structure with more causes than this needs rebuilding, not a longer list.
MAX_CAUSES = 12


def judge_support(
    layout: Layout,
    overlaps: Mapping[Pair, float],
    allowed: Collection[Pair],
    seen_to_stay: frozenset[int] = frozenset(),
) -> Support:
    """Find what floats, what is unsupported and what stands.

    Few causes can be found in a structure with one of the `overlaps`, which are depths by pair.

    Where all of its overlaps are `allowed`, their bodies are then held in place and the rest is judged in full.
    """
    held = {index for index in layout.loose if layout.bodies[index].weight <= 0}
    overlaps_of: dict[int, dict[Pair, float]] = {}
    for pair, depth in overlaps.items():
        for index in pair:
            overlaps_of.setdefault(index, {})[pair] = depth
    gaps = gaps_below(layout, [index for index in layout.loose if index not in held], layout.limits.drift)
    landing = {index: belows for index, belows in gaps.items() if belows and index not in layout.jointed}
    judge = _Judge(*hanging_bodies(layout, gaps), landing_drops(layout, landing))

    for whole in _structures(layout, judge.drops, {index: max(own.values()) for index, own in overlaps_of.items()}):
        whole = replace(whole, seen_to_stay=seen_to_stay) if seen_to_stay else whole
        judge.structures.append(whole)
        free = whole.with_loose(whole.loose.difference(held))
        if own := {pair: depth for index in whole.loose for pair, depth in overlaps_of.get(index, {}).items()}:
            judge.overlapping(whole, free, own)
            if all(pair in allowed for pair in own):
                judge.unjudged -= whole.loose
                judge.clear(whole, free.with_loose(free.loose.difference(*own)))
        else:
            judge.clear(whole, free)
    return judge.verdict()


@dataclass
class _Judge:
    """Collects the verdicts. Each structure comes `whole`, and again with only its `free` bodies loose."""

    hanging: Hanging
    ungrounded: Collection[int]
    drops: Mapping[int, float]
    structures: list[Structure] = field(default_factory=list)
    floating: list[Floating] = field(default_factory=list)
    perhaps_floating: list[Floating] = field(default_factory=list)
    unsupported: list[Unsupported] = field(default_factory=list)
    standing_structures: list[Standing] = field(default_factory=list)
    disturbed: set[int] = field(default_factory=set)
    unjudged: set[int] = field(default_factory=set)
    rocking: set[int] = field(default_factory=set)
    rests_on: dict[int, tuple[int, ...]] = field(default_factory=dict)

    def overlapping(self, whole: Structure, free: Structure, overlaps: Mapping[Pair, float]) -> None:
        self.disturbed |= whole.loose
        for found, sure in floating_once_parted(free, self.hanging, self.ungrounded, overlaps):
            (self.floating if sure else self.perhaps_floating).append(found)
        if holds(free.without_contacts(overlaps)):
            self.rests_on |= whole.rests_on
        else:
            self.unjudged |= whole.loose

    def clear(self, whole: Structure, free: Structure) -> None:
        """Judge a structure that has no overlap.

        Each fault is held in place once found, and the rest judged without it.
        """
        self.rests_on |= whole.rests_on
        if free.loose != whole.loose:
            self.disturbed |= whole.loose
        floating = floating_bodies(free, self.hanging)
        self.floating += floating
        free = free.with_loose(free.loose - _with_joined(free.layout, {found.body for found in floating}))
        causes = list(islice(obvious_causes(free), MAX_CAUSES))
        self.unsupported += causes
        if len(causes) == MAX_CAUSES:
            return
        free = free.with_loose(free.loose.difference(cause.body for cause in causes))

        stacked = first_unbalanced(free) is None
        balanced = stacked or holds(free)
        resting = free if balanced else resting_pose(free)
        if resting is None:
            self.unsupported += islice(falling_bodies(free), MAX_CAUSES - len(causes))
        elif free.loose == whole.loose:
            self.standing_structures.append(
                Standing(resting, balanced, balanced and _is_inert(free, stacked, self.drops))
            )
            if not balanced:
                self.rocking.add(first_to_rock(free))

    def verdict(self) -> Support:
        return Support(
            floating=tuple(dict.fromkeys(self.floating)),
            perhaps_floating=tuple(floating for floating in self.perhaps_floating if floating not in self.floating),
            unsupported=tuple(self.unsupported),
            structures=tuple(self.structures),
            standing_structures=tuple(self.standing_structures),
            standing=frozenset(index for found in self.standing_structures for index in found.structure.loose),
            disturbed=frozenset(self.disturbed),
            unjudged=frozenset(self.unjudged),
            rocking=frozenset(self.rocking),
            drops=self.drops,
            rests_on=self.rests_on,
        )


def _structures(layout: Layout, drops: Mapping[int, float], depths: Mapping[int, float]) -> Iterator[Structure]:
    """Split a layout into structures.

    Loose bodies belong together if they are near enough to meet: as typed, as landed, or out of their overlaps.
    """
    landed = {
        index: body.solid.moved(0, drops[index]) if drops.get(index) else body.solid
        for index, body in enumerate(layout.bodies)
    }
    margin = layout.limits.drift + layout.physics.resting_gap + layout.tolerances.touch
    swept = [body.solid.bounds._replace(bottom=landed[index].bounds.bottom) for index, body in enumerate(layout.bodies)]
    for index, depth in depths.items():
        if layout.bodies[index].loose:
            swept[index] = swept[index].grown(depth)
    links = [*near_pairs(swept, margin), *(link.ends for link in layout.links if link.second != WORLD)]
    neighbours: dict[int, list[int]] = {index: [index] for index in landed}
    for first, second in links:
        neighbours[first].append(second)
        neighbours[second].append(first)
    for group in connected_groups(layout.loose, links):
        solids = {other: landed[other] for index in group for other in neighbours[index]}
        yield Structure(layout, solids, frozenset(group))


def _is_inert(structure: Structure, stacked: bool, drops: Mapping[int, float]) -> bool:
    """True if a structure is sure not to stir: no gap, nothing pressed, and no reliance on friction between walls."""
    contacts = structure.closed_contacts
    has_motor = any(link.joint.motor and link.first in structure.loose for link in structure.layout.links)
    if has_motor:
        return False
    if any(drops.get(index) for index in structure.loose) or any(contact.pressed for contact in contacts):
        return False
    return stacked or all(contact.link is not None or abs(contact.normal[0]) < WALL_SLOPE for contact in contacts)


def _with_joined(layout: Layout, bodies: set[int]) -> set[int]:
    if layout.jointed.isdisjoint(bodies):
        return bodies
    groups = connected_groups(layout.loose, (link.ends for link in layout.links))
    return {index for group in groups if not bodies.isdisjoint(group) for index in group}
