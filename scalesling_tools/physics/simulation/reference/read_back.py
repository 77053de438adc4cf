"""Measures a level's bodies in the physics space, for `scalesling bodies`."""

import math
from dataclasses import replace
from itertools import islice, pairwise
from typing import cast

import pymunk

from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.layout import Body, layout_of, solid_of
from scalesling_tools.geometry.polygons import Outline, edges
from scalesling_tools.geometry.poses import Bounds, Pose
from scalesling_tools.geometry.separation import nearest_on_segment
from scalesling_tools.geometry.solids import place
from scalesling_tools.model.level import Level
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.report import BodyRow
from scalesling_tools.model.shapes import (
    Box,
    Capsule,
    Circle,
    Compound,
    Edges,
    Part,
    Polygon,
    Shape,
    Simple,
    Terrain,
    Vec,
)
from scalesling_tools.physics.simulation.reference.space import World, pose_of


def measure_bodies(level: Level) -> list[BodyRow]:
    """A row for each object, in the file's order."""
    held = {item.index for item in level.objects if item.held}
    loaded = (replace(item, shape=item.origin.shape_at_load or item.shape, held=None) for item in level.objects)
    layout = layout_of(level := replace(level, objects=tuple(loaded)))
    world = World(layout)
    built = {
        body.item.index: rigid for body, rigid in zip(layout.bodies, world.built.values(), strict=True) if body.item
    }
    measured = []
    for item in level.objects:
        rigid = built.get(item.index) or world.add(Body(item, solid_of(item), item.friction), item.ghost)
        static = rigid.body_type == pymunk.Body.STATIC
        sensor = any(shape.sensor for shape in rigid.shapes)
        shape = _shape_of(rigid, item, world)
        pose = pose_of(rigid)
        bounds, mass = place(figure_of(shape), pose).bounds, None if static else rigid.mass
        measured.append(BodyRow(item.name, item.type, *pose, shape, static, sensor, mass, bounds, item.index in held))
    return measured


def _shape_of(rigid: pymunk.Body, item: LevelObject, world: World) -> Shape:
    built, shift = iter(world.shapes[rigid]), world.shifts[rigid]

    def measured(part: Part) -> Part:
        pose = Pose(part.x + shift[0], part.y + shift[1], part.angle)
        own = list(islice(built, len(figure_of(part.shape).pieces)))
        return replace(part, shape=_measured(part.shape, own, pose, world.skin))

    if isinstance(item.shape, Terrain):
        outlines = (Pose(*shift, 0).to_local(shape.get_vertices()) for shape in built if isinstance(shape, pymunk.Poly))
        return replace(item.shape, pieces=tuple(outlines))
    if isinstance(item.shape, Compound):
        return replace(item.shape, parts=tuple(map(measured, item.shape.parts)))
    return measured(Part(item.shape)).shape


def _measured(asked: Simple, shapes: list[pymunk.Shape], pose: Pose, skin: float) -> Simple:
    outlines, rounding = [], 0.0
    for shape in shapes:
        if isinstance(shape, pymunk.Circle) and len(shapes) == 1:
            return Circle(shape.radius - skin)
        if isinstance(shape, pymunk.Poly):
            outlines.append(pose.to_local(shape.get_vertices()))
            rounding = shape.radius - skin
    if isinstance(asked, Edges):
        pairs = (pair for pair in pairwise(asked.points) if pair[0] != pair[1])
        ends = [[_end_near(typed, outline) for typed in pair] for pair, outline in zip(pairs, outlines, strict=True)]
        return Edges((ends[0][0], *(end for _, end in ends)))
    if isinstance(asked, Polygon):
        # The space holds convex pieces; the file supplies only the order in which to visit their outline.
        sides = [side for outline in outlines for side in edges(outline)]
        return Polygon(
            tuple(
                min((nearest_on_segment(typed, *side) for side in sides), key=lambda point: math.dist(point, typed))
                for typed in asked.vertices
            )
        )
    left, top, right, bottom = Bounds.around(outlines[0], rounding)
    if isinstance(asked, Capsule):
        across = 2 * (cast(pymunk.Circle, shapes[-1]).radius - skin)
        return Capsule(right - left + across, across) if asked.w > asked.h else Capsule(across, bottom - top + across)
    return Box(right - left, bottom - top)


def _end_near(typed: Vec, outline: Outline) -> Vec:
    """The end of an edge that is nearest a typed point. An edge is a very thin box."""
    (ax, ay), (bx, by), *_ = sorted(outline, key=lambda corner: math.dist(corner, typed))
    return (ax + bx) / 2, (ay + by) / 2
