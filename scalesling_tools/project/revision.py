"""A scratch copy of a repository as it was at a git ref. The working tree and git's own index are only read."""

import os
import shutil
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from scalesling_tools.files.paths import link_folder
from scalesling_tools.files.reads import forget_searches
from scalesling_tools.model.errors import RunError
from scalesling_tools.project.discovery import git

# Large files that no reader opens. Empty ones stand in for them, unless the game is to run.
_NEVER_READ = (
    *(".wav", ".ogg", ".mp3", ".flac", ".mp4", ".ogv", ".webm", ".mov"),
    *(".fbx", ".blend", ".glb", ".ttf", ".otf", ".dll", ".so", ".exe", ".zip", ".apk", ".pdf"),
)
# Today's build says nothing of the game at the ref.
_BUILD_FOLDERS = ("dist", "build", "out", "www")
_PACKAGE_FOLDERS = ("node_modules", ".venv", "venv")
_SUBMODULE = "160000"


class Revision:
    """The scratch copy. Every path keeps its place under `folder`, so a relative path means the same in both trees."""

    def __init__(self, folder: Path, is_to_run: bool) -> None:
        self.folder, self._is_to_run = folder, is_to_run
        self.changes: set[Path] = set()
        """The files of the working tree that differ from the ref."""

    def path_of(self, path: Path) -> Path:
        """Where a file of the working tree is in the copy."""
        return self.folder.joinpath(*Path(os.path.realpath(path.parent), path.name).parts[1:])

    def as_today(self, text: str) -> str:
        """A path or a message about the copy, with the working tree's paths in it."""
        return text.replace(f"{self.folder.as_posix()}/", Path(Path.cwd().anchor).as_posix())

    def borrow(self, path: Path) -> None:
        """Use today's file, if the ref has none at its path."""
        if path.is_file() and not os.path.lexists(copy := self.path_of(path)):
            copy.parent.mkdir(parents=True, exist_ok=True)
            if self._is_to_run or not path.name.lower().endswith(_NEVER_READ):
                shutil.copy2(path, copy)
            else:
                copy.touch()

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Work in the copy of the current folder."""
        (here := self.path_of(Path.cwd())).mkdir(parents=True, exist_ok=True)
        forget_searches()
        try:
            with chdir(here):
                yield
        finally:
            forget_searches()

    def fill(self, root: Path, commit: str) -> None:
        """Put a repository's files, as they were at a commit, into the copy.

        Unchanged files are copied from the working tree, so that git need not fetch or convert them again.
        """
        changed, wanted = git.changed_files(root, commit), []
        self.changes |= {root / name for name in changed}
        self.path_of(root / ".git").mkdir(parents=True, exist_ok=True)
        for entry in git.names(root, "ls-tree", "-r", "-z", commit):
            facts, _, name = entry.partition("\t")
            mode, _, object_id = facts.split()
            if mode == _SUBMODULE:
                if (root / name / ".git").exists():
                    self.fill(root / name, object_id)
            elif name in changed or (root / name).is_symlink():
                wanted.append(name)
            else:
                self.borrow(root / name)
        index = self.path_of(root / ".git") / "index"
        git.run(root, "-c", "core.splitIndex=false", "read-tree", commit, index=index)
        prefix = f"--prefix={self.path_of(root).as_posix()}/"
        git.run(root, "checkout-index", "--force", prefix, "-z", "--stdin", given="\0".join(wanted), index=index)
        self._add_ignored(root)

    def _add_ignored(self, root: Path) -> None:
        """Link today's installed packages and ignored files into the copy. Git has no old versions of them."""
        ignored = git.names(root, "ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z")
        untracked = git.names(root, "ls-files", "--others", "--exclude-standard", "--directory", "-z")
        for name in [*(name for name in untracked if Path(name).name in _PACKAGE_FOLDERS), *ignored]:
            path = root / name
            if not path.is_dir():
                self.borrow(path)
            elif path.name not in _BUILD_FOLDERS and self.path_of(path).parent.is_dir():
                with suppress(FileExistsError):
                    link_folder(self.path_of(path), path)


@contextmanager
def revision_at(ref: str, folders: list[Path], is_to_run: bool) -> Iterator[Revision]:
    """A copy of the repositories that hold these folders, from where the working tree parted from the ref."""
    with TemporaryDirectory(prefix="scalesling-", ignore_cleanup_errors=True) as scratch:
        revision = Revision(Path(os.path.realpath(scratch)), is_to_run)
        try:
            for root in git.roots_of(folders):
                revision.fill(root, git.base_commit(root, ref))
        except OSError as failure:
            raise RunError(f"cannot copy the project as it was at `{ref}`: {failure}") from None
        yield revision
