"""Every pair of a scene's solids that interpenetrates."""

import math
from dataclasses import dataclass

from scalesling_tools.geometry.broad_phase import Pair, near_pairs
from scalesling_tools.geometry.penetration import way_out
from scalesling_tools.geometry.scene import Scene
from scalesling_tools.model.shapes import Vec


@dataclass(frozen=True, slots=True)
class Overlap:
    mover: int
    """The part to look at: the loose one, or of two the later in the file."""
    other: int
    way_out: Vec
    """The shortest move of `mover` that parts them."""

    @property
    def pair(self) -> Pair:
        return self.mover, self.other

    @property
    def depth(self) -> float:
        return math.hypot(*self.way_out)


def is_pasted_twice(scene: Scene, overlap: Overlap) -> bool:
    first, second = (scene.parts[index] for index in overlap.pair)
    return first.solid.figure == second.solid.figure and first.solid.pose == second.solid.pose and second.loose


def find_overlaps(scene: Scene) -> list[Overlap]:
    """Overlaps of any depth, except between two statics or two jointed parts, which may overlap."""
    parts = scene.parts
    found = []
    for first, second in sorted(near_pairs([part.solid.bounds for part in parts], 0)):
        loose = [index for index in (first, second) if parts[index].loose]
        if (
            loose
            and (first, second) not in scene.passing
            and (move := way_out(parts[first].solid, parts[second].solid))
        ):
            if max(loose, key=lambda index: scene.item(index).index) == first:
                found.append(Overlap(first, second, move))
            else:
                found.append(Overlap(second, first, (-move[0], -move[1])))
    return found
