"""Scans a Unity scene or prefab quickly, and tells whether it is part of the game."""

import os
import re
from collections import Counter
from functools import cache
from pathlib import Path

from scalesling_tools.files.disk import bytes_of, is_file, is_folder
from scalesling_tools.files.folders import UNITY_SETTINGS, files_of_kind
from scalesling_tools.files.reads import search
from scalesling_tools.model.level_names import is_named_like_a_level, is_only_a_number, mentions_a_level
from scalesling_tools.readers.scenes.survey import TRIAL, SceneKind, SceneSummary
from scalesling_tools.readers.unity.assets import asset_paths, project_root
from scalesling_tools.syntax.unity import NOT_TEXT

_PART = re.compile(rb"Prefab: \{fileID: 100100000, guid: (\w{32})")
_GUID = re.compile(rb"guid: (\w{32}),\s+type: [23]")
_ANY_GUID = re.compile(rb"(?:guid|GUID): (\w{32})")
_BUILD_ENTRY = re.compile(r"enabled: (\d)\s+path: (.*\.unity)")


def _glance(path: Path, content: bytes, root: Path) -> SceneSummary:
    guids = _PART.findall(content)
    known, instanced = asset_paths(root), {guid.decode() for guid in guids}
    parts = [known[guid] for guid in sorted(instanced) if guid in known and known[guid].suffix == ".prefab"]

    @cache
    def mentions() -> list[Path]:
        others = {guid.decode() for guid in _GUID.findall(bytes_of(path))} - instanced
        return [known[guid] for guid in sorted(others) if guid in known]

    is_prefab = path.suffix.lower() == ".prefab"
    has_body = b"Rigidbody2D:" in content
    may_have_body = has_body or b"--- !u!" not in content or b"<<<<<<<" in content or not instanced <= known.keys()
    is_minor = is_prefab and not (content.count(b"Collider2D:") + len(guids) > 1 and (has_body or guids))
    return SceneSummary(
        may_have_body,
        b"Collider2D:" in content,
        tuple(parts),
        mentions,
        is_minor,
        not may_have_body and b"\nRigidbody:" in content,
    )


def _why_not_in_game(path: Path, root: Path) -> str | None:
    """Return why a scene is not part of the game, if it is not.

    A scene that is not in the build yet is kept if it lies beside those that are, and is named as they are.
    """
    own = Path(os.path.relpath(path, root))
    if own.parts[0] != "Assets" and is_folder(root / "Assets"):
        return "it is outside the project's Assets folder"
    if "_Recovery" in own.parts:
        return "it is one of the editor's backups"
    listed, built, families = _build_list(root)
    if path.suffix.lower() != ".unity":
        return "it is in a folder of samples" if any(map(TRIAL.match, own.parent.parts)) else None
    if not built or own in built:
        return None
    is_beside = own.parent in {file.parent for file in built}
    is_like = _first_word(own) in (families or (_first_word(file) for file in built)) or is_named_like_a_level(
        Path(own.name)
    )
    is_level = is_only_a_number(own.stem)
    if not TRIAL.search(own.as_posix()) and (is_level or (is_beside and is_like)):
        return None
    return "it is switched off in the build list" if own in listed else "it is not in the build list"


def _why_unused(path: Path, root: Path) -> str | None:
    """Return why a prefab counts as unused. One named like a level is kept, since it may not be hooked up yet."""
    is_named = mentions_a_level(f"{path.parent.name}/{path.stem}") or path.stem.isdigit()
    is_kept = path.suffix.lower() != ".prefab" or "Resources" in path.parts or is_named
    if is_kept or not _build_list(root)[1] or Path(os.path.normpath(path)) in _files_in_use(root):
        return None
    return "no scene of the game refers to it"


@search
def _files_in_use(root: Path) -> set[Path]:
    """The prefabs that the game's scenes, its Resources and its data assets lead to."""
    prefabs = {guid: path for guid, path in asset_paths(root).items() if path.suffix.lower() == ".prefab"}
    files = files_of_kind(root, (".unity", ".asset", ".prefab"), True)
    waiting = [file for file in files if _is_loaded_by_itself(file, root)]
    found = {Path(os.path.normpath(file)) for file in waiting}
    while waiting:
        guids = {guid.decode() for guid in _ANY_GUID.findall(bytes_of(waiting.pop()))}
        new = {Path(os.path.normpath(prefabs[guid])) for guid in guids & prefabs.keys()} - found
        found |= new
        waiting += new
    return found


def _is_loaded_by_itself(file: Path, root: Path) -> bool:
    if file.suffix.lower() == ".unity":
        return not _why_not_in_game(file, root)
    return file.suffix.lower() == ".asset" or "Resources" in file.parts


@search
def _build_list(root: Path) -> tuple[dict[Path, bool], set[Path], set[str]]:
    """Whether each scene in it is switched on, those that are, and the words that several of those start with."""
    text = bytes_of(root / UNITY_SETTINGS / "EditorBuildSettings.asset")
    listed = {Path(name.strip('"')): on == "1" for on, name in _BUILD_ENTRY.findall(text.decode(errors="replace"))}
    built = {path for path, on in listed.items() if on and is_file(root / path)}
    return listed, built, {word for word, count in Counter(map(_first_word, built)).items() if count > 1}


def _why_unreadable(path: Path) -> str | None:
    heads = (bytes_of(file, 16) for file in (path, project_root(path) / UNITY_SETTINGS / "Physics2DSettings.asset"))
    is_binary = any(b"\0\0\0" in head and not head.lstrip(b"\0\xff\xfe").startswith(b"%") for head in heads)
    return f"the project saves its scenes or its settings as binary; {NOT_TEXT}" if is_binary else None


def _first_word(path: Path) -> str:
    return re.split(r"[\W\d_]|(?<=[a-z])(?=[A-Z])", path.stem)[0].lower()


KIND = SceneKind(
    "unity",
    project_root,
    (".unity", ".prefab"),
    _glance,
    _why_not_in_game,
    _why_unreadable,
    lambda path: path.suffix.lower() == ".unity",
    most_users=0,
    why_unused=_why_unused,
)
