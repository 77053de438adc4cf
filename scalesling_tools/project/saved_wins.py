"""scalesling-wins.json: each level's best win, kept so that `solve` can try it first."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from scalesling_tools.config.config import Config
from scalesling_tools.config.fields import fields
from scalesling_tools.config.fields.fields import NUMBER, TEXT, Context
from scalesling_tools.files.disk import exists, read_source
from scalesling_tools.files.saving import write_result
from scalesling_tools.model.errors import ConfigError
from scalesling_tools.model.play import Aim, Controls, SavedWin, Shot, Solution
from scalesling_tools.model.report import Report
from scalesling_tools.syntax.json import parse_json
from scalesling_tools.syntax.nodes import ReadError, errors_in

WINS_NAME, _VERSION = "scalesling-wins.json", 1
_PAIR = fields.requiring(fields.record({"angle": NUMBER, "speed": NUMBER}), "angle", "speed")
_AIM = fields.requiring(fields.record({"angle": NUMBER, "power": fields.number(0, 1)}), "angle", "power")
_FRAMES = fields.whole(0, 3600)
_CONTROLS = fields.requiring(
    fields.record(
        {
            "kind": fields.choice("control", ["drag", "shoot", "launch"]),
            **dict.fromkeys(("x", "y", "pull"), NUMBER),
            **dict.fromkeys(("lead", "turn"), _FRAMES),
        }
    ),
    "kind",
)
_WIN = fields.requiring(
    fields.record(
        {
            "score": NUMBER,
            "stars": fields.whole(0),
            "shots": fields.list_of(_PAIR),
            "aims": fields.list_of(_AIM),
            "controls": _CONTROLS,
        }
    ),
    "score",
    "stars",
)
_FILE = fields.record({"version": fields.whole(1), **dict.fromkeys(("model", "game"), fields.table_of(_WIN, TEXT))})


class SavedWins:
    """The saved wins beside one config. A level may have one in our model and one in the game. Raises ConfigError."""

    def __init__(self, config: Config) -> None:
        self._path, self._given = config.folder / WINS_NAME, dict[str, Any]()
        if exists(self._path):
            with errors_in(source := read_source(self._path, ConfigError), ConfigError):
                self._given = _FILE.read(root := parse_json(source.text, []), WINS_NAME, Context())
                if self._given.get("version") != _VERSION:
                    raise ReadError(f"this scalesling reads only version {_VERSION} of saved wins", root.span)

    def of(self, path: str, fragment: str | None, played_in: str) -> SavedWin | None:
        if not (win := self._given.get(played_in, {}).get(self._key(path, fragment))):
            return None
        given = dict(win.get("controls", {}))
        controls = Controls(press=(given.pop("x", 0), given.pop("y", 0)), **given) if given else None
        shots, aims = (Shot(**shot) for shot in win.get("shots", ())), (Aim(**aim) for aim in win.get("aims", ()))
        return SavedWin(win["score"], win["stars"], tuple(shots), tuple(aims), controls)

    def save(self, reports: Iterable[Report]) -> Path:
        """Write the new wins, and return the file's path. A level that has no win now keeps its old one."""
        for report in reports:
            if (found := report.solution) and found.won and not found.is_saved:
                self._given.setdefault(found.played_in, {})[self._key(report.path, report.fragment)] = _entry(found)
        # One line for each level, so that a diff shows which of them changed.
        sections = [f' "version": {_VERSION}']
        for played_in in (name for name in ("game", "model") if self._given.get(name)):
            lines = (
                f"  {json.dumps(key)}: {json.dumps(_canonical(win))}"
                for key, win in sorted(self._given[played_in].items())
            )
            sections.append(f' "{played_in}": {{\n' + ",\n".join(lines) + "\n }")
        write_result(self._path, ("{\n" + ",\n".join(sections) + "\n}\n").encode())
        return self._path

    def _key(self, path: str, fragment: str | None) -> str:
        name = Path(os.path.relpath(path, self._path.parent)).as_posix()
        return name if fragment is None else f"{name}#{fragment}"


def _entry(found: Solution) -> dict[str, Any]:
    entry: dict[str, Any] = {"score": found.score, "stars": found.stars}
    if not (controls := found.controls):
        return entry | {"shots": [shot._asdict() for shot in found.shots]}
    kind, (x, y), pull, lead, turn = controls
    given = {"kind": kind, "x": x, "y": y, "pull": pull, "lead": lead, "turn": turn}
    return entry | {"aims": [aim._asdict() for aim in found.aims], "controls": given}


def _canonical(value: Any) -> Any:
    """A value with sorted keys and whole floats as ints, so that the file's text is stable."""
    if isinstance(value, dict):
        return {key: _canonical(inner) for key, inner in sorted(value.items())}
    if isinstance(value, list | tuple):
        return list(map(_canonical, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value
