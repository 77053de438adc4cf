"""Proposes statements that might enter a game's levels, from what the agent sees and from the source."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from scalesling_tools.files.disk import bytes_of
from scalesling_tools.game.agent import Message
from scalesling_tools.model.level_names import mentions_a_level

_PARAMETER = re.compile(r"^\s*(?:async\s+)?(?:function\s*)?[\w$]*\s*\(\s*(?:([\w$]+)|\{([^}]*)\})")
_KEY = re.compile(r"(?:^|,)\s*([\w$]+)")
_OPENS = re.compile(
    r"load|start|init|setup|set_?|build|create|open|go_?to|play|begin|select|spawn|make|change|get", re.I
)
_NUMBERED = re.compile(
    r"(?:current|selected|start|active)?_?(?:level|lvl|stage)_?(?:id|index|idx|num|number|no)?", re.I
)
_DECLARATION = re.compile(
    r"(?:\b(?:function|def|static|private|public)\s+|^\s*|\b(?:const|let|var)\s+)([\w$]+)\s*(?:=\s*)?"
    r"\((?:self,\s*)?\s*([\w$]+)[^()]*\)\s*(?:(?::|->)[^{=\n]*)?(?:=>|\{|:\s*$)",
    re.MULTILINE,
)
_VARIABLE = re.compile(r"\b([\w$]+)\s*(?::\s*(?:number|int)\s*)?=\s*[01]\b(?!\.)")
_LOOKUP = re.compile(r"\b((?:all_?)?(?:levels|stages|level_?(?:data|list|configs?|defs?)))\s*\[\s*[A-Za-z_$]", re.I)
_ASIDE = re.compile("over|complete|select|result|end|win|pause|ui|hud", re.IGNORECASE)
_PROPERTY = re.compile(r"\b((?:level|stage)\.(?:number|num|index|id|current))\s*=\s*[01]\b(?!\.)", re.IGNORECASE)
_MOST_SOURCE_BYTES = 300_000


def scene_starts(survey: Message) -> list[str]:
    """Statements that start a Phaser scene with a level number, under the key that its `init(data)` reads."""
    found = []
    for scene in survey.get("scenes") or ():
        for key in dict.fromkeys(key for source in scene["sources"] for key in _data_keys(source)):
            if mentions_a_level(key) or key.lower() in ("index", "id", "n", "map", "mapid"):
                is_play = bool(re.search("game|play|main|^level(?:scene)?$", scene["key"], re.IGNORECASE))
                is_aside = bool(_ASIDE.search(scene["key"]))
                statement = f"game.scene.start({scene['key']!r}, {{{key}: $level}})"
                found.append(((is_aside, not is_play, not _NUMBERED.fullmatch(key)), statement))
    return [statement for _, statement in sorted(found, key=lambda pair: pair[0])]


def level_scenes(survey: Message) -> list[str]:
    """The keys of a Phaser game's scenes, where it has one for each level."""
    keys = [scene["key"] for scene in survey.get("scenes") or ()]
    return [key for key in keys if mentions_a_level(key) and not _ASIDE.search(key) and "'" not in key]


def _data_keys(source: str) -> Iterator[str]:
    if not (taken := _PARAMETER.match(source)):
        return
    if taken[2]:
        yield from _KEY.findall(taken[2])
        return
    name = re.escape(taken[1])
    yield from re.findall(rf"(?<![\w$.]){name}\??\.([\w$]+)", source)
    for keys in re.findall(rf"\{{([^{{}}]*)\}}\s*=\s*{name}\b", source):
        yield from _KEY.findall(keys)


def calls(survey: Message, builders: Sequence[str]) -> list[str]:
    """Calls of one-parameter functions that are named for opening a level, or that built the open one."""
    ranked = []
    for path in survey.get("functions") or ():
        name = path.rpartition(".")[2].rpartition(":")[2]
        opens, is_named = bool(_OPENS.match(name.lstrip("_"))), mentions_a_level(path)
        if (opens and is_named) or name in builders:
            ranked.append(
                ((not (opens and mentions_a_level(name)), name.startswith("get"), len(path)), f"{path}($level)")
            )
    return [statement for _, statement in sorted(ranked)]


def restarts(survey: Message) -> list[str]:
    """In Godot, statements that set a level number in an autoload and reload the scene."""
    numbers = (path for path in survey.get("numbers") or () if _NUMBERED.fullmatch(path.rpartition(".")[2]))
    return [f"{path} = $level; get_tree().reload_current_scene()" for path in numbers]


def pins(sources: Sequence[Path], builders: Sequence[str]) -> list[str]:
    """Statements for each function, list and variable in the source that takes a level's number."""
    texts = [bytes_of(path, _MOST_SOURCE_BYTES).decode(errors="replace") for path in sources]
    ranked = []
    for name, parameter in (found for text in texts for found in _DECLARATION.findall(text)):
        is_named, takes_number = bool(_OPENS.match(name)) and mentions_a_level(name), _NUMBERED.fullmatch(parameter)
        if is_named or (name in builders and (takes_number or parameter in ("n", "i", "id"))):
            ranked.append((0 if takes_number and name in builders else 2 if takes_number else 3, f"{name}($level)"))
    variables = (name for text in texts for name in _VARIABLE.findall(text) if _NUMBERED.fullmatch(name))
    ranked += [(1, f"{name} = $level") for name in variables]
    ranked += [(1, f"{name} = $level") for text in texts for name in _PROPERTY.findall(text)]
    ranked += [(2, f"{name}[$level]") for text in texts for name in _LOOKUP.findall(text)]
    return list(dict.fromkeys(statement for _, statement in sorted(ranked)))


def numbered_pages(folder: Path, page: str) -> Iterator[tuple[str, Sequence[str]]]:
    """Each series of pages beside a page, such as level1.html and level2.html, with what `$level` stands for."""
    series: dict[str, list[str]] = {}
    for path in sorted((folder / page).parent.glob("*.html")):
        if len(numbers := re.findall(r"\d+", path.name)) == 1:
            name = Path(page).with_name(re.sub(r"\d+", "$level", path.name)).as_posix()
            series.setdefault(name, []).append(numbers[0])
    return ((name, sorted(numbers, key=int)) for name, numbers in series.items() if len(numbers) > 1)
