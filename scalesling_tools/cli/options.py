"""The options that commands share."""

import inspect
import re
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from scalesling_tools.cli import terminal
from scalesling_tools.cli.exits import interrupt_on_signals
from scalesling_tools.config.config import PRESETS
from scalesling_tools.model.engines import ENGINES
from scalesling_tools.model.play import Shot
from scalesling_tools.model.report import Report
from scalesling_tools.model.settings import Profile
from scalesling_tools.project.baseline_file import Baseline
from scalesling_tools.project.discovery.search import LevelSearch
from scalesling_tools.project.selection import names_levels, require_one_level, select_targets
from scalesling_tools.project.target import Target
from scalesling_tools.solve.solving import DEFAULT_BUDGET, SolveRequest
from scalesling_tools.syntax.size_limits import MAX_FILE_BYTES
from scalesling_tools.syntax.spelling import suggestion
from scalesling_tools.verdict.sifting import Sifted, sift


class OutputFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    GITHUB = "github"
    SARIF = "sarif"
    JUNIT = "junit"
    GITLAB = "gitlab"


def installed_version() -> str:
    from importlib.metadata import version  # Slow to import.

    return version("scalesling")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"scalesling {installed_version()}")
        raise typer.Exit


def _one_of(what: str, known: Collection[str]) -> Callable[[str | None], str | None]:
    def check(name: str | None) -> str | None:
        if name is not None and name not in known:
            raise typer.BadParameter(f"unknown {what} `{name}`; {suggestion(name, known)}")
        return name

    return check


Fix = Annotated[bool, typer.Option("--fix", help="Repair these faults, then report what remains.")]
Diff = Annotated[bool, typer.Option("--diff", help="Print the repairs as a unified diff, and write nothing.")]
Lower = Annotated[bool, typer.Option("--lower", help="Also lower hovering blocks onto their supports.")]
Solve = Annotated[bool, typer.Option("--solve", help="Search for a win too, and draw it.")]
Budget = Annotated[
    int | None,
    typer.Option("--budget", min=1, metavar="N", help=f"Shots to simulate for each level. Default: {DEFAULT_BUDGET}."),
]
Play = Annotated[
    str | None,
    typer.Option("--play", metavar="SHOTS", help='Fire these, and search nothing: "35@900,20@1100" is degrees@speed.'),
]
_SHOT = re.compile(r"\s*([-+]?\d{1,9}(?:\.\d*)?)\s*@\s*(\d{1,9}(?:\.\d*)?)\s*")
Version = Annotated[
    bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
]


