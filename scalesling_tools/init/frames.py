"""Chooses the y axis, anchor and half-extent reading under which the levels fit best, and then the ground and scale."""

import glob
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from statistics import fmean, mean, median
from typing import Any

from scalesling_tools.config.config import CONFIG_NAME
from scalesling_tools.geometry.layout import block_size, solid_of
from scalesling_tools.init.draft import Draft
from scalesling_tools.init.survey import Sample
from scalesling_tools.model.errors import ConfigError, LevelError
from scalesling_tools.model.level import Ground, Level
from scalesling_tools.model.numbers import shown
from scalesling_tools.model.source import Source
from scalesling_tools.model.tolerances import SMALLEST_BLOCK_IN_PIXELS, USUAL_BLOCK
from scalesling_tools.physics.inspection.fit import fit_of
from scalesling_tools.readers.loader import Loader
from scalesling_tools.rules.configs import config_from

_MOST_SAMPLES = 5
# Each departure from the commonest reading must fit this much better to be believed.
_BURDEN_OF_PROOF = 0.02
_WORST_CONVINCING_ERROR = 0.3
_BOX2D = {"gravity": 9.8, "friction_mix": "sqrt", "resting_gap": 0.015}


def likelier_axis(samples: Sequence[Sample]) -> str:
    """Guess whether y points "up" or "down".

    A fort is crowded at its foot, and where y points up that foot is near 0.
    """
    heights = [sample.number("y") for sample in samples if sample.placed]
    least, most = min(heights), max(heights)
    return "up" if mean(heights) < (least + most) / 2 and least <= most - least else "down"


def choose_frame(draft: Draft, sources: Sequence[Source]) -> None:
    sources = sources[:_MOST_SAMPLES]
    if draft.questions and not _has_enough_sizes(draft, sources):
        draft.mapping.setdefault("ground", "TODO: at what y is the top of the ground? Write null if it is an object")
        draft.guesses.append(
            f"x, y is the centre and y points {draft.mapping['y_axis']}; without sizes, that could not be tested"
        )
        return
    levels = _read(draft, sources)
    for level in levels:
        if len(level.objects) > 2 and len({(item.x, item.y) for item in level.objects}) == 1:
            raise LevelError(
                level.source, "the positions were not found: as far as can be told, all objects have the same"
            )
    size = median(block_size(level.objects) for level in levels)
    metric = size < SMALLEST_BLOCK_IN_PIXELS
    if metric:
        draft.top |= {"unit": "m", "pixels_per_unit": float(f"{USUAL_BLOCK / size:.1g}"), "physics": dict(_BOX2D)}
        draft.guesses.append(
            "lengths are metres, with gravity 9.8 and Box2D 2's contacts; for Box2D 3, delete `resting_gap`"
        )
    else:
        draft.guesses.append("lengths are pixels, with gravity 1000")

    scored = []
    for departures, candidate in _candidates(draft, metric):
        levels = _read(candidate, sources)
        if "ground" not in candidate.mapping:
            ground = _likely_ground(levels)
            levels = [replace(level, ground=None if ground is None else Ground(ground)) for level in levels]
            candidate.mapping["ground"] = -ground + 0.0 if ground is not None and levels[0].notation.y_up else ground
        counts = [sum(item.loose for item in level.objects) or 1 for level in levels]
        error = fmean([fit_of(level).error for level in levels], counts)
        # A reading that cures no more than one object may only be explaining away a fault.
        scored.append((error + _BURDEN_OF_PROOF * departures + bool(departures) / sum(counts), error, candidate))
    _, error, best = min(scored, key=lambda entry: entry[0])
    convincing = error <= _WORST_CONVINCING_ERROR
    if not convincing:
        _, error, best = scored[0]

    guessed_ground = "ground" not in draft.mapping
    draft.mapping, draft.rules = best.mapping, best.rules
    sizes = "half-extents" if best.mapping.get("half_extents") else "full sizes"
    draft.guesses.append(
        f"y points {best.mapping['y_axis']}, x, y is the {best.mapping['anchor']} and boxes give {sizes}: "
        + (
            f"the levels fit best that way ({1 - error:.0%})"
            if convincing
            else "no reading fits well, so this is only the usual one"
        )
    )
    if guessed_ground:
        ground = draft.mapping["ground"]
        where = "an object in the files" if ground is None else f"at y = {shown(ground)}, where the lowest objects end"
        draft.guesses.append(f"the ground is {where}")


