"""Precision is asked only where its premise holds: elsewhere a correct widening deoptimises needlessly."""

import pytest

from loopfuzz.fuzz.check.pair import check_pair
from loopfuzz.fuzz.check.precision import precision_premise
from loopfuzz.fuzz.check.result import Kind, Options, Verdict
from loopfuzz.ir.clone import extract
from loopfuzz.ir.text.parser import parse_function
from loopfuzz.ir.verify import verify
from loopfuzz.passes.pipeline import run_pass

OPTIONS = Options(predication=True, solver=False, long_runs=False, inputs=400)


def guarded_loop(step=1, predicate="ult", top="br label %check"):
    return parse_function(f"""
        define void @f(i4 noundef %from, i4 noundef %len, i4 noundef %n) {{
        entry:
          br label %loop
        loop:
          %i = phi i4 [ %from, %entry ], [ %next, %latch ]
          %next = add i4 %i, {step}
          %early = icmp ult i4 %i, 2
          {top}
        check:
          %inside = icmp ult i4 %next, %len
          call void (i1, ...) @llvm.experimental.guard(i1 %inside) [ "deopt"(i4 %i) ]
          br label %latch
        latch:
          %more = icmp {predicate} i4 %i, %n
          br i1 %more, label %loop, label %done
        done:
          ret void
        }}
        declare void @llvm.experimental.guard(i1, ...)
        declare void @unknown()""")


def verdict_on(source, planted=()):
    target = extract(source)
    assert run_pass(target, "predicate", planted).changed
    result = check_pair(source, target, OPTIONS)
    return result.verdict, result.kind


@pytest.mark.parametrize(
    "shape",
    [
        *({"predicate": predicate} for predicate in ("ult", "ule", "slt", "sle")),
        *({"step": -1, "predicate": predicate} for predicate in ("ugt", "uge", "sgt", "sge")),
        {"top": "br i1 %early, label %check, label %done"},
        {"top": "br i1 %early, label %check, label %latch"},
    ],
    ids=str,
)
def test_a_correct_widening_passes_and_a_guard_that_always_fails_does_not(shape):
    source = guarded_loop(**shape)
    assert not verify(precision_premise(source))
    assert verdict_on(source) == (Verdict.TESTED, None)
    assert verdict_on(source, ["P9"]) == (Verdict.REFUTED, Kind.DEOPT)


@pytest.mark.parametrize("shape", [{"step": 2}, {"top": "call void @unknown()\nbr label %check"}], ids=str)
def test_there_is_no_premise_without_a_widened_loop_that_is_sure_to_end(shape):
    assert precision_premise(guarded_loop(**shape)) is None
