"""Finds a post that is misplaced, not missing: a twin of the span's post that stands idle elsewhere."""

from scalesling_tools.fixes.wrong_sizes import resting_on
from scalesling_tools.geometry.layout import Layout
from scalesling_tools.model.numbers import in_full
from scalesling_tools.model.objects import LevelObject


def idle_twins(layout: Layout, model: LevelObject) -> list[LevelObject]:
    """The posts that are like `model` in all but place, and carry nothing. `layout` is of the whole level."""
    return [
        item
        for index in layout.loose
        if (item := layout.item(index)).index != model.index
        and (item.type, item.material, item.shape) == (model.type, model.material, model.shape)
        and round(item.angle - model.angle) % 180 == 0
        and next(resting_on(layout, index, layout.limits.drift), None) is None
    ]


def is_a_typo(twin: LevelObject, x: float, y: float, span: float, touch: float) -> bool:
    """Whether one wrong coordinate explains it: a digit mistyped, or a drag by no more than the span's length."""
    wrong = [(typed, meant) for typed, meant in ((twin.x, x), (twin.y, y)) if abs(typed - meant) > touch]
    if len(wrong) != 1:
        return False
    typed, meant = map(in_full, wrong[0])
    one_digit = len(typed) == len(meant) and sum(a != b for a, b in zip(typed, meant, strict=True)) == 1
    return one_digit or sorted(typed) == sorted(meant) or abs(wrong[0][0] - wrong[0][1]) <= span
