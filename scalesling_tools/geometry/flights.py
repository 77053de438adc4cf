"""The paths of a projectile in uniform gravity, with y down."""

import math
from typing import NamedTuple

from scalesling_tools.model.play import Shot
from scalesling_tools.model.shapes import Vec

_ENVELOPE_POINTS = 1000


class Flight(NamedTuple):
    start: Vec
    velocity: Vec
    gravity: float

    @staticmethod
    def of(start: Vec, shot: Shot, gravity: float) -> "Flight":
        angle = math.radians(shot.angle)
        return Flight(start, (shot.speed * math.cos(angle), -shot.speed * math.sin(angle)), gravity)

    def point(self, time: float) -> Vec:
        (x, y), (across, down) = self.start, self.velocity
        return x + across * time, y + down * time + self.gravity * time**2 / 2

    def velocity_at(self, time: float) -> Vec:
        return self.velocity[0], self.velocity[1] + self.gravity * time


def least_speed(start: Vec, point: Vec, gravity: float) -> float:
    return math.sqrt(gravity * max(0, start[1] - point[1] + math.dist(start, point)))


def angle_through(start: Vec, point: Vec, speed: float, gravity: float, high: bool) -> float:
    """The launch angle, in degrees, of the high or flat flight through a point, or nearest to it."""
    across, up = point[0] - start[0], start[1] - point[1]
    speed = max(speed, least_speed(start, point, gravity))
    root = math.sqrt(max(0, speed**4 - gravity * (gravity * across**2 + 2 * up * speed**2)))
    return math.degrees(math.atan2(speed**2 + (root if high else -root), gravity * across))


def envelope(start: Vec, speed: float, gravity: float, lowest: float, side: float) -> list[Vec]:
    """The furthest points that any flight reaches on one side, from straight overhead down to a y."""
    height = speed**2 / (2 * gravity)
    widest = 2 * math.sqrt(height * max(0, lowest - start[1] + height))
    steps = (widest * rank / _ENVELOPE_POINTS for rank in range(_ENVELOPE_POINTS + 1))
    return [(start[0] + math.copysign(step, side), start[1] - height + step**2 / (4 * height)) for step in steps]
