"""The Jinja templates. Everything that they print is escaped, and stripped of control characters."""

from functools import cache

import jinja2
from markupsafe import Markup

from scalesling_tools.pictures import replays, view
from scalesling_tools.reporting.escaping import inert


def _printable(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.7g}"
    return inert(value) if isinstance(value, str) and not isinstance(value, Markup) else value


@cache
def environment() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("scalesling_tools.pictures"),
        autoescape=True,
        finalize=_printable,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(BALL=replays.BALL, WIDTH=view.WIDTH, LEFT=view.LEFT_MARGIN, BOTTOM=view.BOTTOM_MARGIN)
    return templates
