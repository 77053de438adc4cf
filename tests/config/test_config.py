import pytest

from scalesling_tools import ConfigError, load_level
from scalesling_tools.model.shapes import Circle
from tests.scenes import SOUND

EVERY_KEY = """\
scalesling: 1
levels: [levels/**/*.yaml]
physics: {gravity: 900, game_step: 0.0333}
limits: {overlap: 0.5, drift: 10, seconds: 4, tilt: 3, mass_ratio: 50}
stars: [0.5, 0.75, 0.95]
types: {glass: {density: 0.8, friction: 0.2, points: 30}, troll: {r: 20}}
projectile: {r: 12, speed: 1800}
rules: {fragile: off}
"""


def test_a_config_changes_only_what_it_names(game):
    game("scalesling.yaml", EVERY_KEY)
    level = load_level(game("levels/a.yaml", SOUND + "  - {type: glass, x: 0, y: 0, w: 10, h: 10}"))
    troll, glass = level.objects
    assert (troll.shape, troll.points, glass.mass, glass.friction) == (Circle(20), 500, 80, 0.2)
    assert (level.settings.physics.gravity, level.settings.limits.drift) == (900, 10)


def test_the_nearest_config_applies_and_a_level_can_override_its_limits(game):
    game("scalesling.yaml", "limits: {drift: 1, overlap: 9}")
    game("a/scalesling.yaml", "limits: {drift: 2, seconds: 3}")
    limits = load_level(game("a/b/c.yaml", SOUND + "limits: {seconds: 7}")).settings.limits
    assert (limits.drift, limits.overlap, limits.seconds) == (2, 0.5, 7)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("limts: {}", "did you mean `limits`"),
        ("limits: {drfit: 3}", "did you mean `drift`"),
        ("limits: {drift: -3}", "above 0"),
        ("rules: {overlap: loud}", "unknown severity"),
        ("rules: {overlapp: off}", "unknown rule"),
        ("rules: {not-checked: off}", "cannot be waived"),
        ("stars: [50, 75]", "at most 1"),
        ("stars: [0.9, 0.5]", "smallest first"),
        ("types: {glass: {w: 3}}", "both `w` and `h`"),
        ("preset: angry", "unknown preset"),
        ("physics: [", "not valid YAML"),
    ],
)
def test_a_bad_config_is_refused_with_line_and_cause(game, text, cause):
    game("scalesling.yaml", f"# Our game\n{text}")
    with pytest.raises(ConfigError) as refusal:
        load_level(game("a.yaml", SOUND))
    assert cause in refusal.value.cause
    assert (refusal.value.path, refusal.value.line) == ("scalesling.yaml", 2)


@pytest.mark.parametrize(
    ("of_type", "of_material", "mass"),
    [("density: 2", "mass: 7", 3200), ("mass: 7", "density: 2", 7), ("", "mass: 7", 7)],
)
def test_a_types_weight_comes_before_its_materials(game, of_type, of_material, mass):
    mapping = "mapping: {ground: 600, type: $type, material: $of, x: $x, y: $y, w: 40, h: 40}"
    game("scalesling.yaml", f"{mapping}\ntypes: {{crate: {{{of_type}}}}}\nmaterials: {{oak: {{{of_material}}}}}")
    game("a.json", '[{"type": "crate", "of": "oak", "x": 0, "y": 580}]')
    assert load_level("a.json").objects[0].mass == mass
