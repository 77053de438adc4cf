"""Finds the impact speeds at which a body's own script hurts and destroys it. `init` proposes them as config."""

from collections.abc import Callable
from functools import partial

from scalesling_tools.model.level import Damage
from scalesling_tools.readers.scenes.scripts import AttachedScript
from scalesling_tools.readers.unity.assets import UnityObject
from scalesling_tools.syntax.hit_handlers import HitHandler
from scalesling_tools.syntax.nodes import text_of

# In units a second.
_SLOWEST, _FASTEST = 0.01, 500
_HALVINGS = 30


def damage_by(component: UnityObject, script: AttachedScript) -> Damage | None:
    for behaviour in (own for own in script.classes if "relativeVelocity" in own.words):
        handler = HitHandler(behaviour.text, partial(_saved_number, component))
        if handler.line is None:
            continue
        breaks_at, hurt_at = _speeds_of(handler)
        if breaks_at or hurt_at:
            return Damage(breaks_at, None if hurt_at == breaks_at else hurt_at, f"{behaviour.name}.cs:{handler.line}")
    return None


def _speeds_of(handler: HitHandler) -> tuple[float | None, float | None]:
    return (
        _least_speed(lambda speed: handler.result_at(speed).is_destroyed),
        _least_speed(lambda speed: any(handler.result_at(speed))),
    )


def _saved_number(component: UnityObject, field: str) -> float | None:
    try:
        return float(text_of(component.node(field)))
    except ValueError:
        return None


def _least_speed(happens: Callable[[float], bool]) -> float | None:
    """Find the lowest impact speed at which something happens. None if it always or never does."""
    low, high = _SLOWEST, float(_FASTEST)
    if happens(low) or not happens(high):
        return None
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (low, middle) if happens(middle) else (middle, high)
    return float(f"{high:.4g}")
