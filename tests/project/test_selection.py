from pathlib import Path

import pytest

from tests.repositories import commit_all, git
from tests.scenes import SOUND


@pytest.fixture
def checked(game, cli):
    for name in ("levels/a.yaml", "levels/b.yaml", "levels/moon/c.yaml"):
        game(name, SOUND)
    game("levels/moon/scalesling.yaml", "physics: {gravity: 160}")
    game("package.json", "{}")
    game(".github/workflows/ci.yml", "on: push")
    git("init")
    commit_all()

    def names(*arguments):
        outcome = cli("stars", "--format", "json", *arguments)
        assert outcome.code == 0
        return "".join(Path(level["path"]).stem for level in outcome.levels)

    return names


def test_changed_since(checked, game):
    assert checked("--changed-since", "HEAD") == ""
    game("levels/a.yaml", SOUND + "# edited\n")
    commit_all()
    game("levels/é.yaml", SOUND)
    Path("levels/b.yaml").unlink()
    assert (checked("--changed-since", "HEAD"), checked("--changed-since", "HEAD~1")) == ("é", "aé")


def test_a_changed_or_removed_config_brings_in_its_levels(checked, game):
    game("scalesling.yaml", "limits: {drift: 9}")
    assert checked("--changed-since", "HEAD") == "ab"
    commit_all()
    Path("levels/moon/scalesling.yaml").unlink()
    assert checked("--changed-since", "HEAD") == "c"


@pytest.mark.parametrize("name", ["0-first", "z-last"])
def test_levels_in_a_submodule_change_with_it(checked, game, tmp_path_factory, monkeypatch, name):
    pack = tmp_path_factory.mktemp("pack")
    for level in "pq":
        (pack / f"{level}.yaml").write_text(SOUND)
    git("init", cwd=pack)
    commit_all(pack)
    git("-c", "protocol.file.allow=always", "submodule", "add", pack, f"levels/{name}")
    commit_all()

    game("levels/b.yaml", SOUND + "# edited\n")
    assert checked("--changed-since", "HEAD") == "b"
    commit_all()
    game(f"levels/{name}/p.yaml", SOUND + "# edited\n")
    commit_all(f"levels/{name}")
    commit_all()
    assert (checked("--changed-since", "HEAD"), checked("--changed-since", "HEAD~1")) == ("", "pq")
    game(f"levels/{name}/r.yaml", SOUND)
    assert checked("--changed-since", "HEAD") == "pqr"
    monkeypatch.chdir(f"levels/{name}")
    assert checked("--changed-since", "HEAD~1", ".") == "pr"


def test_levels_of_two_repositories_are_each_compared_in_their_own(checked, game, tmp_path_factory):
    other = tmp_path_factory.mktemp("other")
    (other / "o.yaml").write_text(SOUND)
    git("init", cwd=other)
    commit_all(other)
    for path in (other / "o.yaml", Path("levels/b.yaml")):
        path.write_text(SOUND + "# edited\n")
    assert sorted(checked("--changed-since", "HEAD", "levels", other)) == ["b", "o"]


def test_a_ref_that_cannot_be_used_is_exit_2(checked, game, cli, monkeypatch):
    for ref in ("nowhere", "--output=x"):
        outcome = cli("check", f"--changed-since={ref}")
        assert (outcome.code, "knows no commit" in outcome.err) == (2, True)
    game("levels/a.yaml", SOUND + "# edited\n")
    commit_all()
    git("clone", "--depth", 1, Path.cwd().as_uri(), "shallow")
    monkeypatch.chdir("shallow")
    outcome = cli("check", "--changed-since", "HEAD~1")
    assert (outcome.code, "shallow clone" in outcome.err) == (2, True)


def test_a_hook_checks_only_levels(checked, game):
    assert checked("--only-levels", "package.json", ".github/workflows/ci.yml") == ""
    assert checked("--only-levels", "package.json", "levels/b.yaml") == "b"
    game("scalesling.yaml", "levels: [levels/a.yaml, maps/*.json]")
    game("maps/m.json", '{"objects": []}')
    assert checked("--only-levels", "levels/b.yaml", "maps/m.json") == "m"
    assert checked("--only-levels", "scalesling.yaml") == "am"


def test_a_branch_is_compared_with_where_it_parted(checked, game):
    git("branch", "-M", "main")
    git("branch", "topic")
    game("levels/a.yaml", SOUND + "# repaired on main\n")
    commit_all()
    git("checkout", "topic")
    game("levels/b.yaml", SOUND + "# edited\n")
    commit_all()
    assert checked("--changed-since", "main") == "b"


def test_a_hook_that_can_never_check_anything_fails(game, cli):
    game("package.json", "{}")
    assert cli("check", "--only-levels", "package.json").code == 2
    game("game/maps/a.yaml", SOUND)
    game("game/scalesling.yaml", "levels: [maps/*.yaml]")
    assert cli("check", "--only-levels", "package.json").code == 0
    game("game/scalesling.yaml", "levels: [mpas/*.yaml]")
    outcome = cli("check", "--only-levels", "game/maps/a.yaml")
    assert (outcome.code, "matches no file" in outcome.err) == (2, True)


def test_a_template_or_tileset_stands_for_the_maps_that_use_it(checked, game):
    game("art/set.tsx", '<tileset tilewidth="8" tileheight="6"/>')
    game(
        "art/tile.tx",
        '<template><tileset firstgid="1" source="set.tsx"/><object gid="1" width="9" height="9"/></template>',
    )
    game("levels/m.tmx", '<map><objectgroup><object template="../art/tile.tx"/></objectgroup></map>')
    game("levels/n.tmx", '<map><objectgroup><object width="1" height="1"/></objectgroup></map>')
    commit_all()
    game("art/set.tsx", '<tileset tilewidth="9" tileheight="6"/>')
    assert (checked("--changed-since", "HEAD"), checked("--only-levels", "art/set.tsx")) == ("m", "m")
    commit_all()
    Path("art/set.tsx").unlink()
    assert checked("--changed-since", "HEAD") == "m"
