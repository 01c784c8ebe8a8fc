"""Checks cases in workers, so that time and memory are bounded and no crash reaches the caller."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from itertools import count
from typing import TYPE_CHECKING
from urllib.parse import quote

from loopfuzz.cases import Case, Selection
from loopfuzz.fuzz.campaign.pool import Pool
from loopfuzz.fuzz.campaign.worker import Cause, Died, Worker, step
from loopfuzz.fuzz.check.pair import check_pair
from loopfuzz.fuzz.check.result import Options, Result, Verdict
from loopfuzz.ir.errors import InputError
from loopfuzz.ir.module import Function
from loopfuzz.ir.verify import require_valid

if TYPE_CHECKING:
    from loopfuzz.fuzz.targets.target import Outcome, Target
    from loopfuzz.fuzz.triage.finding import Finding

_GRACE = 1.0
"""Seconds past the time-out at which a check that has not stopped by itself is killed."""
_LOADING_SECONDS = 600.0
_keys = count()


@dataclass(frozen=True, slots=True)
class Question:
    options: Options = field(default_factory=Options)
    selection: Selection = field(default_factory=Selection)
    target: Target | None = None
    findings: bool = False
    """Whether each refutation is to come with a finding."""


@dataclass(frozen=True, slots=True)
class Checked:
    case: str
    function: str
    result: Result
    finding: Finding | None = None


Answer = Checked | InputError


def check_cases(cases: Sequence[Case], question: Question, pool: Pool) -> Iterator[Answer]:
    """The answers in order. Many cases are spread over the workers; of a few, the functions are."""
    if question.findings:  # a worker that was forked in the middle of this import could never finish it
        import_module("loopfuzz.fuzz.triage.investigate")
    checkers = [_Checker(next(_keys), case, question) for case in cases]
    if len(cases) >= 4 * pool.size:
        for future in [pool.submit(checker.check_all) for checker in checkers]:
            yield from future.result()
        return
    loads = [pool.submit(checker.load) for checker in checkers]
    work = [
        names if isinstance(names, InputError) else [pool.submit(partial(checker.check, n)) for n in names]
        for checker, names in zip(checkers, (load.result() for load in loads), strict=True)
    ]
    for futures in work:
        yield from [futures] if isinstance(futures, InputError) else (future.result() for future in futures)


@dataclass(frozen=True, slots=True)
class _Checker:
    """One case, as seen from outside the workers. Each worker keeps the case that it loaded last."""

    key: int
    case: Case
    question: Question

    def check_all(self, worker: Worker) -> list[Answer]:
        names = self.load(worker)
        return [names] if isinstance(names, InputError) else [self.check(name, worker) for name in names]

    def load(self, worker: Worker) -> list[str] | InputError:
        try:
            return worker.call(_load, self)
        except InputError as error:
            return error
        except Exception as error:
            if worker.closed:
                raise
            return InputError(f"cannot be loaded: {_fault(error)}", self.case.source.name)

    def check(self, name: str, worker: Worker) -> Answer:
        started = time.monotonic()
        try:
            checked = worker.call(_check, self.key, name)
            if checked is None:
                worker.call(_load, self)
                checked = worker.call(_check, self.key, name)
        except InputError as error:
            return error
        except Exception as error:
            if worker.closed:
                raise
            checked = Checked(self.case.name, name, self._after(error))
        assert checked
        seconds = checked.result.seconds or time.monotonic() - started
        return replace(checked, result=replace(checked.result, seconds=seconds))

    def _after(self, error: Exception) -> Result:
        if isinstance(error, Died) and error.step == "transforming" and error.cause is not Cause.DEADLINE:
            from loopfuzz.fuzz.campaign.deaths import blame_death

            if blamed := blame_death(error, self.question.target):
                return blamed
        return Result(Verdict.UNKNOWN, reason=_fault(error))


def _fault(error: Exception) -> str:
    return str(error) if isinstance(error, Died) else f"a fault in loopfuzz: {type(error).__name__}: {error}"


@dataclass(slots=True)
class _Loaded:
    checker: _Checker
    pairs: dict[str, tuple[Function, Function | None]]
    outcomes: dict[str, Outcome]


_loaded: _Loaded | None = None


def _load(checker: _Checker) -> list[str]:
    global _loaded
    step("loading", cpu=_LOADING_SECONDS)
    case, question = checker.case, checker.question
    module, selection = case.source.read(), question.selection
    outcomes: dict[str, Outcome] = {}
    pairs: list[tuple[Function, Function | None]]
    if question.target:
        pairs = [(function, None) for function in selection.of(module)]
        if question.target.opt_arguments is not None:  # LLVM is far quicker on all of them at once
            valid = [function for function, _ in pairs if _is_valid(function)]
            transformed = question.target.transform(valid, seconds=question.options.timeout)
            outcomes = {function.name: outcome for function, outcome in zip(valid, transformed, strict=True)}
    else:
        pairs = selection.pairs(module, case.target.read() if case.target else None)
    if not pairs and not case.optional:
        raise InputError(_lack(case, question), case.source.name)
    _loaded = _Loaded(checker, {source.name: (source, target) for source, target in pairs}, outcomes)
    return list(_loaded.pairs)


def _is_valid(function: Function) -> bool:
    try:
        _require_valid(function)
    except InputError:
        return False
    return True


def _require_valid(function: Function) -> None:
    if not function.unsupported:
        require_valid(function)


def _lack(case: Case, question: Question) -> str:
    selection = question.selection
    if names := selection.only or (case.target and selection.source_name and (selection.source_name,)):
        return f"nothing to check for @{', @'.join(names)}"
    if case.target or question.target:
        return "defines no function"
    pair = f"@{selection.source_name or 'src'} and @{selection.target_name or 'tgt'}"
    return f"does not define both {pair}; give a second file, or a target such as --llvm O2"


def _check(key: int, name: str) -> Checked | None:
    """None if this worker has not loaded the case."""
    if not _loaded or _loaded.checker.key != key:
        return None
    case, question = _loaded.checker.case, _loaded.checker.question
    source, target = _loaded.pairs[name]
    _require_valid(source)
    options = question.options
    if options.dump_smt:
        folder = options.dump_smt / quote(f"{case.name}@{name}", safe="@")[-200:].lstrip(".")
        folder.mkdir(parents=True, exist_ok=True)
        options = replace(options, dump_smt=folder)
    if question.target:
        return Checked(case.name, name, *_judge(question, source, _loaded.outcomes.get(name), options))
    step("checking", wall=options.timeout + _GRACE)
    if target is None:
        assert case.target
        wanted = question.selection.target_name or name
        return Checked(
            case.name, name, Result(Verdict.UNKNOWN, reason=f"{case.target.name} does not define @{wanted}")
        )
    result = check_pair(source, target, options)
    if not (question.findings and result.verdict is Verdict.REFUTED):
        return Checked(case.name, name, result)
    step("writing a finding", cpu=_LOADING_SECONDS)
    from loopfuzz.fuzz.triage.investigate import pair_finding

    return Checked(case.name, name, result, pair_finding(source, target, result))


def _judge(
    question: Question, source: Function, outcome: Outcome | None, options: Options
) -> tuple[Result, Finding | None]:
    from loopfuzz.fuzz.check.trial import judge
    from loopfuzz.fuzz.targets.target import SECONDS, Status

    assert question.target
    step("transforming", wall=2 * (options.timeout + _GRACE))
    outcome = outcome or question.target.transform([source], seconds=options.timeout)[0]
    patience = max(SECONDS, sum(len(block.instructions) for block in source.blocks) / 100)
    if outcome.status is Status.HANG and options.timeout < patience:  # it may be no more than slow
        return Result(Verdict.UNKNOWN, reason=f"the target takes more than {options.timeout:g} s"), None
    step("checking", wall=options.timeout + _GRACE)
    trial = judge(question.target, outcome, options)
    if not (question.findings and trial.failed):
        return trial.result, None
    step("shrinking", cpu=_LOADING_SECONDS)
    from loopfuzz.fuzz.triage.investigate import investigate

    return trial.result, investigate(trial, seconds=options.timeout)
