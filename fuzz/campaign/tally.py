"""What a stretch of fuzzing did, in numbers that add up."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, fields
from typing import Any

from loopfuzz.fuzz.check.result import Result, Verdict

_MOST_KEYS = 2000


@dataclass(slots=True)
class Tally:
    programs: int = 0
    instructions: int = 0
    changed: int = 0
    executions: int = 0
    wasted_executions: int = 0
    """Inputs that showed nothing: the source had UB, or a run was cut short."""
    wasted_programs: int = 0
    """Changed programs that got no answer, or none that went round a loop."""
    solver_programs: int = 0
    native_programs: int = 0
    faults: int = 0
    cpu_seconds: float = 0.0
    solver_seconds: float = 0.0
    triage_seconds: float = 0.0
    verdicts: Counter[str] = field(default_factory=Counter)
    reasons: Counter[str] = field(default_factory=Counter)
    """Why programs were `unsupported` or `unknown`."""
    remarks: Counter[str] = field(default_factory=Counter)
    """How many programs reached each path and each refusal of a pass."""
    tried: Counter[str] = field(default_factory=Counter)
    """Programs for each pass or family of pipelines; `fired` counts those that it changed."""
    fired: Counter[str] = field(default_factory=Counter)
    baseline: Counter[str] = field(default_factory=Counter)
    """How the target's output compared with the baseline's."""

    def add(self, other: Tally) -> None:
        for name in _FIELDS:
            mine, theirs = getattr(self, name), getattr(other, name)
            if not isinstance(mine, Counter):
                setattr(self, name, mine + theirs)
            elif len(mine) < _MOST_KEYS:
                mine.update(theirs)
            else:  # a night of ever new messages must not grow the state without end
                mine.update({key: count for key, count in theirs.items() if key in mine})

    def count(self, result: Result) -> None:
        """Enter one program's final result."""
        self.verdicts[result.verdict.value] += 1
        self.executions += result.executions
        self.wasted_executions += result.wasted
        if result.verdict in (Verdict.UNSUPPORTED, Verdict.UNKNOWN):
            self.reasons[result.reason.partition(" (line ")[0][:200]] += 1
        answered = result.verdict in (Verdict.UNCHANGED, Verdict.REFUTED, Verdict.PROVED, Verdict.BOUNDED)
        self.wasted_programs += not (answered or result.entered_loops)

    def to_json(self) -> dict[str, Any]:
        return {name: _plain(getattr(self, name)) for name in _FIELDS}

    @staticmethod
    def from_json(data: dict[str, Any]) -> Tally:
        known = {name: data[name] for name in _FIELDS if name in data}
        return Tally(**{name: Counter(v) if isinstance(v, dict) else v for name, v in known.items()})  # type: ignore[arg-type]


def _plain(value: float | Counter[str]) -> object:
    return dict(sorted(value.items())) if isinstance(value, Counter) else round(value, 3)


_FIELDS = tuple(entry.name for entry in fields(Tally))
