"""The solver's share of a campaign.

With feedback, each worker keeps an account: other work earns seconds, and the solver spends them. Without
it no clock may choose the programs, so they are taken at a fixed stride that gives about the same share.
"""

from __future__ import annotations

from dataclasses import replace

from loopfuzz.fuzz.campaign.plan import Rules
from loopfuzz.fuzz.campaign.tally import Tally
from loopfuzz.fuzz.check.result import Options, Result, Verdict
from loopfuzz.fuzz.check.trial import judge
from loopfuzz.fuzz.targets.target import Outcome, Target

_SOLVER = Options(timeout=0.4, inputs=0, long_runs=False, polish=False)
_COST = 12
"""About how many programs can be run in the time that the solver takes for one."""

_balance = -0.2
"""It starts with the cost of loading the solver, which a very short campaign is thus spared."""


def is_due(rules: Rules, index: int, tally: Tally) -> bool:
    """Whether this program goes to the solver. `tally` is that of the unit under way."""
    if not rules.solver_share:
        return False
    if rules.feedback and rules.solver_share < 1:
        return _balance > tally.solver_seconds
    stride = max(1, round(_COST * (1 - rules.solver_share) / rules.solver_share))
    return index % stride == stride - 1


def earn(rules: Rules, tally: Tally) -> None:
    global _balance
    # Capped, or a stretch with nothing to solve would be followed by one with nothing else.
    _balance = min(2.0, _balance + rules.solver_share * tally.cpu_seconds - tally.solver_seconds)


def solve(target: Target, outcome: Outcome, tested: Result) -> Result:
    """The solver's verdict, if it is stronger than `tested`."""
    result = judge(target, outcome, _SOLVER).result
    if result.verdict not in (Verdict.PROVED, Verdict.BOUNDED, Verdict.REFUTED):
        return tested
    return replace(
        result, executions=tested.executions, wasted=tested.wasted, entered_loops=tested.entered_loops
    )
