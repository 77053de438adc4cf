"""Large generated levels."""

import math
from collections.abc import Callable
from typing import Any

Record = dict[str, Any]


def _box(x: float, y: float, w: float, h: float, **more: Any) -> Record:
    return {"type": "wood", "x": x, "y": y, "w": w, "h": h, **more}


def forts(blocks: int) -> Record:
    """Separate forts of ten blocks each."""
    objects = []
    for x in range(0, 30 * blocks, 300):
        for floor in (600, 504, 408):
            objects += [
                _box(x - 45, floor - 40, 20, 80),
                _box(x + 45, floor - 40, 20, 80),
                _box(x, floor - 88, 130, 16),
            ]
        objects.append(_box(x, 292, 40, 40))
    return {"objects": objects}


def wall(blocks: int) -> Record:
    """One bonded wall, with half bricks at the ends of every other course, and about twice as long as high."""
    side = round(math.sqrt(blocks))
    objects = []
    for course in range(side):
        y = 590 - 20 * course
        objects += [_box(40 * brick + 20 * (course % 2), y, 40, 20) for brick in range(side - course % 2)]
        objects += [_box(x, y, 20, 20) for x in (-10, 40 * side - 30) if course % 2]
    return {"objects": objects}


def heap(blocks: int) -> Record:
    return {"objects": [_box(400, 580, 40, 40) for _ in range(blocks)]}


def truss(bays: int) -> Record:
    """A Warren truss of four members a bay, less one, on a pier at every fifth joint."""
    objects: list[Record] = []
    meeting: dict[tuple[int, int], list[str]] = {}
    for bay in range(bays):
        left, top, right, next_top = (
            (120 * bay, 400),
            (120 * bay + 60, 320),
            (120 * bay + 120, 400),
            (120 * bay + 180, 320),
        )
        for (ax, ay), (bx, by) in [(left, right), (left, top), (top, right), (top, next_top)][: 3 + (bay < bays - 1)]:
            name, angle = f"m{len(objects)}", math.degrees(math.atan2(by - ay, bx - ax))
            objects.append(_box((ax + bx) / 2, (ay + by) / 2, math.hypot(bx - ax, by - ay), 6, id=name, angle=angle))
            for end in ((ax, ay), (bx, by)):
                meeting.setdefault(end, []).append(name)
    joints = [
        {"type": "hinge", "a": name, "b": first, "at": at, "strength": 1e8}
        for at, (first, *others) in meeting.items()
        for name in others
    ]
    joints += [{"type": "hinge", "a": names[0], "at": at} for at, names in meeting.items() if at[0] % 600 == 0]
    return {"objects": objects, "joints": joints}


def chain(links: int) -> Record:
    """Hanging straight down from a hinge."""
    objects = [_box(0, 20 * link + 10, 8, 20, id=f"l{link}") for link in range(links)]
    joints = [
        {"type": "hinge", "a": f"l{link}", "b": f"l{link - 1}" if link else None, "at": [0, 20 * link]}
        for link in range(links)
    ]
    return {"ground": None, "objects": objects, "joints": joints}


def tile_map(blocks: int, solid: Callable[[int, int], bool] = lambda column, row: True) -> Record:
    """500 × 200 tiles of hills, with forts on their flats. `solid` says which tiles under the surface are left in."""
    tops = [120 + round(20 * math.sin(column // 15)) for column in range(500)]
    data = [
        int(row == top or (row > top and solid(column, row))) for row in range(200) for column, top in enumerate(tops)
    ]
    objects = []
    for rank, box in enumerate(forts(blocks)["objects"]):
        x, y = box["x"] + 150, box["y"] - 600 + 20 * tops[rank // 10 * 15]
        objects.append(
            {"type": "wood", "x": x - box["w"] / 2, "y": y - box["h"] / 2, "width": box["w"], "height": box["h"]}
        )
    land = {
        "name": "land",
        "width": 500,
        "height": 200,
        "data": data,
        "properties": [{"name": "collides", "value": True}],
    }
    return {"width": 500, "height": 200, "tilewidth": 20, "tileheight": 20, "layers": [land, {"objects": objects}]}
