"""JUnit XML: a suite for each level, with a case for each finding, or one passing case."""

from collections import Counter
from collections.abc import Sequence
from xml.etree import ElementTree

from scalesling_tools.model.finding import Severity
from scalesling_tools.model.report import Report
from scalesling_tools.output.escaping import inert
from scalesling_tools.output.ordering import full_message, subjects
from scalesling_tools.output.solutions import solution_sentences


def render_junit(reports: Sequence[Report], strict: bool) -> str:
    """The report as XML.

    A case fails if its finding fails the run. A warning that does not is a passing case with output.
    """
    root = ElementTree.Element("testsuites", name="scalesling")
    for report in reports:
        path, file = inert(report.address), inert(report.path)
        suite = ElementTree.SubElement(root, "testsuite", name=path)
        if report.outcome:
            properties = ElementTree.SubElement(suite, "properties")
            ElementTree.SubElement(properties, "property", name="outcome", value=report.outcome.value)
        # GitLab knows a case by its name, so that holds no line, and it keeps only the first of two with one name.
        seen: Counter[str] = Counter()
        for finding in report.findings:
            about = ", ".join(subjects(finding))
            name = inert(f"{report.address} {finding.rule}" + (f": {about}" if about else ""))
            seen[name] += 1
            name += f" ({seen[name]})" if seen[name] > 1 else ""
            case = ElementTree.SubElement(suite, "testcase", classname=path, name=name, file=file, time="0")
            if strict or finding.severity is Severity.ERROR:
                detail = ElementTree.SubElement(case, "failure", type=finding.rule, message=inert(finding.message))
            else:
                detail = ElementTree.SubElement(case, "system-out")
            place = f"{inert(finding.path)}:{finding.line}:{finding.column}"
            detail.text = f"{place}: {finding.severity}[{finding.rule}]: {full_message(report, finding)}"
        if report.solution:
            case = ElementTree.SubElement(suite, "testcase", classname=path, name=f"{path} solve", file=file, time="0")
            detail = ElementTree.SubElement(case, "system-out" if report.solution.won else "failure")
            detail.text = inert(" ".join(solution_sentences(report)))
        elif not report.findings:
            ElementTree.SubElement(suite, "testcase", classname=path, name=path, file=file, time="0")
    for element in (root, *root):
        element.set("tests", str(len(element.findall(".//testcase"))))
        element.set("failures", str(len(element.findall(".//failure"))))
        element.set("errors", "0")
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'
