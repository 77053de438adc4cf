"""Works out what a scene's scripts do to its bodies at start-up, by reading them and not running them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from json import detect_encoding
from pathlib import Path
from typing import NamedTuple

from scalesling_tools.files.disk import bytes_of
from scalesling_tools.files.folders import is_within
from scalesling_tools.files.sources import Files
from scalesling_tools.readers.scenes.contents import Hold
from scalesling_tools.syntax.behaviours import Behaviour, Statement, parse_behaviour
from scalesling_tools.syntax.size_limits import MAX_BEHAVIOUR_BYTES

_START_UP = ("_init", "_enter_tree", "_EnterTree", "_ready", "_Ready", "Awake", "OnEnable", "Start")
_EVERY_FRAME = re.compile(r"_(?:physics_?)?process|_integrate_?forces|(?:fixed|late)?update", re.IGNORECASE)
_DEEPEST = 8
_MOST_STEPS = 20_000
_STILL, _FREE = r".*(?:static|kinematic)|[13]", r".*(?:rigid|character|dynamic)|[02]"
# For each property, in lower case and without underscores: the values that hold a body, how, and those that free it.
_SWITCHES = {
    "freeze": ("true", Hold.FROZEN, "false"),
    "freezeenabled": ("true", Hold.FROZEN, "false"),
    "iskinematic": ("true", Hold.FROZEN, "false"),
    "mode": (_STILL, Hold.FROZEN, _FREE),
    "bodytype": (_STILL, Hold.FROZEN, _FREE),
    "constraints": (r".*freeze(?:all|position)\b.*", Hold.FROZEN, r".*\.(?:none|freezerotation)"),
    "simulated": ("false", Hold.ABSENT, "true"),
    "gravityscale": (r"(?:0+\.?0*|\.0+)f?", Hold.WEIGHTLESS, r"[\d.]+f?"),
}
_MOVES = re.compile(r"(?:global|local|move)?position|(?:linear)?velocity|(?:global)?transform")
_GROUP_CALL = re.compile(r"(?:call|set)_?group", re.IGNORECASE)
_SWITCH = re.compile(r"freeze|mode|gravity_?scale", re.IGNORECASE)
_FINDS_MANY = (
    *("get_children", "get_nodes_in_group", "find_children", "call_group", "set_group"),
    *("GetComponentsInChildren", "FindObjectsOfType", "FindObjectsByType", "FindGameObjectsWithTag"),
)
_CAST = re.compile(r"^\(\w+\)(?=\w)|^\((.*)\)$|^(?:base|gameObject)\.")


class PropertyChange(NamedTuple):
    """A script's assignment to one property of one object."""

    owner: str
    """The expression for what has the property. It is empty for the script's own node."""
    key: str
    value: str
    is_sure: bool


class Effect(NamedTuple):
    """What start-up leaves of the changes to one body."""

    hold: Hold | None
    is_unsure: bool
    is_freed: bool


def behaviour_at(path: Path, root: Path, files: Files) -> Behaviour | None:
    if is_within(root, path) and files.exists(path):
        content = bytes_of(path, MAX_BEHAVIOUR_BYTES + 1)
        if len(content) <= MAX_BEHAVIOUR_BYTES:
            return parse_behaviour(content.decode(detect_encoding(content), "replace"), path.suffix == ".cs", path.stem)
    return None


