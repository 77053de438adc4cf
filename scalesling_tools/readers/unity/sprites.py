"""Works out the solid outline of a Unity sprite, from its picture and its import settings."""

import io
from pathlib import Path
from typing import NamedTuple

from scalesling_tools.config.fields.fields import NUMBER, Context
from scalesling_tools.files.disk import bytes_of
from scalesling_tools.files.sources import Files
from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.source import Span
from scalesling_tools.readers.scenes.projects import MissingError, source_within
from scalesling_tools.readers.unity.assets import node_at, tables_at
from scalesling_tools.syntax.nodes import Items, Node, Table, text_of
from scalesling_tools.syntax.yaml import parse_yaml

_SINGLE, _CUSTOM_PIVOT = 1, 9
# Where each of Unity's alignments puts the pivot, as shares of the width and the height.
_PIVOTS = ((0.5, 0.5), (0, 1), (0.5, 1), (1, 1), (0, 0.5), (1, 0.5), (0, 0), (0.5, 0), (1, 0))
# A picture that is opaque over this share of its box is traced as that box.
_FILLS_ITS_BOX = 0.97
_MOST_PIXELS = 8192**2


class SpriteOutline(NamedTuple):
    paths: list[list[Vec]]
    """In units about the pivot, with y down."""
    is_exact: bool
    """False where Unity traces a picture that is no box. The box around that picture then stands in."""


class Texture:
    """A picture with its .meta file. Everything here raises MissingError."""

    def __init__(self, path: Path, root: Path, files: Files) -> None:
        from PIL import Image  # Slow to import.
        from PIL.Image import open as decode_picture

        meta = source_within(root, Path(f"{path}.meta"), files)
        self._settings = node_at(parse_yaml(meta.text, Span(0, 0, meta.path)), "TextureImporter")
        try:
            picture = decode_picture(io.BytesIO(bytes_of(path)))
            if picture.width * picture.height > _MOST_PIXELS:
                raise MissingError(f"`{path.name}` has more than {_MOST_PIXELS:,} pixels")
            self._opaque = picture.convert("RGBA").getchannel("A").point(lambda alpha: 255 if alpha > 127 else 0)
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            raise MissingError(f"`{path.name}` cannot be read as a picture") from None

    def outline_of(self, file_id: int) -> SpriteOutline:
        if _number(self._settings, "spriteMode") == _SINGLE:
            sprite, pivot_key = self._settings, "spritePivot"
            (left, bottom), (width, height) = (0.0, 0.0), self._opaque.size
            drawn = node_at(sprite, "spriteSheet.physicsShape")
        else:
            sprite, pivot_key = self._sprite_in_sheet(file_id), "pivot"
            left, bottom, width, height = (int(_number(sprite, f"rect.{key}")) for key in ("x", "y", "width", "height"))
            drawn = node_at(sprite, "physicsShape")
        alignment = int(_number(sprite, "alignment"))
        pivot = _point(node_at(sprite, pivot_key)) if alignment >= _CUSTOM_PIVOT else _PIVOTS[max(alignment, 0)]
        scale = _number(self._settings, "spritePixelsToUnits") or 100

        def in_units(x: float, y: float) -> Vec:
            """From pixels right of, and above, the sprite's bottom left corner."""
            return (x - pivot[0] * width) / scale, (pivot[1] * height - y) / scale

        if isinstance(drawn, Items) and drawn.items:
            paths = (map(_point, path.items) for path in drawn.items if isinstance(path, Items))
            return SpriteOutline([[in_units(x + width / 2, y + height / 2) for x, y in path] for path in paths], True)
        top = self._opaque.height - bottom - height
        if not 0 < width * height <= _MOST_PIXELS:
            raise MissingError("a tile's sprite has no size")
        pixels = self._opaque.crop((left, top, left + width, top + height))
        if not (box := pixels.getbbox()):
            return SpriteOutline([], False)
        x0, y0, x1, y1 = box
        corners = [in_units(x, height - y) for x, y in ((x0, y0), (x1, y0), (x1, y1), (x0, y1))]
        return SpriteOutline([corners], pixels.histogram()[255] >= _FILLS_ITS_BOX * (x1 - x0) * (y1 - y0))

    def _sprite_in_sheet(self, file_id: int) -> Table:
        """Find a sprite in its sheet. Older versions number a sheet's sprites only in a table of names."""
        name = text_of(node_at(self._settings, f"fileIDToRecycleName.{file_id}"))
        for entry in tables_at(self._settings, "internalIDToNameTable") if self._settings else ():
            name = entry.text_at("second") if text_of(node_at(entry, "first.213")) == str(file_id) else name
        for sprite in tables_at(self._settings, "spriteSheet.sprites") if self._settings else ():
            if sprite.text_at("internalID") == str(file_id) or (name and sprite.text_at("name") == name):
                return sprite
        raise MissingError("a tile's sprite is not in its sheet")


def _number(node: Node | None, path: str) -> float:
    found = node_at(node, path)
    return NUMBER.read(found, path, Context()) if found and text_of(found) else 0


def _point(node: Node | None) -> Vec:
    return _number(node, "x"), _number(node, "y")
