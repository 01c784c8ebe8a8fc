"""Mistakes in loop predication."""

from __future__ import annotations

from loopfuzz.ir.analysis.loops import Loop
from loopfuzz.ir.analysis.scev.counts import Test
from loopfuzz.ir.analysis.scev.expression import Expression
from loopfuzz.ir.values import FALSE, TRUE, Value
from loopfuzz.passes.predicate.checks import CheckFinder, RangeCheck
from loopfuzz.passes.predicate.predication import Widening


class P1(Widening):
    def first(self, check: RangeCheck) -> Value:
        return TRUE


class P2(Widening):
    def flipped(self, predicate: str) -> str:
        return predicate


class P3(CheckFinder):
    def is_one_below(self, guard: Test, latch: Test) -> bool:
        return True


class P4(CheckFinder):
    def starts_within_limit(self, latch: Test, loop: Loop) -> bool:
        return True


class P5(Widening):
    def frozen(self, value: Value) -> Value:
        return value


class P6(Widening):
    def join(self, first: Value, rest: Value) -> Value:
        return self.frozen(self.both(first, rest))


class P7(Widening):
    def is_available_in_preheader(self, value: Value) -> bool:
        return self.evolution.of(value).is_invariant(self.loop)


class P8(Widening):
    def is_safe_in_preheader(self, expression: Expression) -> bool:
        return True


class P9(Widening):
    def widened(self, check: RangeCheck) -> Value:
        return FALSE
