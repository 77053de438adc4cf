"""Verdicts do not depend on where a level is, which way it faces, its order, its units or its format."""

import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from scalesling_tools.geometry.layout import layout_of
from scalesling_tools.model.source import Source
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.simulation.runs import simulate
from scalesling_tools.readers.loader import Loader
from scalesling_tools.rules.configs import config_from
from scalesling_tools.verdict.reports import run_rules
from tests.scenes import box, check, inspect, tower, troll


@st.composite
def forts(draw):
    """Sound or plainly faulty; nothing within a hair of a limit, where rounding may fairly decide."""
    objects, top = [], 600
    for storey in range(draw(st.integers(1, 3))):
        height, material = draw(st.sampled_from([60, 88])), draw(st.sampled_from(["wood", "stone", "ice"]))
        objects += [
            box(f"post{storey}{side}", 400 + 45 * side, top - height / 2, 20, height, material) for side in (-1, 1)
        ]
        objects.append(box(f"beam{storey}", 400, top - height - 8, 130, 16))
        top -= height + 16
    objects += [box("crate", 400 + draw(st.sampled_from([0, 20, 75])), top - 20), troll("troll", 700)]
    victim, fault = draw(st.sampled_from(objects)), draw(st.sampled_from(["none", "gone", "sunk"]))
    if fault == "gone":
        objects.remove(victim)
    victim["y"] += 3 * (fault == "sunk")
    return objects


def verdict(text, name="a.json", config=""):
    report = run_rules(Inspection(Loader(config_from(Source("scalesling.yaml", config))).read(Source(name, text))))
    # Where a collapse ends, and whether it has ended, is a matter of chance.
    found = [
        (f.rule, [] if f.rule == "drift" else sorted(f.objects)) for f in report.findings if f.rule != "not-at-rest"
    ]
    return sorted(found), report.tilt_margin and round(report.tilt_margin)


def native(objects, ground=600):
    return json.dumps({"ground": ground, "objects": objects})


@given(
    forts(),
    st.integers(-(10**6), 10**6),
    st.floats(-999, 999),
    st.sampled_from([1, -1]),
    st.randoms(use_true_random=False),
)
def test_shifted_mirrored_and_reordered(objects, dx, dy, facing, rng):
    moved = [item | {"x": facing * item["x"] + dx, "y": item["y"] + dy} for item in rng.sample(objects, len(objects))]
    assert verdict(native(moved, 600 + dy)) == verdict(native(objects))


@given(forts(), st.sampled_from([1 / 30, 0.01, 7]))
def test_rescaled_with_its_units(objects, scale):
    config = (
        f"pixels_per_unit: {1 / scale}\nphysics: {{gravity: {1000 * scale}}}\ntypes: {{troll: {{r: {27 * scale}}}}}"
    )
    scaled = [item | {key: item[key] * scale for key in "xywh" if key in item} for item in objects]
    assert verdict(native(scaled, 600 * scale), config=config) == verdict(native(objects))


@given(forts())
def test_saved_in_another_format(objects):
    rows = "".join(
        f"{o['id']},{o['type']},{o['x']},{600 - o['y']},{o.get('w', '')},{o.get('h', '')}\n" for o in objects
    )
    sizes = "w: {from: w, default: null}, h: {from: h, default: null}"
    mapping = f"mapping: {{format: table, y_axis: up, ground: 0, id: $id, type: $type, x: $x, y: $y, {sizes}}}"
    expected = verdict(native(objects))
    assert verdict(yaml.safe_dump({"objects": objects}), "a.yaml") == expected
    assert verdict(f"id,type,x,y,w,h\n{rows}", "a.csv", mapping) == expected


@pytest.mark.slow
@given(forts())
def test_simulating_structures_apart_changes_no_verdict(objects):
    inspection = inspect([*objects, *(item | {"id": f"far-{item['id']}"} for item in tower(4, x=560))])
    layout = layout_of(inspection.level)
    together = simulate(layout, layout.loose, 1)
    assert (inspection.settling.run.max_drift > 12) == (together.max_drift > 12)


def test_a_sound_structure_is_still_knocked_down_by_a_fall():
    report = check([box("pole", 400, 500, 20, 200), box("boulder", 425, 100, 60, 60, "stone")])
    assert (report.motion["pole"], report.drift["pole"] > 100) == ("toppled", True)
