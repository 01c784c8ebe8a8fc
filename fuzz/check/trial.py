"""Runs a batch of programs through a target and judges each result."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from loopfuzz.fuzz.check.pair import check_pair
from loopfuzz.fuzz.check.result import Kind, Options, Result, Verdict
from loopfuzz.fuzz.targets.target import FAILURES, SECONDS, Outcome, Status, Target
from loopfuzz.ir.module import Function


@dataclass(frozen=True, slots=True)
class Trial:
    target: Target
    outcome: Outcome
    result: Result

    @property
    def source(self) -> Function:
        return self.outcome.source

    @property
    def failed(self) -> bool:
        return self.result.verdict is Verdict.REFUTED


def judge(target: Target, outcome: Outcome, options: Options) -> Trial:
    if outcome.status in FAILURES:
        return Trial(target, outcome, Result(Verdict.REFUTED, Kind(outcome.status), outcome.reason))
    if outcome.status is not Status.CHANGED or outcome.function is None:
        return Trial(target, outcome, Result(Verdict(outcome.status), reason=outcome.reason))
    result = check_pair(outcome.source, outcome.function, replace(options, predication=target.predication))
    if result.kind in (Kind.DOMINANCE, Kind.INVALID) and target.verifies:
        result = Result(Verdict.UNKNOWN, reason=f"our verifier rejects what LLVM's accepts: {result.reason}")
    return Trial(target, outcome, result)


def run_trials(
    target: Target,
    sources: Sequence[Function],
    options: Options | Callable[[int], Options],
    remarks: bool = False,
    seconds: float = SECONDS,
) -> Iterator[Trial]:
    """One trial for each source, in order. All are transformed first; each is checked when it is asked for.

    `options` may be a function of the source's position.
    """
    for index, outcome in enumerate(target.transform(sources, remarks, seconds)):
        yield judge(target, outcome, options if isinstance(options, Options) else options(index))
