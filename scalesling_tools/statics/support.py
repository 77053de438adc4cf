"""The verdict of statics on a whole scene, one unconnected structure at a time."""

import math
from collections.abc import Collection, Iterator, Mapping
from itertools import islice

from scalesling_tools.geometry.broad_phase import Pair, connected_groups, near_pairs
from scalesling_tools.geometry.links import WORLD
from scalesling_tools.geometry.scene import Scene
from scalesling_tools.geometry.solids import Bounds, Solid
from scalesling_tools.model.tolerances import WALL_SLOPE
from scalesling_tools.statics.causes import falling_parts, first_to_rock, obvious_causes
from scalesling_tools.statics.equilibrium import holds
from scalesling_tools.statics.landing import Gaps, gaps_below, landing_drops
from scalesling_tools.statics.load_path import first_unbalanced
from scalesling_tools.statics.results import Below, Floating, Standing, Support, Unsupported
from scalesling_tools.statics.rocking import resting_pose
from scalesling_tools.statics.structure import Structure

# A structure with more causes than this needs rebuilding, not a longer list.
MAX_CAUSES = 12


def judge_support(scene: Scene, overlaps: Mapping[Pair, float], held: Collection[int]) -> Support:
    """No fault is looked for in a structure with one of the `overlaps`, which are depths by pair.

    A `held` part is taken to stay where it is.
    """
    overlaps_of: dict[int, dict[Pair, float]] = {}
    for pair, depth in overlaps.items():
        for index in pair:
            overlaps_of.setdefault(index, {})[pair] = depth
    gaps = gaps_below(scene, [index for index in scene.loose if index not in held], scene.limits.drift)
    hanging = _hanging(scene, gaps)
    below = (
        {index: min(belows, default=None) for index, belows in gaps_below(scene, hanging, math.inf).items()}
        if hanging
        else {}
    )
    drops = landing_drops(
        scene, {index: belows for index, belows in gaps.items() if belows and index not in scene.jointed}
    )
    landed = {
        index: part.solid.moved(0, drops[index]) if drops.get(index) else part.solid
        for index, part in enumerate(scene.parts)
    }

    floating: list[Floating] = []
    unsupported: list[Unsupported] = []
    structures: list[Standing] = []
    disturbed: set[int] = set()
    unjudged: set[int] = set()
    rocking: set[int] = set()
    rests_on: dict[int, tuple[int, ...]] = {}
    for whole in _structures(scene, landed, {index: max(own.values()) for index, own in overlaps_of.items()}):
        structure = whole.with_loose(whole.loose.difference(held))
        if structure.loose != whole.loose:
            disturbed |= whole.loose
        if own := {pair: depth for index in whole.loose for pair, depth in overlaps_of.get(index, {}).items()}:
            disturbed |= whole.loose
            floating += _floating_regardless(scene, hanging & structure.loose, below, own)
            if holds(structure.without_contacts(own)):
                rests_on |= whole.rests_on
            else:
                unjudged |= whole.loose
            continue
        rests_on |= whole.rests_on
        adrift = _not_clamped(structure, hanging & structure.loose)
        floating += [Floating(index, below[index]) for index in sorted(adrift)]
        structure = structure.with_loose(structure.loose - _with_joined(scene, adrift))
        causes = list(islice(obvious_causes(structure), MAX_CAUSES))
        structure = structure.with_loose(structure.loose.difference(cause.part for cause in causes))
        stacked = first_unbalanced(structure) is None
        balanced = stacked or len(causes) == MAX_CAUSES or holds(structure)
        resting = structure if balanced else resting_pose(structure)
        unsupported += causes
        if resting is None:
            unsupported += islice(falling_parts(structure), MAX_CAUSES - len(causes))
        elif structure.loose == whole.loose:
            structures.append(Standing(resting, balanced, balanced and _is_inert(structure, stacked, drops)))
            if not balanced:
                rocking.add(first_to_rock(structure))
    return Support(
        floating=tuple(floating),
        unsupported=tuple(unsupported),
        structures=tuple(structures),
        standing=frozenset(index for found in structures for index in found.structure.loose),
        disturbed=frozenset(disturbed),
        unjudged=frozenset(unjudged),
        rocking=frozenset(rocking),
        drops=drops,
        rests_on=rests_on,
    )