@dataclass
class AttachedScript:
    """A script's class and the classes that it extends, its own first. Empty if it could not be read."""

    classes: Sequence[Behaviour]
    runs_every_class: bool = False
    """Whether the engine calls a start-up function in each class, as Godot 3 does."""

    @classmethod
    def of(
        cls, own: Behaviour | None, base_of: Callable[[str], Behaviour | None], runs_every_class: bool
    ) -> "AttachedScript":
        classes: list[Behaviour] = []
        while own and len(classes) < _DEEPEST:
            classes.append(own)
            own = base_of(own.base) if own.base else None
        return cls(classes, runs_every_class)

    @cached_property
    def start_up(self) -> list[PropertyChange]:
        steps: list[Statement] = []
        for name in _START_UP:
            ranks = [rank for rank, behaviour in enumerate(self.classes) if name in behaviour.functions]
            for rank in ranks[::-1] if self.runs_every_class else ranks[:1]:
                self._follow(name, rank, True, (), steps)
        return [change for step in steps if (change := change_in(step))]

    @cached_property
    def steers(self) -> list[str]:
        """The owners whose place or freedom it sets as it starts, or may set on any frame."""
        steps: list[Statement] = []
        for name in {
            name for behaviour in self.classes for name in behaviour.functions if _EVERY_FRAME.fullmatch(name)
        }:
            steps += next(behaviour.functions[name] for behaviour in self.classes if name in behaviour.functions)
        changes = (*filter(None, map(change_in, steps)), *self.start_up)
        return list(dict.fromkeys(change.owner for change in changes if _MOVES.fullmatch(change.key)))

    @cached_property
    def freezes(self) -> list[str]:
        """The owners that any of its functions may hold still. A group has no owner that can be looked up."""
        changes = filter(None, map(change_in, self.steps()))
        owners = [change.owner for change in changes if change.key in _SWITCHES and _state(change) is not False]
        by_group = any(
            _GROUP_CALL.search(step.target) and _SWITCH.search("".join(step.values)) for step in self.steps()
        )
        return list(dict.fromkeys([*owners, "a group"] if by_group else owners))

    @cached_property
    def releases(self) -> list[str]:
        """The owners that any of its functions may unfreeze."""
        changes = (change for change in map(change_in, self.steps()) if change and change.key in _SWITCHES)
        freeing = (change for change in changes if _SWITCHES[change.key][1] is Hold.FROZEN and not _state(change))
        return list(dict.fromkeys([*(change.owner for change in freeing), *({"a group"} & {*self.freezes})]))

    @cached_property
    def loops_over_bodies(self) -> bool:
        return not self.names.isdisjoint(_FINDS_MANY)

    @cached_property
    def may_hold(self) -> bool:
        """Whether it freezes or places anything at any time, or could not be read."""
        changes = filter(None, map(change_in, self.steps()))
        return not self.classes or bool(self.freezes) or any(_MOVES.fullmatch(change.key) for change in changes)

    @cached_property
    def names(self) -> frozenset[str]:
        strings = (step for own in self.classes for text in own.strings for step in text.split("/"))
        return frozenset(strings).union(*(own.words for own in self.classes))

    def has_function(self, *names: str) -> bool:
        return any(name in behaviour.functions for behaviour in self.classes for name in names)

    def steps(self) -> Iterator[Statement]:
        return (step for behaviour in self.classes for steps in behaviour.functions.values() for step in steps)

    def meanings(self, expression: str) -> list[str]:
        """An expression, and then all that the names in front of it may stand for."""
        found = [expression]
        for other in found:
            head, dot, rest = other.partition(".")
            bound = (value + dot + rest for own in self.classes for value in own.bindings.get(head, ()))
            bare = _CAST.sub(lambda cast: cast[1] or "", other)
            found += [new for new in dict.fromkeys((bare, *bound)) if new not in found and len(found) < 4 * _DEEPEST]
        return found

    def _follow(self, name: str, first: int, is_sure: bool, stack: tuple[object, ...], steps: list[Statement]) -> None:
        """Adds a function's steps, with those of the script's own functions that it calls."""
        rank = next((at for at in range(first, len(self.classes)) if name in self.classes[at].functions), None)
        if rank is None or (name, rank) in stack or len(stack) > _DEEPEST or len(steps) > _MOST_STEPS:
            return
        for step in self.classes[rank].functions[name]:
            steps.append(step := step._replace(is_sure=step.is_sure and is_sure))
            owner, dot, called = (f"super.{name}" if step.target == "super" else step.target).rpartition(".")
            if step.is_call and owner in ("", "base", "super"):
                self._follow(called, rank + 1 if dot else 0, step.is_sure, (*stack, (name, rank)), steps)


def change_in(step: Statement) -> PropertyChange | None:
    owner, _, name = step.target.rpartition(".")
    key, values = name.lower().replace("_", ""), step.values
    if step.is_call and key in ("set", "setdeferred") and len(values) == 2:
        key, values = re.sub(r"\W|_", "", values[0].rpartition(".")[2].lower()), values[1:]
    elif step.is_call and not key.startswith(("set", "move")):
        return None
    key = key.removeprefix("set") if step.is_call else key
    return PropertyChange(owner, key, values[0], step.is_sure) if values else None


def may_hold(change: PropertyChange) -> bool:
    return change.key in _SWITCHES


def _state(change: PropertyChange) -> bool | None:
    """True if a change holds its body, False if it frees it, and None if its value is not known."""
    holding, _, freeing = _SWITCHES[change.key]
    value = change.value.lower()
    return True if re.fullmatch(holding, value) else False if re.fullmatch(freeing, value) else None


def effect_of(changes: Sequence[PropertyChange]) -> Effect:
    """Combine changes into their final effect. The last change to each property wins; an uncertain one leaves doubt."""
    holds: dict[Hold, bool | None] = {}
    for change in changes:
        if change.key in _SWITCHES:
            how, state = _SWITCHES[change.key][1], _state(change)
            holds[how] = state if change.is_sure or state == holds.get(how, False) else None
    frees = (
        any(change.is_sure and change.key != "constraints" for change in changes) and holds.get(Hold.FROZEN) is False
    )
    return Effect(next((how for how in Hold if holds.get(how)), None), None in holds.values(), frees)
