"""What git knows: where the repository is, and what has changed."""

import os
from pathlib import Path

from scalesling_tools.cli.exits import RunError


def repository_root(folder: Path) -> Path | None:
    start = folder.resolve()
    return next((candidate for candidate in (start, *start.parents) if (candidate / ".git").exists()), None)


def path_from(root: Path, path: str) -> str:
    """A path as CI services want it: from the root, with symlinks resolved. One outside the root stays as it is."""
    real = Path(os.path.realpath(path))
    return real.relative_to(root.resolve()).as_posix() if real.is_relative_to(root.resolve()) else path


def changes_since(ref: str, folder: Path) -> set[Path]:
    """Every file that differs between a ref and the working tree, with new untracked files and deleted ones."""
    root = repository_root(folder)
    if root is None:
        raise RunError(f"--changed-since needs a git repository, and {folder} is not in one")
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
    names = _git(root, "diff", "--name-only", "--no-renames", "-z", commit, "--")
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
