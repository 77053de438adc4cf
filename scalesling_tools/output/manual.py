"""The rules' manual pages, as Markdown."""

from scalesling_tools.rules.registry import RULES
from scalesling_tools.rules.rule import Rule


def rule_page(rule: Rule) -> str:
    return f"# {rule.name} ({rule.severity})\n\n{rule.manual}"


def rule_index() -> str:
    rows = [f"| `{rule.name}` | {rule.severity} | {rule.summary} |\n" for rule in RULES.values()]
    return "| rule | default | fires when |\n|---|---|---|\n" + "".join(rows)


def rule_reference() -> str:
    """The text of docs/rules.md."""
    intro = (
        "# Rules\n\n`scalesling explain RULE` says what a rule measures, with an example, its cure and its limits.\n"
    )
    return f"{intro}\n{rule_index()}"
