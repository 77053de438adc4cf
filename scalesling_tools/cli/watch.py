"""`scalesling watch`."""

import os
import signal
import sys
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from scalesling_tools.cli import terminal
from scalesling_tools.cli.options import Selection
from scalesling_tools.cli.report import require_page_name
from scalesling_tools.model.errors import ConfigError, RunError
from scalesling_tools.output.text import summary, text_lines
from scalesling_tools.project.discovery.search import STDIN
from scalesling_tools.project.selection import names_levels
from scalesling_tools.verdict.sifting import sift


def watch(
    selection: Selection,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Keep this .html report up to date.")
    ] = None,
) -> None:
    """Check again on every save. Never writes a level."""
    from scalesling_tools.output.news import News
    from scalesling_tools.project.watching.live_page import LivePage  # Only `watch` needs these.
    from scalesling_tools.project.watching.saves import Saves
    from scalesling_tools.project.watching.session import WatchSession

    _refuse_wrong_uses(selection, output)
    session, news = (
        WatchSession(replace(selection.search([output]), paints=bool(output)), selection.jobs, with_cards=bool(output)),
        News(),
    )
    for ending in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, ending):
            signal.signal(getattr(signal, ending), signal.default_int_handler)
    with ExitStack() as stack:
        saves = stack.enter_context(closing(Saves()))
        page = stack.enter_context(closing(LivePage(output))) if output else None
        changed: set[Path] = set()
        first, failed = True, False
        while True:
            saves.cover(session.folders())
            try:
                paths = session.refresh(changed)
                saves.cover(session.folders())
                if page and (paths or first or failed):
                    page.show(card for checked in session.results.values() for card in checked.cards)
                reports, passed_over = sift(
                    report for checked in session.results.values() for report in checked.reports
                )
                if first:
                    for path, checked in session.results.items():
                        news.note(path, checked.reports)
                    terminal.print_lines(text_lines(reports, passed_over, selection.verbose))
                elif paths or failed:
                    found = {path: session.results[path].reports if path in session.results else None for path in paths}
                    lines = (line for path, own in found.items() for line in news.lines(path, own))
                    terminal.print_lines([Text(), *lines, summary(reports)])
                sys.stdout.flush()
                announce, first, failed = first, False, False
            except (RunError, ConfigError) as failure:
                if page:
                    page.show((card for checked in session.results.values() for card in checked.cards), str(failure))
                terminal.print_error(str(failure))
                announce, failed = first and not failed, True
            if announce:
                terminal.print_note("watching for saves; Ctrl-C stops")
            while not session.concerns(changed := saves.poll()):
                if page:
                    page.beat()


def _refuse_wrong_uses(selection: Selection, output: Path | None) -> None:
    if output:
        require_page_name(output)
    if selection.changed_since or selection.only_levels:
        raise RunError("watch follows every level, so it cannot go with --changed-since or --only-levels")
    for path in selection.paths or ():
        if path == STDIN or not (os.path.lexists(path) or names_levels([path])):
            raise RunError("standard input cannot be watched" if path == STDIN else f"{path}: no such file or folder")
