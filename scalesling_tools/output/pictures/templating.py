"""The Jinja templates. Everything that they print is escaped, and stripped of control characters."""

import re
from functools import cache

import jinja2
from markupsafe import Markup, escape

from scalesling_tools.model.play import BALL
from scalesling_tools.output.escaping import inert
from scalesling_tools.output.pictures import view


def _printable(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.7g}"
    return inert(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _with_code(text: str) -> Markup:
    """Escape text as HTML, and set what is between backticks as code."""
    pieces = map(escape, re.split("`([^`]*)`", inert(text)))
    return Markup().join(
        Markup("<code>{}</code>").format(piece) if rank % 2 else piece for rank, piece in enumerate(pieces)
    )


@cache
def environment() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("scalesling_tools.output.pictures"),
        autoescape=True,
        finalize=_printable,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["with_code"] = _with_code
    templates.globals.update(BALL=BALL, WIDTH=view.WIDTH, LEFT=view.LEFT_MARGIN, BOTTOM=view.BOTTOM_MARGIN)
    return templates
