"""Write the files that are generated from the code."""

import json
import sys
import tempfile
from pathlib import Path

from pydantic import TypeAdapter

from scalesling_tools import load_level
from scalesling_tools.output.json_types import ReportJson
from scalesling_tools.output.manual import rule_reference
from scalesling_tools.output.schemas import SCHEMAS, render_schema
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.solve.solving import SolveRequest, solve
from tests.output import test_snapshots
from tests.scenes import ROOT


def report_schema():
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": ""}
    return head | TypeAdapter(ReportJson).json_schema() | {"title": "scalesling report"}


if __name__ == "__main__":
    if "--wins" in sys.argv:
        wins = {
            path.name: solve(Inspection(load_level(path)), SolveRequest()).shots
            for path in sorted(ROOT.glob("levels/[0-9]*"))
        }
        text = json.dumps({name: ",".join(map(str, shots)) for name, shots in wins.items()}, indent=1)
        (ROOT / "tests/solve/wins.json").write_text(text + "\n")
    (ROOT / "schemas/report.schema.json").write_text(json.dumps(report_schema()))
    for name in SCHEMAS:
        text = render_schema(name)
        (ROOT / f"schemas/{name}.schema.json").write_text(text)
    (ROOT / "docs/rules.md").write_text(rule_reference())
    with tempfile.TemporaryDirectory() as scratch:
        for name in test_snapshots.COMMANDS:
            (test_snapshots.FOLDER / name).write_text(test_snapshots.output_of(name, Path(scratch)))
