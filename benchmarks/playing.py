"""`solve --run` beside blind drags at the same budget, and its tries a second beside the bare game's frames.

Takes the folder of a game whose packages are installed, and whose config gives the way into its levels.
"""

import os
import sys
import time
from random import Random

from scalesling_tools.game.starting import open_session
from scalesling_tools.model.level import Level
from scalesling_tools.model.play import Aim, Controls
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.project.discovery.search import LevelSearch
from scalesling_tools.project.selection import select_targets
from scalesling_tools.solve.in_game.board import board_of
from scalesling_tools.solve.in_game.controls import controls_of
from scalesling_tools.solve.in_game.player import Player
from scalesling_tools.solve.in_game.search import MOST_SHOTS, GameSearch

BUDGET = 20


def blind_wins(player: Player, controls: Controls) -> int:
    dice, limit, wins = Random(0), player.shots_fired + BUDGET, 0
    while player.shots_fired < limit:
        aims = [Aim(dice.uniform(-10, 85), dice.uniform(0.45, 1)) for _ in range(MOST_SHOTS)]
        wins += player.played(controls, aims).won
    return wins


def main() -> None:
    os.chdir(sys.argv[1])
    targets = select_targets(LevelSearch(run=True, to_play=True))
    first, known, rows = targets[0].capture, None, []
    assert first
    with open_session(first.folder, first.run, first.folder, {}) as session:
        for target in targets:
            level = next(target.levels())
            assert isinstance(level, Level) and target.capture
            player = Player(session, target.capture.run, board_of(Inspection(level)), lambda: None)
            found = controls_of(player, target.capture.run, known, abs(target.capture.trace.scale[0]))
            assert found
            known, shots, began = found[0], player.shots_fired, time.perf_counter()
            wins = GameSearch(player, *found, BUDGET, BUDGET).plausible_attempts().wins
            rows.append((wins, player.shots_fired - shots, time.perf_counter() - began, blind_wins(player, known)))
        assert known
        player.begin(known)
        turn, began = known.turn or 360, time.perf_counter()
        session.step(5 * turn)
        bare = 5 / (time.perf_counter() - began)
    aimed, fired, seconds, blind = zip(*rows, strict=True)
    print(f"levels won in {BUDGET} shots: {sum(map(bool, aimed))} aimed, {sum(map(bool, blind))} blind, of {len(rows)}")
    print(f"games won: {sum(aimed)} aimed, {sum(blind)} blind")
    rate = sum(fired) / sum(seconds)
    print(f"shots a second: {rate:.1f}, which is {rate / bare:.2f} of the idle game's turns of {turn} frames")


if __name__ == "__main__":
    main()
