"""Backedge counts against a plain simulation of every 3-bit loop, and expressions in LLVM's notation."""

import operator
from functools import reduce
from itertools import product

import pytest

from loopfuzz.ir.analysis.loops import Loops
from loopfuzz.ir.analysis.scev.evolution import ScalarEvolution
from loopfuzz.ir.analysis.scev.expression import Kind
from loopfuzz.ir.text.parser import parse_function

BITS = 3
SIZE = 1 << BITS
PREDICATES = ["eq", "ne", *(sign + test for sign in "us" for test in ("lt", "le", "gt", "ge"))]


def signed(number, bits=BITS):
    return number - (number >> bits - 1 << bits)


def evolution_of(text):
    function = parse_function(text)
    return ScalarEvolution(function, Loops(function))


def evaluate(expression, inputs):
    kind, bits = expression.kind, expression.bits
    values = [evaluate(operand, inputs) for operand in expression.operands]
    if kind in (Kind.CONSTANT, Kind.OPAQUE):
        return (expression.number if kind is Kind.CONSTANT else inputs[expression.value.name]) % (1 << bits)
    if kind in (Kind.SMIN, Kind.SMAX, Kind.SEXT):
        values = [signed(value, expression.operands[0].bits) for value in values]
    combine = {Kind.ADD: operator.add, Kind.MUL: operator.mul, Kind.UDIV: operator.floordiv}
    return reduce(combine.get(kind, max if kind in (Kind.UMAX, Kind.SMAX) else min), values) % (1 << bits)


def simulate(start, limit, step, flag, predicate, tested):
    """The number of backedges taken, "UB", or "endless"."""
    read = signed if predicate[0] == "s" else int
    holds, counter = getattr(operator, predicate[-2:]), start
    for backedges in range(2 * SIZE + 1):
        wraps = {"": False, "nuw": counter is not None and counter + step >= SIZE}
        wraps["nsw"] = counter is not None and not -SIZE // 2 <= signed(counter) + signed(step) < SIZE // 2
        following = None if counter is None or wraps[flag] else (counter + step) % SIZE
        seen = following if tested == "next" else counter
        if seen is None:
            return "UB"
        if not holds(read(seen), read(limit)):
            return backedges
        counter = following
    return "endless"


@pytest.mark.parametrize("predicate", PREDICATES)
def test_a_count_is_right_whenever_the_loop_has_no_ub(predicate):
    counted = 0
    operands = ("%s", "0", "1", "4", "7"), ("%n", "%low", "0", "3", "6")
    for step, flag, tested, start, limit in product(
        range(1, SIZE), ("", "nuw", "nsw"), ("i", "next"), *operands
    ):
        evolution = evolution_of(f"""
            define void @f(i3 %s, i3 %n) {{
            entry:
              %low = and i3 %n, 3
              br label %loop
            loop:
              %i = phi i3 [ {start}, %entry ], [ %next, %loop ]
              %next = add {flag} i3 %i, {step}
              %more = icmp {predicate} i3 %{tested}, {limit}
              br i1 %more, label %loop, label %exit
            exit:
              ret void
            }}""")
        (loop,) = evolution.loops.all
        count, most = evolution.counts.backedges(loop), evolution.counts.max_backedges(loop)
        counted += count is not None
        for s, n in (
            product(range(SIZE if start == "%s" else 1), range(SIZE if "%" in limit else 1)) if count else ()
        ):
            values = {"%s": s, "%n": n, "%low": n & 3}
            first, last = (values[text] if text in values else int(text) for text in (start, limit))
            expected = simulate(first, last, step, flag, predicate, tested)
            if expected != "UB":
                assert evaluate(count, {"s": s, "n": n}) == expected, (step, flag, tested, first, last, count)
                assert most is None or expected <= most
    assert counted >= 100


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("%r = sub i8 %a, %b", "((-1 * %b) + %a)"),
        ("%t = shl i8 %a, 2\n%r = add i8 %t, %a", "(5 * %a)"),
        ("%r = and i8 %a, 7", "(zext i3 (trunc i8 %a to i3) to i8)"),
        ("%t = mul i8 %i, %a\n%r = add i8 %t, 3", "{3,+,%a}<%loop>"),
        ("%r = zext i8 %next to i16", "{1,+,1}<%loop>"),
        ("%t = add nsw i8 %a, 1\n%r = sext i8 %t to i16", "(1 + (sext i8 %a to i16))"),
        ("%t = icmp sgt i8 %a, %b\n%r = select i1 %t, i8 %b, i8 %a", "(%a smin %b)"),
        ("%t = add i8 %a, undef\n%r = sub i8 %t, %t", "%r"),
    ],
)
def test_notation(code, expected):
    evolution = evolution_of(f"""
        define void @f(i8 %a, i8 %b) {{
        entry:
          br label %loop
        loop:
          %i = phi i8 [ 0, %entry ], [ %next, %loop ]
          %next = add i8 %i, 1
          {code}
          %more = icmp ult i8 %next, %b
          br i1 %more, label %loop, label %exit
        exit:
          ret void
        }}""")
    (value,) = (i for i in evolution.function.instructions() if i.name == "r")
    assert str(evolution.of(value)) == expected
