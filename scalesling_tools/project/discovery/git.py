"""Runs git, to find the repository and what has changed in it."""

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
    return {root / name for root in roots_of(folders) for name in changed_files(root, base_commit(root, ref))}


def roots_of(folders: Iterable[Path]) -> list[Path]:
    """The repositories in which a ref is looked up for these folders. Raises RunError."""
    roots = set()
    for folder in sorted(set(folders)):
        if (root := repository_root(folder)) is None:
            raise RunError(f"comparing with a ref needs a git repository, and {folder} is not in one")
        roots.add(root)
    return sorted(set(map(_owner_of_refs, roots)))


def _owner_of_refs(root: Path) -> Path:
    """The repository in which a ref is looked up: the outer one, if the command was run outside a submodule."""
    if Path.cwd().is_relative_to(root):
        return root
    outer = run(root, "rev-parse", "--show-superproject-working-tree").removesuffix("\n")
    return _owner_of_refs(Path(outer)) if outer else root


def base_commit(root: Path, ref: str) -> str:
    """The commit at which the working tree parted from a ref. Raises RunError."""
    commit = run(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}", check=False).strip()
    if not commit:
        if run(root, "rev-parse", "--is-shallow-repository").strip() == "true":
            raise RunError(
                f"this is a shallow clone, and `{ref}` is not in it. "
                "Fetch it first: `fetch-depth: 0` on GitHub, `GIT_DEPTH: 0` on GitLab, or `git fetch --unshallow`"
            )
        raise RunError(f"git knows no commit `{ref}`")
    # What the ref has gained since is not this branch's doing. A shallow clone may not reach where the two parted.
    return run(root, "merge-base", commit, "HEAD", check=False).strip() or commit


def changed_files(root: Path, commit: str) -> set[str]:
    changed = names(root, "diff", "--name-only", "--no-renames", "--ignore-submodules=none", "-z", commit, "--")
    return {*changed, *names(root, "ls-files", "--others", "--exclude-standard", "-z")}


def names(root: Path, *arguments: str) -> list[str]:
    """The entries that a command lists, with `-z` among its arguments."""
    return [name for name in run(root, *arguments).split("\0") if name]


def run(root: Path, *arguments: str, check: bool = True, given: str = "", index: Path | None = None) -> str:
    """Run git, and return its output. `given` is its input, and `index` a file to use in place of its own index."""
    import subprocess  # Slow to import.

    environment = {**os.environ, "GIT_OPTIONAL_LOCKS": "0", **({"GIT_INDEX_FILE": str(index)} if index else {})}
    try:
        done = subprocess.run(
            ["git", *arguments], cwd=root, input=os.fsencode(given), env=environment, capture_output=True, check=False
        )
    except OSError as failure:
        raise RunError(f"cannot run git: {failure.strerror}") from None
    if check and done.returncode and done.stderr:
        raise RunError(f"git failed: {os.fsdecode(done.stderr).strip()}")
    return os.fsdecode(done.stdout)