def _is_inert(structure: Structure, stacked: bool, drops: Mapping[int, float]) -> bool:
    """Equilibrium that leans on friction between walls may be a jam that an engine would not find."""
    contacts = structure.closed_contacts
    if any(drops.get(index) for index in structure.loose) or any(contact.pressed for contact in contacts):
        return False
    return stacked or all(contact.link is not None or abs(contact.normal[0]) < WALL_SLOPE for contact in contacts)


def _hanging(scene: Scene, gaps: Gaps) -> set[int]:
    """The parts with nothing below them. Jointed parts hang as a group, named by its lowest, if nothing holds it."""
    hanging = {index for index, belows in gaps.items() if not belows and index not in scene.jointed}
    anchored = {end for link in scene.links for end, other in (link[1:3], link[2:0:-1]) if other not in gaps}
    for group in connected_groups(scene.jointed & gaps.keys(), (link[1:3] for link in scene.links)):
        members = set(group)
        if anchored.isdisjoint(group) and all(below.part in members for index in group for below in gaps[index]):
            hanging.add(group[0])
    return hanging


def _with_joined(scene: Scene, parts: set[int]) -> set[int]:
    if scene.jointed.isdisjoint(parts):
        return parts
    groups = connected_groups(scene.loose, (link[1:3] for link in scene.links))
    return {index for group in groups if not parts.isdisjoint(group) for index in group}


def _structures(scene: Scene, landed: Mapping[int, Solid], depths: Mapping[int, float]) -> Iterator[Structure]:
    """Loose parts belong together if they are near enough to meet: as typed, as landed, or out of their overlaps."""
    margin = scene.limits.drift + scene.physics.resting_gap + scene.tolerances.touch
    swept = [part.solid.bounds._replace(bottom=landed[index].bounds.bottom) for index, part in enumerate(scene.parts)]
    for index, depth in depths.items():
        if scene.parts[index].loose:
            swept[index] = Bounds.around([swept[index][:2], swept[index][2:]], depth)
    links = [*near_pairs(swept, margin), *((link.first, link.second) for link in scene.links if link.second != WORLD)]
    neighbours: dict[int, list[int]] = {index: [index] for index in landed}
    for first, second in links:
        neighbours[first].append(second)
        neighbours[second].append(first)
    for group in connected_groups(scene.loose, links):
        solids = {other: landed[other] for index in group for other in neighbours[index]}
        yield Structure(scene, solids, frozenset(group))


def _floating_regardless(
    scene: Scene, hanging: set[int], below: Mapping[int, Below | None], overlaps: Mapping[Pair, float]
) -> Iterator[Floating]:
    """The parts of a structure that would hang in the air however its overlaps were parted."""
    lodged = {index for pair in overlaps if not hanging.issuperset(pair) for index in pair}
    reach = scene.limits.drift + sum(overlaps.values())
    for index in sorted(hanging - lodged):
        if (landing := below[index]) is None or landing.gap > reach:
            yield Floating(index, landing)


def _not_clamped(structure: Structure, hanging: set[int]) -> set[int]:
    """Of the parts with nothing below them, those that their neighbours do not grip.

    Equilibrium alone would let any two walls squeeze a block that merely fits between them. A grip is real only
    if the neighbours need the block there: without it, they would move.
    """
    between = {index for index in hanging if len({contact.other for contact in structure.touching[index]}) > 1}
    rest = structure.with_loose(structure.loose - (hanging - between))
    if not between or not holds(rest):
        return hanging
    return hanging - {index for index in between if not holds(rest.without(_with_all_above(rest, index)))}


def _with_all_above(structure: Structure, base: int) -> set[int]:
    group = {base}
    for index in reversed(structure.top_down()):
        if not group.isdisjoint(structure.rests_on[index]):
            group.add(index)
    return group
