"""Runs of siblings, which fuse one by one if they are few and two by two if they are many."""

import pytest

from bench.pass_scaling import HEAD, TAIL, many_loops, many_nests
from loopfuzz.fuzz.check.pair import check_pair
from loopfuzz.fuzz.check.result import Options, Verdict
from loopfuzz.ir.analysis.loops import Loops
from loopfuzz.ir.clone import extract
from loopfuzz.ir.text.parser import parse_function
from loopfuzz.passes.pipeline import run_pass


@pytest.mark.parametrize("count", [3, 8, 21])
@pytest.mark.parametrize(("shape", "depth"), [(many_loops, 1), (many_nests, 2)])
def test_a_whole_run_becomes_one_nest(shape, depth, count):
    source = parse_function(HEAD + shape(count) + TAIL)
    target = extract(source)
    run_pass(target, "fuse")
    assert len(Loops(target).all) == depth
    assert (
        check_pair(source, target, Options(solver=False, long_runs=False, inputs=36)).verdict
        is Verdict.TESTED
    )
