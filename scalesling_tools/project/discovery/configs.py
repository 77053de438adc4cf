"""Which config applies where."""

import os
from pathlib import Path

from scalesling_tools.config.config import CONFIG_NAME, Config
from scalesling_tools.files.paths import same_file, shortened
from scalesling_tools.model.errors import RunError
from scalesling_tools.rules.configs import NO_CONFIG, load_config


def nearest_config_path(folder: Path) -> Path | None:
    """The config in a folder or the nearest one above it."""
    start = Path(os.path.normpath(Path.cwd() / folder))
    for candidate in (start, *start.parents):
        if os.path.lexists(path := candidate / CONFIG_NAME):
            return shortened(path)
    return None


class Configs:
    """The config for each folder, read once."""

    def __init__(self, chosen: Path | None, may_be_open: bool = False) -> None:
        if chosen and not chosen.exists():
            raise RunError(f"{chosen}: no such config file")
        self._chosen, self._may_be_open = chosen, may_be_open
        self._paths: dict[Path, Path | None] = {}
        self._read: dict[Path | None, Config] = {None: NO_CONFIG}

    def for_folder(self, folder: Path) -> Config:
        if folder not in self._paths:
            self._paths[folder] = self._chosen or nearest_config_path(folder)
        path = self._paths[folder]
        if path and path not in self._read:
            self._read[path] = load_config(path, self._may_be_open)
        return self._read[path]

    def is_config(self, path: Path) -> bool:
        return path.name == CONFIG_NAME or bool(self._chosen and same_file(path, self._chosen))
