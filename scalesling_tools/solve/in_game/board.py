"""What is known of a level before it is played. Bodies go by their places in its recording."""

from typing import NamedTuple

from scalesling_tools.model.level import Level
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.roles import looks_thrown
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.play_draft import likely_targets


class Board(NamedTuple):
    """A level's targets, their supports and the rest of its fort."""

    level: Level
    items: dict[int, LevelObject]
    targets: list[int]
    supports: dict[int, list[int]]
    """For each target, the loose bodies that hold it up or stand around it."""
    fort: frozenset[int]
    """The bodies that no shot is made of."""

    @property
    def down(self) -> int:
        """Return 1 or -1: the factor that turns the game's y into one that points down."""
        return -1 if self.level.notation.y_up else 1


def board_of(inspection: Inspection) -> Board:
    """Build the board from an inspected level. Raises UndecidedError."""
    level, layout = inspection.level, inspection.layout
    assert level.recorded
    ranks, support = level.recorded.ranks, inspection.support_if_known
    supports = {}
    for target in likely_targets(level):
        index = layout.index_of.get(target.name, -1)
        under = [other for other in (support.rests_on.get(index, ()) if support else ()) if layout.bodies[other].loose]
        around = sorted(inspection.island_of.get(index, frozenset()) - {index})
        supports[ranks[target.name]] = [ranks[layout.item(other).name] for other in (*under, *around)]
    fort = {*supports, *(rank for own in supports.values() for rank in own)}
    fort.update(ranks[item.name] for item in level.objects if item.points)
    fort -= {ranks[item.name] for item in level.objects if item.held or looks_thrown(item.name, item.type)}
    items = {ranks[item.name]: item for item in level.objects}
    return Board(level, items, list(supports), supports, frozenset(fort | supports.keys()))
