"""Mistakes in hoisting an insertelement past other inserts."""

from __future__ import annotations

from collections.abc import Hashable

from loopfuzz.ir.analysis.loops import Loop
from loopfuzz.ir.instructions import Instruction
from loopfuzz.ir.values import Value
from loopfuzz.passes.licm import Chain, LoopInvariantCodeMotion, is_insert
from loopfuzz.passes.remarks import Licm


class I1(LoopInvariantCodeMotion):
    def collides(self, insert: Instruction, chain: Chain) -> bool:
        return False


class I2(LoopInvariantCodeMotion):
    def collides(self, insert: Instruction, chain: Chain) -> bool:
        return self.lane(insert) == self.lane(chain.highest)


class I3(LoopInvariantCodeMotion):
    def lane(self, insert: Instruction) -> Hashable:
        return insert.operands[2]


class I4(LoopInvariantCodeMotion):
    def bypass_obstacle(self, link: Instruction) -> Licm | None:
        obstacle = super().bypass_obstacle(link)
        return None if obstacle is Licm.VARIABLE_LANE else obstacle


class I5(LoopInvariantCodeMotion):
    def bypass_obstacle(self, link: Instruction) -> Licm | None:
        obstacle = super().bypass_obstacle(link)
        return None if obstacle is Licm.LANE_OUT_OF_RANGE else obstacle


class I6(LoopInvariantCodeMotion):
    def has_other_uses(self, link: Instruction) -> bool:
        return False


class I7(LoopInvariantCodeMotion):
    def is_base(self, vector: Value, loop: Loop) -> bool:
        return super().is_base(vector, loop) or not is_insert(vector)


class I8(LoopInvariantCodeMotion):
    def has_invariant_element(self, insert: Instruction, loop: Loop) -> bool:
        return True


class I9(LoopInvariantCodeMotion):
    def redirect_uses(self, insert: Instruction, chain: Chain) -> None:
        pass
