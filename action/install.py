"""Installs what the game in the current folder needs for a check in CI: its packages, a browser, Godot or LÖVE.

Run it with the Python that has scalesling. Without --run, nothing of the game's is executed.
"""

import argparse
import hashlib
import io
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

from scalesling_tools.config.config import Config
from scalesling_tools.files.disk import bytes_of
from scalesling_tools.files.folders import GODOT_PROJECT, UNITY_SETTINGS, files_of_kind, folders_above
from scalesling_tools.game.builds import manifest_of
from scalesling_tools.game.godot import find_godot, major_version_of
from scalesling_tools.game.installed import installed, python_for
from scalesling_tools.init.games import game_in
from scalesling_tools.model.errors import ConfigError, RunError
from scalesling_tools.output.escaping import inert
from scalesling_tools.project.discovery.configs import Configs
from scalesling_tools.project.discovery.folders import folders_with_configs

GODOT_RELEASES = "https://github.com/godotengine/godot-builds/releases/download"
# For a project that does not say which it was made in.
_USUAL_GODOT = {3: "3.6", 4: "4.5"}
_INSTALLERS = {
    "package-lock.json": ("npm", "ci", "--no-audit"),
    "pnpm-lock.yaml": ("npx", "--yes", "pnpm", "install", "--frozen-lockfile"),
    "yarn.lock": ("npx", "--yes", "yarn", "install"),
}
# A git, file or URL dependency could run code as it is installed.
_REGISTRY_VERSION = re.compile(r"[\^~]?\d[\w.+-]*")


def call(*command: str | Path, folder: Path = Path()) -> None:
    """Raises RunError."""
    words = list(map(str, command))
    print("+", *words, flush=True)
    if not (program := shutil.which(words[0])):
        raise RunError(f"the game needs `{words[0]}`, which is not installed")
    if subprocess.run([program, *words[1:]], cwd=folder, check=False).returncode:
        raise RunError(f"`{' '.join(words)}` failed")


def pip_install(*packages: str) -> None:
    call(sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *packages)


def apt_install(*packages: str) -> None:
    as_root = ["sudo"] if shutil.which("sudo") else []
    call(*as_root, "apt-get", "update", "-qq")
    call(*as_root, "apt-get", "install", "-y", "-qq", "--no-install-recommends", *packages)


def install_engine_package(folder: Path, names: tuple[str, ...]) -> None:
    """Install only the physics engine, at the game's version, with no script and no npm setting of the game's."""
    for home in folders_above(folder):
        if any((home / "node_modules" / name).is_dir() for name in names):
            return
        versions = _versions_in(home)
        if name := next((name for name in names if name in versions), None):
            break
    else:
        raise RunError(f"no package.json says which version of {names[0]} the game uses")
    if not _REGISTRY_VERSION.fullmatch(versions[name]):
        raise RunError(f"{name} is not a plain version from the registry, so install it in an earlier step")
    with TemporaryDirectory() as scratch:
        package = f"{name}@{versions[name]}"
        call("npm", "install", "--ignore-scripts", "--no-audit", "--prefix", ".", package, folder=Path(scratch))
        shutil.copytree(Path(scratch, "node_modules"), home / "node_modules", dirs_exist_ok=True)


def _versions_in(folder: Path) -> dict[str, str]:
    """Each npm package's version, from the lock file if that has it."""
    manifest, versions = manifest_of(folder), dict[str, str]()
    with suppress(OSError, ValueError, LookupError, AttributeError, TypeError):
        versions = {**manifest.get("devDependencies", {}), **manifest.get("dependencies", {})}
        locked = json.loads((folder / "package-lock.json").read_bytes())["packages"]
        versions |= {name: locked[f"node_modules/{name}"]["version"] for name in versions}
    return {name: str(version) for name, version in versions.items()}


