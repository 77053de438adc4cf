"""What every rule is made of."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from scalesling_tools.inspection.inspection import Inspection
from scalesling_tools.model.finding import Datum, Finding, Movement, Severity, SharedCause
from scalesling_tools.model.source import Source, Span


@dataclass(frozen=True, slots=True)
class Fault:
    """A finding, before it has a rule and a severity."""

    span: Span
    message: str
    cure: str
    objects: tuple[str, ...] = ()
    data: Mapping[str, Datum] = field(default_factory=dict)
    shared_cause: SharedCause | None = None
    measure: float | None = None
    movement: Movement | None = None
    harmless: bool = False
    """At most a warning, whatever the rule's severity."""


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    severity: Severity
    manual: str
    """Markdown: a one-line summary, then the sections that `explain` prints."""
    check: Callable[[Inspection], Iterable[Fault]] = lambda inspection: ()

    @property
    def summary(self) -> str:
        return self.manual.partition("\n")[0]

    def finding(self, fault: Fault, source: Source, severity: Severity | None = None) -> Finding:
        line, column = source.position(fault.span.start)
        return Finding(
            rule=self.name,
            severity=Severity.WARNING if fault.harmless else severity or self.severity,
            message=fault.message,
            cure=fault.cure,
            line=line,
            column=column,
            objects=fault.objects,
            data=fault.data,
            excerpt=source.excerpt(fault.span),
            shared_cause=fault.shared_cause,
            measure=fault.measure,
            movement=fault.movement,
        )
