"""An answer that owes nothing to the product: plain pymunk, finely stepped, on native objects."""

import math

import pymunk

MATERIALS = {"wood": (1, 0.6), "stone": (3, 0.8), "ice": (0.9, 0.3), "troll": (1, 0.6), "platform": (1, 1)}


def furthest_move(objects, rate=1000, iterations=40, seconds=4, slop=0.1):
    """How far any corner, or any ball's centre, gets from where it began."""
    space = pymunk.Space()
    space.gravity, space.iterations, space.collision_slop = (0, 1000), iterations, slop
    floor = pymunk.Poly(space.static_body, [(-1e4, 600), (1e4, 600), (1e4, 900), (-1e4, 900)])
    floor.friction = 1
    space.add(floor)
    watched = []
    for item in objects:
        body = pymunk.Body(body_type=pymunk.Body.STATIC if item["type"] == "platform" else pymunk.Body.DYNAMIC)
        body.angle, body.position = math.radians(item.get("angle", 0)), (item["x"], item["y"])
        if "w" in item:
            shape = pymunk.Poly.create_box(body, (item["w"], item["h"]))
            points = shape.get_vertices()
        else:
            shape, points = pymunk.Circle(body, item.get("r", 27)), [(0, 0)]
        shape.density, shape.friction = MATERIALS[item["type"]]
        space.add(body, shape)
        watched += [(body, point, body.local_to_world(point)) for point in points]
    furthest = 0
    for step in range(1, round(seconds * rate) + 1):
        space.step(1 / rate)
        if step % (rate // 10) == 0:
            furthest = max(furthest, *((body.local_to_world(point) - start).length for body, point, start in watched))
    return furthest
