"""A picture of a level as an SVG or PNG file."""

from collections.abc import Sequence

from scalesling_tools.output.pictures.drawing import Drawing
from scalesling_tools.output.pictures.templating import environment

_PNG_ZOOM = 1.5


def as_svg(panels: Sequence[Drawing]) -> str:
    return environment().get_template("image.svg").render(panels=panels) + "\n"


def as_png(panels: Sequence[Drawing]) -> bytes:
    import resvg_py  # Only a PNG needs it.

    return bytes(resvg_py.svg_to_bytes(svg_string=as_svg(panels), zoom=_PNG_ZOOM))
