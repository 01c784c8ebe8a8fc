"""Correct passes refine their input, change nothing when they refuse, and planted bugs are found."""

import pytest

from loopfuzz.fuzz.check.pair import check_pair
from loopfuzz.fuzz.check.result import Options, Verdict
from loopfuzz.fuzz.generate import generate
from loopfuzz.ir.analysis.loops import Loops
from loopfuzz.ir.clone import extract
from loopfuzz.ir.errors import InputError
from loopfuzz.ir.text.printer import print_function
from loopfuzz.ir.verify import verify
from loopfuzz.passes.canonical import CanonicalForm
from loopfuzz.passes.catalog import PASSES, PLANTED, check_names, vary
from loopfuzz.passes.pipeline import run_pass
from tests.passes.tangled import tangled


def after(source, name, planted=()):
    target = extract(source)
    changed = run_pass(target, name, planted).changed
    assert changed or (print_function(target), verify(target)) == (print_function(source), [])
    return target if changed else None


def is_refuted(source, target, name):
    options = Options(solver=False, long_runs=False, inputs=48, polish=False, predication=name == "predicate")
    return check_pair(source, target, options).verdict is Verdict.REFUTED


@pytest.mark.parametrize("name", PASSES)
def test_a_pass_is_sound_on_its_profile(name):
    changed = 0
    for seed in range(100):
        source = generate(seed, name)
        if target := after(source, *vary([name], seed)):
            changed += 1
            assert not is_refuted(source, target, name), seed
    assert changed >= 25


@pytest.mark.parametrize("name", ["licm", "vectorize", "scev-expand"])
def test_a_pass_is_sound_on_tangled_control_flow(name):
    changed = 0
    for seed in range(150):
        source = tangled(seed)
        if target := after(source, *vary([name], seed)):
            changed += 1
            assert not is_refuted(source, target, name), seed
    assert changed


def test_canonical_form_is_reached_and_can_be_taken_back():
    for seed in range(400):
        function = tangled(seed)
        before = print_function(function)
        form = CanonicalForm(function)
        assert not verify(function)
        loops = Loops(function)
        for loop in loops.all:
            assert loop.preheader
            assert loop.latch
            assert all(
                source in loop.blocks for _, exit in loop.exit_edges for source in loops.predecessors[exit]
            )
        form.undo()
        assert (print_function(function), verify(function)) == (before, [])


@pytest.mark.parametrize("bug", PLANTED)
def test_a_planted_bug_is_found(bug):
    name = PLANTED[bug].pass_name
    for seed in range(5000):
        source, (spelling,) = generate(seed, name), vary([name], seed)
        wrong, right = extract(source), extract(source)
        if run_pass(wrong, spelling, [bug]).changed:
            run_pass(right, spelling)
            if print_function(wrong) != print_function(right) and is_refuted(source, wrong, name):
                assert not is_refuted(source, right, name)
                return
    pytest.fail("not found")


@pytest.mark.parametrize("name", PASSES)
def test_all_bugs_of_a_pass_can_be_active_at_once(name):
    for seed in range(60):
        function = generate(seed, name)
        run_pass(function, name, PLANTED)
        assert print_function(function)


@pytest.mark.parametrize(
    ("names", "planted", "cause"),
    [
        (["unroll"], [], "unknown pass 'unroll'"),
        (["vectorize:1"], [], "unknown option '1'"),
        (["licm:2"], [], "it has none"),
        (["licm"], ["X1"], "unknown planted bug"),
        (["licm"], ["F1"], "not among the passes"),
    ],
)
def test_a_bad_name_is_turned_away(names, planted, cause):
    with pytest.raises(InputError, match=cause):
        check_names(names, planted)
