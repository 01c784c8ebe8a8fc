"""A campaign as plain lines, for logs."""

from __future__ import annotations

import sys

from loopfuzz.fuzz.campaign.coordinator import Observer
from loopfuzz.fuzz.campaign.summary import Summary
from loopfuzz.fuzz.report.figures import counted, duration, familiarity, figures, findings_line, percent
from loopfuzz.fuzz.triage.finding import Finding


class LogView(Observer):
    """Lines on standard error: every few seconds at first, and in the end once a minute."""

    def __init__(self) -> None:
        self._began: float | None = None
        self._next = 0.0

    def progress(self, summary: Summary, seconds_left: float | None) -> None:
        tally = summary.tally
        if self._began is None:
            self._began, self._next = summary.seconds, summary.seconds + 3
            self.say(opening(summary))
        if summary.seconds >= self._next:
            self._next = summary.seconds + min(60, max(5, (summary.seconds - self._began) / 4))
            left = "" if seconds_left is None else f", {duration(seconds_left)} left"
            self.say(
                f"[{duration(summary.seconds)}{left}] {counted(tally.programs, 'program')} "
                f"({tally.programs / summary.seconds:,.0f}/s), {percent(tally.changed, tally.programs)} changed, "
                f"{percent(tally.wasted_programs, tally.programs)} wasted, {tally.verdicts['refuted']:,} refuted, "
                f"findings: {findings_line(summary)}"
            )

    def found(self, finding: Finding, summary: Summary) -> None:
        self.say(f"[{duration(summary.seconds)}] found {finding_line(finding, summary)}")

    def note(self, message: str) -> None:
        self.say(f"note: {message}")

    def say(self, line: str) -> None:
        print(line, file=sys.stderr, flush=True)

    def close(self) -> None: ...


def opening(summary: Summary) -> str:
    return f"fuzzing {summary.target} ({summary.version}) with seed {summary.seed} into {summary.folder}"


def finding_line(finding: Finding, summary: Summary) -> str:
    facts = [f"{finding.kind} in {finding.pass_name}", counted(finding.instructions, "instruction")]
    facts += filter(None, [familiarity(finding, summary)])
    return f"{summary.folder / 'findings' / finding.id}: {', '.join(facts)}"


def closing_lines(summary: Summary) -> list[str]:
    lines = [f"{label:<11}{text}" for label, text in figures(summary).items()]
    lines += [f"  {finding_line(f, summary)}, seen {counted(f.count, 'time')}" for f in summary.findings]
    lines += ["note: the same command shrinks the failures that are left"] * bool(summary.unshrunk)
    return lines + [f"note: {warning}" for warning in summary.warnings]
