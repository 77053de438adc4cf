"""How to install an optional package beside scalesling, however that was installed."""

import shlex
import sys
from importlib.util import find_spec


def install_command(package: str) -> str:
    import subprocess  # Slow to import.

    python = subprocess.list2cmdline([sys.executable]) if sys.platform == "win32" else shlex.quote(sys.executable)
    return f"{python} -m pip install {package}" if find_spec("pip") else f"uv pip install --python {python} {package}"
