"""The text of Godot and Unity files, built in a line or two."""

import hashlib
import json
import math
import os
import shutil
import subprocess

import pytest

from benchmarks import differential
from tests.scenes import ROOT


def godot(*sections, form=3):
    return f"[gd_scene format={form}]\n\n" + "\n".join(sections)


def section(heading, **values):
    return f"[{heading}]\n" + "".join(f"{key} = {_godot_value(value)}\n" for key, value in values.items())


def _godot_value(value):
    return f"Vector2{value}" if isinstance(value, tuple) else str(value).lower() if isinstance(value, bool) else value


def node(name, kind=None, parent=".", instance=None, **values):
    heading = f'node name="{name}"' + (f' type="{kind}"' if kind else "") + (f' parent="{parent}"' if parent else "")
    return section(heading + (f" instance=ExtResource({instance})" if instance else ""), **values)


def uses(number, path):
    return section(f'ext_resource path="res://{path}" type="PackedScene" id={number}')


def rectangle(number, w, h):
    return section(f'sub_resource type="RectangleShape2D" id={number}', extents=(w / 2, h / 2))


def body(name, shape, kind="RigidBody2D", parent=".", **values):
    own = "." if parent is None else name if parent == "." else f"{parent}/{name}"
    return (
        node(name, kind, parent, **values)
        + "\n"
        + node("Shape", "CollisionShape2D", own, shape=f"SubResource({shape})")
    )


def godot_level(*sections, before=(), form=3):
    """With a floor whose top is at 600, and the crate as resource 1."""
    floor = body("Floor", 9, "StaticBody2D", position=(500, 620))
    return godot(
        uses(1, "crate.tscn"),
        *before,
        rectangle(9, 4000, 40),
        node("Level", "Node2D", None),
        floor,
        *sections,
        form=form,
    )


def godot_project(write, form=3):
    write("project.godot", f"config_version={form + 2}\n\n[physics]\n\n2d/default_gravity=500\n")
    write("crate.tscn", godot(rectangle(1, 40, 40), body("Crate", 1, parent=None), form=form))


def in_godot(scene):
    """Each loose body's x, y and degrees in the real Godot 3, under `start` and, after four seconds, `end`."""
    if not shutil.which("godot3-server"):
        pytest.skip("godot3-server is not installed")
    command = ["godot3-server", "--fixed-fps", "60", "--script", ROOT / "tests/readers/probe.gd"]
    done = subprocess.run(
        command, env=os.environ | {"SCENE": f"res://{scene}"}, capture_output=True, text=True, timeout=60
    )
    return json.loads(done.stdout.partition("POSES ")[2].splitlines()[0])


def unity(*documents):
    return "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n" + "".join(documents)


_CLASSES = {
    "GameObject": 1,
    "Transform": 4,
    "Rigidbody2D": 50,
    "CircleCollider2D": 58,
    "BoxCollider2D": 61,
    "PrefabInstance": 1001,
}


def document(kind, id, stripped=False, **values):
    head = f"--- !u!{_CLASSES.get(kind, 114)} &{id}{' stripped' * stripped}\n{kind}:\n"
    return head + "".join(f"  {key}: {value}\n".replace(": \n", ":\n") for key, value in values.items())


def xy(x, y):
    return f"{{x: {x}, y: {y}}}"


def game_object(id, name, x=0, y=0, degrees=0, scale=(1, 1), parent=0, layer=0, active=1, **components):
    """Its transform is `id + 1`, and its components follow."""
    half, owner = math.radians(degrees) / 2, f"{{fileID: {id}}}"
    listed = "".join(f"\n  - component: {{fileID: {id + rank + 1}}}" for rank in range(len(components) + 1))
    own = document("GameObject", id, m_Component=listed, m_Layer=layer, m_Name=name, m_IsActive=active)
    own += document(
        "Transform",
        id + 1,
        m_GameObject=owner,
        m_LocalRotation=f"{{x: 0, y: 0, z: {math.sin(half):.8g}, w: {math.cos(half):.8g}}}",
        m_LocalPosition=f"{{x: {x}, y: {y}, z: 0}}",
        m_LocalScale=f"{{x: {scale[0]}, y: {scale[1]}, z: 1}}",
        m_Father=f"{{fileID: {parent}}}",
    )
    return own + "".join(
        document(kind, rank, m_GameObject=owner, **values)
        for rank, (kind, values) in enumerate(components.items(), id + 2)
    )


