"""Plays shots in our own simulation, by the rules of play that the manual describes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from scalesling_tools.geometry.flights import Flight
from scalesling_tools.geometry.layout import layout_of
from scalesling_tools.geometry.solids import place
from scalesling_tools.model.level import Level
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.play import Shot
from scalesling_tools.model.settings import ObjectType, Projectile
from scalesling_tools.model.shapes import Circle, Vec
from scalesling_tools.model.source import FILE_START, Origin
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.simulation.reference.shot_simulator import Position, ShotSimulator, Turn
from scalesling_tools.physics.simulation.results import Motion
from scalesling_tools.readers.objects import make_object

# Degrees, and shares of the speed.
_WRONG_AIMS = [(turn, share) for turn in (-1, 0, 1) for share in (-0.02, 0, 0.02) if turn or share]
ROUGH_TRIES = len(_WRONG_AIMS)
_BALL_FRICTION = 0.6


class Game:
    """One level, ready to be played. Bodies go by their index in `layout`, which includes the projectile."""

    def __init__(self, inspection: Inspection) -> None:
        self.level = level = inspection.level
        assert level.launcher and level.settings.projectile
        self.projectile, self.launcher = level.settings.projectile, level.launcher.point
        self.gravity = level.settings.physics.gravity * self.projectile.gravity_scale
        ball = _ball(level, self.projectile, self.launcher)
        layout = layout_of(replace(level, objects=(*level.objects, ball)))
        # A map's size is no wall, unless someone has said that the game enforces it.
        enforced = layout.world if level.world and not level.world.implied else None
        self.layout = layout = replace(layout, tolerances=inspection.layout.tolerances, world=enforced)
        index_of = {body.item.index: index for index, body in enumerate(layout.bodies) if body.item}
        self.from_inspection = {
            index: index_of[body.item.index] for index, body in enumerate(inspection.layout.bodies) if body.item
        }
        self.ball = index_of[ball.index]
        self.simulator = ShotSimulator(layout, self.ball)
        self.targets = frozenset(index for index in self.from_inspection.values() if layout.item(index).target)
        # A sensor makes no body, so as a target it outlasts every shot.
        self.ghost_targets = [item for item in level.objects if item.target and item.index not in index_of]
        self.start = self._settled(inspection)

    def _settled(self, inspection: Inspection) -> Position:
        settling, layout = inspection.settling, inspection.layout
        gone = {
            index
            for index, motion in settling.motions.items()
            if motion is Motion.LEFT and self._is_lost(inspection, index)
        }
        gone.update(inspection.broken)
        poses = {
            self.from_inspection[index]: track.end
            for index, track in settling.run.tracks.items()
            if index not in gone and (index not in layout.sleepers or track.peak > layout.tolerances.touch)
        }
        at_rest = not gone and all(
            track.speed <= layout.tolerances.visible_speed for track in settling.run.tracks.values()
        )
        return Position(poses, frozenset(self.from_inspection[index] for index in gone), at_rest)

    def _is_lost(self, inspection: Inspection, index: int) -> bool:
        solid = place(inspection.layout.bodies[index].solid.figure, inspection.settling.run.tracks[index].end)
        return not self.simulator.world.near(solid.bounds, 0)

    def flight(self, shot: Shot) -> Flight:
        return Flight.of(self.launcher, shot, self.gravity)

    def fire(self, position: Position, shot: Shot, record: bool = False) -> Turn:
        return self.simulator.play(position, self.flight(shot), record)

    def played(self, shots: Iterable[Shot], record: bool = False) -> list[Turn]:
        """Fire these shots in turn, stopping once the last target is destroyed."""
        turns: list[Turn] = []
        for shot in shots:
            if self.is_won(position := self.after(turns)):
                break
            turns.append(self.fire(position, shot, record))
        return turns

    def after(self, turns: Sequence[Turn]) -> Position:
        return turns[-1].after if turns else self.start

    def is_won(self, position: Position) -> bool:
        return bool(self.targets) and not self.ghost_targets and self.targets <= position.gone

    def score(self, position: Position, fired: int) -> Fraction:
        unused = max(0, (self.level.shots or 0) - max(fired, 1)) if self.is_won(position) else 0
        return sum((self.layout.item(index).points for index in position.gone), unused * self.level.shot_bonus)

    def rough_aims(self, shots: Sequence[Shot]) -> Iterator[list[Shot]]:
        """Yield versions of these shots in which every aim is slightly off."""
        for first in range(ROUGH_TRIES):
            errors = (_WRONG_AIMS[(first + 3 * rank) % ROUGH_TRIES] for rank in range(len(shots)))
            yield [
                Shot(angle + turn, min(speed * (1 + share), self.projectile.speed))
                for (angle, speed), (turn, share) in zip(shots, errors, strict=True)
            ]

    def robustness(self, shots: Sequence[Shot]) -> float:
        return sum(self.is_won(self.after(self.played(aims))) for aims in self.rough_aims(shots)) / ROUGH_TRIES


def _ball(level: Level, projectile: Projectile, at: Vec) -> LevelObject:
    values = {"type": "projectile", "x": at[0], "y": at[1]}
    given = {"density": projectile.density, "friction": _BALL_FRICTION, "gravity_scale": projectile.gravity_scale}
    settings = replace(level.settings, types={"projectile": ObjectType(None, given)})
    return replace(make_object(0, values, Circle(projectile.r), Origin(FILE_START), settings), index=len(level.objects))
