"""Mistakes in loop fusion and in the code mover."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from loopfuzz.ir.analysis.loops import Loop
from loopfuzz.ir.analysis.memory import Access, Extent, accessed_type
from loopfuzz.ir.analysis.scev.expression import Expression
from loopfuzz.ir.instructions import Instruction
from loopfuzz.passes.canonical import Funnel
from loopfuzz.passes.editing import place_blocks
from loopfuzz.passes.fuse.dependence import DependenceTest
from loopfuzz.passes.fuse.legality import Legality
from loopfuzz.passes.fuse.rewrite import Rewrite
from loopfuzz.passes.mover import Crossed, Mover


class F1(DependenceTest):
    def is_tested(self, access: Access) -> bool:
        return access.writes


class F2(DependenceTest):
    def keeps_order(self, first: Extent, second: Access, stride: int) -> bool:
        return super().keeps_order(first, second, abs(stride))


class F3(DependenceTest):
    def keeps_order(self, first: Extent, second: Access, stride: int) -> bool:
        return (not stride and first.lows == [second.low]) or super().keeps_order(first, second, stride)


class F4(DependenceTest):
    def access(self, instruction: Instruction, loop: Loop) -> Access:
        access = super().access(instruction, loop)
        if access.origin is None:
            return access
        return replace(
            access, high=access.high - self.evolution.layout.store_size(accessed_type(instruction)) + 1
        )


class F5(Legality):
    def check_uses(self) -> None:
        pass


class F6(Legality):
    def is_same_count(self, a: Expression, b: Expression) -> bool:
        return True


class F7(Rewrite):
    def dissolve(self, phi: Instruction) -> None:
        """The phi goes above the first loop with the other code, into a block where a phi may stand."""
        header = self.pair.first.header
        above = Funnel([self.preheader], header, "above").block
        place_blocks(header.function, [(above, header)])
        above.insert(0, phi).blocks = [self.preheader]
        self.preheader = above


class F8(Mover):
    def overlaps(self, instruction: Instruction, crossed: Crossed) -> bool:
        return False


class F9(Mover):
    def uses_follow(
        self, instruction: Instruction, point: Instruction, moved: Collection[Instruction]
    ) -> bool:
        return True
