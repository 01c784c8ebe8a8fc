from random import Random

import pytest

from loopfuzz.fuzz.check.result import Options, Verdict
from loopfuzz.fuzz.check.trial import run_trials
from loopfuzz.fuzz.targets.builtin import Builtin
from loopfuzz.fuzz.targets.choose import choose_target
from loopfuzz.fuzz.targets.python import Python
from loopfuzz.fuzz.targets.target import Status
from loopfuzz.fuzz.targets.unchanged import same_function
from loopfuzz.ir.text.parser import parse_function
from loopfuzz.ir.text.printer import print_module
from loopfuzz.passes.catalog import PASSES
from tests.fuzz.targets.support import LOOP, loop


def named(function, name):
    return next(instruction for instruction in function.instructions() if instruction.name == name)


def hoist_the_address(function):
    named(function, "cell").move_before(function.entry.terminator)


def contradict_itself(function):
    function.attributes = {"noinline": "", "alwaysinline": ""}


def spin(function):
    while True:
        pass


@pytest.mark.parametrize(
    ("user_pass", "status", "reason"),
    [
        (lambda function: None, Status.UNCHANGED, ""),
        (lambda function: print_module(function.module).replace("mul", "add"), Status.CHANGED, ""),
        (hoist_the_address, Status.DOMINANCE, "does not dominate its use `%cell ="),
        (contradict_itself, Status.INVALID, "LLVM's verifier"),
        (lambda function: 1 // 0, Status.CRASH, "ZeroDivisionError"),
        (spin, Status.HANG, "does not finish"),
    ],
)
def test_a_python_pass(user_pass, status, reason):
    source = loop()
    (outcome,) = Python.of(user_pass).transform([source], seconds=0.1)
    assert outcome.status is status
    assert reason in outcome.reason
    assert print_module(source.module) == print_module(loop().module)


def test_trials_judge_each_program():
    target = Python.of(
        lambda function: print_module(function.module).replace("%k, 2", "%k, 1").replace("mul", "shl")
    )
    trials = run_trials(
        target, [loop(2), loop(3)], Options(solver=False, inputs=16, long_runs=False, polish=False)
    )
    assert [trial.result.verdict for trial in trials] == [Verdict.TESTED, Verdict.REFUTED]


def test_our_passes_give_remarks():
    (outcome,) = choose_target(builtin="licm").transform([loop()])
    assert outcome.status is Status.CHANGED
    assert "licm.hoisted" in [remark.key for remark in outcome.remarks if remark.applied]


def test_a_mixed_target_draws_single_passes_and_sequences():
    drawn = [Builtin(PASSES, mixed=True).draw(Random(seed)) for seed in range(60)]
    assert {target.name for target in drawn} > set(PASSES)
    assert {target.name for target in drawn if target.predication} == {"predicate"}


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("%invariant", "%other", True),
        ("[ 0, %entry ], [ %next, %loop ]", "[ %next, %loop ], [ 0, %entry ]", True),
        ("exit:\n", "exit:\n%copy = phi i64 [ %i, %loop ]\n", True),
        ("%cell, align 4", "%cell", True),
        ("%cell, align 4", "%cell, align 8", False),
        ("add nuw", "add nsw", False),
        ("ult i64 %next", "ult i64 %i", False),
        ("label %loop, label %exit", "label %exit, label %loop", False),
        ("ptr %p,  ", "ptr noalias %p,", False),
        ("@g, align 4", "@g, align 4, !noundef !{}", False),
        ("global i32 7", "global i32 8", False),
    ],
)
def test_what_counts_as_unchanged(old, new, same):
    text = LOOP.format(number=3).replace("(ptr %p,", "(ptr %p,  ")
    assert old in text
    assert same_function(parse_function(text), parse_function(text.replace(old, new))) is same
