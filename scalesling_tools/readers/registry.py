"""Every format. The first that recognises a file reads it."""

from scalesling_tools.readers.format import Format
from scalesling_tools.readers.mapping.formats import MAPPED, SCRIPTS, TILED_MAPS
from scalesling_tools.readers.native import reader as native
from scalesling_tools.readers.scenes.formats import GODOT, UNITY
from scalesling_tools.readers.science_birds import reader as science_birds

FORMATS: tuple[Format, ...] = (GODOT, UNITY, science_birds.FORMAT, TILED_MAPS, SCRIPTS, MAPPED, native.FORMAT)
LEVEL_SUFFIXES = tuple(
    dict.fromkeys(suffix for each in FORMATS if not (each.is_scene or each.is_code) for suffix in each.suffixes)
)
