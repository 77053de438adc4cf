"""Uses our model to choose which first shots are worth playing in the game. It decides nothing."""

from contextlib import suppress
from dataclasses import replace

from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.level import Launcher
from scalesling_tools.model.play import Aim
from scalesling_tools.model.settings import Projectile
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.play_draft import play_draft
from scalesling_tools.solve.aims import Aims
from scalesling_tools.solve.game import Game
from scalesling_tools.solve.in_game.board import Board
from scalesling_tools.solve.in_game.flights import Ballistics

_TRIED, _KEPT = 60, 5
# The model's ball has no drag, so it misleads where the game's loses more than this share of its speed in a second.
_MOST_DRAG = 0.25


def promising_shots(board: Board, ballistics: Ballistics) -> list[Aim]:
    """Return the shots that hit the targets hardest in our model, using the measured projectile."""
    level, draft = board.level, play_draft([board.level])
    if ballistics.drag > _MOST_DRAG or ballistics.gravity <= 0 or not board.targets:
        return []
    names, strength = {board.items[rank].name for rank in board.targets}, draft["breaks_at"]
    objects = (replace(item, target=True, breaks_at=strength) if item.name in names else item for item in level.objects)
    gravity_scale = ballistics.gravity / level.settings.physics.gravity
    ball = Projectile(ballistics.radius, ballistics.speed_at(1), draft["projectile"]["density"], gravity_scale)
    settings = replace(level.settings, projectile=ball)
    model = Inspection(replace(level, objects=tuple(objects), launcher=Launcher(ballistics.start), settings=settings))
    with suppress(UndecidedError):
        aims, harm = Aims(game := Game(model), model), {}
        for shot in (aims.fresh(game.start, for_points=False) for _ in range(_TRIED)):
            hits = game.fire(game.start, shot).hits
            harm[shot] = sum(min(hits.get(index, 0) / strength, 1) for index in game.targets)
        best = sorted((shot for shot in harm if harm[shot]), key=harm.__getitem__, reverse=True)[:_KEPT]
        return [Aim(round(angle - ballistics.bias, 1), ballistics.power_for(speed)) for angle, speed in best]
    return []
