"""Chooses which shots are worth simulating."""

import math
from random import Random

from scalesling_tools.geometry.flights import angle_through, least_speed
from scalesling_tools.geometry.solids import place
from scalesling_tools.model.play import AIM_ERROR, Shot
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.simulation.reference.shot_simulator import Position
from scalesling_tools.solve.game import Game

# The shares of shots that go anywhere at all, to find a roll or a ricochet, and that are lobs.
_BLIND, _LOBS = 0.08, 0.3
_LOOKS_FOR_A_CLEAR_PATH = 6


class Aims:
    """A seeded source of shots for one level."""

    def __init__(self, game: Game, inspection: Inspection) -> None:
        self._game, self.random = game, Random(0)
        self._supports = {game.from_inspection[index] for index in _key_supports(inspection)}

    def blind(self) -> Shot:
        """Return a random shot towards the targets' side."""
        game, angle = self._game, self.random.uniform(-10, 85)
        target = game.layout.bodies[self.random.choice(sorted(game.targets))].solid
        angle = angle if target.centre[0] >= game.launcher[0] else 180 - angle
        return self._shot(angle, game.projectile.speed * self.random.uniform(0.4, 1.1))

    def near(self, shot: Shot) -> Shot:
        spread = self.random.choice((0.5, 1, 3))
        return self._shot(self.random.gauss(shot.angle, spread), shot.speed * self.random.gauss(1, spread / 50))

    def plausible(self, position: Position) -> Shot:
        """Return a shot at a target, flat or as a lob, with a fair player's error."""
        game, dice = self._game, self.random
        index = dice.choice(sorted(game.targets - position.gone or game.targets))
        goal, speed = position.poses.get(index, game.layout.bodies[index].solid.pose)[:2], game.projectile.speed
        angle = angle_through(game.launcher, goal, speed, game.gravity, dice.random() < _LOBS)
        return self._shot(dice.gauss(angle, AIM_ERROR[0]), speed * dice.gauss(1, AIM_ERROR[1]))

    def fresh(self, position: Position, for_points: bool) -> Shot:
        game, layout = self._game, self._game.layout
        if self.random.random() < _BLIND:
            return self.blind()
        standing = [index for index in game.from_inspection.values() if index not in position.gone]
        weights = [self._worth(index, position, for_points) for index in standing]
        for _ in range(_LOOKS_FOR_A_CLEAR_PATH):
            (index,) = self.random.choices(standing, weights)
            solid = layout.bodies[index].solid
            left, top, right, bottom = place(solid.figure, position.poses.get(index, solid.pose)).bounds
            goal = self.random.triangular(left, right), self.random.triangular(top, bottom, (2 * top + bottom) / 3)
            speed, least = game.projectile.speed, least_speed(game.launcher, goal, game.gravity)
            speed = speed if self.random.random() < 0.7 or least > speed else self.random.uniform(least, speed)
            shot = self._shot(
                angle_through(game.launcher, goal, speed, game.gravity, self.random.random() < _LOBS), speed
            )
            if not game.simulator.is_blocked(game.flight(shot), goal):
                break
        return shot

    def _worth(self, index: int, position: Position, for_points: bool) -> float:
        game, item = self._game, self._game.layout.item(index)
        if for_points and not item.target:
            return float(item.points / (game.level.total_points or 1)) * 20 if item.breaks_at or item.loose else 0
        if item.target:
            return 0.2 if for_points else 4 / len(game.targets - position.gone)
        if index in self._supports and (item.loose or item.breaks_at):
            return 2 / len(self._supports)
        return item.loose / len(game.layout.bodies)

    def _shot(self, angle: float, speed: float) -> Shot:
        """A shot, rounded to few enough digits to be typed again."""
        top = self._game.projectile.speed
        return Shot(round(angle, 1) + 0.0, min(top, float(f"{max(speed, top / 20):.3g}")))


def _key_supports(inspection: Inspection) -> set[int]:
    """Find the bodies that hold up a target, or hold up something that would fall on one."""
    support, bodies = inspection.support_if_known, inspection.layout.bodies
    targets = {index: body.solid.bounds for index, body in enumerate(bodies) if body.item and body.item.target}
    overhead = [box._replace(top=-math.inf, bottom=box.top) for box in targets.values()]
    waiting = [
        *targets,
        *(
            index
            for index in inspection.layout.loose
            if any(bodies[index].solid.bounds.near(box, 0) for box in overhead)
        ),
    ]
    found: set[int] = set()
    while waiting and support:
        below = {supporter for supporter in support.rests_on.get(waiting.pop(), ()) if bodies[supporter].item} - found
        found |= below
        waiting += below
    return found
