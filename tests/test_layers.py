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
    ["fields"],
    ["config"],
    ["readers", "simulation", "statics"],
    ["inspection", "game"],
    ["shots"],
    ["rules"],
    ["verdict"],
    ["check"],
    ["fixes", "drafting"],
    ["reporting"],
    ["pictures"],
    ["project"],
    ["api", "cli"],
]
RANK = {layer: rank for rank, row in enumerate(LAYERS) for layer in row}
ONLY_IMPORTER = {
    "pymunk": "simulation",
    "highspy": "statics",
    "typer": "cli",
    "jinja2": "pictures",
    "yaml": "syntax",
    "tree_sitter": "syntax",
    "shapely": "geometry",
}


def imports():
    for path in PACKAGE.rglob("*.py"):
        layer = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom) and not layer.startswith("__"):
                names = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
                yield from ((path, layer, name.split(".")) for name in names)


def test_imports_run_one_way():
    for path, layer, module in imports():
        if module[0] == "scalesling_tools":
            assert module[1] == layer or RANK[module[1]] < RANK[layer], path
        assert ONLY_IMPORTER.get(module[0], layer) == layer, path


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
