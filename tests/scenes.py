"""Small levels, built in a line or two."""

import json
import math
import signal
from pathlib import Path

from scalesling_tools import LevelError, check_level, parse_level
from scalesling_tools.fixes.repair import repair
from scalesling_tools.fixes.scope import RepairScope
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.readers.loader import Loader
from scalesling_tools.rules.configs import NO_CONFIG
from scalesling_tools.rules.rule import Family
from scalesling_tools.syntax.decoding import decode
from scalesling_tools.verdict.reports import run_rules

ROOT = Path(__file__).parent.parent

FENCE = """\
name: Fence
objects:
  - {id: post, type: wood, x: 400, y: 576, w: 16, h: 48}
  - {id: beam, type: wood, x: 447, y: 544, w: 130, h: 16}
  - {type: troll, x: 600, y: 573}
stars: [350, 525, 665]
"""
SOUND = "objects:\n  - {type: troll, x: 600, y: 573}\n"
PLANKS = """\
objects:
  - {id: a, type: wood, x: 400, y: 592, w: 42, h: 16}
  - {id: b, type: wood, x: 432, y: 592, w: 42, h: 16}
"""
ALL_FAULTS = FENCE.replace("objects:\n", PLANKS.replace("x: 4", "x: 8"))


def shipped_schema(name):
    return json.loads((ROOT / f"schemas/{name}.schema.json").read_text())


def box(id, x, y, w=40, h=40, type="wood", **more):
    return {"id": id, "type": type, "x": x, "y": y, "w": w, "h": h, **more}


def troll(id, x, y=573, **more):
    return {"id": id, "type": "troll", "x": x, "y": y, **more}


def polygon(id, x, y, vertices, **more):
    return {"id": id, "type": "wood", "x": x, "y": y, "vertices": vertices, **more}


def fence():
    return [box("post", 400, 576, 16, 48), box("beam", 447, 544, 130, 16)]


def tower(count, x=400):
    return [box(f"b{index}", x, 580 - 40 * index) for index in range(count)]


def on_ramp(degrees, **more):
    """A 40 px block lying on a long static ramp."""
    angle = math.radians(degrees)
    block = box("block", 400 + 30 * math.sin(angle), 200 - 30 * math.cos(angle), angle=degrees, **more)
    return [box("ramp", 400, 200, 900, 20, "platform", angle=degrees), block]


def leaning_pair(degrees, apart=0, type="wood"):
    """Two 160 × 14 planks whose top corners meet."""
    angle = math.radians(degrees)
    across = 80 * math.sin(angle) + 7 * math.cos(angle) + apart / 2
    y = 600 - 80 * math.cos(angle) - 7 * math.sin(angle)
    return [
        box("left", 400 - across, y, 14, 160, type, angle=degrees),
        box("right", 400 + across, y, 14, 160, type, angle=-degrees),
    ]


def science_birds(*objects, width=2):
    head = '<Camera x="0" y="0" minWidth="20" maxWidth="30">\n<Birds>\n</Birds>\n<Slingshot x="-8" y="-2.5">'
    body = "".join(f"{line}\n" for line in objects)
    declaration = '<?xml version="1.0" encoding="utf-16"?>'
    return f'{declaration}\n<Level width="{width}">\n{head}\n<GameObjects>\n{body}</GameObjects>\n</Level>\n'


def block(type, x, y, material="wood", rotation=0):
    return f'<Block type="{type}" material="{material}" x="{x}" y="{y}" rotation="{rotation}" />'


def inspect(objects, config=None, **keys):
    return Inspection(parse_level({"objects": objects, **keys}, config=config))


def check(objects, config=None, **keys):
    return check_level(inspect(objects, config, **keys).level)


def supports(objects, config=None, **keys):
    findings = run_rules(inspect(objects, config, **keys), Family.SUPPORTS).findings
    return [finding for finding in findings if finding.severity == "error"]


def rules(report):
    return [finding.rule for finding in report.findings]


def errors(report):
    return [finding.rule for finding in report.findings if finding.severity == "error"]


def named(findings):
    return [(finding.rule, *finding.objects) for finding in findings]


def fixed(content, name="a.yaml", loader=None):
    """A file's text, or its bytes, after `fix`."""
    loader = loader or Loader(NO_CONFIG)
    source = decode(content if isinstance(content, bytes) else content.encode(), name, LevelError)
    after = repair(loader.read(source), RepairScope(), Family.ALL).after.source
    return after.content if isinstance(content, bytes) else after.text


def grid_stack(rng):
    """Boxes and balls on a 10 px grid, each put down on whatever is highest below it."""
    objects = []
    for rank in range(rng.randint(2, 6)):
        x = (objects[-1]["x"] if objects else 500) + rng.choice([0, 0, 0, -10, 10, -20, 20, -40, 40])
        if rng.random() < 0.35:
            radius = rng.choice([10, 20, 30])
            item, half = {"r": radius}, (radius, radius)
        else:
            item = {"w": rng.choice([20, 20, 40, 60, 100]), "h": rng.choice([20, 20, 40, 80])}
            half = item["w"] / 2, item["h"] / 2
        y = 600 - half[1]
        for other in objects:
            rounding = item.get("r", 0) + other.get("r", 0)
            beside = abs(x - other["x"]) - item.get("w", 0) / 2 - other.get("w", 0) / 2
            if beside < rounding:
                rise = math.sqrt(rounding**2 - max(beside, 0) ** 2)
                y = min(y, other["y"] - other.get("h", 0) / 2 - item.get("h", 0) / 2 - rise)
        objects.append({"id": f"o{rank}", "type": rng.choice(["wood", "stone", "ice"]), "x": x, "y": y, **item})
    return objects


def heed_ctrl_c():
    """A test run that was started in the background hands SIGINT down as ignored."""
    for ending in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
        signal.signal(ending, signal.SIG_DFL)


# Windows has no such signal, and skips the tests that send it.
SIGKILL = getattr(signal, "SIGKILL", None)
