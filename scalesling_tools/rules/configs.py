"""Configs, read with the names of the rules at hand."""

from pathlib import Path

from scalesling_tools.config.config import Config, read_config
from scalesling_tools.files.disk import read_source
from scalesling_tools.model.errors import ConfigError
from scalesling_tools.model.source import Source
from scalesling_tools.rules.registry import RULE_NAMES

NO_CONFIG = Config(RULE_NAMES)


def config_from(source: Source) -> Config:
    return read_config(source, RULE_NAMES)


def load_config(path: Path | None) -> Config:
    return config_from(read_source(path, ConfigError)) if path else NO_CONFIG
