"""A glance at a Godot scene."""

import re
from pathlib import Path

from scalesling_tools.readers.godot.resources import located, project_root
from scalesling_tools.readers.scenes.survey import Glance, SceneKind

_EXTERNAL = re.compile(r"\[ext_resource ([^\n]*)")
_ATTRIBUTE = re.compile(r'(\w+)\s*=\s*(?:"([^"]*)"|(\w+))')
_INSTANCE = re.compile(r'instance\s*=\s*ExtResource\(\s*"?([^")\s]*)')


def _glance(path: Path, content: bytes, root: Path) -> Glance:
    text = content.decode(errors="replace")
    instanced, parts, mentions = set(_INSTANCE.findall(text)), list[Path](), list[Path]()
    for line in _EXTERNAL.findall(text):
        given = {key: quoted or bare for key, quoted, bare in _ATTRIBUTE.findall(line)}
        if given.get("type") in ("PackedScene", "Script") or given.get("id") in instanced:
            found = located(root, given.get("path", ""), given.get("uid", ""), path.parent)
            (parts if given.get("id") in instanced else mentions).append(found)
    is_unclear = (
        "[node " not in text or "<<<<<<<" in text or "instance_placeholder" in text or len(parts) < len(instanced)
    )
    is_solid = bool(re.search("Body2D|TileMap", text))
    return Glance(
        is_unclear or "RigidBody2D" in text,
        is_solid,
        tuple(parts),
        mentions.copy,
        path.suffix == ".escn",
        bool(re.search(r'"RigidBody(?:3D)?"', text)),
    )


KIND = SceneKind("godot", project_root, (".tscn",), _glance)
