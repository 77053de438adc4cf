"""Finding the lists of objects in a game's files, and what their fields mean, from their names."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import dropwhile, takewhile
from typing import NamedTuple

from scalesling_tools.readers.mapping.paths import NamedNode
from scalesling_tools.syntax.code import Block, Call, Unknown
from scalesling_tools.syntax.nodes import Element, Items, Node, Scalar, Table, content_of, members_of, text_of

_PLACE = r"(?:pos|position|loc|location|cent(?:er|re)|at|xy|p|translation|coords?|origin)"
_SIZE = r"(?:size|dim|dims|dimensions|extents?|half(?:size|extents?)?)"
# Matched against the end of a path, in lower case and without underscores; the earlier pattern wins.
_MEANINGS = {
    "x": (rf"{_PLACE}\.?(?:x|0)", r"[cp]?x|xpos|left", r"x1|minx|xmin"),
    "y": (rf"{_PLACE}\.?(?:y|1)", r"[cp]?y|ypos|top|bottom", r"y1|miny|ymin"),
    "x2": (r"x2|maxx|xmax",),
    "y2": (r"y2|maxy|ymax",),
    "w": (r"w|width|half(?:w|width)|h[wx]|sx|breadth", rf"{_SIZE}\.?(?:x|0)"),
    "h": (r"h|height|half(?:h|height)|h[hy]|sy", rf"{_SIZE}\.?(?:y|1)"),
    "r": (r"r|radius|rad",),
    "angle": (
        r"angle|rotation|rot|degrees|deg|radians|theta|a",
        r"(?:rot|euler)[a-z]*\.?z|[a-z]+(?:angle|rotation)|(?:angle|rotation)[a-z]+",
    ),
    "type": (
        r"mat|material",
        r"type|kind|class|t|prefab|block",
        r"(?!body|shape|collider)[a-z]+(?:type|kind|material)|(?:type|material|prefab)(?:name|id)",
        r"name|sprite|texture",
    ),
    "static": (r"static|isstatic|fixed|isfixed|immovable",),
    "body": (r"bodytype|body|motion|type",),
    "density": (r"density",),
    "mass": (r"mass",),
    "friction": (r"friction",),
    "points": (r"points|score",),
    "vertices": (r"vertices|verts|points|polygon|poly|outline|v",),
    "id": (r"id|uid",),
}
_NUMERIC = {"x", "y", "x2", "y2", "w", "h", "r", "angle", "density", "mass", "friction", "points"}
_NUMBER = re.compile(r"\s*[-+]?(?:\d+[.,]?\d*|\.\d+)(?:[eE][-+]?\d+)?\s*")
_POSITIVE = re.compile(r"\s*\+?[0.,]*[1-9]")
_NOT_BODIES = re.compile(
    r"birds?|shots?|ammo|projectiles?|camera|sling(?:shot)?|waypoints|path|vertices|verts|decor\w*|backgrounds?|clouds"
)
# What these hold may be called x, r or a, and is no place, radius or angle.
_OTHER_VALUES = re.compile(r"(?:colou?r|tint|anchor|anchorpoint|pivot|scale|skew|velocity|speed|gravity|offset)\.")
_OWN_PART = rf"{_PLACE}|{_SIZE}|body|shape|fixture|transform|physics"
_OTHER_ARGUMENTS = re.compile(
    r"set[A-Z]\w*|polygon|trapezoid|fromVertices|stack|pyramid|chain|car|newtonsCradle|"
    # Drawing, widgets and arithmetic.
    r"create(?:Slider|Canvas|Graphics|Vector|Button|\w+Gradient)|(?:fill|stroke|clear|round|draw)\w*|rect|ellipse|arc|line|"
    r"\w+To|triangle|quad|bezier|text|image|background|tint|colou?r|rgba?|translate|scale|position|size|random|map|dist|"
    r"lerp|constrain|clamp|min|max|Vec(?:tor)?[23]?|Color"
)
_A_HANDLE = re.compile(
    r"(?:\w+\.)*(?:this|\w*(?:world|scene|game|engine|space|stage|ctx|type|kind|material|img|image|texture)\w*(?:\.\w+)?|p)",
    re.IGNORECASE,
)
_DEEPEST = 4
_LONGEST_TUPLE = 4


class Sample(NamedTuple):
    """One record, and the path of each field that was recognised in it."""

    found: NamedNode
    paths: Mapping[str, str]
    leaves: Mapping[str, Node]

    def text(self, key: str) -> str:
        return text_of(self.leaves.get(self.paths[key])).strip() if key in self.paths else ""

    def number(self, key: str) -> float:
        return float(self.text(key).replace(",", "."))

    @property
    def section(self) -> str:
        return self.found.node.section if isinstance(self.found.node, Element) else ""

    @property
    def placed(self) -> bool:
        return "x" in self.paths and "y" in self.paths


def is_number(node: Node | None) -> bool:
    return isinstance(node, Scalar) and bool(_NUMBER.fullmatch(node.text))


def leaves_of(node: Node, prefix: str = "", depth: int = 0) -> Iterator[tuple[str, Node]]:
    """Every path into a node, shallow ones first within each branch."""
    for step, inner in _members(node):
        yield prefix + step, content_of(inner)
        # A long list is no position or size, and an element with a place of its own is another record.
        long_list = isinstance(inner, Items) and len(inner.items) > _LONGEST_TUPLE
        record = isinstance(inner, Element) and not re.fullmatch(_OWN_PART, step.lower())
        if depth < _DEEPEST and not long_list and not record:
            yield from leaves_of(inner, f"{prefix}{step}.", depth + 1)


def object_lists(root: Node, prefix: str = "", name: str = "") -> Iterator[tuple[str, list[Sample]]]:
    """The path and records of each list in which records have positions."""
    samples = [
        sample_of(NamedNode(node, node.name if isinstance(node, Element) and node.name else name))
        for node in members_of(root)
    ]
    inner = [
        found
        for step, node in _members(root, every=True)
        if not _NOT_BODIES.fullmatch(step.lower())
        and not (isinstance(root, Items) and any(sample.placed for sample in samples))
        for found in object_lists(node, f"{prefix}{step}.", step)
        if not (isinstance(node, Element) and sample_of(NamedNode(node)).placed)
    ]
    placed = sum(sample.placed for sample in samples)
    if placed and placed >= sum(len(records) for _, records in inner):
        yield (f"{prefix}*" if isinstance(root, Element) else prefix.rstrip(".")), samples
    else:
        yield from inner


def pooled(lists: Iterable[tuple[str, Sequence[Sample]]]) -> dict[str, list[Sample]]:
    """The samples that several levels have at each path."""
    by_path: dict[str, list[Sample]] = {}
    for path, samples in lists:
        by_path.setdefault(path, []).extend(samples)
    return by_path


def sample_of(found: NamedNode) -> Sample:
    leaves = {path: node for path, node in leaves_of(found.node) if not _OTHER_VALUES.search(path.lower())}
    paths = {key: path for key in _MEANINGS if (path := path_for(_MEANINGS[key], leaves, key))}
    if paths.get("angle", "").endswith(".z") and paths["angle"].removesuffix("z") + "w" in leaves:
        del paths["angle"]  # It is part of a quaternion.
    if "x" not in paths and isinstance(found.node, Call):
        paths = _by_argument(found.node, leaves) | paths
    elif "x" not in paths:
        paths |= _by_position(leaves)
    elif paths.keys().isdisjoint(("w", "h", "r", "vertices", "x2")):
        # Whatever a game calls them, the two positive numbers that follow a position are usually the size.
        after = list(dropwhile(lambda path: path != paths.get("y"), leaves))[1:3]
        unknown = [path for path in after if is_number(leaves[path]) and path not in paths.values()]
        if len(unknown) == 2 and all(_POSITIVE.match(text_of(leaves[path])) for path in unknown):
            paths |= {"w": unknown[0], "h": unknown[1], "guessed size": unknown[0]}
    return Sample(found, paths, leaves)


def path_for(patterns: Sequence[str], leaves: Mapping[str, Node], key: str = "") -> str | None:
    for pattern in patterns:
        for path in sorted(leaves, key=lambda path: path.count(".")):
            node = leaves[path]
            fits = is_number(node) if key in _NUMERIC else isinstance(node, Scalar) != (key == "vertices")
            if (fits or not key) and re.search(rf"(?:^|\.)(?:{pattern})$", re.sub(r"[_ -]", "", path.lower())):
                return path
    return None


def _by_position(leaves: Mapping[str, Node]) -> dict[str, str]:
    """Guess the fields of a tuple or a nameless row: the type, then x and y, then perhaps sizes and an angle."""
    own = [path for path in leaves if path.isdigit()]
    pair = next((path for path in own if all(is_number(leaves.get(f"{path}.{axis}")) for axis in "01")), None)
    numbers = [path for path in own if is_number(leaves[path])]
    words = [path for path in own if isinstance(leaves[path], Scalar) and path not in numbers]
    flags = [path for path in words if text_of(leaves[path]) in ("true", "false")]
    words = [path for path in words if path not in flags]
    if pair and not words and numbers:
        words = [numbers.pop(0)]
    numbers = [f"{pair}.0", f"{pair}.1", *numbers] if pair else numbers
    keys = (
        {2: "x y", 3: "x y angle", 4: "x y w h", 5: "x y w h angle"}.get(len(numbers), "")
        if words or len(numbers) > 3
        else ""
    )
    paths = dict(zip(keys.split(), numbers, strict=False))
    return paths | dict(zip(["type"], words, strict=False)) | dict(zip(["flag"], flags, strict=False))


def _by_argument(call: Call, leaves: Mapping[str, Node]) -> dict[str, str]:
    """Guess the arguments of a call: a position, and then a radius or a width and height."""
    own = [path for path in leaves if path.isdigit()]
    numbers = list(
        takewhile(lambda path: is_number(leaves[path]), dropwhile(lambda path: not is_number(leaves[path]), own))
    )
    meanings = {2: "x y", 3: "x y r", 4: "x y w h", 5: "x y w h angle"}.get(len(numbers), "")
    # A sum before the numbers is most likely the place, which would make them the size.
    before = (leaves[path] for path in takewhile(lambda path: path not in numbers, own))
    is_late = any(
        call.is_matter_body or (isinstance(unknown, Unknown) and not _A_HANDLE.fullmatch(unknown.text))
        for unknown in before
    )
    if is_late or _OTHER_ARGUMENTS.fullmatch(call.names[-1]):
        return {}
    return dict(zip(meanings.split(), numbers, strict=False))


def _members(node: Node, every: bool = False) -> Iterator[tuple[str, Node]]:
    if isinstance(node, Block):
        return
    if isinstance(node, Call):
        yield from (("*" if every else str(position), member) for position, member in enumerate(node.members))
    if isinstance(node, Table):
        yield from ((key, entry.value) for key, entry in node.entries.items() if "." not in key)
    if isinstance(node, Element) and node.name:
        yield from ((member.name, member) for member in node.members if isinstance(member, Element))
    elif isinstance(node, Items) or (isinstance(node, Element) and not node.entries):
        yield from (("*" if every else str(position), member) for position, member in enumerate(members_of(node)))
