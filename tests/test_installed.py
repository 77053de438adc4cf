"""The package as others get it: the wheel, the sdist, a git URL, the hooks and the Action."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import yaml

from action import install
from scalesling_tools.model.errors import RunError
from tests.repositories import commit_all, copy_of_project, git
from tests.scenes import FENCE, ROOT, SOUND, block, box, science_birds


def run(*command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)


def tool(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return copy_of_project(tmp_path_factory.mktemp("source") / "scalesling")


@pytest.mark.installs
@pytest.mark.parametrize("form", ["wheel", "sdist", "git"])
def test_each_form_of_the_package_runs_outside_the_checkout(project, game, form):
    uv = tool("uv")
    if form == "git":
        package = f"git+{project.as_uri()}"
    else:
        run(uv, "build", f"--{form}", "--out-dir", "dist", project, check=True)
        (package,) = Path("dist").glob("scalesling-*")
    if form == "wheel":
        shipped = {name.removeprefix("scalesling_tools/") for name in zipfile.ZipFile(package).namelist()}
        assert {"schemas/level.schema.json", "game/agents/godot.gd", "game/agents/love.lua"} <= shipped
    run(uv, "venv", "--python", sys.executable, "env", check=True)
    run(uv, "pip", "install", "--python", "env", package, check=True)
    game("levels/a.yaml", SOUND)
    game("levels/b.xml", science_birds(block("RectSmall", 0, -3.393)))
    assert run("env/bin/scalesling", "check", "--preset", "science-birds-phyq").stdout.startswith(
        "Checked 2 levels: no problems."
    )
    assert run("env/bin/scalesling", "report", "-o", "a.html", "levels/a.yaml").returncode == 0
    assert run("env/bin/scalesling", "schema", "config").stdout == (ROOT / "schemas/config.schema.json").read_text()


@pytest.mark.installs
def test_the_hooks_refuse_repair_and_then_accept_a_commit(project, game, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.mktemp("pre-commit")))
    revision = git("rev-parse", "HEAD", cwd=project).stdout.strip()

    def use(*hooks):
        repo = {"repo": str(project), "rev": revision, "hooks": [{"id": hook} for hook in hooks]}
        game(".pre-commit-config.yaml", yaml.safe_dump({"repos": [repo]}))

    git("init")
    run(sys.executable, "-m", "pre_commit", "install", check=True)
    game("package.json", '{"name": "game"}')
    game(".github/workflows/ci.yml", "on: push\n")
    level = game("levels/fence.yaml", FENCE)

    use("scalesling-check")
    refused = commit_all(check=False)
    assert (refused.returncode, "levels/fence.yaml:4:5: error[unsupported]" in refused.stderr) == (1, True)
    assert "Checked 1 level" in refused.stderr

    use("scalesling-fix", "scalesling-check")
    assert (commit_all(check=False).returncode, "post-2" in level.read_text()) == (1, True)
    assert commit_all().returncode == 0

    use("scalesling-check")
    game("scalesling.yaml", "types: {troll: {points: 100}}\n")
    assert "stars-unreachable" in commit_all(check=False).stderr


@pytest.fixture(scope="module")
def act(project, tmp_path_factory):
    """Runs the Action's script as GitHub would. `pull_request` is the commits of the base and the head."""
    action = yaml.safe_load((project / "action.yml").read_text())
    (step,) = [step for step in action["runs"]["steps"] if step.get("id") == "check"]
    runner = {
        "GITHUB_ACTION_PATH": project,
        "RUNNER_TEMP": tmp_path_factory.mktemp("runner"),
        "GITHUB_OUTPUT": "outputs",
        "GITHUB_STEP_SUMMARY": "summary.md",
    }

    def act(pull_request=("", ""), **inputs):
        given = {f"inputs.{name}": inputs.get(name, about["default"]) for name, about in action["inputs"].items()}
        given["github.event.pull_request.base.sha"], given["github.event.pull_request.head.sha"] = pull_request
        given["steps.python.outputs.python-path"] = sys.executable
        env = {key: given[value.strip("${} ")] for key, value in step["env"].items()}
        return run("bash", "-e", "-o", "pipefail", "-c", step["run"], env=os.environ | env | runner)

    return act


