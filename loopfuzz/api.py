"""The Python API. `check` and `reduce` run in the caller's process; `run_campaign` starts workers."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from loopfuzz.cases import File, one_function
from loopfuzz.fuzz.check.pair import check_pair
from loopfuzz.fuzz.check.result import Options, Result
from loopfuzz.fuzz.check.trial import Trial, judge
from loopfuzz.fuzz.targets.choose import choose_target, default_targets
from loopfuzz.fuzz.targets.python import Python, UserPass
from loopfuzz.fuzz.targets.target import Target
from loopfuzz.ir.clone import extract
from loopfuzz.ir.errors import InputError
from loopfuzz.ir.module import Function, Module
from loopfuzz.ir.text.parser import parse_module
from loopfuzz.ir.verify import require_valid

if TYPE_CHECKING:
    from loopfuzz.fuzz.campaign.summary import Summary
    from loopfuzz.fuzz.triage.finding import Finding

Program = Function | Module | str | Path
"""A function; or a module, its text or its file, if that defines just one."""
Transformation = Target | UserPass
"""What `make_target` gives, or a Python function that changes the `Function` that it is given."""

_DEFAULTS = Options()


def parse(ir: str | Path) -> Module:
    """A string is IR text, and a path names a `.ll` or `.bc` file."""
    return parse_module(ir, "<string>") if isinstance(ir, str) else File.at(ir).read()


def make_target(
    *,
    builtin: str | None = None,
    plant: str | None = None,
    python: str | None = None,
    llvm: str | None = None,
    opt: str | None = None,
) -> Target:
    """The target that the command line's flags of the same names choose."""
    target = choose_target(builtin, plant, python, llvm, opt)
    if target is None:
        raise InputError("name a target: builtin, plant, python, llvm or opt")
    return target


def check(source: Program, target: Program | Transformation, options: Options = _DEFAULTS) -> Result:
    """Whether `target`, or what it makes of `source`, refines `source`. Neither is changed."""
    if isinstance(target, Program):
        return check_pair(source_function(source), as_function(target), options)
    return try_on(source, target, options).result


def reduce(
    source: Program, target: Transformation, seconds: float = 60, options: Options = _DEFAULTS
) -> Finding:
    """The smallest reproducer found in `seconds` of CPU time. Raises InputError if the target does not fail."""
    from loopfuzz.fuzz.triage.investigate import investigate
    from loopfuzz.reducing import failing_trial

    trial = failing_trial([extract(source_function(source))], _as_target(target), options)
    return investigate(trial, seconds=seconds)


def run_campaign(
    target: Transformation | None = None,
    *,
    seconds: float | None = None,
    count: int | None = None,
    max_findings: int | None = None,
    seed: int | None = None,
    profile: str = "",
    jobs: int | None = None,
    out: Path | str | None = None,
    shrink: bool = True,
    corpus: Sequence[Path | str] = (),
    baseline: str | None = None,
    known: Path | str | None = None,
    feedback: bool | None = None,
    solver_share: float = 0.15,
    cluster: str | None = None,
) -> Summary:
    """As `loopfuzz fuzz`. Without `out`, nothing is left on disk: each finding holds its own files."""
    import warnings
    from tempfile import TemporaryDirectory

    from loopfuzz.fuzz.campaign.coordinator import Campaign, Observer
    from loopfuzz.fuzz.campaign.corpus import load_corpus
    from loopfuzz.fuzz.campaign.plan import Limits, Plan, wants_feedback
    from loopfuzz.fuzz.campaign.pool import make_pool
    from loopfuzz.fuzz.campaign.store import open_store

    if (seconds, count, max_findings, out) == (None, None, None, None):
        raise InputError("a campaign needs a limit (seconds, count or max_findings) or a folder (out)")
    started, chosen = time.process_time(), _as_target(target) if target else None
    if isinstance(chosen, Python) and chosen.given and not cluster:
        chosen = replace(chosen, given=_Inherited(chosen.given))
    plan = Plan(
        targets=(chosen,) if chosen else default_targets(),
        profiles=tuple(filter(None, profile.split(","))),
        corpus=load_corpus([Path(path) for path in corpus], warnings.warn),
        seed=seed,
        feedback=wants_feedback(feedback, seed, count),
        solver_share=solver_share,
        shrink=shrink,
        baseline=baseline,
        known=Path(known) if known else None,
    )
    with (
        TemporaryDirectory(prefix="loopfuzz-") as scratch,
        open_store(Path(out or scratch)) as store,
        closing(make_pool(jobs, cluster=cluster)) as pool,
    ):
        return Campaign(plan, Limits(seconds, count, max_findings), store, pool, Observer()).run(started)


def as_function(program: Program) -> Function:
    if isinstance(program, Function):
        return program
    return one_function(program if isinstance(program, Module) else parse(program))


def source_function(program: Program) -> Function:
    function = as_function(program)
    if not function.unsupported:
        require_valid(function)
    return function


def try_on(source: Program, transformation: Transformation, options: Options) -> Trial:
    target = _as_target(transformation)
    (outcome,) = target.transform([extract(source_function(source))], remarks=True)
    return judge(target, outcome, options)


def _as_target(transformation: Transformation) -> Target:
    return transformation if isinstance(transformation, Target) else Python.of(transformation)


class _Inherited:
    """A function that pickles as its place in a table which forked workers inherit, so a closure will do."""

    def __init__(self, function: UserPass) -> None:
        self.__wrapped__ = function
        _inherited[id(self)] = self

    def __call__(self, function: Function) -> object:
        return self.__wrapped__(function)

    def __reduce__(self) -> tuple[Callable[[int], _Inherited], tuple[int]]:
        return _inherit, (id(self),)


_inherited: dict[int, _Inherited] = {}


def _inherit(key: int) -> _Inherited:
    return _inherited[key]
