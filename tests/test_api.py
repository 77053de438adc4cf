import warnings

import pytest

from scalesling_tools import LevelError, check_level, load_level, load_levels
from tests.scenes import SOUND

CONFIG = "mapping: {level: '*', ground: 600, list: pieces, type: wood, x: $x, y: $y, w: 40, h: 40}"


def test_every_level_of_a_file_can_be_checked(game):
    game("scalesling.yaml", CONFIG)
    game("a.json", '[{"pieces": [{"x": 0, "y": 580}]}, {"pieces": [{"x": 0, "y": 100}]}]')
    assert [check_level(level).ok for level in load_levels("a.json")] == [True, False]
    with pytest.warns(UserWarning, match="use load_levels") as caught:
        assert check_level(load_level("a.json")).ok
    assert caught[0].filename == __file__


def test_a_later_level_that_cannot_be_read_is_not_dropped(game):
    game("scalesling.yaml", CONFIG)
    game("a.json", '[{"pieces": [{"x": 0, "y": 580}]},\n{"pieces": [{"x": 0}]}]')
    with pytest.raises(LevelError, match=r"a\.json:2"):
        load_levels("a.json")


def test_a_file_of_one_level_draws_no_warning(game):
    game("a.yaml", SOUND)
    with warnings.catch_warnings(action="error"):
        assert load_levels("a.yaml") == [load_level("a.yaml")]
