"""Drafts a mapping's rules from the records that the survey found."""

import glob
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from scalesling_tools.init.draft import Draft, size_question
from scalesling_tools.init.survey import Sample, is_number, leaves_of, path_for
from scalesling_tools.model.wording import counted
from scalesling_tools.syntax.code import Block, Call
from scalesling_tools.syntax.documents import JAVASCRIPT
from scalesling_tools.syntax.nodes import Element, Items, Node, Scalar
from scalesling_tools.syntax.table import is_heading

_OPTIONAL_KEYS = ("angle", "static", "density", "mass", "friction", "points")
_BODY_WORDS = ("static", "dynamic", "kinematic")
# Things that have a place in a level file but no body.
_SCENERY = ("sling", "slingshot", "catapult", "camera", "gravity", "background", "spawn", "goal", "score", "stars")
_PICTURES = re.compile(r"createCanvas|(?:this|scene|game)\.add\.(?:image|text|bitmapText|tileSprite|graphics)")
_STATIC_NAMES = ("ground", "floor", "terrain", "platform", "platforms", "ledge", "static")


def add_rules(draft: Draft, lists: Mapping[str, Sequence[Sample]]) -> None:
    for path, samples in lists.items():
        start: dict[str, Any] = {"list": path} if path else {}
        samples = [sample for sample in samples if not is_heading(sample.found.node)]
        sections: dict[str, list[Sample]] = {}
        for sample in samples:
            sections.setdefault(sample.section, []).append(sample)
        if any(isinstance(sample.found.node, Call) for sample in samples):
            _add_calls(draft, start, samples)
        elif _differ_by_section(samples):
            for name, rows in sections.items():
                if name and any(row.placed for row in rows):
                    _add_list(draft, start, {"@section": glob.escape(name)}, rows)
            draft.rules.append(start | {"skip": True})
            draft.guesses.append("a row's meaning comes from its section, and other sections make no bodies")
        else:
            _add_list(draft, start, {}, samples)
        count = sum(sample.placed and not _is_scenery(sample) for sample in samples)
        unnamed = "the levels themselves" if draft.mapping["format"] == JAVASCRIPT else "the rows"
        where = unnamed if not path or path.endswith("..") else f"`{path}`"
        draft.guesses.append(f"{counted(count, 'object')} {'is' if count == 1 else 'are'} in {where}")
    _note_spelling(draft, [sample for samples in lists.values() for sample in samples])


def _add_calls(draft: Draft, start: Mapping[str, Any], samples: Sequence[Sample]) -> None:
    """Add a rule for each function that builds bodies. A call that is not understood gets none."""
    by_callee: dict[str, list[Sample]] = {}
    for sample in samples:
        by_callee.setdefault(sample.found.name if isinstance(sample.found.node, Call) else "", []).append(sample)
    records = by_callee.pop("", [])
    for name, calls in by_callee.items():
        where = {"@name": glob.escape(name)}
        if _PICTURES.fullmatch(name) or name.lower().startswith(_SCENERY):
            draft.rules.append({**start, "where": where, "skip": True})
            draft.guesses.append(f"`{name}` makes no body, and is skipped")
        elif placed := [call for call in calls if call.placed]:
            rule = _fields(placed, draft)
            draft.rules.append({**start, "where": where, **rule})
            keys = [key for key in ("x", "y", "w", "h", "r") if key in rule]
            draft.guesses.append(f"`{name}` is given {', '.join(keys)}")
            for call in placed:
                _add_type(draft, call)
    if records:
        _add_list(draft, start, {}, records)


def _differ_by_section(samples: Sequence[Sample]) -> bool:
    """True if a table's rows can be told apart only by the heading above them."""
    headed = [sample for sample in samples if sample.section]
    return len({sample.section for sample in headed}) > 1 and any("type" not in sample.paths for sample in headed)


def _add_list(draft: Draft, start: Mapping[str, Any], within: Mapping[str, str], samples: Sequence[Sample]) -> None:
    bodies = [sample for sample in samples if sample.placed and not _is_scenery(sample)]
    kept = {_type_of(sample) for sample in bodies}
    skipped: dict[str, set[str]] = {}
    for sample in samples:
        # A record of a known type with no position is a fault in that file, and is left to be reported.
        if _type_of(sample) not in kept:
            skipped.setdefault(_type_path(sample), set()).add(_type_of(sample))
    for type_path, names in skipped.items():
        draft.rules.append({**start, "where": {**within, type_path: sorted(names)}, "skip": True})
        draft.guesses.append(f"these make no body, and are skipped: {', '.join(sorted(names))}")

    groups: dict[tuple[str, ...], list[Sample]] = {}
    for sample in bodies:
        groups.setdefault(tuple(sample.paths.get(key, "") for key in _shape_keys(sample)), []).append(sample)
    for rank, shape_paths in enumerate(sorted(groups, key=lambda paths: not paths), 1):
        # In a row, a lone angle stands where a width would.
        where = {**within, shape_paths[-shape_paths[0].isdigit()]: "*"} if rank < len(groups) else dict(within)
        draft.rules.append({**start, **({"where": where} if where else {}), **_fields(groups[shape_paths], draft)})
    for sample in bodies:
        _add_type(draft, sample)


