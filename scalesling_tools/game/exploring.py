"""Finds the way into a game's levels by trying it. A level counts only if its world differs from the others'."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

from scalesling_tools.game import ways
from scalesling_tools.game.agent import ErrorKind, GameError, Message, StoppedError
from scalesling_tools.game.entrance import SHORT_PATIENCE, Entrance, RunConfig, filled
from scalesling_tools.game.menus import FADE, numbered_buttons, press, steps_to_try
from scalesling_tools.game.opening import opening_of
from scalesling_tools.game.recordings import failure_of, fingerprint_of, recording_of
from scalesling_tools.game.session import Session
from scalesling_tools.game.watching import Watched, mark_of, wait_until_started, watch
from scalesling_tools.model.level_names import mentions_a_level
from scalesling_tools.model.recording import MOST_LEVELS

_MOST_WAYS = 6
_MOST_SCREENS = 4
# The levels end where this many numbers in a row give nothing new.
_MISSES = 2


class WayIn(NamedTuple):
    """The keys of `run` that enter a game's levels, and each level's recording."""

    keys: RunConfig
    """What to add to `run` to enter the same levels again."""
    levels: dict[str | None, Message]
    """Each level's recording, by its name. The level that the game opens with has none."""


class Explorer:
    """Tries menus, scenes and functions until it finds how a game's levels are entered."""

    def __init__(self, session: Session, run: RunConfig, seconds: float, folder: Path, sources: Sequence[Path]) -> None:
        """`sources` are the game's own files of code."""
        self._session, self._run, self._seconds, self._folder, self._sources = session, run, seconds, folder, sources
        self._tried: list[str] = []
        self._usual_errors: Sequence[Message] | None = None
        """Once its code is being changed, what the game throws when it is not. Any other error is our doing."""

    def explore(self) -> WayIn:
        if "enter" in self._run:
            return self._counted({"enter": self._run["enter"]}, least=0) or WayIn({}, {})
        session, opening, failure = self._session, None, None
        try:
            opening = Entrance(session, self._seconds, SHORT_PATIENCE).visit(self._run)
        except StoppedError as stopped:
            failure = stopped.error
        errors, recording = list(session.errors), opening and recording_of(opening, session.errors)
        if failure and failure.kind is not ErrorKind.NO_LEVEL:
            return WayIn({}, {None: failure_of(failure, errors)})
        survey, steps = self._survey(), list[str]()
        starts: list[RunConfig] = [{"enter": way} for way in ways.scene_starts(survey)[:_MOST_WAYS]]
        if len(keys := ways.level_scenes(survey)) > 1:
            starts.insert(0, {"enter": "game.scene.start('$level')", "levels": keys})
        if found := self._first_that_works(starts):
            return found
        screens = [survey]
        if (not opening or _is_decoration(opening)) and (behind := self._behind_menus(opening)):
            steps, screens, opening = behind
            recording, survey = recording_of(opening, session.errors), self._survey()
        if found := self._first_that_works(self._other_ways(survey, steps, screens, opening)):
            return found
        if opening and not steps and survey.get("buttons") and _has_no_ground(opening):
            cause = "the game opens on a menu, whose bodies have nothing to stand on, and no press led to a level"
            return WayIn({}, {None: failure_of(GameError(ErrorKind.NO_LEVEL, f"{cause}. {self._advice()}"), errors)})
        if recording:
            return WayIn({"press": steps} if steps else {}, {None: recording})
        with suppress(StoppedError):
            # It may only be slow to start.
            return WayIn({}, {None: recording_of(Entrance(session, self._seconds).visit(self._run), session.errors)})
        return WayIn({}, {None: failure_of(GameError(ErrorKind.NO_LEVEL, self._why_not()), errors)})

    def _survey(self) -> Message:
        with suppress(StoppedError):
            self._session.reset_timeout()
            wait_until_started(self._session)
            return self._session.survey()
        return {}

    def _other_ways(
        self, survey: Message, steps: Sequence[str], screens: Sequence[Message], opening: Watched | None
    ) -> Iterator[RunConfig]:
        """Yield candidate `run` keys, likeliest first.

        `screens` is what there was to press before each of `steps`, or on the opening screen.
        """
        errors = list(self._session.errors)
        builders = _builders_of(opening) if opening else []
        pressed = {"press": steps} if steps else {}
        statements = [*ways.scene_starts(survey), *ways.calls(survey, builders), *ways.restarts(survey)]
        yield from (
            {**pressed, "enter": way} for way in statements[:_MOST_WAYS] if steps or not way.startswith("game.scene")
        )
        if opening and self._session.agent.can_pin:
            self._usual_errors = recording_of(opening, errors)["warnings"]
            yield from ({**pressed, "enter": way} for way in ways.pins(self._sources, builders)[:_MOST_WAYS])
        for step, names in numbered_buttons(screens[-1]):
            yield {"press": [*steps[:-1], step], "levels": names}
        for page, names in ways.numbered_pages(self._folder, self._run["page"]) if "page" in self._run else ():
            yield {"page": page, "levels": names}

    def _first_that_works(self, candidates: Iterable[RunConfig]) -> WayIn | None:
        for keys in candidates:
            self._tried.append(f"`{keys.get('enter') or keys.get('page') or keys['press'][-1]}`")
            if found := self._listed(keys) if "levels" in keys else self._counted(keys):
                return found
        return None

    def _record(self, entrance: Entrance, keys: RunConfig, name: str) -> Message:
        """Enter one level, and return its recording or its failure."""
        try:
            return recording_of(entrance.visit(filled({**self._run, **keys}, name)), self._session.errors)
        except StoppedError as stopped:
            return failure_of(stopped.error, self._session.errors)

    def _listed(self, keys: RunConfig) -> WayIn | None:
        entrance, levels = Entrance(self._session, self._seconds, SHORT_PATIENCE), dict[str | None, Message]()
        for name in islice(keys["levels"], MOST_LEVELS):
            recording = self._record(entrance, keys, name)
            if fingerprint_of(recording) not in ("", *map(fingerprint_of, levels.values())):
                levels[name] = recording
        return WayIn({**keys, "levels": list(levels)}, levels) if len(levels) > 1 else None

    def _counted(self, keys: RunConfig, least: int = 2) -> WayIn | None:
        """Try 1, 2, 3 and so on until the game has no more, and then 0. None if that gives fewer than `least`."""
        entrance = Entrance(self._session, self._seconds, SHORT_PATIENCE)
        if (
            least
            and not mentions_a_level(keys["enter"].replace("$level", ""))
            and self._takes_any_number(entrance, keys)
        ):
            return None
        seen: dict[int, Message] = {}
        worlds: dict[str, int] = {}
        repeated = set()
        for number in range(1, MOST_LEVELS + 1):
            seen[number] = self._record(entrance, keys, str(number))
            if (world := _whole_world(seen[number], seen, self._usual_errors)) and worlds.setdefault(
                world, number
            ) != number:
                repeated.add(world)
            if number >= max(worlds.values(), default=0) + _MISSES:
                break
        if worlds or not least:
            seen[0] = self._record(entrance, keys, "0")
            if (world := _whole_world(seen[0], seen, self._usual_errors)) and worlds.setdefault(world, 0) != 0:
                repeated.add(world)
        counts = {number: _loose_count(seen[number]) for number in worlds.values()}
        # Past its last level, a game may build only its bird, and the same for every number.
        numbers = sorted(worlds.values())[:MOST_LEVELS]
        is_bare = bool(numbers) and 2 * counts[numbers[-1]] <= median(counts.values())
        if is_bare and numbers[-1] in (worlds[world] for world in repeated):
            numbers.pop()
        if len(numbers) < least:
            return None
        first, last = (min(*numbers, 1), max(numbers)) if numbers else (1, 1)
        kept = [
            number
            for number in range(first, last + 1)
            if number in numbers or not _whole_world(seen[number], seen, self._usual_errors)
        ]
        names = [str(number + 1 - first) for number in kept]
        statement = keys["enter"] if first else keys["enter"].replace("$level", "$level - 1")
        listed = len(kept) if len(kept) == last + 1 - first else names
        levels: dict[str | None, Message] = {name: seen[number] for name, number in zip(names, kept, strict=True)}
        return WayIn({**keys, "enter": statement, "levels": listed}, levels)

    def _takes_any_number(self, entrance: Entrance, keys: RunConfig) -> bool:
        """A function that builds something new for any number takes a position or a size, and not a level."""
        worlds = {fingerprint_of(self._record(entrance, keys, str(MOST_LEVELS + step))) for step in (1, 2)}
        return len(worlds - {""}) > 1

    def _behind_menus(self, decoration: Watched | None) -> tuple[list[str], list[Message], Watched] | None:
        """Press on from screen to screen until a new world is built. Returns the presses that did something."""
        session, steps, screens = self._session, list[str](), list[Message]()
        with suppress(StoppedError):
            session.restart(self._run)
            wait_until_started(session)
            for _ in range(_MOST_SCREENS):
                screens.append(survey := session.survey())
                for step in (step for step in steps_to_try(survey) if step not in steps or len(screens) > len(steps)):
                    self._tried.append(f"pressing {step}")
                    session.reset_timeout()
                    mark = mark_of(session)
                    session.seed()
                    press(session, step)
                    session.step(FADE)
                    found = (opening_of(world, mark.get(world, -1), self._seconds) for world in session.worlds.values())
                    if any(found):
                        watched = watch(session, mark, self._seconds)
                        if not _is_left_over(watched, decoration):
                            return [*steps, step], screens, watched
                    if _look_of(session.survey()) != _look_of(survey):
                        steps.append(step)
                        break
                else:
                    return None
        return None

    def _why_not(self) -> str:
        session = self._session
        if other := session.agent.other_engine():
            return (
                f"the game runs on {other}, which is not supported; have it write a recording, as `command` under `run`"
            )
        seen = "stepped a loose body" if session.has_made_bodies else f"made a body in {session.agent.engines}"
        return f"no level could be opened: the game never {seen}. {self._advice()}"

    def _advice(self) -> str:
        tried = ", ".join(list(dict.fromkeys(self._tried))[:12])
        return f'Tried {tried or "opening it"}. Write `run: {{enter: "STATEMENT THAT OPENS LEVEL $level"}}`'


