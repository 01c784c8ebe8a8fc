"""A campaign as JUnit XML: one test for the campaign, one for each finding, and one for each fault of ours."""

from __future__ import annotations

import re
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from loopfuzz.fuzz.campaign.summary import Summary
from loopfuzz.fuzz.report.figures import familiarity, figures, findings_line

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_junit(summary: Summary, path: Path) -> None:
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name="loopfuzz", time=f"{summary.seconds:.3f}")

    def add(group: str, name: str, outcome: str, message: str, text: str) -> None:
        case = SubElement(suite, "testcase", classname=_clean(f"loopfuzz.{group}"), name=_clean(name))
        SubElement(case, outcome, {"message": _clean(message)} if message else {}).text = _clean(text)

    account = "\n".join(f"{label}: {text}" for label, text in figures(summary).items())
    if summary.unshrunk:
        add("campaign", summary.target, "failure", findings_line(summary), account)
    elif summary.target and not (summary.answered or summary.findings):
        add(
            "campaign", summary.target, "error", "; ".join(summary.warnings) or "nothing was checked", account
        )
    else:
        add("campaign", summary.target or "findings", "system-out", "", account)
    for finding in summary.findings:
        known = finding.id in summary.known
        message = familiarity(finding, summary) if known else f"{finding.kind}: {finding.reason}"
        add(
            finding.pass_name,
            finding.id,
            "skipped" if known else "failure",
            message,
            finding.files.get("report.md", ""),
        )
    for fault in summary.faults:  # these say nothing against the target, so they must not fail its build
        add("faults", fault.what, "skipped", f"a fault in loopfuzz, on {fault.program}", fault.detail)
    suite.set("tests", str(len(suite)))
    for attribute, outcome in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(attribute, str(len(suite.findall(f"testcase/{outcome}"))))
    indent(root)
    path.parent.mkdir(parents=True, exist_ok=True)
    ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)


def _clean(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)
