"""The targets of a run: level files, or under `--run` the levels that the game built."""

from collections.abc import Callable

from scalesling_tools.project.discovery.search import Search, find_targets
from scalesling_tools.project.target import Target


def select_targets(search: Search, read_input: Callable[[], bytes] = bytes) -> list[Target]:
    if not search.run:
        return find_targets(search, read_input)
    from scalesling_tools.project.game_levels import recorded_targets  # Only `--run` needs it.

    return recorded_targets(search)
