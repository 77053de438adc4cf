"""The package as others get it: the wheel, the sdist, a git URL, the hooks and the Action."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml

from tests.repositories import commit_all, copy_of_project, git
from tests.scenes import FENCE, ROOT, SOUND, block, science_birds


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


@pytest.mark.installs
def test_the_actions_script(project, game, tmp_path_factory):
    action = yaml.safe_load((project / "action.yml").read_text())
    (step,) = [step for step in action["runs"]["steps"] if step.get("id") == "check"]
    runner = {
        "GITHUB_ACTION_PATH": project,
        "RUNNER_TEMP": tmp_path_factory.mktemp("runner"),
        "GITHUB_OUTPUT": "outputs",
    }

    def act(**inputs):
        given = {
            f"${{{{ inputs.{name} }}}}": inputs.get(name, about["default"]) for name, about in action["inputs"].items()
        }
        env = {key: given.get(value, sys.executable) for key, value in step["env"].items()}
        return run("bash", "-e", "-o", "pipefail", "-c", step["run"], env=os.environ | env | runner)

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
    recipes = re.findall(r"```yaml\n(on:.*?)```", (ROOT / "docs/ci.md").read_text(), re.DOTALL)
    files = [game(f"recipe{rank}.yml", recipe) for rank, recipe in enumerate(recipes)]
    done = run(tool("actionlint"), *files, *(ROOT / ".github/workflows").iterdir(), cwd=ROOT)
    assert (done.returncode, done.stdout, len(files) > 0) == (0, "", True)


@pytest.mark.parametrize(("typed", "offered"), [("scalesling ov", "overlaps"), ("scalesling explain fl", "floating")])
def test_shell_completion(typed, offered):
    words = {"_SCALESLING_COMPLETE": "complete_bash", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    assert run(sys.executable, "-m", "scalesling_tools", env=os.environ | words).stdout.split() == [offered]
