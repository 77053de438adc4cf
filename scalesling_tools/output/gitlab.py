"""GitLab's Code Quality report."""

import hashlib
from collections import Counter
from collections.abc import Sequence

from scalesling_tools.model.finding import Severity
from scalesling_tools.model.report import Report
from scalesling_tools.output.escaping import as_json
from scalesling_tools.output.ordering import all_findings, full_message, subjects

_SEVERITIES = {Severity.ERROR: "major", Severity.WARNING: "minor"}


def render_gitlab(reports: Sequence[Report]) -> str:
    """The report as JSON.

    Fingerprints leave out lines and measures, so that GitLab knows a finding again on another branch.
    """
    seen: Counter[str] = Counter()
    items = []
    for report, finding in all_findings(reports):
        path = finding.path
        key = ascii((path, finding.rule, subjects(finding), *filter(None, [report.fragment])))
        seen[key] += 1
        items.append(
            {
                "description": full_message(report, finding),
                "check_name": finding.rule,
                "fingerprint": hashlib.sha256(f"{key}{seen[key]}".encode()).hexdigest(),
                "severity": _SEVERITIES[finding.severity],
                "location": {"path": path, "lines": {"begin": finding.line}},
            }
        )
    return as_json(items)
