"""A campaign as tables in a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from loopfuzz.fuzz.campaign.summary import Summary
from loopfuzz.fuzz.report.figures import duration, familiarity, figures, percent, remark_counts

_NUMBERS = ("programs", "changed", "size", "seen", "first")


def print_tables(summary: Summary) -> None:
    console, tally = Console(markup=False, highlight=False, emoji=False), summary.tally
    if not console.is_terminal:
        console.width = 200
    console.print(" ".join(filter(None, (str(summary.folder), summary.target))), style="bold", soft_wrap=True)
    for label, text in figures(summary).items():
        console.print(f"{label:<11}{text}", soft_wrap=True)
    for warning in summary.warnings:
        console.print(f"note: {warning}", style="yellow", soft_wrap=True)
    passes = ((name, f"{n:,}", percent(tally.fired[name], n)) for name, n in tally.tried.most_common())
    _print(console, ("pass", "programs", "changed"), passes)
    remarks = ((remark.key, f"{remark.programs:,}", remark.text) for remark in remark_counts(tally))
    _print(console, ("path or refusal", "programs", ""), remarks)
    _print(console, ("no answer", "programs"), ((why, f"{n:,}") for why, n in tally.reasons.most_common(10)))
    faults = ((fault.what, f"{fault.count:,}", fault.program) for fault in summary.faults)
    _print(console, ("fault in loopfuzz", "seen", "first on"), faults)
    findings = (
        (
            f.id,
            f.kind,
            f.pass_name,
            f.instructions,
            f"{f.count:,}",
            duration(f.first_seen_seconds),
            familiarity(f, summary),
        )
        for f in summary.findings
    )
    _print(console, ("finding", "kind", "pass", "size", "seen", "first", ""), findings)


def _print(console: Console, headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    columns = (
        Column(name, justify="right" if name in _NUMBERS else "left", overflow="fold") for name in headers
    )
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    if table.rows:
        console.print()
        console.print(table)
