"""What tests of a transformation need: programs, and an assertion."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal

from loopfuzz.api import Program, Transformation, check, try_on
from loopfuzz.fuzz.campaign.seeds import require_profile
from loopfuzz.fuzz.check.result import Options, Result, Verdict
from loopfuzz.fuzz.check.trial import Trial
from loopfuzz.fuzz.generate import generate
from loopfuzz.fuzz.report.results import describe, satisfies
from loopfuzz.ir.text.printer import print_module

_QUICK = Options(solver=False, inputs=36, polish=False)
_SHRINK_SECONDS = 20.0


def given_programs(
    profile: str = "mixed", examples: int = 500, **overrides: Any
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Hypothesis's `given` for a parameter called `program`, with settings that suit `assert_refines`.

    Hypothesis draws only a seed and does not shrink: our shrinker works on the IR, and is far quicker.
    """
    from hypothesis import Phase, given, settings, strategies

    require_profile(profile)
    drawn = strategies.integers(0, 1 << 48).map(lambda seed: generate(seed, profile))
    suited: dict[str, Any] = {
        "max_examples": examples,
        "deadline": None,
        "phases": (Phase.explicit, Phase.reuse, Phase.generate),
        "report_multiple_bugs": False,
    }
    return lambda test: settings(**suited | overrides)(given(program=drawn)(test))


def assert_refines(
    source: Program,
    target: Program | Transformation,
    require: Literal["bounded", "proved"] | None = None,
    options: Options | None = None,
) -> Result:
    """Fail unless `target`, or what it makes of `source`, refines `source`.

    A given pair goes to the solver. A transformation, which is usually tried on many programs, does so only
    with `require`; its failure comes with the smallest reproducer. No answer is a failure too, except that
    Hypothesis is told to draw another program when nothing was required.
    """
    __tracebackhide__ = True
    if isinstance(target, Program):
        trial, result = None, check(source, target, options or Options())
    else:
        trial = try_on(source, target, options or (Options() if require else _QUICK))
        result = trial.result
    if result.verdict is Verdict.UNCHANGED or satisfies(result.verdict, require):
        return result
    hypothesis = sys.modules.get("hypothesis")
    hypothesis = hypothesis if hypothesis and hypothesis.currently_in_test_context() else None
    if result.verdict is not Verdict.REFUTED:
        if hypothesis and not require:
            hypothesis.reject()
        raise AssertionError(f"wanted {require or 'tested'} or better, but the verdict is {describe(result)}")
    if trial and hypothesis:  # it calls a failing test many times, and shows the notes of the last alone
        hypothesis.note(_Reproducer(trial))
        raise AssertionError(describe(replace(result, witness=None)))
    raise AssertionError(repr(_Reproducer(trial)) if trial else describe(result))


class _Reproducer:
    """Shrinks when it is shown."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial

    def __repr__(self) -> str:
        from loopfuzz.fuzz.shrink.reduce import reduce_trial

        trial = reduce_trial(self.trial, _SHRINK_SECONDS)
        parts = [describe(trial.result), f"; smallest source\n{print_module(trial.source.module)}"]
        if trial.outcome.function:
            parts.append(f"; after {trial.target.name}\n{print_module(trial.outcome.function.module)}")
        return "\n\n".join(part.rstrip() for part in (*parts, trial.outcome.log) if part)