def _whole_world(recording: Message, seen: dict[int, Message], usual: Sequence[Message] | None) -> str:
    """The fingerprint of a level's world.

    Empty for a level that failed, or that threw an error which the first did not, and so was half built.
    """
    first = next(iter(seen.values())).get("warnings", ()) if usual is None else usual
    has_new_error = any(warning not in first for warning in recording.get("warnings", ()))
    return "" if has_new_error else fingerprint_of(recording)


def _loose_count(recording: Message) -> int:
    return sum(not body.get("static") for body in recording["bodies"])


def _look_of(survey: Message) -> object:
    return survey.get("screen"), sorted(
        str(button.get("label") or button.get("id")) for button in survey.get("buttons") or ()
    )


def _is_decoration(watched: Watched) -> bool:
    """True if most of a world's loose bodies fall, as on a title screen. A broken level may look the same."""
    opening, end, _ = watched
    loose = [body for body in opening.bodies if body.freed <= opening.start]
    return 2 * sum(body.travel(body.freed, end) > body.size for body in loose) > len(loose)


def _builders_of(watched: Watched) -> list[str]:
    """The functions that had a part in making most of a level's loose bodies."""
    loose = [body for body in watched.opening.bodies if body.freed <= watched.opening.start]
    counts = Counter(name for body in loose for name in set(body.builders))
    return sorted(name for name, count in counts.items() if 2 * count >= len(loose))


def _has_no_ground(watched: Watched) -> bool:
    return all(body.freed <= watched.opening.start for body in watched.opening.bodies)


def _is_left_over(watched: Watched, decoration: Watched | None) -> bool:
    """Whether a press only added to the world that was there, as a shot does, or built that same world again."""
    opening = watched.opening
    loose = [body for body in opening.bodies if body.freed <= opening.start]
    is_added = 2 * sum(body.freed <= opening.since for body in loose) >= len(loose)
    return is_added or bool(
        decoration and fingerprint_of(recording_of(watched, ())) == fingerprint_of(recording_of(decoration, ()))
    )
