"""Replaces each range check of a guard by an invariant condition that implies it for all iterations.

FIRST is the check in iteration 0. Counting up, the check can turn false only by stepping onto its limit;
counting down, only by stepping below 0. REST says that the latch leaves before that step.
"""

from __future__ import annotations

from functools import reduce

from loopfuzz.ir.analysis.loops import Loop
from loopfuzz.ir.analysis.scev.compare import FLIPPED
from loopfuzz.ir.analysis.scev.evolution import ScalarEvolution
from loopfuzz.ir.analysis.scev.expression import Expression
from loopfuzz.ir.builder import Builder
from loopfuzz.ir.instructions import Instruction, Op
from loopfuzz.ir.values import Value
from loopfuzz.passes.base import Pass
from loopfuzz.passes.editing import erase_dead
from loopfuzz.passes.expander import Expander
from loopfuzz.passes.predicate.checks import CheckFinder, RangeCheck
from loopfuzz.passes.predicate.guards import Guard
from loopfuzz.passes.remarks import Predicate


class Widening:
    """Builds conditions for one guard. Each piece goes to the preheader if it can, else just before the guard."""

    def __init__(self, guard: Instruction, loop: Loop, expander: Expander) -> None:
        self.guard = guard
        self.loop = loop
        self.expander = expander
        self.evolution = expander.evolution

    def widened(self, check: RangeCheck) -> Value:
        return self.join(self.first(check), self.rest(check))

    def first(self, check: RangeCheck) -> Value:
        return self.compare("ult", check.guard.start, check.guard.limit)

    def rest(self, check: RangeCheck) -> Value:
        algebra, guard, latch = self.evolution.algebra, check.guard, check.latch
        if guard.step > 0:
            bound = algebra.offset(algebra.add(algebra.sub(guard.limit, guard.start), latch.start), -1)
        else:
            bound = algebra.constant(latch.limit.bits, 1)
        return self.compare(self.flipped(latch.predicate), latch.limit, bound)

    def flipped(self, predicate: str) -> str:
        return FLIPPED[predicate]

    def join(self, first: Value, rest: Value) -> Value:
        """The latch's operands may be poison in a run that deoptimises first; a false FIRST must still win."""
        return self.both(first, self.frozen(rest))

    def compare(self, predicate: str, left: Expression, right: Expression) -> Value:
        a, b = (
            self.expander.expand(side, self.point(self.is_safe_in_preheader(side))) for side in (left, right)
        )
        return self.builder_for(a, b).compare(predicate, a, b, "wide.check")

    def frozen(self, value: Value) -> Value:
        return self.builder_for(value).freeze(value)

    def both(self, a: Value, b: Value) -> Value:
        return self.builder_for(a, b).binary(Op.AND, a, b, "wide")

    def builder_for(self, *operands: Value) -> Builder:
        self.expander.builder.move_to(self.point(all(map(self.is_available_in_preheader, operands))))
        return self.expander.builder

    def point(self, in_preheader: bool) -> Instruction:
        return self.loop.entering[0].terminator if in_preheader else self.guard

    def is_available_in_preheader(self, value: Value) -> bool:
        """For an instruction, which needs the value itself."""
        return not self.loop.defines(value)

    def is_safe_in_preheader(self, expression: Expression) -> bool:
        """For an invariant expression, which the expander recomputes. Its opaque values lie outside the loop."""
        return not expression.may_trap


class LoopPredication(Pass):
    def run(self) -> bool:
        evolution = ScalarEvolution(self.function, self.loops)
        finder = self.parts[CheckFinder](evolution)
        guards = finder.widenable_guards()
        for subject, reason in finder.notes:
            self.remark(subject, reason)
        expander = Expander(evolution)
        conditions = [(guard.instruction, self.widen(guard, checks, expander)) for guard, checks in guards]
        expander.builder.commit()
        old = [instruction.operands[0] for instruction, _ in conditions]
        for instruction, condition in conditions:
            instruction.set_operand(0, condition)
        erase_dead(old)
        return bool(guards)

    def widen(self, guard: Guard, checks: dict[Value, RangeCheck], expander: Expander) -> Value:
        instruction, parts = guard.instruction, []
        self.remark(instruction, Predicate.BRANCH_FORM if guard.widenable else Predicate.INTRINSIC_FORM)
        for conjunct, check in checks.items():
            assert isinstance(conjunct, Instruction)
            parts.append(self.parts[Widening](instruction, check.loop, expander).widened(check))
            self.remark(conjunct, Predicate.WIDENED_UP if check.guard.step > 0 else Predicate.WIDENED_DOWN)
            if check.loop.defines(parts[-1]):
                self.remark(conjunct, Predicate.AT_GUARD)
        parts += [conjunct for conjunct in guard.conjuncts if conjunct not in checks]
        innermost = self.loops.of(instruction.block)
        assert innermost
        both = self.parts[Widening](instruction, innermost, expander).both
        return reduce(both, [*parts, guard.widenable] if guard.widenable else parts)
