"""Pressing what a player would: buttons, labels, a click, a key."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from scalesling_tools.game.agent import ErrorKind, Message, StoppedError
from scalesling_tools.game.session import Session

KEYS = ("Enter", "Space", "Escape", "R")
# A press is held for a few frames, and a screen may take this many to fade into the next.
_HOLD, FADE = 3, 90
_POINT = re.compile(r"(\d+(?:\.\d+)?)\s*,\s*(\d+(?:\.\d+)?)")
_GOES_ON = re.compile(
    r"\b(?:play|start|begin|new game|continue|go|jugar|jouer|spielen|iniciar|ok|skip)\b", re.IGNORECASE
)
_FIRST_LEVEL = re.compile(r"(?<!\d)0?1(?!\d)")
_GOES_ELSEWHERE = re.compile(
    r"\b(?:quit|exit|back|reset|delete|clear|settings?|options?|credits?|about|help|mute|sound|music|share|log ?in|"
    r"fullscreen|editor|shop|home|menu|salir|pause)\b",
    re.IGNORECASE,
)
_MOST_TRIED = 14


def press(session: Session, step: str) -> None:
    """Press one thing in the game.

    `step` is a key, a point such as `640, 360`, or a button's label or `#id`. Raises StoppedError.
    """
    if step in KEYS:
        session.key("down", step)
        session.step(_HOLD)
        session.key("up", step)
    elif point := _POINT.fullmatch(step):
        click(session, float(point[1]), float(point[2]))
    elif not (button := _button_called(session, step)):
        known = ", ".join(repr(name_of(found)) for found in session.survey().get("buttons", ())[:8]) or "none"
        raise StoppedError(ErrorKind.NO_LEVEL, f"there is no button {step!r} to press; the screen has {known}")
    elif button.get("statement"):
        session.execute(button["statement"])
    else:
        click(session, button["x"], button["y"])


def click(session: Session, x: float, y: float) -> None:
    for action in ("move", "down", "up"):
        session.pointer(action, x, y)
        session.step(1 if action != "down" else _HOLD)


def name_of(button: Message) -> str:
    """How a `press` step names a button."""
    label = " ".join(str(button.get("label") or "").split())
    if label and label not in KEYS and len(label) <= 40 and not _POINT.fullmatch(label):
        return label
    return f"#{button['id']}" if button.get("id") else f"{round(button['x'])}, {round(button['y'])}"


def steps_to_try(survey: Message) -> list[str]:
    """What might lead on from a screen, the likeliest first."""
    names = [(name_of(button), f"{button.get('label')} {button.get('id')}") for button in survey.get("buttons") or ()]
    names = [(name, re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", words)) for name, words in names]
    names = [(name, words) for name, words in names if _GOES_ON.search(words) or not _GOES_ELSEWHERE.search(words)]
    likely = [name for pattern in (_GOES_ON, _FIRST_LEVEL) for name, words in names if pattern.search(words)]
    width, height = survey.get("window") or (0, 0)
    middle = [f"{round(width / 2)}, {round(height * share)}" for share in (0.5, 0.6, 0.7, 0.4, 0.8)] if width else []
    steps = [*likely, *middle[:1], "Enter", "Space", *(name for name, _ in names), *middle[1:]]
    return list(dict.fromkeys(steps))[:_MOST_TRIED]


def numbered_buttons(survey: Message) -> Iterator[tuple[str, Sequence[str]]]:
    """Each series of buttons that may be the levels, as a step with `$level` in it, and what that stands for."""
    buttons = survey.get("buttons") or ()
    series: dict[str, list[str]] = {}
    for button in buttons:
        for name in dict.fromkeys((name_of(button), f"#{button.get('id')}")):
            if len(numbers := re.findall(r"\d+", name)) == 1:
                series.setdefault(re.sub(r"\d+", "$level", name), []).append(numbers[0])
    for step, numbers in sorted(series.items(), key=lambda pair: -len(pair[1])):
        if len(set(numbers)) > 1:
            yield step, sorted(set(numbers), key=int)
    options = [name_of(button) for button in buttons if button.get("is_option")]
    if len(options) > 1:
        yield "$level", options


def _button_called(session: Session, step: str) -> Message | None:
    """The button with this label or id. It waits a little, since the screen may be fading in."""
    for _ in range(3):
        with suppress(StopIteration):
            buttons = session.survey().get("buttons") or ()
            found: Message = next(button for button in buttons if step in (name_of(button), f"#{button.get('id')}"))
            return found
        session.step(FADE)
    return None
