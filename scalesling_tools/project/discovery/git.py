"""What git knows: where the repository is, and what has changed."""

import os
from collections.abc import Iterable
from pathlib import Path

from scalesling_tools.model.errors import RunError


def repository_root(folder: Path) -> Path | None:
    start = folder.resolve()
    return next((candidate for candidate in (start, *start.parents) if (candidate / ".git").exists()), None)


def changes_since(ref: str, folders: Iterable[Path]) -> set[Path]:
    """What the working tree has changed since it parted from a ref, in the repositories that hold these folders.

    That is files, new untracked and deleted ones included, and the folders of submodules.
    """
    roots = set()
    for folder in sorted(set(folders)):
        if (root := repository_root(folder)) is None:
            raise RunError(f"--changed-since needs a git repository, and {folder} is not in one")
        roots.add(root)
    return {path for root in sorted(set(map(_owner_of_refs, roots))) for path in _changes_in(root, ref)}


def _owner_of_refs(root: Path) -> Path:
    """A ref typed outside a submodule is the outer repository's, though the submodule may have one of that name."""
    if Path.cwd().is_relative_to(root):
        return root
    outer = _git(root, "rev-parse", "--show-superproject-working-tree").removesuffix("\n")
    return _owner_of_refs(Path(outer)) if outer else root


def _changes_in(root: Path, ref: str) -> set[Path]:
    commit = _git(
        root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}", check=False
    ).strip()
    if not commit:
        if _git(root, "rev-parse", "--is-shallow-repository").strip() == "true":
            raise RunError(
                f"--changed-since: this is a shallow clone, and `{ref}` is not in it. "
                "Fetch it first: `fetch-depth: 0` on GitHub, `GIT_DEPTH: 0` on GitLab, or `git fetch --unshallow`"
            )
        raise RunError(f"--changed-since: git knows no commit `{ref}`")
    # What the ref has gained since is not this branch's doing. A shallow clone may not reach where the two parted.
    commit = _git(root, "merge-base", commit, "HEAD", check=False).strip() or commit
    names = _git(root, "diff", "--name-only", "--no-renames", "--ignore-submodules=none", "-z", commit, "--")
    names += _git(root, "ls-files", "--others", "--exclude-standard", "-z")
    return {root / name for name in names.split("\0") if name}


def _git(root: Path, *arguments: str, check: bool = True) -> str:
    import subprocess  # Slow to import.

    try:
        done = subprocess.run(["git", *arguments], cwd=root, capture_output=True, check=False)
    except OSError as failure:
        raise RunError(f"--changed-since cannot run git: {failure.strerror}") from None
    if check and done.returncode and done.stderr:
        raise RunError(f"--changed-since: {os.fsdecode(done.stderr).strip()}")
    return os.fsdecode(done.stdout)
