"""A report that an open browser follows, by way of a small script beside it."""

import time
from collections.abc import Iterable
from pathlib import Path

from scalesling_tools.files.saving import write_result
from scalesling_tools.output.pictures.page import Card, render_page, worst_first

_SECONDS_BETWEEN_BEATS = 4


class LivePage:
    """The report file that `watch` keeps up to date."""

    def __init__(self, path: Path) -> None:
        self._path, self.beacon = path, path.with_name(f".{path.name}.js")
        self._cards: list[Card] | None = None
        self._notice, self._version, self._last_beat = "", "", 0.0

    def show(self, cards: Iterable[Card], error: str = "") -> None:
        """Write the page. After an `error`, the cards are those of the last check that worked, if one has."""
        self._cards, self._version, self._last_beat = worst_first(cards), str(time.time_ns()), 0
        what = "What is shown is out of date, since the last check failed" if self._cards else "Nothing was checked"
        self._notice = error and f"{what}: {error}"
        write_result(self._path, render_page(self._cards, (self.beacon.name, self._version), self._notice).encode())
        self.beat()

    def beat(self) -> None:
        """Tell an open page that `watch` is still running. Call it often."""
        if self._version and time.time() - self._last_beat > _SECONDS_BETWEEN_BEATS:
            self._last_beat = time.time()
            script = f'window.latestReport = "{self._version}";\nwindow.latestBeat = {1000 * self._last_beat:.0f};\n'
            write_result(self.beacon, script.encode())

    def close(self) -> None:
        """Leave an ordinary report, which is fit to send."""
        self.beacon.unlink(missing_ok=True)
        if self._cards is not None:
            write_result(self._path, render_page(self._cards, notice=self._notice).encode())
