"""Chooses which kind of config to draft: for scenes, for level files, or for running the game."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from scalesling_tools.config.config import CONFIG_NAME
from scalesling_tools.files.disk import read_source
from scalesling_tools.files.folders import files_under
from scalesling_tools.files.paths import relative_to
from scalesling_tools.files.reads import forget_searches
from scalesling_tools.init.config import draft_config, draft_for_running, suggest_engine
from scalesling_tools.init.draft import Draft
from scalesling_tools.init.frames import levels_under
from scalesling_tools.init.games import DetectedGame, game_in, language_of
from scalesling_tools.init.scenes import draft_for_scenes
from scalesling_tools.init.scoring import add_exported
from scalesling_tools.model.errors import ConfigError, LevelError, NoLevelsError, NotALevelError, RunError
from scalesling_tools.model.level import Level
from scalesling_tools.model.level_names import mentions_a_level
from scalesling_tools.model.settings import Profile
from scalesling_tools.model.source import Source
from scalesling_tools.physics.inspection.authorship import is_dragged
from scalesling_tools.project.discovery.folders import levels_of
from scalesling_tools.project.discovery.scenes import is_scene, project_around, scenes_in
from scalesling_tools.project.discovery.scripts import is_script
from scalesling_tools.project.target import Target
from scalesling_tools.readers.loader import Loader
from scalesling_tools.rules.configs import NO_CONFIG, config_from
from scalesling_tools.syntax.documents import JAVASCRIPT, KNOWN_SUFFIXES
from scalesling_tools.verdict.reports import unreadable
from scalesling_tools.verdict.sifting import sift

_MOST_QUESTIONS = 8
_NOT_LEVELS = re.compile(
    rf"{CONFIG_NAME}|node_modules|dist|(?:package(?:-lock)?|[jt]sconfig.*|manifest|composer)\.json|.*\.min\.js|"
    r"(?i:licen[cs]e.*|ofl\.txt|readme.*|requirements.*|cmakelists\.txt|lib|libs|libraries|vendor|venv|(?:p5|matter|planck|phaser)[\w.-]*\.js)"
)


def draft_for(paths: Sequence[Path]) -> Draft:
    """Draft a config for these paths. Raises RunError if no kind fits."""
    if missing := next((path for path in paths if not path.exists()), None):
        raise RunError(f"{missing}: no such file or folder")
    forget_searches()
    if all(is_scene(path) or (path.is_dir() and scenes_in(path)) for path in paths):
        return _for_scenes(paths)
    game = game_in(Path())
    try:
        draft = _for_files(paths)
    except (LevelError, NoLevelsError) as failure:
        is_code = isinstance(failure, NoLevelsError) or is_script(Path(failure.path)) or all(map(Path.is_dir, paths))
        if not (game and is_code):
            raise RunError(str(failure)) from None
        if not game.run:
            raise RunError(f"no config was drafted: {game.advice}") from None
        return draft_for_running(game)
    if len(draft.questions) > _MOST_QUESTIONS and project_around(Path()):
        raise RunError(
            "no config was drafted: these files name prefabs, and only the game's scripts know which is which. "
            "Play each level in the editor and save what it built as a prefab or a scene, which `check` then finds"
        )
    if game and game.run and draft.mapping.get("format") == JAVASCRIPT and not _reads_whole(draft):
        return draft_for_running(game)
    _choose_profile(draft)
    if game and game.run:
        draft.top["run"] = game.run
    if (manifest := Path("package.json")).is_file():
        with suppress(LevelError):
            suggest_engine(draft, read_source(manifest, LevelError))
    return draft


def _for_scenes(paths: Sequence[Path]) -> Draft:
    found = {
        file: candidate
        for path in paths
        for file, candidate in (scenes_in(path) if path.is_dir() else {path: None}).items()
    }
    read = {
        file: next(Target(relative_to(Path(), file).as_posix(), Loader(NO_CONFIG), None, candidate).levels())
        for file, candidate in found.items()
    }
    levels = [level for level in read.values() if isinstance(level, Level)]
    failures = {file: error for file, error in read.items() if isinstance(error, LevelError)}
    if not levels:
        sifted = sift(unreadable(error, file.as_posix()) for file, error in failures.items()).require_a_level()
        raise RunError(str(failures[Path(sifted.levels[0].path)]))
    broken = [file.as_posix() for file, error in failures.items() if not isinstance(error, NotALevelError)]
    draft = draft_for_scenes(levels, broken, [file.as_posix() for file in failures if file.as_posix() not in broken])
    add_exported(draft, Path(), lambda tried: levels_under(tried, [level.source for level in levels]))
    return draft


def _for_files(paths: Sequence[Path]) -> Draft:
    named = [relative_to(Path(), path) for path in paths if not path.is_dir()]
    found = [relative_to(Path(), file) for path in paths if path.is_dir() for file in _samples_in(path)]
    if language := next(filter(None, map(language_of, named)), None):
        raise NoLevelsError(DetectedGame(language).advice)
    sources = [read_source(path, LevelError) for path in sorted(named)]
    for path in sorted({*found} - {*named}):
        with suppress(LevelError):
            sources.append(read_source(path, LevelError))
    if not sources:
        raise NoLevelsError("no level found: name some sample levels, or a folder of them")
    kinds: dict[tuple[bool, bool], list[Source]] = {}
    for source in sources:
        kinds.setdefault(
            (is_code := is_script(Path(source.path)), is_code or not mentions_a_level(source.path)), []
        ).append(source)
    # Data comes before code, and files that are called levels before the rest.
    failures = []
    for some in [sources] if named else [kinds[kind] for kind in sorted(kinds)]:
        try:
            others = [other.path for other in sources if other not in some]
            return draft_config(some, {path.as_posix() for path in found}, others)
        except LevelError as failure:
            failures.append(failure)
    raise failures[0]


def _samples_in(folder: Path) -> list[Path]:
    files = map(Path, files_under(folder, False))
    return [
        file
        for file in files
        if file.suffix.lower() in KNOWN_SUFFIXES
        and file.is_file()
        and not any(map(_NOT_LEVELS.fullmatch, file.relative_to(folder).parts))
    ]


def _reads_whole(draft: Draft) -> bool:
    """True if the draft reads every level, apart from types whose size is unknown."""
    if draft.questions:
        return not any("@name" in rule.get("where", ()) for rule in draft.rules)
    return all(isinstance(level, Level) and not level.unread for level in _levels_under(draft))


def _choose_profile(draft: Draft) -> None:
    """Set `playable` for levels that were dragged into place, and `exact` for typed ones."""
    is_code = draft.mapping.get("format") == JAVASCRIPT
    levels = [] if is_code else [level for level in _levels_under(draft.with_stand_ins()) if isinstance(level, Level)]
    if 2 * sum(map(is_dragged, levels)) > len(levels):
        draft.top["profile"] = Profile.PLAYABLE.value
        draft.guesses.append("the levels were dragged in an editor, so under `profile: playable` they may settle")
    else:
        draft.guesses.append("the levels are typed, so under `profile: exact` every overlap and gap is an error")


def _levels_under(draft: Draft) -> Iterator[Level | LevelError]:
    try:
        config = config_from(Source(CONFIG_NAME, draft.text()))
    except ConfigError as failure:
        yield LevelError(failure.source, failure.cause)
        return
    for file in levels_of(config):
        yield from Target(file.as_posix(), Loader(config)).levels()
