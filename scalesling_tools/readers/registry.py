"""Lists every level format. The first that recognises a file reads it."""

from pathlib import Path

from scalesling_tools.readers.format import Finder, Format
from scalesling_tools.readers.mapping.formats import MAPPED, SCRIPTS, TILED_MAPS
from scalesling_tools.readers.native import reader as native
from scalesling_tools.readers.scenes.formats import SCENES
from scalesling_tools.readers.science_birds import reader as science_birds

FORMATS: tuple[Format, ...] = (*SCENES, science_birds.FORMAT, TILED_MAPS, SCRIPTS, MAPPED, native.FORMAT)
LEVEL_SUFFIXES = tuple(
    dict.fromkeys(suffix for form in FORMATS if not (form.finder or form.is_code) for suffix in form.suffixes)
)


def finder_of(path: Path) -> Finder | None:
    return next((form.finder for form in FORMATS if form.finder and path.name.lower().endswith(form.suffixes)), None)
