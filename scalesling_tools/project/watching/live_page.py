"""A report that an open browser follows, by way of a small script beside it."""

import time
from collections.abc import Iterable
from pathlib import Path

from scalesling_tools.files.saving import write_result
from scalesling_tools.output.pictures.page import Card, render_page, worst_first


class LivePage:
    def __init__(self, path: Path) -> None:
        self._path, self.beacon = path, path.with_name(f".{path.name}.js")
        self._cards: list[Card] | None = None
        self._notice = ""

    def show(self, cards: Iterable[Card], error: str = "") -> None:
        """After an `error`, the cards are those of the last check that worked."""
        self._cards, version = worst_first(cards), str(time.time_ns())
        self._notice = error and f"What is shown is out of date, since the last check failed: {error}"
        write_result(self._path, render_page(self._cards, (self.beacon.name, version), self._notice).encode())
        write_result(self.beacon, f'window.latestReport = "{version}";\n'.encode())

    def close(self) -> None:
        """Leaves an ordinary report, which is fit to send."""
        self.beacon.unlink(missing_ok=True)
        if self._cards is not None:
            write_result(self._path, render_page(self._cards, notice=self._notice).encode())
