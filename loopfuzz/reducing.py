"""Shrinks a user's file in a worker. Each improvement goes to a file, so that no ending loses the best."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from loopfuzz.cases import File, Selection
from loopfuzz.fuzz.check.result import Options
from loopfuzz.fuzz.check.trial import Trial, judge
from loopfuzz.fuzz.report.results import describe
from loopfuzz.fuzz.shrink.order import instruction_count
from loopfuzz.fuzz.shrink.reduce import reduce_trial, reduce_with_script
from loopfuzz.fuzz.targets.target import Target
from loopfuzz.ir.errors import InputError
from loopfuzz.ir.module import Function, Module
from loopfuzz.ir.text.printer import print_module
from loopfuzz.ir.verify import require_valid


@dataclass(frozen=True, slots=True)
class Reduced:
    text: str
    before: int
    after: int
    """Numbers of instructions."""
    account: str = ""
    """The target that is left, and how it fails."""

    def save(self, path: Path) -> None:
        draft = path.with_suffix(".new")
        draft.write_text(json.dumps(asdict(self)), encoding="utf-8")
        draft.replace(path)

    @staticmethod
    def load(path: Path) -> Reduced:
        return Reduced(**json.loads(path.read_bytes()))


def failing_trial(functions: Sequence[Function], target: Target, options: Options) -> Trial:
    """The first function that the target gets wrong. The solver is asked only if running shows none."""
    for function in functions:
        if not function.unsupported:
            require_valid(function)
    outcomes = target.transform(functions, remarks=True)
    verdicts = []
    for solver in sorted({False, options.solver}):
        for outcome in outcomes:
            trial = judge(target, outcome, replace(options, solver=solver))
            if trial.failed:
                return trial
            verdicts.append(trial.result)
    if not functions:
        raise InputError("no such function to reduce")
    verdict = f" ({describe(verdicts[-1]).splitlines()[0]})" if len(functions) == 1 else ""
    raise InputError(
        f"nothing to reduce: {target.command} does not fail on it{verdict}", functions[0].module.file
    )


def reduce_file(
    file: File, selection: Selection, judge_by: Target | Path, seconds: float | None, best: Path
) -> None:
    """`judge_by` is a target, or a script that says whether a file is interesting."""
    module = file.read()
    before = _size(module)

    def keep_module(smaller: Module) -> None:
        Reduced(print_module(smaller), before, _size(smaller)).save(best)

    def keep_trial(trial: Trial) -> None:
        text = print_module(trial.source.module, trial.target.release)
        account = f"{trial.target.command}: {describe(trial.result)}"
        Reduced(text, before, _size(trial.source.module), account).save(best)

    if isinstance(judge_by, Path):
        keep_module(reduce_with_script(module, judge_by, seconds, keep_module))
    else:
        keep_trial(trial := failing_trial(selection.of(module), judge_by, Options()))
        keep_trial(reduce_trial(trial, seconds, keep_trial))


def _size(module: Module) -> int:
    return sum(map(instruction_count, module.definitions))
