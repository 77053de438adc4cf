import json
import math
from pathlib import Path

import jsonschema
import pytest

from scalesling_tools import load_level
from scalesling_tools.model.play import Shot
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.solve.game import Game
from scalesling_tools.solve.solving import SolveRequest, solve
from tests.scenes import ROOT, block, box, check, inspect, rules, science_birds, shipped_schema, troll

CONFIG = """\
scalesling: 2
launcher: {x: 100, y: 500}
projectile: {r: 15, speed: 1100, density: 4}
shots: 2
types: {troll: {breaks_at: 220}, wood: {breaks_at: 420}, airship: {breaks_at: 500}}
"""
# Shots that win each sample level for three stars; `python -m tests.regenerate --wins` finds them again.
WINS = json.loads(Path(__file__).with_name("wins.json").read_text())


@pytest.fixture
def config(game):
    return game("scalesling.yaml", CONFIG)


def solved(objects, config, *shots, budget=40, **keys):
    return solve(inspect(objects, config, **keys), SolveRequest(budget, tuple(Shot(*shot) for shot in shots) or None))


@pytest.mark.parametrize("at_rest", [True, False])
@pytest.mark.parametrize(("angle", "speed"), [(35, 900), (80, 1100), (150, 400), (-5, 1100)])
def test_a_flight_is_a_parabola(config, angle, speed, at_rest):
    game = Game(inspect([{"type": "airship", "x": x, "y": 0} for x in (-3000, 3000)], config))
    turn = game.fire(game.start._replace(at_rest=at_rest), Shot(angle, speed), record=True)
    across, up = speed * math.cos(math.radians(angle)), speed * math.sin(math.radians(angle))
    landing = (up + math.sqrt(up**2 + 2 * 1000 * 85)) / 1000
    for frame in range(int(landing * 30)):
        time = frame / 30
        expected = 100 + across * time, 500 - up * time + 500 * time**2
        assert turn.frames[frame][game.simulator.ball][:2] == pytest.approx(expected, abs=0.01)
    assert turn.hits[game.simulator.ball] == pytest.approx(1000 * landing - up, abs=8)


@pytest.mark.parametrize(("strength", "won"), [(990, True), (1010, False)])
def test_damage_is_judged_on_closing_speed(config, strength, won):
    wall = box("wall", 400, 500, 40, 200, "platform", target=True, breaks_at=strength)
    assert solved([wall], config, (0, 1000)).won is won


def test_a_plank_breaks_by_slamming_down_on_the_floor_that_it_stands_on(config):
    # Its top lands at sqrt(3 g L), which is 950 px/s, and the shot that tips it closes at 400.
    for strength, won in ((700, True), (1100, False)):
        plank = box("plank", 200, 450, 20, 300, target=True, breaks_at=strength, friction=2)
        assert solved([plank], config, (0, 400), launcher={"x": 150, "y": 310}).won is won


def cell(thickness):
    """A troll that touches all four walls."""
    if not thickness:
        return [{"type": "platform", "x": 500, "y": 573, "edges": [[-27, 27], [-27, -27], [27, -27], [27, 27]]}]
    out = 27 + thickness / 2
    sides = [box(f"side{sign}", 500 + sign * out, 573, thickness, 54, "platform") for sign in (-1, 1)]
    return [*sides, box("lid", 500, 573 - out, 54 + 2 * thickness, thickness, "platform")]


@pytest.mark.parametrize("thickness", [0, 1, 4, 20])
@pytest.mark.parametrize("projectile", ["r: 15, speed: 1100", "r: 3, speed: 3000"])
def test_a_sealed_troll_is_never_won(game, thickness, projectile):
    config = game("scalesling.yaml", CONFIG.replace("r: 15, speed: 1100", projectile))
    found = solved([*cell(thickness), troll("safe", 500), box("ram", 420, 580, type="stone")], config, budget=30)
    assert (found.won, found.untouched, found.simulations, found.stars) == (False, ("safe",), 30, 0)


def test_an_airship_can_be_hit_and_drops_its_load(config):
    found = solved([{"type": "airship", "x": 600, "y": 300}, troll("pilot", 600, 248)], config, stars=[100, 900, 1400])
    assert (found.won, found.score, found.stars) == (True, 1400, 3)


def test_what_leaves_the_world_is_destroyed(config):
    objects = [box("ledge", 500, 520, 100, 20, "platform"), troll("tough", 500, 483, breaks_at=None)]
    assert not solved(objects, config).won
    assert solved(objects, config, ground=None).won
    assert solved(objects, config, bounds={"right": 700}).won


def test_a_rope_goes_with_what_it_held(config):
    objects = [box("beam", 500, 200, 80, 20, static=True), troll("hung", 500, 300, breaks_at=600)]
    rope = {"type": "rope", "a": "hung", "b": "beam", "from": [500, 300], "to": [500, 200]}
    found = solved(objects, config, (0, 1100), joints=[rope], launcher={"x": 400, "y": 195})
    assert (found.won, found.score) == (True, 600)


def test_unused_shots_score_and_play_ends_at_the_win(game):
    config = game("scalesling.yaml", CONFIG + "bonus: 1000")
    found = solved([troll("near", 300)], config, (-18, 1100), (45, 500), shots=3)
    assert (found.score, len(found.shots), found.robustness) == (2500, 1, 1)


