"""What passes written in Python have in common: they run here, on a copy, and two verifiers judge the result."""

from __future__ import annotations

import signal
import threading
import traceback
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import FrameType

from loopfuzz.fuzz.targets.diagnosis import first_line, verifier_status
from loopfuzz.fuzz.targets.llvm_verifier import llvm_complaint
from loopfuzz.fuzz.targets.target import FAILURES, SECONDS, Outcome, Output, Remark, Status, Target
from loopfuzz.fuzz.targets.unchanged import same_function
from loopfuzz.ir.clone import clone_module, extract
from loopfuzz.ir.errors import Unsupported
from loopfuzz.ir.module import Function, Module
from loopfuzz.ir.text.printer import print_module
from loopfuzz.ir.verify import verify

Work = Callable[[Function, list[Remark]], Function | None]
"""One pass. It adds its remarks to the list, and returns the result, or None if it did nothing."""


class _Overrun(BaseException):
    """Not an Exception, so that a pass does not catch it by accident."""


def _overrun(number: int, frame: FrameType | None) -> None:
    raise _Overrun


@contextmanager
def _cpu_limit(seconds: float) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGVTALRM, _overrun)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)


def _second_opinion(outcomes: list[Outcome]) -> None:
    """Have LLVM verify results that our verifier passed."""
    complaint = llvm_complaint([outcome.function for outcome in outcomes if outcome.function])
    if complaint and len(outcomes) > 1:
        _second_opinion(outcomes[: len(outcomes) // 2])
        _second_opinion(outcomes[len(outcomes) // 2 :])
    elif complaint and not llvm_complaint([outcomes[0].source]):
        (outcome,) = outcomes
        outcome.status, outcome.log = verifier_status(complaint), complaint
        outcome.reason = f"LLVM's verifier: {first_line(complaint)}"


@dataclass(frozen=True)
class InProcessTarget(Target):
    @abstractmethod
    def works(self) -> Sequence[Work]: ...

    def transform(
        self, sources: Sequence[Function], remarks: bool = False, seconds: float = SECONDS
    ) -> list[Outcome]:
        outcomes = [self._apply(source, extract(source), seconds) for source in sources]
        if changed := [outcome for outcome in outcomes if outcome.status is Status.CHANGED]:
            _second_opinion(changed)
        return outcomes

    def _apply(self, source: Function, function: Function, seconds: float) -> Outcome:
        if source.unsupported:
            return Outcome(source, Status.UNSUPPORTED, reason=str(source.unsupported))
        outcome = Outcome(source, Status.UNCHANGED, function)
        said: list[Remark] = []
        works = self.works()
        try:
            with _cpu_limit(seconds):
                self._run(works, outcome, said)
        except _Overrun:
            outcome = Outcome(source, Status.HANG, reason="it does not finish")
        except Unsupported as unsupported:
            outcome = Outcome(source, Status.UNSUPPORTED, reason=str(unsupported))
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            reason = f"{type(error).__name__} in {place.name} ({Path(place.filename).name})"
            outcome = Outcome(source, Status.CRASH, reason=reason, log=traceback.format_exc())
        outcome.remarks = tuple(said)
        return outcome

    def _run(self, works: Sequence[Work], outcome: Outcome, said: list[Remark]) -> None:
        assert outcome.function
        worked = False
        for work in works:
            result = work(outcome.function, said)
            if result is None:
                continue
            worked, outcome.function = True, result
            if problems := verify(result):
                outcome.status = Status.DOMINANCE if problems[0].dominance else Status.INVALID
                outcome.reason = problems[0].message
                return
        if worked and not same_function(outcome.source, outcome.function):
            outcome.status = Status.CHANGED

    def transform_module(self, module: Module, remarks: bool = False) -> Output:
        result = clone_module(module)
        said: list[Remark] = []
        status, reason = Status.CHANGED, ""
        for source in module.definitions:
            outcome = self._apply(source, result.functions[source.name], SECONDS)
            said += outcome.remarks
            if outcome.status in (Status.CRASH, Status.HANG):
                return Output(outcome.status, "", tuple(said), outcome.reason, outcome.log)
            if outcome.function and outcome.function.module is not result:
                for symbol in outcome.function.module.functions.values():
                    if symbol is outcome.function or symbol.name not in result.functions:
                        result.add_function(symbol)
            if outcome.status in FAILURES:
                status, reason = outcome.status, outcome.reason
        return Output(status, print_module(result), tuple(said), reason)
