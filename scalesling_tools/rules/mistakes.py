"""What the rules about an editor's mistakes share."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.evidence import Remark
from scalesling_tools.model.finding import Severity
from scalesling_tools.model.level import Mistake, MistakeKind
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.nearness import causes_by_island
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule


def mistake_rule(name: str, manual: str, kind: MistakeKind) -> Rule:
    families = (Family.SUPPORTS, Family.SETTLE)
    return Rule(name, Severity.WARNING, manual, Concern.FILE, partial(_faults, kind), families, mistake=kind)


def _faults(kind: MistakeKind, inspection: Inspection) -> Iterator[Fault]:
    own = [each for each in inspection.level.mistakes if each.kind is kind]
    causes: list[Mistake] = []
    if any(each.only_as_cause for each in own):
        with suppress(UndecidedError):
            causes = [each for found in causes_by_island(inspection).values() for each in found]
    for each in own:
        if not each.only_as_cause or each in causes:
            objects, remark = tuple(sorted(each.objects)), Remark(each.name)
            yield Fault(each.span, each.message, each.cure, objects, evidence=remark, loses_a_piece=each.is_lost)