def _candidates(draft: Draft, metric: bool) -> Iterator[tuple[int, Draft]]:
    axes = ["up", "down"] if metric or draft.mapping["y_axis"] == "up" else ["down", "up"]
    is_engines_own = all("Bodies." in str(rule.get("where")) for rule in draft.rules if not rule.get("skip"))
    if is_engines_own or all("x2" in rule for rule in draft.rules if not rule.get("skip")):
        yield from (
            (rank, replace(draft, mapping=draft.mapping | {"y_axis": axis, "anchor": "centre"}))
            for rank, axis in enumerate(["down"] if is_engines_own else axes)
        )
        return
    turned = any("angle" in rule for rule in draft.rules)
    has_circles = any("r" in rule for rule in draft.rules)
    for y_axis, anchor, half, reverse, circles_too in product(
        axes, ["centre", "top-left", "bottom-left"], (False, True), (False, True), (False, True)
    ):
        if (reverse and not turned) or (circles_too and (anchor == "centre" or not has_circles)):
            continue
        frame: dict[str, Any] = {"y_axis": y_axis, "anchor": anchor} | ({"half_extents": True} if half else {})
        if reverse:
            frame["turn"] = "clockwise" if y_axis == "up" else "counter-clockwise"
        centred = {} if circles_too or anchor == "centre" else {"anchor": "centre"}
        rules = [rule | centred if "r" in rule else rule for rule in draft.rules]
        departures = (y_axis != axes[0]) + (anchor != "centre") + half + reverse
        yield departures, replace(draft, mapping=draft.mapping | frame, rules=rules)


def _has_enough_sizes(draft: Draft, sources: Sequence[Source]) -> bool:
    """Whether most objects have one, so that the frame and the ground can be told from those alone."""
    with suppress(LevelError):
        every = levels_under(draft.with_stand_ins(), sources)
        return 2 * sum(len(own.objects) for own in _read(draft, sources)) > sum(len(own.objects) for own in every)
    return False


def levels_under(draft: Draft, sources: Sequence[Source]) -> list[Level]:
    """The levels that can be read with this draft."""
    with suppress(ConfigError):
        return [level for level in _read_with(draft, sources) if isinstance(level, Level)]
    return []


def _read_with(draft: Draft, sources: Sequence[Source]) -> list[Level | LevelError]:
    complete = replace(draft, mapping={"ground": None} | draft.mapping if draft.mapping else {})
    loader = Loader(config_from(Source(CONFIG_NAME, complete.text())))
    return [level for source in sources for level in islice(loader.levels(source), _MOST_SAMPLES)]


def _read(draft: Draft, sources: Sequence[Source]) -> list[Level]:
    """Read the levels through the draft's own text. Types with no size are left out."""
    unsized = [glob.escape(name) for name, given in draft.types.items() if given in draft.questions]
    read = _read_with(replace(draft.with_stand_ins(), top={**draft.top, "skip": unsized}), sources)
    for level in read:
        if isinstance(level, LevelError):
            raise level
    if levels := [level for level in read if isinstance(level, Level) and level.objects]:
        return levels
    raise LevelError(
        sources[0], "no object here is made of constants; `scalesling check --run` judges what the game builds"
    )


def _likely_ground(levels: Sequence[Level]) -> float | None:
    """The commonest bottom edge among the lowest objects; None where something static lies below them all."""
    bottoms: Counter[float] = Counter()
    for level in levels:
        edges = [(solid_of(item).bounds.bottom, item.loose) for item in level.objects if not item.sensor]
        lowest, size = max(edges)[0], block_size(level.objects)
        bottoms.update(round(edge, 3) for edge, loose in edges if loose and edge >= lowest - size / 100)
    return max(bottoms, key=lambda edge: (bottoms[edge], edge), default=None)
