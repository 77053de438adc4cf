"""Adds keys to the `run` section of a config that exists."""

from collections.abc import Mapping

from scalesling_tools.model.source import Source
from scalesling_tools.rules.configs import config_from
from scalesling_tools.syntax.nodes import Table
from scalesling_tools.syntax.yaml import in_one_line, parse_yaml


def with_run_keys(source: Source, keys: Mapping[str, object]) -> str:
    """The config's text, with its `run` written again on one line."""
    given = config_from(source, may_be_open=True).values.get("run", {})
    own = {key: list(value) or False if isinstance(value, tuple) else value for key, value in given.items()}
    line, root = f"run: {in_one_line({**own, **keys})}", parse_yaml(source.text)
    if not (entry := root.entries.get("run") if isinstance(root, Table) else None):
        return f"{source.text.rstrip()}\n{line}\n".lstrip()
    end = len(source.text[: entry.value.span.end].rstrip())
    return source.text[: entry.key.span.start] + line + source.text[end:]
