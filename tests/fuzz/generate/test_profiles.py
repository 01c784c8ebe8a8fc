"""The profiles of our own passes reach what they are for."""

from collections import Counter
from random import Random

import pytest

from loopfuzz.fuzz.check.pair import check_pair
from loopfuzz.fuzz.check.result import Options
from loopfuzz.fuzz.check.trial import judge
from loopfuzz.fuzz.generate import generate
from loopfuzz.fuzz.targets.builtin import Builtin
from loopfuzz.fuzz.targets.unchanged import same_function
from loopfuzz.ir.analysis.loops import Loops
from loopfuzz.ir.clone import extract
from loopfuzz.passes.catalog import PASSES, PLANTED, REMARKS, vary
from loopfuzz.passes.pipeline import run_passes

QUICK = Options(solver=False, long_runs=False, inputs=36, polish=False)


@pytest.mark.parametrize("name", PASSES)
def test_a_pass_changes_its_profile_and_takes_every_path(name):
    wanted, reached, changed = {reason.key for reason in REMARKS[name]}, Counter(), []
    for seed in range(5000):
        outcome = run_passes(generate(seed, name), vary([name], seed))
        changed.append(outcome.changed)
        reached.update(remark.reason.key for remark in outcome.remarks)
        if seed >= 400 and wanted <= reached.keys():
            break
    assert wanted - reached.keys() == set()
    assert sum(changed) >= 0.4 * len(changed)


def is_found(bug, seed):
    """Only outputs that the bug alters are checked, which keeps the test quick."""
    name = PLANTED[bug].pass_name
    planted = Builtin((name,), (bug,)).draw(Random(seed))
    source = generate(seed, name)
    (wrong,) = planted.transform([source])
    (right,) = Builtin(planted.passes).transform([source])
    if wrong.status is right.status and (not wrong.function or same_function(wrong.function, right.function)):
        return False
    if not judge(planted, wrong, QUICK).failed:
        return False
    assert not judge(planted, right, QUICK).failed
    return True


@pytest.mark.parametrize("bug", PLANTED)
def test_each_planted_bug_is_found(bug):
    assert any(is_found(bug, seed) for seed in range(4000))


def test_most_programs_go_round_their_loops_without_ub():
    functions = [f for seed in range(250) if Loops(f := generate(seed, "llvm")).all]
    good = sum(check_pair(f, extract(f), QUICK).entered_loops for f in functions)
    assert good >= 0.88 * len(functions)