def guid(name):
    return hashlib.md5(name.encode()).hexdigest()


def instance(id, prefab, changes, parent=0, removed=()):
    """`changes` go by the target's id and the property's path."""
    source = f"guid: {guid(prefab)}, type: 3}}"
    entries = "".join(
        f"\n    - target: {{fileID: {target}, {source}\n      propertyPath: {path}\n      value: {value}"
        "\n      objectReference: {fileID: 0}"
        for (target, path), value in changes.items()
    )
    gone = "".join(f"\n    - {{fileID: {file_id}, {source}" for file_id in removed)
    lines = f"\n    m_TransformParent: {{fileID: {parent}}}\n    m_Modifications:{entries or ' []'}"
    lines += f"\n    m_RemovedComponents:{gone or ' []'}"
    return document("PrefabInstance", id, m_Modification=lines, m_SourcePrefab=f"{{fileID: 100100000, {source}")


def placed(id, prefab, name, x, y, **more):
    return instance(
        id, prefab, {(10, "m_Name"): name, (11, "m_LocalPosition.x"): x, (11, "m_LocalPosition.y"): y}, **more
    )


def add_prefab(write, name, *documents):
    write(f"Assets/Prefabs/{name}.prefab", unity(*documents))
    write(f"Assets/Prefabs/{name}.prefab.meta", f"fileFormatVersion: 2\nguid: {guid(name)}\n")


def unity_level(*documents):
    """With a floor whose top is at 0."""
    return unity(game_object(900, "Ground", 0, -0.5, BoxCollider2D={"m_Size": xy(60, 1)}), *documents)


def unity_project(write, **settings):
    write(
        "ProjectSettings/Physics2DSettings.asset",
        unity(document("Physics2DSettings", 1, **{"m_Gravity": xy(0, -9.81)} | settings)),
    )
    add_prefab(write, "Crate", game_object(10, "Crate", Rigidbody2D={"m_Mass": 2}, BoxCollider2D={"m_Size": xy(1, 1)}))


def godot_fort(write, objects, unread=False, name="level.tscn"):
    """Native boxes as a Godot 4 scene. `unread` adds a missing scene far off."""
    godot_project(write)
    shapes = [rectangle(rank, item["w"], item["h"]) for rank, item in enumerate(objects, 1)]
    bodies = [
        body(
            item["id"],
            rank,
            "StaticBody2D" if item["type"] == "platform" else "RigidBody2D",
            position=(item["x"], item["y"]),
        )
        for rank, item in enumerate(objects, 1)
    ]
    more = [node("Odd", instance=1, position=(90_000, 0))] * unread
    return write(name, godot(uses(1, "gone.tscn"), *shapes, node("Level", "Node2D", None), *bodies, *more))


def unity_fort(write, objects, unread=False, name="Assets/Level.unity"):
    """The same in Unity, at 40 px to the unit, and with no contact offset so that flush blocks are at rest."""
    unity_project(write, m_DefaultContactOffset=0)
    things = [
        game_object(
            10 * rank,
            item["id"],
            item["x"] / 40,
            -item["y"] / 40,
            BoxCollider2D={"m_Size": xy(item["w"] / 40, item["h"] / 40)},
            **({} if item["type"] == "platform" else {"Rigidbody2D": {}}),
        )
        for rank, item in enumerate(objects, 1)
    ]
    return write(name, unity(*things, *[placed(5, "Gone", "Odd", 2000, 0)] * unread))


def script(number, path):
    return section(f'ext_resource path="res://{path}" type="Script" id={number}')


def add_script(write, name, text):
    """Returns the values of a MonoBehaviour that runs it."""
    write(f"Assets/{name}.cs", f"using UnityEngine;\npublic class {name} : MonoBehaviour {{\n{text}\n}}\n")
    write(f"Assets/{name}.cs.meta", f"fileFormatVersion: 2\nguid: {guid(name)}\n")
    return {"m_Script": f"{{fileID: 11500000, guid: {guid(name)}, type: 3}}"}


def godot_program(version):
    return differential.godot(version) or pytest.skip(f"Godot {version} is not installed")
