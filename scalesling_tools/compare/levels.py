"""Pairs the old and new versions of a game's levels, and ranks those that differ."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from scalesling_tools.compare.changes import LevelChange, changes_between
from scalesling_tools.compare.pairing import pose_of
from scalesling_tools.compare.snapshots import Snapshot
from scalesling_tools.model.report import Outcome, Report

# Two levels under different names are one level if at least this share of their objects stayed in place.
_LEAST_LIKENESS = 0.5


@dataclass(frozen=True)
class LevelDiff:
    """One level at the ref and now. A level that was added or removed has only one of the two."""

    before: Snapshot | None
    after: Snapshot | None
    changes: Sequence[LevelChange]

    @property
    def latest(self) -> Snapshot:
        snapshot = self.after or self.before
        assert snapshot
        return snapshot

    @property
    def differs(self) -> bool:
        """True if its objects, settings or verdict changed. A running game may treat the same objects differently."""
        if not (self.before and self.after and self.after.is_read):
            return True
        return bool(self.changes) or _verdict(self.before) != _verdict(self.after)

    @property
    def effect(self) -> tuple[float, ...]:
        """How much the edit did. Larger is more."""
        old, new = (side.report if side else Report("", None, ()) for side in (self.before, self.after))
        outcomes = [list(Outcome).index(report.outcome or Outcome.STANDS) for report in (old, new)]
        wins = [side.win[:2] if side and side.win else None for side in (self.before, self.after)]
        both = bool(self.before and self.after)
        return (
            old.ok and not new.ok,
            abs(outcomes[1] - outcomes[0]),
            both and wins[0] != wins[1],
            both * round(abs((new.tilt_margin or 0) - (old.tilt_margin or 0)), 1),
            both * abs((new.peak_drift or 0) - (old.peak_drift or 0)),
            abs((new.total_points or 0) - (old.total_points or 0)),
            len(self.changes),
        )


def compare_levels(before: Sequence[Snapshot], after: Sequence[Snapshot]) -> list[LevelDiff]:
    """Every level, whether or not it differs. The one that the edit affects most comes first."""
    diffs = [_diff(old, new) for old, new in _paired(before, after)]
    diffs.sort(key=lambda diff: diff.latest.report.address)
    return sorted(diffs, key=lambda diff: diff.effect, reverse=True)


def _diff(old: Snapshot | None, new: Snapshot | None) -> LevelDiff:
    if old and new and not (old.is_read and new.is_read):
        return LevelDiff(old, new, ())
    present = new or old
    assert present
    empty = Snapshot(present.report)
    return LevelDiff(old, new, changes_between(old or empty, new or empty))


def _verdict(level: Snapshot) -> object:
    report = level.report
    return report.outcome, sorted({(finding.rule, finding.severity) for finding in report.findings}), level.win


def _paired(before: Sequence[Snapshot], after: Sequence[Snapshot]) -> list[tuple[Snapshot | None, Snapshot | None]]:
    """Match each old level with its new version.

    A level keeps its partner when its file is renamed, or when another is inserted before it in a list.
    """
    olds, news = dict(enumerate(before)), dict(enumerate(after))
    pairs: list[tuple[Snapshot | None, Snapshot | None]] = []
    places = {id(level): frozenset(map(pose_of, level.objects)) for level in (*before, *after)}
    old_counts, new_counts = (Counter(level.report.path for level in side) for side in (before, after))

    def pair_by(key_of: Callable[[Snapshot], Hashable]) -> None:
        waiting = {key: rank for rank, old in olds.items() if (key := key_of(old))}
        for rank, new in list(news.items()):
            if (key := key_of(new)) in waiting:
                pairs.append((olds.pop(waiting.pop(key)), news.pop(rank)))

    def likeness(ranks: tuple[int, int]) -> float:
        first, second = places[id(before[ranks[0]])], places[id(after[ranks[1]])]
        return len(first & second) / max(len(first), len(second), 1)

    pair_by(lambda level: (level.report.address, places[id(level)]))
    pair_by(lambda level: (level.report.path, places[id(level)]))
    pair_by(lambda level: old_counts[level.report.path] == new_counts[level.report.path] and level.report.address)
    for old, new in sorted(((old, new) for old in olds for new in news), key=likeness, reverse=True):
        if old in olds and new in news and likeness((old, new)) >= _LEAST_LIKENESS:
            pairs.append((olds.pop(old), news.pop(new)))
    pair_by(lambda level: level.report.address)
    # A file that cannot be read has not lost its levels, nor has it gained them once it is repaired.
    broken = {level.report.path for level in (*before, *after) if not level.is_read and not level.report.fragment}
    removed = [old for old in olds.values() if old.report.path not in broken or not new_counts[old.report.path]]
    return [*pairs, *((old, None) for old in removed), *((None, new) for new in news.values())]
