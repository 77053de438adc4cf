"""What a recorder is asked for, and how it fails."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

# A level that takes longer than this, in seconds of the wall's clock, has hung.
USUAL_TIMEOUT = 30
# How long the game may go, on its own clock, with no level to record.
PATIENCE = 10
_LONGEST_CAUSE = 400


class Request(NamedTuple):
    """One level of a game."""

    folder: Path
    run: Mapping[str, Any]
    """The config's `run`, with the level's name filled in."""
    seconds: float

    @property
    def timeout(self) -> float:
        return float(self.run.get("timeout", USUAL_TIMEOUT))

    def as_json(self, **more: object) -> str:
        """For the recorder, inside the game."""
        own = {key: self.run.get(key, "") for key in ("enter", "ready")}
        return json.dumps({**own, "seconds": self.seconds, "patience": PATIENCE, **more})


def failure(message: str, stack: Iterable[Mapping[str, object]] = ()) -> str:
    """The recording of a level that could not be recorded."""
    return json.dumps({"error": {"message": message[:_LONGEST_CAUSE], "stack": list(stack)}})
