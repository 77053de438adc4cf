"""A game with nothing in it but a tower, and its first four seconds."""

import pymunk

space = pymunk.Space()
space.gravity = 0, 900
space.add(pymunk.Segment(space.static_body, (0, 610), (900, 610), 10))
for rank in range(12):
    body = pymunk.Body(1, 300)
    body.position = 400 + 60 * (rank % 4), 580 - 40 * (rank // 4)
    space.add(body, pymunk.Poly.create_box(body, (40, 40)))
for _ in range(241):
    space.step(1 / 60)
