"""Makes a large group of welded bodies rigid.

Weld by weld, the solver's error adds up until a building sways like jelly, or blows up. So each body of such a group is
welded straight to one frame instead: the world if the group is anchored, and else a body that takes half of its mass.
"""

from collections.abc import Collection, Mapping, Sequence

import pymunk

from scalesling_tools.geometry.broad_phase import connected_groups
from scalesling_tools.geometry.layout import Layout
from scalesling_tools.model.objects import JointType

# A smaller group is stiff enough as it is, and its welds' loads can then be measured.
_LARGE = 10
# Shapes in one of pymunk's groups never collide. The groups of a level's own filters have smaller numbers.
_FIRST_GROUP = 2**32


def large_weld_groups(layout: Layout, members: Collection[int]) -> list[list[int]]:
    """The large groups of welded bodies that are all awake, and feel the same gravity and drag."""
    welds = [link.ends for link in layout.links if link.joint.type is JointType.WELD]
    groups = connected_groups(sorted(members), welds) if len(welds) >= _LARGE else []
    return [group for group in groups if len(group) > _LARGE and _move_alike(layout, group)]


def _move_alike(layout: Layout, group: Sequence[int]) -> bool:
    items = [layout.item(index) for index in group]
    return len({(item.gravity_scale, item.linear_drag) for item in items}) == 1 and not any(
        item.asleep for item in items
    )


class WeldedFrame:
    """One rigid frame that a group of bodies is welded to. Its bodies must be where they are typed."""

    def __init__(
        self, layout: Layout, space: pymunk.Space, group: Sequence[int], built: Mapping[int, pymunk.Body]
    ) -> None:
        self.group, bodies = frozenset(group), [built[index] for index in group]
        welds = (link for link in layout.links if link.joint.type is JointType.WELD)
        self.is_anchored = any(len(self.group.intersection(link.ends)) == 1 for link in welds)
        self.body = space.static_body if self.is_anchored else _frame_for(space, bodies)
        self._first = bodies[0]
        self._offset, self._turn = self._first.world_to_local(self.body.position), self.body.angle - self._first.angle
        for body in bodies:
            centre = body.local_to_world(body.center_of_gravity)
            space.add(pymunk.PivotJoint(body, self.body, centre))
            if body.moment != float("inf"):
                space.add(pymunk.GearJoint(body, self.body, self.body.angle - body.angle, 1))
            for shape in body.shapes:
                shape.filter = shape.filter._replace(group=shape.filter.group or _FIRST_GROUP + group[0])

    def follow_its_bodies(self) -> None:
        """Move the frame to its bodies, after they have been put somewhere else."""
        if not self.is_anchored:
            self.body.angle, self.body.position = (
                self._first.angle + self._turn,
                self._first.local_to_world(self._offset),
            )
            self.body.velocity = self._first.velocity_at_local_point(self._offset)
            self.body.angular_velocity = self._first.angular_velocity


def _frame_for(space: pymunk.Space, bodies: Sequence[pymunk.Body]) -> pymunk.Body:
    """A frame body for a free group. The group's total mass, centre of mass and inertia do not change."""
    centres = [body.local_to_world(body.center_of_gravity) for body in bodies]
    mass = sum(body.mass for body in bodies)
    centre = sum((at * body.mass / mass for body, at in zip(bodies, centres, strict=True)), pymunk.Vec2d.zero())
    moment = sum(
        body.moment + body.mass * centre.get_distance_squared(at) for body, at in zip(bodies, centres, strict=True)
    )
    frame = pymunk.Body(mass / 2, moment / 2)
    frame.position = centre
    for body in bodies:
        body.mass, body.moment = body.mass / 2, body.moment / 2
    space.add(frame)
    return frame
