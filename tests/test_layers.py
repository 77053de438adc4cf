import ast
import subprocess
import sys
from graphlib import TopologicalSorter

from scalesling_tools.rules.registry import RULES
from tests.scenes import ROOT

PACKAGE = ROOT / "scalesling_tools"
# A layer may import those on earlier rows, and not its neighbours on the same row.
LAYERS = [
    ["model"],
    ["geometry", "syntax"],
    ["files"],
    ["config"],
    ["readers", "physics.simulation", "physics.statics"],
    ["physics.inspection"],
    ["game"],
    ["rules"],
    ["verdict"],
    ["fixes", "solve", "init", "compare"],
    ["output"],
    ["project"],
    ["api", "cli"],
]
RANK = {layer: rank for rank, row in enumerate(LAYERS) for layer in row}
ONLY_IMPORTER = {
    "pymunk": "physics.simulation",
    "highspy": "physics.statics",
    "typer": "cli",
    "jinja2": "output",
    "playwright": "game",
    "yaml": "syntax",
    "tree_sitter": "syntax",
    "shapely": "geometry",
}


def layer_of(parts):
    return ".".join(parts[: 2 if parts[0] == "physics" else 1])


def imports():
    for path in PACKAGE.rglob("*.py"):
        layer = layer_of(path.relative_to(PACKAGE).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom) and not layer.startswith("__"):
                names = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
                yield from ((path, layer, name.split(".")) for name in names)


def test_imports_run_one_way():
    for path, layer, module in imports():
        if module[0] == "scalesling_tools":
            imported = layer_of(module[1:])
            assert imported == layer or RANK[imported] < RANK[layer], path
        assert ONLY_IMPORTER.get(module[0], layer) == layer, path


def test_the_manual_draws_these_layers():
    drawing = (ROOT / "docs/development.md").read_text().partition("scalesling_tools/\n")[2].partition("```")[0]
    rows = [line[:48].replace("/ ", " ").replace("/", ".").split() for line in drawing.splitlines()]
    assert [sorted(row) for row in rows] == [sorted(name.replace("api", "api.py") for name in row) for row in LAYERS]


def test_readers_reach_the_disk_only_through_the_workspace():
    """A read that is not recorded would leave a stale result, which is a silent pass."""
    direct = {"read_bytes", "read_text", "open", "is_file", "is_dir", "isfile", "isdir", "stat", "glob", "iterdir"}
    for path in (path for folder in ("readers", "syntax", "rules") for path in (PACKAGE / folder).rglob("*.py")):
        calls = (node.func for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Call))
        names = {call.attr if isinstance(call, ast.Attribute) else getattr(call, "id", "") + "()" for call in calls}
        assert not {*direct, "open()"} & names, path


def test_rules_are_named_only_by_the_rules():
    for path in PACKAGE.rglob("*.py"):
        if path.parent.name not in ("rules", "model"):
            texts = {node.value for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Constant)}
            assert not {name for name in RULES if "-" in name or name == "fragile"} & texts, path


def test_the_solvers_are_loaded_only_when_needed():
    slow = {"pymunk", "highspy", "numpy", "jinja2", "shapely", "tree_sitter"}
    code = f"import sys, scalesling_tools.cli.main; print({slow} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_no_modules_import_each_other_in_a_circle():
    graph = {}
    for path, _, module in imports():
        graph.setdefault(path, set()).add(ROOT.joinpath(*module).with_suffix(".py"))
    assert len(list(TopologicalSorter(graph).static_order())) >= len(graph)
