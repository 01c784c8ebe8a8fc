"""A campaign's numbers in words, the same for the terminal and the HTML page."""

from __future__ import annotations

from dataclasses import dataclass

from loopfuzz.fuzz.campaign.summary import Summary
from loopfuzz.fuzz.campaign.tally import Tally
from loopfuzz.fuzz.check.result import Verdict
from loopfuzz.fuzz.triage.finding import Finding
from loopfuzz.passes.catalog import REMARKS


@dataclass(frozen=True, slots=True)
class RemarkCount:
    key: str
    programs: int
    text: str = ""


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}h{minutes:02}m" if hours else f"{minutes}m{rest:02}s" if minutes else f"{seconds:.1f}s"


def percent(part: float, whole: float) -> str:
    return f"{part / whole:.0%}" if whole else "0%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def figures(summary: Summary) -> dict[str, str]:
    tally = summary.tally
    inputs, cpu = tally.executions + tally.wasted_executions, tally.cpu_seconds
    rows = {
        "programs": f"{tally.programs:,} in {duration(summary.seconds)}: {tally.programs / (summary.seconds or 1):,.0f}"
        f" a second, {tally.programs / (cpu or 1):,.0f} a CPU-second",
        "changed": f"{tally.changed:,} ({percent(tally.changed, tally.programs)}), run {tally.executions:,} times",
        "verdicts": ", ".join(f"{tally.verdicts[v]:,} {v}" for v in Verdict if tally.verdicts[v]),
        "baseline": ", ".join(f"{count:,} {change}" for change, count in tally.baseline.most_common()),
        "wasted": f"{percent(tally.wasted_executions, inputs)} of inputs (UB or cut short), "
        f"{percent(tally.wasted_programs, tally.programs)} of programs (no answer, or no loop entered)",
        "CPU time": f"{duration(cpu)}: solver {percent(tally.solver_seconds, cpu)}, "
        f"shrinking {percent(tally.triage_seconds, cpu)}",
        "own faults": f"{tally.faults:,}, none counted as a finding" if tally.faults else "",
        "findings": findings_line(summary),
    }
    return {label: text for label, text in rows.items() if text and (tally.programs or label == "findings")}


def findings_line(summary: Summary) -> str:
    extras = [f"{len(summary.known)} of them known"] * bool(summary.known)
    extras += [f"{counted(summary.unshrunk, 'failure')} not yet shrunk"] * bool(summary.unshrunk)
    return ", ".join([str(len(summary.findings)), *extras])


def familiarity(finding: Finding, summary: Summary) -> str:
    if finding.id in summary.known:
        return f"known: {summary.known[finding.id]}"
    return f"resembles {finding.resembles}" if finding.resembles else ""


def remark_counts(tally: Tally) -> list[RemarkCount]:
    """Every path and refusal of those of our passes that ran, unreached ones too, and whatever LLVM said."""
    ran = {name for arm in tally.tried for name in arm.split(",")} & {
        key.split(".")[0] for key in tally.remarks
    }
    ours = {
        reason.key: ("refused: " * reason.refusal + reason.text)
        for name, reasons in REMARKS.items()
        for reason in reasons
        if name in ran and any(other.key in tally.remarks for other in reasons)
    }
    keys = [*ours, *sorted(tally.remarks.keys() - ours.keys())]
    return [RemarkCount(key, tally.remarks[key], ours.get(key, "")) for key in keys]
