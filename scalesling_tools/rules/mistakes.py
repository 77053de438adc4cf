"""Builds the rules that report a setup mistake found by a scene reader."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from scalesling_tools.model import wording
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.evidence import Remark
from scalesling_tools.model.finding import Severity, SharedCause
from scalesling_tools.model.level import SetupKind, SetupNote
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.nearness import causes_by_island
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule, grouped


def mistake_rule(name: str, manual: str, kind: SetupKind) -> Rule:
    families = (Family.SUPPORTS, Family.SETTLE)
    return Rule(name, Severity.WARNING, manual, Concern.FILE, partial(_faults, kind), families, mistake=kind)


def _faults(kind: SetupKind, inspection: Inspection) -> Iterator[Fault]:
    own = [mistake for mistake in inspection.level.mistakes if mistake.kind is kind]
    causes: list[SetupNote] = []
    if any(mistake.only_as_cause for mistake in own):
        with suppress(UndecidedError):
            causes = [mistake for found in causes_by_island(inspection).values() for mistake in found]
    told = [mistake for mistake in own if not mistake.only_as_cause or mistake in causes]
    alike = grouped(told, lambda mistake: (mistake.why or mistake, mistake.cure))
    for mistake in told:
        first, *others = alike[mistake.why or mistake, mistake.cure]
        also = wording.listed(dict.fromkeys(other.name or "" for other in others))
        yield Fault(
            mistake.span,
            mistake.message,
            mistake.cure,
            tuple(sorted(mistake.objects)),
            shared_cause=SharedCause(f"{first.message}; the same goes for {also}", first.cure) if others else None,
            evidence=Remark(mistake.name),
            loses_a_piece=mistake.is_lost,
        )