def test_a_robust_win_is_preferred(config):
    assert solved([troll("far", 900)], config, budget=120).robustness == 1


@pytest.mark.slow
def test_a_win_can_be_played_again_whatever_the_workers(config, game, cli):
    for name in ("03-watchtower", "09-sky-dock"):
        game(f"levels/{name}.yaml", (ROOT / f"levels/{name}.yaml").read_text() + "shots: 4\n")
    alone, shared_out = (cli("solve", "--budget", 80, "--format", "json", "-j", jobs) for jobs in (1, 2))
    assert (alone.code, alone.out) == (0, shared_out.out)
    jsonschema.validate(json.loads(alone.out), shipped_schema("report"))
    for level in alone.levels:
        found = level["solution"]
        shots = ",".join(f"{shot['angle']}@{shot['speed']}" for shot in found["shots"])
        again = cli("solve", level["path"], "--play", shots, "--format", "json").levels[0]["solution"]
        assert [again[key] for key in ("won", "score", "robustness")] == [True, found["score"], found["robustness"]]
        assert found["simulations"] <= 80
    assert "plausible attempts that win" in cli("solve", "--budget", 20).out


def test_no_win_is_not_worded_as_proof(config, game, cli):
    game("a.json", json.dumps({"objects": [*cell(10), troll("safe", 500)]}))
    result = cli("solve", "a.json", "--budget", 10)
    assert result.code == 1
    assert "No win was found in 10 shots in our model; one may still exist" in result.out
    assert "Never touched in our model: safe" in result.out


def test_what_is_missing_is_shown_as_lines_to_add(game, cli):
    game("a.json", json.dumps({"objects": [troll("t", 500)]}))
    result = cli("solve", "a.json")
    game("scalesling.yaml", result.err.partition("\n")[2])
    assert (result.code, cli("solve", "a.json", "--budget", 20).code) == (2, 0)
    assert [
        cli("solve", "a.json", "--play", shots).code for shots in ("35", "35@0", "35@9000", "1@1," * 3 + "1@1")
    ] == [2] * 4


@pytest.mark.parametrize("name", WINS)
def test_each_sample_level_can_be_won_for_three_stars(name):
    shots = tuple(Shot(*map(float, shot.split("@"))) for shot in WINS[name].split(","))
    game = Game(Inspection(load_level(ROOT / "levels" / name)))
    turns = game.played(shots)
    assert (len(WINS), len(turns) <= game.level.shots, game.is_won(turns[-1].after)) == (24, True, True)
    assert game.level.stars_for(game.score(turns[-1].after, len(turns))) == 3


def test_out_of_reach(game):
    config = game("scalesling.yaml", CONFIG.replace("1100", "900"))
    (finding,) = check([troll("far", 1500)], config).findings
    # A ball on the ground, 85 px below the launcher, has flown v/g × sqrt(v² + 2 g h).
    furthest = 100 + 0.9 * math.sqrt(900**2 + 2000 * 85)
    assert finding.data["shortfall"] == pytest.approx(1500 - furthest - 42, abs=1)
    assert 1120 < finding.data["speed"] < 1160
    assert [rules(check([troll("t", x)], config)) for x in (1000, 1050, -900)] == [
        [],
        ["out-of-reach"],
        ["out-of-reach"],
    ]
    above = check([{"type": "airship", "x": 100, "y": 0, "target": True}], config).findings[0]
    assert above.data["shortfall"] == pytest.approx(500 - 405 - 25 - 15, abs=0.5)


def test_the_launcher_is_the_games_own_key_in_version_1():
    assert rules(check([box("a", 400, 580)], launcher="catapult", shots=[1])) == []


def test_science_birds_has_its_slingshot_and_birds(game, cli):
    birds = '<Birds>\n<Bird type="BirdRed"/>\n<Bird type="BirdRed"/>'
    game("empty.xml", science_birds(block("SquareHole", 5, -3.065)))
    path = game("a.xml", science_birds('<Pig type="BasicSmall" x="2" y="-3.26" />').replace("<Birds>", birds))
    assert (load_level(path).launcher.point, load_level(path).shots) == ((-8, 2.5), 2)
    assert cli("check", "--strict", "empty.xml").code == 0
    game("scalesling.yaml", "projectile: {r: 0.2, speed: 12}\ntypes: {BasicSmall: {breaks_at: 3}}")
    assert ("no-target" in cli("check", "empty.xml").out, cli("solve", "a.xml", "--budget", 30).code) == (True, 0)


@pytest.mark.parametrize("launcher", ["$sling", "{x: $sling.0, y: 3}"])
def test_a_mapping_gives_the_launcher_and_the_shots(game, launcher):
    rules = "y_axis: up, ground: 0, list: pigs, x: $0, y: $1, r: 20, shots: {list: birds}"
    game("scalesling.yaml", f"mapping: {{{rules}, launcher: {launcher}}}")
    level = load_level(game("a.json", '{"sling": [5, 3], "birds": [1, 1, 1], "pigs": [[300, 20]]}'))
    assert (level.launcher.point, level.shots) == ((5, -3), 3)
