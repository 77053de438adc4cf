"""Write the files that are generated from the code."""

import tempfile
from pathlib import Path

from scalesling_tools.reporting.manual import rule_reference
from scalesling_tools.reporting.schemas import SCHEMAS, render_schema
from tests import test_snapshots
from tests.scenes import ROOT

if __name__ == "__main__":
    for name in SCHEMAS:
        (ROOT / f"schemas/{name}.schema.json").write_text(render_schema(name))
    (ROOT / "docs/rules.md").write_text(rule_reference())
    with tempfile.TemporaryDirectory() as scratch:
        for name in test_snapshots.COMMANDS:
            (test_snapshots.FOLDER / name).write_text(test_snapshots.output_of(name, Path(scratch)))
