"""The errors that bad input, or a solver at its limit, can cause."""

from collections.abc import Sequence

from scalesling_tools.model.source import FILE_START, Source, Span


class InputError(Exception):
    """A file that cannot be used, with the place and the cause."""

    def __init__(self, source: Source, cause: str, span: Span = FILE_START) -> None:
        super().__init__(source, cause, span)
        self.source = source
        self.span = span
        self.path = source.path
        self.cause = cause
        self.line, self.column = source.position(span.start)

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}: {self.cause}"


class LevelError(InputError):
    """A file cannot be read as a level. Has `path`, `line`, `column` and `cause`."""

    fragment: str | None = None
    of_project: bool = False
    """Whether it is a fault of the whole project, which every level would repeat."""

    def for_project(self) -> "LevelError":
        self.of_project = True
        return self


class NotALevelError(LevelError):
    """A scene that was read, or looked over, and is no level. Its `cause` is the reason."""


class NotRunError(LevelError):
    """The game gave no recording of a level. Its place is that of the game's own error, if that has one."""


class ConfigError(InputError):
    """A config, baseline or dump cannot be used. Has `path`, `line`, `column` and `cause`."""


class RunError(Exception):
    """The run itself is wrong, whatever the levels are like."""


class UndecidedError(Exception):
    """A measurement reached no answer, so the level has neither passed nor failed it."""


class IncompleteError(RunError):
    """The config lacks something, and these are the lines to add."""

    def __init__(self, cause: str, lines: Sequence[str]) -> None:
        super().__init__(cause, lines)
        self.cause, self.lines = cause, lines

    def __str__(self) -> str:
        return self.cause


class NoLevelsError(RunError):
    pass
