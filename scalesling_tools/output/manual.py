"""The rules' manual pages, as Markdown."""

import re

from scalesling_tools.rules.registry import RULES
from scalesling_tools.rules.rule import Rule


def rule_page(rule: Rule) -> str:
    return f"# {rule.name} ({rule.severity})\n\n{rule.manual}"


def rule_index() -> str:
    rows = [f"| `{rule.name}` | {rule.severity} | {rule.summary} |\n" for rule in RULES.values()]
    return "| rule | default | fires when |\n|---|---|---|\n" + "".join(rows)


def rule_reference() -> str:
    """docs/rules.md, which has what a finding does not say by itself."""
    intro = "# Rules\n\n`scalesling explain RULE` adds why each matters, an example and its cure.\n"
    return "\n".join([intro, rule_index(), *map(_entry, RULES.values())])


def _entry(rule: Rule) -> str:
    sections = dict(re.findall(r"^## ([^\n]*)\n(.*?)(?=^## |\Z)", rule.manual, re.MULTILINE | re.DOTALL))
    measures, limits = (sections[name].strip() for name in ("What it measures", "Limits"))
    return f"## {rule.name} ({rule.severity})\n\n{measures}\n\n{limits}\n"
