"""Measures how large a Godot body is drawn, to compare that with its collider."""

import struct
from contextlib import suppress
from pathlib import Path

from scalesling_tools.files.disk import bytes_of
from scalesling_tools.files.folders import is_within
from scalesling_tools.geometry.poses import Bounds
from scalesling_tools.geometry.transforms import Affine
from scalesling_tools.model.shapes import Vec
from scalesling_tools.readers.godot.tree import SceneNode
from scalesling_tools.readers.scenes.contents import SpriteExtent
from scalesling_tools.readers.scenes.projects import MissingError

_PICTURES = ("Sprite", "Sprite2D")
_OF_UNKNOWN_SIZE = ("AnimatedSprite", "AnimatedSprite2D", "TextureRect", "NinePatchRect", "MeshInstance2D", "Line2D")


def drawing_of(body: SceneNode, root: Path) -> SpriteExtent | None:
    """The box around a body's sprites and polygons. None unless the size of each is known."""
    points: list[Vec] = []
    is_exact, waiting = True, [(child, Affine()) for child in body.children.values()]
    with suppress(MissingError):
        while waiting:
            node, outer = waiting.pop()
            if node.flag("visible", True) and node.follows_parent and not node.kind.endswith("Body2D"):
                frame = outer @ node.local
                points += map(frame.point, _corners(node, root))
                is_exact &= node.kind not in _PICTURES and "texture" not in node.typed
                waiting += ((child, frame) for child in node.children.values())
        return SpriteExtent(Bounds.around(points), is_exact) if points else None
    return None


def _corners(node: SceneNode, root: Path) -> list[Vec]:
    if node.kind in _OF_UNKNOWN_SIZE or node.missing:
        raise MissingError(node.kind)
    x, y = node.pair("offset") if node.kind in ("Polygon2D", *_PICTURES) else (0, 0)
    if node.kind == "Polygon2D":
        return [(x + px, y + py) for px, py in node.points("polygon")]
    if node.kind == "ColorRect":
        sides = (
            node.number(f"margin_{side}") + node.number(f"offset_{side}") for side in ("left", "top", "right", "bottom")
        )
        left, top, right, bottom = sides
        w, h = right - left, bottom - top
    elif node.kind in _PICTURES:
        w, h = _picture_size(node, root)
        w, h = w / max(node.number("hframes", 1), 1), h / max(node.number("vframes", 1), 1)
        x, y = (x - w / 2, y - h / 2) if node.flag("centered", True) else (x, y)
    else:
        return []
    return [(x, y), (x + w, y), (x + w, y + h), (x, y + h)]


def _picture_size(sprite: SceneNode, root: Path) -> Vec:
    if sprite.flag("region_enabled") and len(region := sprite.numbers("region_rect")) == 4:
        return region[2], region[3]
    path = sprite.file_at("texture")
    head = bytes_of(path, 24) if path and is_within(root, path) else b""
    if len(head) < 24 or not head.startswith(b"\x89PNG"):
        raise MissingError("its picture is no PNG file")
    w, h = struct.unpack(">II", head[16:])
    return w, h
