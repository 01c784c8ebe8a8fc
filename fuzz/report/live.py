"""A campaign's figures, kept up to date in a terminal."""

from __future__ import annotations

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from loopfuzz.fuzz.campaign.plan import Limits
from loopfuzz.fuzz.campaign.summary import Summary
from loopfuzz.fuzz.report.figures import duration, figures
from loopfuzz.fuzz.report.plain import LogView, opening


class LiveView(LogView):
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._live = Live(
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )

    def progress(self, summary: Summary, seconds_left: float | None) -> None:
        if not self._live.is_started:
            self.say(opening(summary))
            self._live.start()
        grid = Table.grid(padding=(0, 2))
        grid.add_column(style="bold", no_wrap=True)
        for label, text in figures(summary).items():
            grid.add_row(label, Text(text, "bold red" if label == "findings" and summary.failed else ""))
        self._live.update(Group(self._bar(summary, seconds_left), grid), refresh=True)

    def _bar(self, summary: Summary, seconds_left: float | None) -> Table | Text:
        """Progress toward whichever limit will be reached first."""
        ends, programs = [], summary.tally.programs
        if seconds_left is not None and self._limits.seconds:
            ends.append((seconds_left, 1 - seconds_left / self._limits.seconds))
        if self._limits.count and programs:
            ends.append(
                (summary.seconds * max(0, self._limits.count / programs - 1), programs / self._limits.count)
            )
        if not ends:
            return Text("Ctrl-C stops; the same command resumes", "dim")
        left, done = min(ends)
        row = Table.grid(padding=(0, 2))
        row.add_row(ProgressBar(1, done, width=50), f"{duration(left)} left")
        return row

    def say(self, line: str) -> None:
        self._live.console.print(Text(line), soft_wrap=True)

    def close(self) -> None:
        self._live.stop()
