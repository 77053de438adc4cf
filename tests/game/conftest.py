import json
import shutil
from pathlib import Path

import pytest

from tests.game.games import GAMES


@pytest.fixture
def made(game, request):
    def make(kind, text=None, **more):
        name, own, others, run = GAMES[kind]
        if program := {"love": "love", "page": "chromium"}.get("page" if "page" in run else kind):
            shutil.which(program) or pytest.skip(f"{program} is not installed")
        if "page" in run and not Path("node_modules").exists():
            Path("node_modules").symlink_to(request.getfixturevalue("npm_packages") / "node_modules")
        if kind == "box2d":
            pytest.importorskip("Box2D")
        for path, content in {
            name: text or own,
            **others,
            "scalesling.yaml": json.dumps(
                {"run": {key: value for key, value in (run | {"levels": 3} | more).items() if value is not None}}
            ),
        }.items():
            game(path, content)
        return name, own.partition("HEIGHTS")[0].count("\n") + 1

    return make
