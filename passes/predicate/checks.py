"""Decides which conjuncts of a loop's guards can be widened."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from loopfuzz.ir.analysis.loops import Loop
from loopfuzz.ir.analysis.scev.compare import as_op
from loopfuzz.ir.analysis.scev.counts import Test
from loopfuzz.ir.analysis.scev.entry import is_at_most_on_entry
from loopfuzz.ir.analysis.scev.evolution import ScalarEvolution
from loopfuzz.ir.instructions import Instruction, Op
from loopfuzz.ir.types import I1, IntType
from loopfuzz.ir.values import Value
from loopfuzz.passes.expander import Expander
from loopfuzz.passes.predicate.guards import Guard, as_guard
from loopfuzz.passes.remarks import Predicate, Refusal, Subject

_DIRECTIONS = {1: ("ult", "ule", "slt", "sle"), -1: ("ugt", "uge", "sgt", "sge")}


@dataclass(frozen=True, slots=True)
class RangeCheck:
    """A guard's `{GS,+,s} u< GL`, in a loop that goes on while `{LS,+,s} predicate LL`."""

    loop: Loop
    guard: Test
    latch: Test


class CheckFinder:
    """A conjunct is widened for the loop that its counter belongs to, which may be an outer one."""

    def __init__(self, evolution: ScalarEvolution) -> None:
        self.evolution = evolution
        self.notes: list[tuple[Subject, Predicate]] = []
        self._latches: dict[Loop, Test | Predicate] = {}

    def widenable_guards(self) -> list[tuple[Guard, dict[Value, RangeCheck]]]:
        found = [(guard, dict(self._checks(guard, loop))) for guard, loop in self._guards()]
        return [(guard, checks) for guard, checks in found if checks]

    def _guards(self) -> Iterator[tuple[Guard, Loop]]:
        loops = self.evolution.loops
        for block in loops.dominators.order:
            loop = loops.of(block)
            for instruction in block.instructions if loop else ():
                try:
                    if loop and instruction.op in (Op.CALL, Op.BR) and (guard := as_guard(instruction, loop)):
                        yield guard, loop
                except Refusal:
                    self.notes.append((instruction, Predicate.NOT_WIDENABLE))

    def _checks(self, guard: Guard, loop: Loop) -> Iterator[tuple[Value, RangeCheck]]:
        for conjunct in guard.conjuncts:
            found = self.range_check(conjunct, guard.instruction, loop)
            if isinstance(found, RangeCheck):
                yield conjunct, found
            else:
                self.notes.append((as_op(conjunct, Op.ICMP) or guard.instruction, found))

    def range_check(self, conjunct: Value, guard: Instruction, innermost: Loop) -> RangeCheck | Predicate:
        loop: Loop | None = innermost
        while loop and not (test := self.evolution.counts.test(conjunct, True, guard.block, loop)):
            loop = loop.parent
        if not loop or not test or test.predicate != "ult" or not isinstance(test.value.type, IntType):
            return Predicate.NOT_RANGE_CHECK
        if loop not in self._latches:
            self._latches[loop] = self.latch_test(loop)
        latch = self._latches[loop]
        if isinstance(latch, Predicate):
            return latch
        if test.step != latch.step or test.value.type is not latch.value.type:
            return Predicate.OTHER_STEP
        if test.step < 0 and not self.is_one_below(test, latch):
            return Predicate.OFFSET
        if (
            latch.start.may_trap
            or latch.limit.may_trap
            or not all(map(Expander.can_expand, (test.start, test.limit)))
        ):
            return Predicate.UNSAFE_LIMIT
        return RangeCheck(loop, test, latch)

    def latch_test(self, loop: Loop) -> Test | Predicate:
        assert loop.latch
        branch = loop.latch.terminator
        if branch.op is not Op.BR or all(block in loop.blocks for block in branch.blocks):
            return Predicate.LATCH
        test = self.evolution.counts.test(
            branch.operands[0], branch.blocks[0] is loop.header, loop.latch, loop
        )
        if not test or test.value.type is I1:
            return Predicate.LATCH
        if test.predicate == "ne" and test.step == 1:
            if not self.starts_within_limit(test, loop):
                return Predicate.NE_UNPROVED
            self.notes.append((loop.header, Predicate.NE_LATCH))
            return replace(test, predicate="ult")
        return test if test.predicate in _DIRECTIONS.get(test.step, ()) else Predicate.LATCH

    def starts_within_limit(self, latch: Test, loop: Loop) -> bool:
        return is_at_most_on_entry(self.evolution, loop, latch.start, latch.limit)

    def is_one_below(self, guard: Test, latch: Test) -> bool:
        return guard.start is self.evolution.algebra.offset(latch.start, -1)
