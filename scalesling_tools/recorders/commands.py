"""Recording a game that is a program: in Python, in LÖVE, or one that writes its own recording."""

import os
import shutil
import site
from pathlib import Path

from scalesling_tools.model.errors import RunError
from scalesling_tools.readers.scenes.projects import is_within
from scalesling_tools.recorders.copies import fresh_copy
from scalesling_tools.recorders.processes import program_named, run_game
from scalesling_tools.recorders.request import Request

_INSIDE = Path(__file__).with_name("inside")
_ENVIRONMENTS = (".venv/bin/python", "venv/bin/python", ".venv/Scripts/python.exe", "venv/Scripts/python.exe")


def record_python(request: Request) -> str:
    names = [request.run["program"]] if "program" in request.run else [*_ENVIRONMENTS, "python3", "python"]
    if not (python := next(filter(None, (program_named(name, request.folder) for name in names)), None)):
        raise RunError(f"there is no `{names[-1]}` to run the game with; name its Python under `run: {{program: …}}`")
    with fresh_copy(request.folder) as copy:
        script = copy / request.run["python"]
        variables = {
            "SCALESLING_REQUEST": request.as_json(folder=str(copy)),
            "PYTHONHASHSEED": "0",
            "PYTHONUSERBASE": site.getuserbase(),
        }
        command = [python, "-B", str(_INSIDE / "python.py"), str(script)]
        return run_game(command, script.parent, request.timeout, variables).or_failure(request)


def record_command(request: Request) -> str:
    name, *arguments = request.run["command"]
    if is_love := Path(name).stem.lower() in ("love", "lovec"):
        name = request.run.get("program", name)
    if not (program := program_named(name, request.folder)):
        raise RunError(f"there is no program `{name}` to run" + "; install it, as with `apt install love`" * is_love)
    with fresh_copy(request.folder) as copy:
        variables = {
            "SCALESLING_SECONDS": f"{request.seconds:g}",
            **{f"SCALESLING_{key.upper()}": str(request.run.get(key, "")) for key in ("level", "enter", "ready")},
        }
        if is_love and (main := copy / (arguments or ["."])[0] / "main.lua").is_file() and is_within(copy, main):
            main.rename(main.with_name("scalesling_main.lua"))
            shutil.copyfile(_INSIDE / "love.lua", main)
            # LÖVE cannot start without OpenGL, which this driver has without a window.
            variables |= {"SDL_VIDEODRIVER": "offscreen", "SCALESLING_FOLDER": os.path.relpath(main.parent, copy)}
        ending = run_game([program, *arguments], copy, request.timeout, variables)
    printed = next(
        (line for line in reversed(ending.output.splitlines()) if line.startswith("{") and '"bodies"' in line), ""
    )
    return ending._replace(recording=ending.recording or printed).or_failure(request)
