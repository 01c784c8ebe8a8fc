"""Verdicts on narrow programs, held against running every input and every choice."""

from collections import Counter

import pytest

from loopfuzz.fuzz.check.pair import check_pair
from loopfuzz.fuzz.check.result import Options, Result, Verdict
from loopfuzz.ir.text.parser import parse_module
from tests.narrow import contradiction, program_and_mutant


def pair(seed):
    return [parse_module(text).functions["f"] for text in program_and_mutant(seed)]


@pytest.mark.parametrize(
    "options", [Options(solver=False, inputs=48), Options(inputs=0, timeout=1)], ids=["runs", "solver"]
)
def test_verdicts_agree_with_exhaustive_runs(options):
    verdicts = Counter()
    for seed in range(60):
        source, target = pair(seed)
        result = check_pair(source, target, options)
        assert contradiction(source, target, result) is None, seed
        verdicts[result.verdict] += 1
    assert verdicts[Verdict.REFUTED] >= 10
    assert verdicts[Verdict.PROVED if options.solver else Verdict.TESTED] >= 10


def test_the_oracle_sees_through_wrong_verdicts():
    caught = Counter()
    for seed in range(40):
        source, target = pair(seed)
        result = check_pair(source, target, Options(solver=False, inputs=48))
        if result.verdict is Verdict.REFUTED:
            caught["pairs"] += 1
            caught["proof"] += bool(contradiction(source, target, Result(Verdict.PROVED)))
            caught["alarm"] += bool(contradiction(source, source, result))
    assert caught["alarm"] >= caught["proof"] > 0.6 * caught["pairs"]