@pytest.mark.installs
def test_on_a_pull_request_the_action_describes_only_its_edit_in_a_shallow_clone(act, game, monkeypatch):
    def commit(name, x):
        game(f"origin/levels/{name}.json", json.dumps({"objects": [box("crate", x, 580)]}))
        commit_all("origin")
        return git("rev-parse", "HEAD", cwd="origin").stdout.strip()

    git("init", "-b", "main", "origin")
    game("origin/package.json", '{"dependencies": {"matter-js": "0.20.0"}, "scripts": {"install": "touch hit"}}')
    game("origin/scalesling.yaml", "engine: matter")
    commit("a", 0)
    base = commit("b", 0)
    git("checkout", "-b", "edit", cwd="origin")
    head = commit("a", 40)
    git("checkout", "main", cwd="origin")
    commit("b", 7)
    git("merge", "--no-edit", "edit", cwd="origin")
    git("clone", "--depth=1", Path("origin").resolve().as_uri(), "clone")
    monkeypatch.chdir("clone")
    done = act((base, head))
    summary, outputs = (
        Path("summary.md").read_text(),
        dict(line.split("=") for line in Path("outputs").read_text().split()),
    )
    assert (done.returncode, "in matter" in done.stdout, Path("hit").exists()) == (0, True, False)
    assert "1 level differs" in summary and "40 px right" in summary and "Checked 2 levels" in summary
    assert "40 px right" in Path(outputs["diff-page"]).read_text()


def test_the_action_downloads_the_project_s_godot_and_checks_its_sum(game, monkeypatch, tmp_path):
    name = "Godot_v4.3-stable_linux.x86_64"
    archive = game(f"releases/4.3-stable/{name}.zip", "")
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr(name, "the program")
    game("project.godot", 'config_version=5\nconfig/features=PackedStringArray("4.3", "Forward Plus")')
    monkeypatch.setattr(install, "GODOT_RELEASES", (tmp_path / "releases").as_uri())
    monkeypatch.setattr(install, "sys", SimpleNamespace(platform="linux", executable=str(tmp_path / "python")))
    monkeypatch.setattr(install, "find_godot", Mock(side_effect=RunError))
    game("releases/4.3-stable/SHA512-SUMS.txt", "0 other.zip")
    with pytest.raises(RunError, match="checksum"):
        install.install_godot(Path())
    game("releases/4.3-stable/SHA512-SUMS.txt", f"{hashlib.sha512(archive.read_bytes()).hexdigest()}  {name}.zip")
    install.install_godot(Path())
    assert Path("godot4").read_text() == "the program"


@pytest.mark.installs
def test_the_actions_script(act, game):
    game("levels/fence.yaml", FENCE)
    game("my maps/$(touch hit).yaml", SOUND)
    failed = act(sarif="out.sarif", report="out.html")
    assert "Fence" in Path("out.html").read_text()
    assert (failed.returncode, failed.stdout[:39]) == (1, "::error file=levels/fence.yaml,line=4,e")
    assert ("unsupported" in Path("out.sarif").read_text(), Path("outputs").read_text()) == (True, "exit-code=1\n")
    assert (act(paths="my maps/$(touch hit).yaml\n").returncode, Path("hit").exists()) == (0, False)
    game("more/a.yaml", SOUND)
    assert "Checked 2 levels" in act(paths="more levels\n").stdout
    assert act(config="gone.yaml").returncode == 2


def test_the_workflows_pass_actionlint(game):
    recipes = re.findall(r"```yaml\n(on:.*?)```", "".join(map(Path.read_text, (ROOT / "docs").glob("*.md"))), re.DOTALL)
    files = [game(f"recipe{rank}.yml", recipe) for rank, recipe in enumerate(recipes)]
    done = run(tool("actionlint"), *files, *(ROOT / ".github/workflows").iterdir(), cwd=ROOT)
    assert (done.returncode, done.stdout, len(files) > 0) == (0, "", True)


@pytest.mark.parametrize(("typed", "offered"), [("scalesling ov", "overlaps"), ("scalesling explain fl", "floating")])
def test_shell_completion(typed, offered):
    words = {"_SCALESLING_COMPLETE": "complete_bash", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    assert run(sys.executable, "-m", "scalesling_tools", env=os.environ | words).stdout.split() == [offered]
