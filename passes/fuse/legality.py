"""Decides whether two adjacent loops may fuse."""

from __future__ import annotations

from loopfuzz.ir.analysis.effects import has_side_effects
from loopfuzz.ir.analysis.loops import Loop
from loopfuzz.ir.analysis.scev.expression import Expression
from loopfuzz.ir.instructions import TERMINATORS, Flag, Instruction, Op
from loopfuzz.ir.values import Value
from loopfuzz.passes.fuse.dependence import DependenceTest
from loopfuzz.passes.fuse.pairs import Pair
from loopfuzz.passes.mover import Crossed, Mover
from loopfuzz.passes.remarks import Fuse, Refusal


def _has_effects(instruction: Instruction) -> bool:
    op = instruction.op
    if op is Op.STORE or op in TERMINATORS:
        return Flag.VOLATILE in instruction.flags
    return op is Op.ALLOCA or has_side_effects(instruction)


class Legality:
    def __init__(self, pair: Pair, mover: Mover, dependence: type[DependenceTest]) -> None:
        self.pair = pair
        self.mover = mover
        self.evolution = mover.evolution
        self.dependence = dependence(pair, self.evolution)
        self.inputs = {
            phi: phi.operands[0] for phi in pair.phis
        }  # what each phi between the loops stands for
        if pair.tests:
            self.inputs |= {phi: phi.incoming(pair.between[0]) for phi in pair.tests[0].join.phis}

    def check(self) -> None:
        first, second = self.pair.first, self.pair.second
        if not self.is_same_count(self.backedges(first), self.backedges(second)):
            raise Refusal(first.header, Fuse.COUNTS_DIFFER)
        self.check_uses()
        self.check_code_between()
        self.dependence.check()

    def backedges(self, loop: Loop) -> Expression:
        """The count of a loop which, with all that is inside it, is sure to end and has no effect but stores."""
        loops, counts = self.evolution.loops, self.evolution.counts
        for block in loop.blocks:
            for instruction in filter(_has_effects, block.instructions):
                raise Refusal(instruction, Fuse.EFFECTS)
            inner = loops.of(block)
            if inner and inner.header is block and not counts.backedges(inner):
                raise Refusal(block, Fuse.TRIP_COUNT)
        count = counts.backedges(loop)
        if count is None or any(source in loop.blocks for source, _ in loops.irreducible):
            raise Refusal(loop.header, Fuse.TRIP_COUNT)
        return count

    def is_same_count(self, a: Expression, b: Expression) -> bool:
        bits, resize = max(a.bits, b.bits), self.evolution.algebra.resize
        return resize(a, bits) is resize(b, bits)

    def resolved(self, value: Value) -> Value:
        while isinstance(value, Instruction) and value in self.inputs:
            value = self.inputs[value]
        return value

    def check_uses(self) -> None:
        """The second loop means a final value of the first, and would get the current one."""
        for block in self.pair.second.blocks:
            for instruction in block.instructions:
                if any(self.pair.first.defines(self.resolved(operand)) for operand in instruction.operands):
                    raise Refusal(instruction, Fuse.USES_FIRST)

    def check_code_between(self) -> None:
        first, code = self.pair.first, self.pair.code
        if not code:
            return
        point = first.entering[0].terminator
        crossed = Crossed(first.parent, self.evolution)
        crossed.add_blocks(first.blocks)
        settled = [phi for phi in self.inputs if not first.defines(self.resolved(phi))]
        if self.pair.tests and isinstance(condition := self.pair.tests[1].condition, Instruction):
            settled.append(condition)
        movable = set(self.mover.movable_up(code, point, crossed, settled))
        for instruction in code:
            if instruction not in movable:
                raise Refusal(instruction, Fuse.STUCK_BETWEEN)
