"""`scalesling explain`."""

from typing import Annotated

import typer

from scalesling_tools.cli import terminal
from scalesling_tools.model.errors import RunError
from scalesling_tools.output.manual import rule_index, rule_page
from scalesling_tools.rules.registry import RULES
from scalesling_tools.syntax.spelling import suggestion


def explain(
    rule: Annotated[
        str | None, typer.Argument(autocompletion=lambda: list(RULES), help="Leave it out to list the rules.")
    ] = None,
) -> None:
    """Say what a rule measures, why it matters and how to cure it."""
    if rule is not None and rule not in RULES:
        raise RunError(f"unknown rule `{rule}`; {suggestion(rule, RULES)}")
    terminal.print_markdown(rule_page(RULES[rule]) if rule else rule_index())