def add_level_values(draft: Draft, roots: Sequence[Node], lists: Mapping[str, object]) -> None:
    """Add the ground, stars and name to the mapping, if every file has them under a recognised key."""
    leaves = [{} if isinstance(root, Block) else dict(leaves_of(root)) for root in roots]
    common = {
        path: node
        for path, node in leaves[0].items()
        if all(path in leaf for leaf in leaves) and not any(path.startswith(name.rstrip("*")) for name in lists)
    }
    numbers = {path: node for path, node in common.items() if is_number(node)}
    if path := path_for([r"(?:ground|floor)\.?(?:y|level|top)?"], numbers):
        draft.mapping["ground"] = f"${path}"
    thresholds = {
        path: node
        for path, node in common.items()
        if isinstance(node, Items) and node.items and all(map(is_number, node.items))
    }
    if path := path_for([r"\w*stars?\w*|thresholds|medals"], thresholds):
        draft.mapping["stars"] = f"${path}"
        draft.guesses.append(f"`{path}` holds the stars, which are checked where the types have `points`")
    if path := path_for(["name|title"], {path: node for path, node in common.items() if "." not in path}):
        draft.mapping["name"] = f"${path}"


def _is_scenery(sample: Sample) -> bool:
    """True if a record's type names something that is not solid. With a size of its own, `goal-block` is a body."""
    name = _type_of(sample).lower()
    return name in _SCENERY or (name.startswith(_SCENERY) and not _shape_keys(sample))


def _shape_keys(sample: Sample) -> tuple[str, ...]:
    return next(
        (keys for keys in (("vertices",), ("r",), ("w", "h"), ("x2", "y2")) if set(keys) <= sample.paths.keys()), ()
    )


def _type_path(sample: Sample) -> str:
    named_element = isinstance(sample.found.node, Element) and sample.found.node.name
    usable = sample.text("type") and sample.text("type").lower() not in _BODY_WORDS
    return (
        sample.paths["type"]
        if usable and not (named_element and sample.paths["type"] in ("sprite", "texture"))
        else "@name"
    )


def _type_of(sample: Sample) -> str:
    return (sample.found.name or sample.section or "object") if _type_path(sample) == "@name" else sample.text("type")


def _fields(samples: Sequence[Sample], draft: Draft) -> dict[str, Any]:
    first = samples[0]
    rule: dict[str, Any] = {}
    if typed := [_type_path(sample) for sample in samples if _type_path(sample) != "@name"]:
        untyped = [sample for sample in samples if _type_path(sample) == "@name"]
        rule["type"] = {"from": typed[0], "default": _type_of(untyped[0])} if untyped else f"${typed[0]}"
    elif first.section and not first.found.name:
        rule["type"] = "$@section"
    rule |= {key: f"${first.paths[key]}" for key in ("x", "y", *_shape_keys(first))}
    for key in _OPTIONAL_KEYS:
        paths = [sample.paths[key] for sample in samples if key in sample.paths]
        if paths:
            rule[key] = {"from": paths[0], "default": 0 if key == "angle" else None}
    for sample in samples:
        word = sample.text("body").lower()
        if word in _BODY_WORDS or (word.isdigit() and "bodytype" in sample.paths["body"].lower()):
            rule["static"] = {
                "from": sample.paths["body"],
                "map": {"0" if word.isdigit() else "static": True},
                "default": None,
            }
    if "flag" in first.paths:
        rule["angle"] = {"from": first.paths["flag"], "map": {"true": 90}, "default": 0}
        draft.guesses.append(f"the flag at `{first.paths['flag']}` means a quarter turn")
    if "guessed size" in first.paths:
        draft.guesses.append(
            f"`{first.paths['w']}` and `{first.paths['h']}` are the width and height, since they follow y"
        )
    if "w" in rule and all("triangle" in _type_of(sample).lower() for sample in samples):
        rule["shape"] = "triangle"
    return rule


def _add_type(draft: Draft, sample: Sample) -> None:
    name = _type_of(sample)
    name = next((known for known in draft.types if known.lower() == name.lower()), name)
    if not _shape_keys(sample):
        draft.types[name] = size_question(name)
    draft.types.setdefault(name, {"static": True} if name.lower() in _STATIC_NAMES else {})


def _note_spelling(draft: Draft, samples: Sequence[Sample]) -> None:
    nodes = [sample.leaves[sample.paths[key]] for sample in samples if sample.placed for key in "xy"]
    if any(isinstance(node, Scalar) and node.quoted for node in nodes):
        draft.mapping["quoted_numbers"] = True
    names = {_type_of(sample) for sample in samples}
    if len({name.lower() for name in names}) < len(names):
        draft.mapping["ignore_case"] = True
    angles = [abs(sample.number("angle")) for sample in samples if "angle" in sample.paths]
    is_matter = any(isinstance(sample.found.node, Call) and sample.found.node.is_matter_body for sample in samples)
    if angles and (is_matter or (max(angles) <= math.tau + 0.01 and any(angle % 0.5 for angle in angles))):
        draft.mapping["angles"] = "radians"
        draft.guesses.append("angles are in radians")
