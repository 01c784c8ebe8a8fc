"""Fusion puts the second loop's iteration j before the first's iterations i > j. No access may notice."""

from __future__ import annotations

from dataclasses import replace

from loopfuzz.ir.analysis.effects import reads_memory, writes_memory
from loopfuzz.ir.analysis.loops import Loop
from loopfuzz.ir.analysis.memory import Access, Accesses, Extent, footprint
from loopfuzz.ir.analysis.scev.evolution import ScalarEvolution
from loopfuzz.ir.instructions import Instruction
from loopfuzz.passes.fuse.pairs import Pair, latch_of
from loopfuzz.passes.remarks import Fuse, Refusal


class DependenceTest:
    def __init__(self, pair: Pair, evolution: ScalarEvolution) -> None:
        self.pair = pair
        self.evolution = evolution

    def check(self) -> None:
        first, second = self.accesses(self.pair.first), self.accesses(self.pair.second)
        earlier, longest = Accesses(), self.longest_safe_stride(first, second)
        for access in filter(self.is_tested, first):
            earlier.add(access)
        for access in second:
            rivals, stride = earlier.rivals(access), self.stride(access)
            if rivals is None or (rivals and abs(stride) > longest):
                raise Refusal(access.instruction, Fuse.MAY_ALIAS)
            if not all(self.keeps_order(extent, access, stride) for extent in rivals):
                raise Refusal(access.instruction, Fuse.DEPENDENCE)

    def accesses(self, loop: Loop) -> list[Access]:
        instructions = (instruction for block in loop.blocks for instruction in block.instructions)
        return [self.access(i, loop) for i in instructions if reads_memory(i) or writes_memory(i)]

    def access(self, instruction: Instruction, loop: Loop) -> Access:
        """Origins are given as recurrences of the first loop, so that those of the two loops compare."""
        access = footprint(instruction, loop, self.evolution)
        origin = access.origin
        if origin is None or origin.is_invariant(loop):
            return access
        if origin.constant_step(loop) is None:
            return replace(access, origin=None)
        start, step = origin.operands
        return replace(access, origin=self.evolution.algebra.recurrence(start, step, self.pair.first))

    def stride(self, access: Access) -> int:
        return (access.origin and access.origin.constant_step(self.pair.first)) or 0

    def longest_safe_stride(self, first: list[Access], second: list[Access]) -> int:
        """Addresses cannot wrap if the loops are short, or if every iteration strides as far inside one object."""
        evolution, pair = self.evolution, self.pair
        backedges = evolution.counts.max_backedges(pair.first)
        strides = [0 if backedges is None else (1 << evolution.layout.index_bits() - 1) // (backedges + 1)]
        for loop, accesses in ((pair.first, first), (pair.second, second)):
            for access in accesses:
                if evolution.loops.dominators.dominates(access.instruction.block, latch_of(loop)):
                    strides.append(abs(self.stride(access)))
        return max(strides)

    def is_tested(self, access: Access) -> bool:
        """Whether an access of the first loop matters: a load does too, since the second may overwrite it."""
        return True

    def keeps_order(self, first: Extent, second: Access, stride: int) -> bool:
        if stride > 0:
            return first.lows[0] + stride >= second.high
        if stride < 0:
            return first.highs[-1] + stride <= second.low
        return not first.overlaps(second.low, second.high)
