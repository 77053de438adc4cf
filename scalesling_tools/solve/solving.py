"""Solves a level in our own simulation, by a search or by firing given shots."""

import json
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from scalesling_tools.model import wording
from scalesling_tools.model.errors import IncompleteError, RunError
from scalesling_tools.model.level import Level
from scalesling_tools.model.numbers import in_full, plain
from scalesling_tools.model.play import SavedWin, Shot, Solution
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.play_draft import likely_targets, play_draft
from scalesling_tools.syntax.yaml import in_one_line

if TYPE_CHECKING:
    from scalesling_tools.solve.game import Game

DEFAULT_BUDGET = 300
SHOTS_IF_UNSAID = 3


class SolveRequest(NamedTuple):
    """What was asked for."""

    budget: int | None = None
    shots: tuple[Shot, ...] | None = None
    saved: SavedWin | None = None
    played: Solution | str | None = None
    """Under `--run`: what came of playing the level in the game, or why that could not be done."""
    only_saved: bool = False
    """Under `--run`: fire each level's saved win, and search for no other."""


def require_playable(level: Level, request: SolveRequest) -> None:
    """Raise RunError, with the config lines to add, if the level lacks what play needs."""
    settings, lines = level.settings, dict[str, str]()
    kinds_of_object = (*settings.types.values(), *settings.materials.values())
    strengths = [item.breaks_at for item in level.objects] + [kind.given.get("breaks_at") for kind in kinds_of_object]
    can_break = any(strengths) or (level.world and not level.world.implied)
    if not (level.launcher and settings.projectile and can_break):
        draft = play_draft([level])
        for key in (
            key for key, given in (("launcher", level.launcher), ("projectile", settings.projectile)) if not given
        ):
            lines[f"no {key}"] = f"{key}: {in_one_line(draft[key])}"
        if not (level.launcher or level.shots):
            lines["no launcher"] += f"\nshots: {SHOTS_IF_UNSAID}"
        if not can_break:
            loose = [item for item in level.objects if item.loose]
            values = in_one_line({"breaks_at": draft["breaks_at"], "target": True})
            kinds = sorted({item.type for item in likely_targets(level) or loose[-1:]})
            entries = "".join(f"\n  {json.dumps(kind)}: {values}" for kind in kinds)
            lines["nothing that can break"] = f"types:  # if the config has `types`, put these under it{entries}"
        raise IncompleteError(
            f"{level.path} has {wording.listed(lines)}. Use --run to play the game itself, or add this to "
            "scalesling.yaml, and then correct its numbers to the game's:",
            "\n".join(lines.values()).splitlines(),
        )
    assert settings.projectile
    if request.shots and level.shots is not None and len(request.shots) > level.shots:
        raise RunError(f"--play has {len(request.shots)} shots, and {level.path} allows {level.shots}")
    if any(shot.speed > settings.projectile.speed for shot in request.shots or ()):
        raise RunError(f"--play has a shot faster than the projectile's {in_full(settings.projectile.speed)}")


def solve(inspection: Inspection, request: SolveRequest, on_shot: Callable[[], object] = lambda: None) -> Solution:
    """Solve one level. Raises UndecidedError if it cannot be simulated."""
    from scalesling_tools.solve.aims import Aims  # pymunk is slow to import.
    from scalesling_tools.solve.game import Game
    from scalesling_tools.solve.search import ModelSearch, difficulty_of, moved_in

    level, game = inspection.level, Game(inspection)
    allowed, saved = SHOTS_IF_UNSAID if level.shots is None else level.shots, request.saved
    given = request.shots or (saved.shots if saved and _still_holds(game, saved, allowed) else None)
    difficulty, spared = None, set[int]()
    if given is None:
        search = ModelSearch(game, aims := Aims(game, inspection), allowed, request.budget or DEFAULT_BUDGET, on_shot)
        line = search.best(saved.shots if saved else ())
        shots, end, robustness, touched = line.shots, line.position, line.robustness, search.touched
        simulations, fewest = (
            search.simulations,
            min((len(win.shots) for win in search.wins if win.shots), default=None),
        )
        spared = {index for index in game.from_inspection.values() if game.layout.item(index).points} - search.destroyed
        difficulty = difficulty_of(game, aims, allowed) if game.targets and not game.is_won(game.start) else None
    else:
        turns = game.played(given)
        shots, end, robustness = given[: len(turns)], game.after(turns), None
        touched = {*end.gone, *moved_in(game, game.start, end), *(index for turn in turns for index in turn.hits)}
        simulations, fewest = len(turns), len(turns) if turns and game.is_won(end) else None

    def names(targets: Iterable[int]) -> tuple[str, ...]:
        items = [*map(game.layout.item, targets), *game.ghost_targets]
        return tuple(item.name for item in sorted(items, key=lambda item: item.index))

    won, score = game.is_won(end) and bool(shots), game.score(end, len(shots))
    return Solution(
        won=won,
        shots=shots,
        score=plain(score),
        stars=game.level.stars_for(score) if won else 0,
        robustness=game.robustness(shots) if won and robustness is None else robustness,
        simulations=simulations,
        fewest_shots=fewest,
        targets_left=names(game.targets - end.gone),
        untouched=names(game.targets - touched),
        stars_on_offer=len(level.stars.thresholds) if level.stars else 0,
        shots_allowed=level.shots,
        searched=request.shots is None,
        openings=() if won else _openings(game, sorted(game.targets - touched)),
        difficulty=difficulty,
        never_destroyed=tuple(game.layout.item(index).name for index in sorted(spared)),
        wins_itself=game.is_won(game.start),
        is_saved=bool(given and not request.shots),
    )


def _still_holds(game: "Game", saved: SavedWin, allowed: int) -> bool:
    if not 0 < len(saved.shots) <= allowed or any(shot.speed > game.projectile.speed for shot in saved.shots):
        return False
    end = game.after(turns := game.played(saved.shots))
    return bool(turns) and game.is_won(end) and game.level.stars_for(game.score(end, len(turns))) >= saved.stars


def _openings(game: "Game", targets: list[int]) -> tuple[tuple[str, float, float], ...]:
    from scalesling_tools.geometry.openings import too_narrow  # shapely is slow to import.

    r = game.projectile.r
    found = too_narrow(game.layout, game.ball, game.launcher, r, targets)
    return tuple((game.layout.item(index).name, width, 2 * r) for index, width in found.items())
