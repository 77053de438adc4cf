"""Starts whichever kind of game a `run` section describes."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from scalesling_tools.game.agent import Agent
from scalesling_tools.game.browser import PageGame
from scalesling_tools.game.builds import Build, recipe_for
from scalesling_tools.game.copies import Edits
from scalesling_tools.game.entrance import RunConfig
from scalesling_tools.game.godot import GodotGame
from scalesling_tools.game.processes import scratch_folder
from scalesling_tools.game.programs import LoveGame, PythonGame
from scalesling_tools.game.session import Session
from scalesling_tools.model.errors import RunError


@contextmanager
def open_session(folder: Path, run: RunConfig, config_folder: Path, edits: Edits) -> Iterator[Session]:
    """The game in `folder`, built and ready to be started. Nothing of it is left afterwards. Raises RunError."""
    with ExitStack() as stack:
        scratch, program = stack.enter_context(scratch_folder()), run.get("program")
        agent: Agent
        if "page" in run:
            agent = page = PageGame(folder, program, edits, *_built(folder, run, scratch, edits))
            stack.callback(page.close)
            page.launch()
        else:
            if "scene" in run:
                agent = GodotGame(folder, program, config_folder, scratch, edits)
            else:
                agent = (
                    PythonGame(folder, program, scratch, edits)
                    if "python" in run
                    else LoveGame(folder, run, scratch, edits)
                )
            stack.callback(agent.stop)
        yield Session(agent)


def _built(folder: Path, run: RunConfig, scratch: Path, edits: Edits) -> tuple[Build | None, RunError | None]:
    """Build the page, if it has a bundler. A failure is returned, not raised, if the page may work unbuilt."""
    if not (recipe := recipe_for(folder, run)):
        return None, None
    build = Build(folder, recipe, scratch, edits)
    try:
        build.run()
    except RunError as failure:
        if "build" in run or not (folder / run["page"].partition("?")[0]).is_file():
            raise
        return None, failure
    return build, None
