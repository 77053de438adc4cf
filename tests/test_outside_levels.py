"""Verdicts on levels whose answers are known from elsewhere."""

import random
from dataclasses import replace

import yaml

from benchmarks import outside
from scalesling_tools import LevelError, check_level, load_level, parse_level
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.rule import Family
from scalesling_tools.verdict.reports import run_rules
from tests.scenes import rules, supports


def forts(kind):
    paths = outside.forts(kind)
    assert paths
    return paths


def test_standing_forts_pass_in_any_order(shared):
    rng = random.Random(0)
    for path in forts("standing"):
        level = load_level(path)
        shuffled = replace(level, objects=tuple(rng.sample(level.objects, len(level.objects))))
        report = check_level(level)
        assert report.ok, path
        assert "not-at-rest" not in rules(report), path
        assert check_level(shuffled).drift == report.drift, path


def test_standing_forts_only_rock_when_a_post_is_a_pixel_short(shared):
    rng = random.Random(0)
    for path in forts("standing"):
        objects = yaml.safe_load(path.read_text())["objects"]
        post = rng.choice([item for item in objects if "h" in item and item["h"] >= item["w"]])
        post |= {"h": post["h"] - 1, "y": post["y"] + 0.5}
        assert supports(objects) == [], path


def test_falling_forts_are_caught_by_supports_and_by_settle(shared):
    for path in forts("falling"):
        inspection = Inspection(load_level(path))
        assert {"unsupported", "floating"} & set(rules(run_rules(inspection, Family.SUPPORTS))), path
        assert "drift" in rules(run_rules(inspection, Family.SETTLE)), path


def test_mistyped_forts_are_told_of_their_overlaps_and_no_guess_is_made(shared):
    for path in forts("mistyped"):
        inspection = Inspection(load_level(path))
        assert "overlap" in rules(run_rules(inspection, Family.OVERLAPS)), path
        assert not {"unsupported", "floating"} & set(rules(run_rules(inspection, Family.SUPPORTS))), path


def test_science_birds_verdicts_agree_with_the_game(shared):
    agreed = []
    for path, preset, row in outside.science_birds("labels.tsv"):
        report = check_level(load_level(path, preset=preset))
        stable = row["stable"] == "1"
        agreed.append(report.ok == stable)
        assert not (stable and {"unsupported", "floating"} & set(rules(report))), row["file"]
    assert (len(agreed), sum(agreed)) == (175, 175)


def test_every_unlabelled_science_birds_file_with_known_types_is_read_whole(shared):
    expected, counts = {}, {}
    for path, preset, row in outside.science_birds("index.tsv"):
        expected[path] = "unknown type" if "type-unknown" in row["quirks"] else (int(row["objects"]), ())
        try:
            level = parse_level(path.read_bytes(), preset=preset)
            counts[path] = len(level.objects), level.format_notes
        except LevelError as failure:
            counts[path] = failure.cause[:12]
    assert (len(counts), counts) == (60, expected)


def test_no_solver_gives_up_on_forts_placed_by_eye(shared):
    rng = random.Random(0)
    for path in forts("standing"):
        objects = yaml.safe_load(path.read_text())["objects"]
        for item in objects:
            item |= {"angle": rng.uniform(-0.15, 0.15), "h": item["h"] - rng.choice([0, 0.5])} if "h" in item else {}
        assert "not-checked" not in [finding.rule for finding in supports(objects)], path


def test_dragged_forts_fail_only_if_they_collapse(shared):
    for kind, ok in (("settles", True), ("collapses", False)):
        for path in forts(f"dragged/{kind}"):
            assert check_level(load_level(path, profile="playable")).ok == ok, path
