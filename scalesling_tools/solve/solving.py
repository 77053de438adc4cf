"""From a level to its solution, by a search or by firing given shots."""

import json
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from scalesling_tools.model import wording
from scalesling_tools.model.errors import IncompleteError, RunError
from scalesling_tools.model.level import Level
from scalesling_tools.model.numbers import in_full, plain
from scalesling_tools.model.play import Shot, Solution
from scalesling_tools.physics.inspection.inspection import Inspection

if TYPE_CHECKING:
    from scalesling_tools.solve.game import Game

DEFAULT_BUDGET = 300
SHOTS_IF_UNSAID = 3


class SolveRequest(NamedTuple):
    """What was asked for."""

    budget: int = DEFAULT_BUDGET
    shots: tuple[Shot, ...] | None = None


def require_playable(level: Level, request: SolveRequest) -> None:
    """Raises RunError, with the lines to add. Their numbers are only examples."""
    settings, lines = level.settings, {}
    if not level.launcher:
        lines["no launcher"] = "launcher: {x: 100, y: 500}" + ("" if level.shots else "\nshots: 3")
    if not settings.projectile:
        lines["no projectile"] = "projectile: {r: 15, speed: 1100, density: 4}"
    kinds_of_object = (*settings.types.values(), *settings.materials.values())
    strengths = [item.breaks_at for item in level.objects] + [kind.given.get("breaks_at") for kind in kinds_of_object]
    if not (any(strengths) or (level.world and not level.world.implied)):
        targets = sorted({item.type for item in level.objects if item.target})
        kinds = [f"{json.dumps(name)}: {{breaks_at: 220}}" for name in targets] or [
            "troll: {breaks_at: 220, target: true}"
        ]
        lines["nothing that can break"] = "types:\n  " + "\n  ".join(kinds)
    if lines:
        raise IncompleteError(
            f"{level.path} has {wording.listed(lines)}. Add this to scalesling.yaml, with the game's own numbers:",
            "\n".join(lines.values()).splitlines(),
        )
    assert settings.projectile
    if request.shots and level.shots is not None and len(request.shots) > level.shots:
        raise RunError(f"--play has {len(request.shots)} shots, and {level.path} allows {level.shots}")
    if any(shot.speed > settings.projectile.speed for shot in request.shots or ()):
        raise RunError(f"--play has a shot faster than the projectile's {in_full(settings.projectile.speed)}")


def solve(inspection: Inspection, request: SolveRequest, on_shot: Callable[[], object] = lambda: None) -> Solution:
    """Raises UndecidedError where the level cannot be simulated."""
    from scalesling_tools.solve.aims import Aims  # pymunk is slow to import.
    from scalesling_tools.solve.game import Game
    from scalesling_tools.solve.search import Search, moved_in

    level, game = inspection.level, Game(inspection)
    if request.shots is None:
        allowed = SHOTS_IF_UNSAID if level.shots is None else level.shots
        search = Search(game, Aims(game, inspection), allowed, request.budget, on_shot)
        line = search.best()
        shots, end, robustness, touched = line.shots, line.position, line.robustness, search.touched
        simulations, fewest = search.simulations, min((len(win.shots) for win in search.wins), default=None)
    else:
        turns = game.played(request.shots)
        shots, end, robustness = request.shots[: len(turns)], game.after(turns), None
        touched = {*end.gone, *moved_in(game, game.start, end), *(index for turn in turns for index in turn.hits)}
        simulations, fewest = len(turns), len(turns) if game.is_won(end) else None

    def names(targets: Iterable[int]) -> tuple[str, ...]:
        items = [*map(game.layout.item, targets), *game.ghost_targets]
        return tuple(item.name for item in sorted(items, key=lambda item: item.index))

    won, score = game.is_won(end), game.score(end, len(shots))
    return Solution(
        won=won,
        shots=shots,
        score=plain(score),
        stars=game.stars(score) if won else 0,
        robustness=game.robustness(shots) if won and robustness is None else robustness,
        simulations=simulations,
        fewest_shots=fewest,
        targets_left=names(game.targets - end.gone),
        untouched=names(game.targets - touched),
        stars_on_offer=len(level.stars.thresholds) if level.stars else 0,
        shots_allowed=level.shots,
        searched=request.shots is None,
        openings=() if won else _openings(game, sorted(game.targets - touched)),
    )


def _openings(game: "Game", targets: list[int]) -> tuple[tuple[str, float, float], ...]:
    from scalesling_tools.geometry.openings import too_narrow  # shapely is slow to import.

    r = game.projectile.r
    found = too_narrow(game.layout, game.ball, game.launcher, r, targets)
    return tuple((game.layout.item(index).name, width, 2 * r) for index, width in found.items())