def install_for_page(folder: Path) -> None:
    if not find_spec("playwright"):
        pip_install("playwright")
    if not any(installed("browser")):
        apt_install("chromium")
    home = next((above for above in folders_above(folder) if (above / "package.json").is_file()), None)
    if home and not (home / "node_modules").is_dir():
        locked = (command for lock, command in _INSTALLERS.items() if (home / lock).is_file())
        call(*next(locked, ("npm", "install", "--no-audit", "--no-package-lock")), folder=home)


def install_for_python(folder: Path) -> None:
    """Into a virtual environment in the game's folder, where scalesling looks first."""
    wanted = {"requirements.txt": ("-r", "requirements.txt"), "pyproject.toml": (".",)}
    packages = next((words for name, words in wanted.items() if (folder / name).is_file()), None)
    if packages and not any((folder / name).is_dir() for name in (".venv", "venv")):
        call(sys.executable, "-m", "venv", folder / ".venv")
        call(python_for(folder) or "python", "-m", "pip", "install", "--quiet", *packages, folder=folder)


def install_godot(root: Path) -> None:
    """Download the release that the project was made in, beside this Python, unless one of its kind is installed."""
    major = major_version_of(root)
    with TemporaryDirectory() as scratch, suppress(RunError):
        find_godot(major, None, root, Path(scratch))
        return
    if sys.platform != "linux":
        raise RunError(f"install Godot {major} in an earlier step, and give its path in the GODOT variable")
    features = re.search(rb'config/features=\w+\("(4\.\d+)"', bytes_of(root / GODOT_PROJECT))
    release = f"{features[1].decode() if features else _USUAL_GODOT[major]}-stable"
    name = f"Godot_v{release}_{'linux.x86_64' if major == 4 else 'linux_headless.64'}"
    print(f"+ download {name}", flush=True)
    try:
        with urlopen(f"{GODOT_RELEASES}/{release}/{name}.zip") as download:
            archive = download.read()
        with urlopen(f"{GODOT_RELEASES}/{release}/SHA512-SUMS.txt") as download:
            sums = download.read().decode()
    except OSError as failure:
        raise RunError(f"cannot download Godot {release}: {failure}") from None
    if hashlib.sha512(archive).hexdigest() not in sums:
        raise RunError(f"{name}.zip does not match its published checksum")
    program = Path(sys.executable).with_name(f"godot{major}")
    program.write_bytes(zipfile.ZipFile(io.BytesIO(archive)).read(name))
    program.chmod(0o755)


def install_for(config: Config, is_to_run: bool) -> None:
    folder, engine = config.folder, config.engine(None)
    if is_to_run:
        projects = [path.parent for path in files_of_kind(folder, (GODOT_PROJECT,), True)]
        detected = None if projects else game_in(folder)
        run = {**((detected and detected.run) or {}), **config.values.get("run", {})}
        for root in projects if "program" not in run else ():
            install_godot(root)
        if "page" in run:
            install_for_page(folder)
        elif "python" in run:
            install_for_python(folder)
        elif "love" in run.get("command", ())[:1] and not any(installed("love")):
            apt_install("love", "libegl1", "libgl1-mesa-dri")
    elif engine and engine.kind.npm_names:
        install_engine_package(folder, engine.kind.npm_names)
    wants_box2d = engine.name == "box2d" if engine else (folder / UNITY_SETTINGS).is_dir()
    if wants_box2d and not find_spec("Box2D") and sys.version_info < (3, 14):
        pip_install("box2d")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--run", action="store_true", help="also install what `scalesling check --run` needs")
    parser.add_argument("--config", type=Path, help="a config to use in place of the nearest scalesling.yaml")
    options = parser.parse_args()
    os.environ["PATH"] += f"{os.pathsep}{Path(sys.executable).parent}"
    try:
        configs = Configs(options.config, may_be_open=True)
        for config in dict.fromkeys(map(configs.for_folder, (Path(), *folders_with_configs()))):
            install_for(config, options.run)
    except (ConfigError, RunError) as failure:
        print(f"cannot install what the game needs: {inert(str(failure))}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
