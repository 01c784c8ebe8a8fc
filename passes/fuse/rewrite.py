"""Joins two loops that may fuse."""

from __future__ import annotations

from loopfuzz.ir.builder import Builder
from loopfuzz.ir.instructions import NO_METADATA, Instruction
from loopfuzz.ir.module import Block
from loopfuzz.ir.values import Value
from loopfuzz.passes.editing import detach, erase_all, insert_all, replace_uses, retarget, use_block
from loopfuzz.passes.fuse.pairs import EntryTest, Pair, latch_of


class Rewrite:
    """Leaves to the caller what is cheaper for many pairs at once: dropping `emptied` and erasing `unused`."""

    def __init__(self, pair: Pair) -> None:
        self.pair = pair
        self.preheader = pair.first.entering[0]
        self.emptied = list(pair.between)
        self.unused: list[Value] = []

    def join_loops(self) -> None:
        pair, first, second = self.pair, self.pair.first, self.pair.second
        if pair.tests:
            self.merge_tests(*pair.tests)
        code = pair.code
        detach(code)
        insert_all(code, self.preheader, -1)
        for phi in pair.phis:
            self.dissolve(phi)
        phis = second.header.phis
        detach(phis)
        for phi in phis:
            retarget(phi, pair.between[-1], self.preheader)
        for phi in first.header.phis:
            retarget(phi, latch_of(first), latch_of(second))
        insert_all(phis, first.header, len(first.header.phis))
        backedge, old = latch_of(second).terminator, latch_of(first).terminator
        retarget(backedge, second.header, first.header)
        backedge.metadata = NO_METADATA  # it made promises about the second loop alone
        self.unused += old.operands
        old.erase()
        Builder(latch_of(first)).jump(second.header)

    def dissolve(self, phi: Instruction) -> None:
        """A phi between the loops has one input."""
        replace_uses(phi, phi.operands[0])
        phi.set_operands(())

    def merge_tests(self, first: EntryTest, second: EntryTest) -> None:
        """The first test skips both loops. The phis that followed the first loop come to follow the second."""
        inside = {*self.pair.second.blocks, self.pair.between[-1], second.exit}
        condition, phis = second.condition, second.block.phis
        if isinstance(condition, Instruction) and condition.block is second.block:
            replace_uses(condition, first.condition)
        for phi in phis:
            replace_uses(phi, phi.incoming(first.exit), lambda user, n: use_block(user, n) in inside)
            replace_uses(phi, phi.incoming(first.block), lambda user, n: use_block(user, n) is second.block)
            retarget(phi, first.exit, second.exit)
        for phi in second.join.phis:
            retarget(phi, second.block, first.block)
        retarget(first.block.terminator, second.block, second.join)
        detach(phis)
        insert_all(phis, second.join, 0)
        erase_all(second.block.instructions)
        self.emptied.append(second.block)
        self.unused += phis

    def merge_blocks(self) -> Block:
        """Append the second loop's old header to the first's old latch, and return the emptied block."""
        latch, header = latch_of(self.pair.first), self.pair.second.header
        latch.instructions.pop()
        insert_all(header.instructions, latch, len(latch.instructions))
        for successor in set(latch.successors):
            for phi in successor.phis:
                retarget(phi, header, latch)
        return header
