"""Scratch git repositories."""

import os
import shutil
import subprocess

import pytest

from tests.scenes import ROOT

IDENTITY = {
    f"GIT_{role}_{key}": value
    for role in ("AUTHOR", "COMMITTER")
    for key, value in (("NAME", "test"), ("EMAIL", "test@example.com"))
}


def git(*arguments, cwd=None, check=True):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    outside = {
        key: value for key, value in os.environ.items() if key not in ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE")
    }
    return subprocess.run(
        ["git", *map(str, arguments)], cwd=cwd, env=outside | IDENTITY, check=check, capture_output=True, text=True
    )


def commit_all(cwd=None, check=True):
    git("add", "--all", cwd=cwd)
    return git("commit", "--message", "change", cwd=cwd, check=check)


def copy_of_project(folder):
    """The working tree as a repository of its own, so that uncommitted changes are tested too."""
    shutil.copytree(
        ROOT,
        folder,
        ignore=shutil.ignore_patterns(".git", ".venv", ".uv", ".tools", ".*_cache", ".hypothesis", "__pycache__"),
    )
    git("init", cwd=folder)
    commit_all(folder)
    return folder
