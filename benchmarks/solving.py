"""The search for a win, beside blind shots at equal budgets, on the standing forts that have a troll."""

import math
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks import outside
from scalesling_tools import load_level
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.solve.aims import Aims
from scalesling_tools.solve.game import Game
from scalesling_tools.solve.solving import SolveRequest, solve

CONFIG = """\
launcher: {x: 100, y: 500}
projectile: {r: 15, density: 4, speed: 1100}
shots: 2
types: {troll: {breaks_at: 220}, ice: {breaks_at: 260}, wood: {breaks_at: 420}, stone: {breaks_at: 700}}
"""
BUDGETS = (10, 20, 60, 200)


def blind_simulations(inspection: Inspection) -> float:
    """How many it takes whole games of random shots to win."""
    game, spent = Game(inspection), 0
    aims = Aims(game, inspection)
    while spent < max(BUDGETS):
        turns = game.played(aims.blind() for _ in range(game.level.shots or 1))
        spent += len(turns)
        if game.is_won(turns[-1].after):
            return spent
    return math.inf


def wins(path: Path, config: Path) -> list[tuple[bool, bool, float]]:
    inspection = Inspection(load_level(path, config=config))
    if not any(item.target for item in inspection.level.objects):
        return []
    blind, found = blind_simulations(inspection), (solve(inspection, SolveRequest(budget)) for budget in BUDGETS)
    return [
        (solution.won, blind <= budget, solution.robustness or 0)
        for budget, solution in zip(BUDGETS, found, strict=True)
    ]


if __name__ == "__main__":
    outside.require_shared()
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor() as pool:
        (config := Path(scratch, "scalesling.yaml")).write_text(CONFIG)
        forts = list(filter(None, pool.map(partial(wins, config=config), outside.forts("standing"))))
    for budget, results in zip(BUDGETS, zip(*forts, strict=True), strict=True):
        searched, blind, robust = map(sum, zip(*results, strict=True))
        print(
            f"budget {budget}: the search wins {searched} of {len(forts)}, and blind shots {blind}; "
            f"a rough aim repeats {robust / searched:.0%} of the search's wins"
        )
