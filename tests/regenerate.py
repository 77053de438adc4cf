"""Write the files that are generated from the code."""

from scalesling_tools.reporting.manual import rule_reference
from scalesling_tools.reporting.schemas import SCHEMAS, render_schema
from tests.scenes import ROOT

if __name__ == "__main__":
    for name in SCHEMAS:
        (ROOT / f"schemas/{name}.schema.json").write_text(render_schema(name))
    (ROOT / "docs/rules.md").write_text(rule_reference())
