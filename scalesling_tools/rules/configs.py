"""Loads configs, checking the rule names in them."""

from pathlib import Path

from scalesling_tools.config.config import Config, read_config
from scalesling_tools.files.disk import read_source
from scalesling_tools.model.errors import ConfigError
from scalesling_tools.model.source import Source
from scalesling_tools.rules.registry import RULE_NAMES

NO_CONFIG = Config(RULE_NAMES)


def config_from(source: Source, may_be_open: bool = False) -> Config:
    """Parse a config. Raises ConfigError, also for an unanswered TODO unless `may_be_open`."""
    config = read_config(source, RULE_NAMES)
    if config.open_question and not may_be_open:
        raise config.open_question
    return config


def load_config(path: Path | None, may_be_open: bool = False) -> Config:
    return config_from(read_source(path, ConfigError), may_be_open) if path else NO_CONFIG