@dataclass(frozen=True)
class Selection:
    """Which levels to read, and how."""

    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PATHS",
            show_default=False,
            help="Files, folders, or - for standard input. Default: the project's levels.",
        ),
    ] = None
    levels: Annotated[
        list[str] | None,
        typer.Option("--level", metavar="NAME", help="Only this level, as does the path FILE#NAME. May be repeated."),
    ] = None
    config: Annotated[
        Path | None, typer.Option("--config", metavar="FILE", help="Use this config, not the nearest scalesling.yaml.")
    ] = None
    preset: Annotated[
        str | None,
        typer.Option(
            "--preset",
            metavar="NAME",
            callback=_one_of("preset", PRESETS),
            autocompletion=lambda: PRESETS,
            help=f"The build that Science Birds XML is for: {', '.join(PRESETS)}.",
        ),
    ] = None
    profile: Annotated[
        Profile | None,
        typer.Option("--profile", help="exact fails on any overlap or gap, and playable only on a collapse."),
    ] = None
    engine: Annotated[
        str | None,
        typer.Option(
            "--engine",
            metavar="NAME",
            callback=_one_of("engine", ENGINES),
            autocompletion=lambda: list(ENGINES),
            help=f"Also settle each level in the game's own engine: {', '.join(ENGINES)}.",
        ),
    ] = None
    changed_since: Annotated[
        str | None,
        typer.Option(
            "--changed-since", metavar="REF", help="Only check the levels that have changed since this git ref."
        ),
    ] = None
    only_levels: Annotated[
        bool,
        typer.Option(
            "--only-levels", help="For hooks: ignore PATHS that no level uses, and check the levels that use the rest."
        ),
    ] = False
    jobs: Annotated[
        int | None,
        typer.Option(
            "--jobs", "-j", min=1, metavar="N", help="Worker processes. Default: one for each core, on large runs."
        ),
    ] = None
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False
    baseline: Annotated[
        Path | None, typer.Option("--baseline", metavar="FILE", help="Report only findings that are new or worse.")
    ] = None
    run: Annotated[
        bool, typer.Option("--run", help="Start the game, and judge the level that it builds. This runs its code.")
    ] = False
    verbose: Annotated[
        bool, typer.Option("--verbose", help="Also list the scenes passed over and the bodies held, with the reasons.")
    ] = False
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Neither read nor write kept results.")] = False
    version: Version = False

    @property
    def is_narrowed(self) -> bool:
        """Whether only some of a file's levels may have been asked for."""
        return bool(self.levels) or names_levels(self.paths or ())

    def sifted(self, reports: Iterable[Report]) -> Sifted:
        """Set apart the scenes that are no levels.

        Raises if no level is left, unless a hook or a ref chose the files.
        """
        found = sift(reports)
        return found if self.only_levels or self.changed_since else found.require_a_level()

    def targets(
        self, outputs: Sequence[Path | None], limits: Mapping[str, float] | None = None, through_hosts: bool = True
    ) -> list[Target]:
        search = self.search(outputs, limits, through_hosts)
        with terminal.waiting("Running the game" if self.run else "Finding the levels"):
            return select_targets(search, lambda: sys.stdin.buffer.read(MAX_FILE_BYTES + 1))

    def played_targets(
        self, outputs: Sequence[Path | None], request: SolveRequest | None, only_to_play: bool = False
    ) -> list[Target]:
        """The levels to solve or to draw. Under `--run`, a request to solve is met here, in the game."""
        if not self.run:
            return self.targets(outputs)
        from scalesling_tools.project.playing import played  # Only `solve --run` needs it.

        with terminal.waiting("Running the game"):
            targets = select_targets(replace(self.search(outputs), to_play=only_to_play, paints=not only_to_play))
        if not request:
            return targets
        with terminal.progress(len(targets), "Playing") as advance:
            return played(targets, request, self.jobs, advance)

    def search(
        self, outputs: Sequence[Path | None], limits: Mapping[str, float] | None = None, through_hosts: bool = True
    ) -> LevelSearch:
        if self.run:
            interrupt_on_signals()
        return LevelSearch(
            self.paths or (),
            self.config,
            self.preset,
            limits or {},
            self.changed_since,
            self.only_levels,
            self.baseline,
            outputs,
            self.profile,
            through_hosts,
            self.engine,
            self.run,
            self.levels or (),
            use_cache=not self.no_cache,
        )

    def known_findings(self) -> Baseline | None:
        return Baseline.read(self.baseline) if self.baseline else None


@dataclass(frozen=True)
class Output:
    """Where the findings go, and in what form."""

    format: Annotated[OutputFormat, typer.Option("--format", help="How to write the results.")] = OutputFormat.TEXT
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write the results here, not to standard output."),
    ] = None
    write_baseline: Annotated[
        Path | None, typer.Option("--write-baseline", metavar="FILE", help="Record today's findings, and pass.")
    ] = None


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a dataclass of options as one parameter. Typer sees the dataclass's fields in its place."""
    parameters = inspect.signature(command).parameters
    groups = {name: found.annotation for name, found in parameters.items() if found.annotation in (Selection, Output)}
    flat = [found for name, found in parameters.items() if name not in groups]
    flat += [found for group in groups.values() for found in inspect.signature(group).parameters.values()]

    def flattened(**values: Any) -> None:
        filled = {
            name: group(**{item.name: values.pop(item.name) for item in fields(group)})
            for name, group in groups.items()
        }
        command(**filled, **values)

    flattened.__name__, flattened.__doc__ = command.__name__, command.__doc__
    flattened.__annotations__ = {found.name: found.annotation for found in flat}
    keywords = [found.replace(kind=inspect.Parameter.KEYWORD_ONLY) for found in flat]
    flattened.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    return flattened


def request_of(solve: bool, budget: int | None, play: str | None) -> SolveRequest | None:
    """The request that `--solve`, `--budget` and `--play` make, if any."""
    if play is None:
        return SolveRequest(budget) if solve or budget else None
    matches = [_SHOT.fullmatch(shot) for shot in play.split(",")]
    shots = tuple(Shot(float(match[1]), float(match[2])) for match in matches if match)
    if len(shots) < len(matches) or not all(shot.speed for shot in shots):
        raise typer.BadParameter('each shot is degrees@speed, as in "35@900,20@1100"', param_hint="--play")
    return SolveRequest(shots=shots)


def require_shots_fit(targets: Sequence[Target], play: str | None) -> None:
    """Raise RunError if `--play` is given for a file of several levels."""
    for target in targets if play else ():
        require_one_level([target], "the shots of --play are for one level of a file")
