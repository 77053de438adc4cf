"""Groups bodies into islands: those that can touch each other as a level opens. Messages call one a structure."""

from collections.abc import Iterable, Mapping

from scalesling_tools.geometry.broad_phase import Pair, connected_groups, near_pairs
from scalesling_tools.geometry.layout import Layout
from scalesling_tools.geometry.poses import Bounds
from scalesling_tools.physics.simulation.results import Track

Island = frozenset[int]


def space_taken(layout: Layout, index: int, track: Track) -> Bounds:
    """The box that a body sweeps through, grown by half the distance at which two bodies count as meeting."""
    own = layout.bodies[index].solid.bounds
    swept = Bounds.union([own, track.swept]) if track.peak > layout.limits.drift else own.grown(track.peak)
    return swept.grown((layout.limits.drift + layout.physics.resting_gap + layout.tolerances.touch) / 2)


def islands_of(layout: Layout, tracks: Mapping[int, Track], together: Iterable[Iterable[int]] = ()) -> list[Island]:
    """Bodies that come near each other or are joined, and any that are already known to belong `together`."""
    indices = list(tracks)
    near = near_pairs([space_taken(layout, index, track) for index, track in tracks.items()], 0)
    links: list[Pair] = [(indices[first], indices[second]) for first, second in near]
    links += (link.ends for link in layout.links)
    links += ((first, other) for first, *others in together for other in others)
    return [frozenset(group) for group in connected_groups(indices, links)]
