"""Aiming at a patch: what the target makes of a program, beside what an older `opt` makes of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from loopfuzz.fuzz.check.pair import check_input
from loopfuzz.fuzz.check.result import Options, Result, Verdict
from loopfuzz.fuzz.check.trial import judge
from loopfuzz.fuzz.targets.binary import binary_at
from loopfuzz.fuzz.targets.target import FAILURES, Outcome, Status, Target
from loopfuzz.fuzz.targets.unchanged import same_function
from loopfuzz.ir.errors import InputError

_THOROUGH = Options(solver=False, polish=False)
_UNREADABLE = (Status.UNSUPPORTED, Status.UNKNOWN)


class Change(Enum):
    SAME = "same output"
    DIFFERENT = "different output"
    STARTED = "started firing"
    STOPPED = "stopped firing"
    INCOMPARABLE = "not comparable"


@dataclass(frozen=True, slots=True)
class Comparison:
    change: Change
    baseline: Target | None = None
    old: Outcome | None = None

    @property
    def differs(self) -> bool:
        return self.change is not Change.SAME

    def excuses(self, refutation: Result) -> bool:
        """Whether the baseline gets this program wrong too."""
        if not (self.baseline and self.old):
            return False
        results = [judge(self.baseline, self.old, _THOROUGH).result]
        if refutation.witness and self.old.function and self.old.status not in FAILURES:
            input = refutation.witness.input
            results.append(check_input(self.old.source, self.old.function, input, _THOROUGH))
        return any(result.verdict is Verdict.REFUTED for result in results)


class Baseline:
    def __init__(self, target: Target, binary: str) -> None:
        self.release = binary_at(binary).release
        self.target = target.with_binary(binary)
        try:
            assert self.target
            self.target.check()
        except InputError:  # a pass or an option that the patch brings
            self.target = None

    def compare(self, outcomes: Sequence[Outcome]) -> list[Comparison]:
        if not self.target:
            return [Comparison(Change.INCOMPARABLE)] * len(outcomes)
        olds = self.target.transform([outcome.source for outcome in outcomes])
        return [
            Comparison(_change(new, old), self.target, old) for new, old in zip(outcomes, olds, strict=True)
        ]


def _change(new: Outcome, old: Outcome) -> Change:
    if new.status in _UNREADABLE or old.status in _UNREADABLE:
        return Change.INCOMPARABLE
    if new.status is not old.status:
        fired = {
            (Status.UNCHANGED, Status.CHANGED): Change.STARTED,
            (Status.CHANGED, Status.UNCHANGED): Change.STOPPED,
        }
        return fired.get((old.status, new.status), Change.DIFFERENT)
    if new.status is Status.CHANGED and new.function and old.function:
        return Change.SAME if same_function(new.function, old.function) else Change.DIFFERENT
    return Change.SAME
