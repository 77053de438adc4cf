"""Skims a Godot scene without parsing it, to tell whether it may be a level."""

import re
from pathlib import Path

from scalesling_tools.files.disk import bytes_of
from scalesling_tools.files.folders import GODOT_PROJECT, files_of_kind
from scalesling_tools.files.reads import search
from scalesling_tools.readers.godot.resources import located, project_root
from scalesling_tools.readers.scenes.survey import TRIAL, SceneKind, SceneSummary

_EXTERNAL = re.compile(r"\[ext_resource ([^\n]*)")
_ATTRIBUTE = re.compile(r'(\w+)\s*=\s*(?:"([^"]*)"|(\w+))')
_BACKUP = re.compile(r"(?:^|[\W_])(?:old|copy|backup|bak)(?:$|[\W_\d])", re.IGNORECASE)
_INSTANCE = re.compile(r'instance\s*=\s*ExtResource\(\s*"?([^")\s]*)')


def _glance(path: Path, content: bytes, root: Path) -> SceneSummary:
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
    return SceneSummary(
        is_unclear or "RigidBody2D" in text,
        is_solid,
        tuple(parts),
        mentions.copy,
        path.suffix == ".escn",
        bool(re.search(r'"RigidBody(?:3D)?"', text)),
    )


def _why_unused(path: Path, root: Path) -> str | None:
    """Why a scene is left out, if it is named as a test or backup and nothing loads it."""
    if not (TRIAL.search(path.stem) or _BACKUP.search(path.stem)) or _is_mentioned(path, root):
        return None
    return "it is named as a test or a backup, and nothing in the project loads it"


@search
def _is_mentioned(path: Path, root: Path) -> bool:
    """True if another file refers to the scene, or the project has no main scene."""
    uid = re.search(rb'uid="(uid://\w+)', bytes_of(path).partition(b"\n")[0])
    names = [re.sub(r"[\d_]+$", "", path.stem).encode(), *(uid.groups() if uid else ())]
    others = (file for file in files_of_kind(root, (".gd", ".cs", ".tscn", ".tres", ".godot"), True) if file != path)
    has_main_scene = b"run/main_scene" in bytes_of(root / GODOT_PROJECT)
    return not has_main_scene or any(name in text for text in map(bytes_of, others) for name in names)


KIND = SceneKind("godot", project_root, (".tscn",), _glance, why_unused=_why_unused)
