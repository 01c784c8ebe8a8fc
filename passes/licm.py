"""Loop-invariant code motion, with the rule that hoists an insertelement past other inserts.

Inserts into different lanes commute. So an insert of an invariant element can go to the bottom of its chain,
where its vector operand is invariant too, and from there out of the loop.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace

from loopfuzz.ir.analysis.effects import can_trap, has_side_effects, reads_memory
from loopfuzz.ir.analysis.loops import Loop
from loopfuzz.ir.instructions import Instruction, Op
from loopfuzz.ir.types import VectorType
from loopfuzz.ir.values import ConstInt, Value
from loopfuzz.passes.base import Pass
from loopfuzz.passes.editing import insert_all, replace_uses
from loopfuzz.passes.remarks import Licm


@dataclass(frozen=True, slots=True)
class Chain:
    """The inserts between some insert and its base, all of which may be bypassed."""

    lowest: Instruction
    highest: Instruction
    lanes: set[Hashable]
    """Shared with the chain that extends this one: a link has one use, so there is only one such chain."""


def is_insert(value: Value) -> bool:
    return isinstance(value, Instruction) and value.op is Op.INSERTELEMENT


def lane_obstacle(insert: Instruction) -> Licm | None:
    index = insert.operands[2]
    assert isinstance(insert.type, VectorType)
    if not isinstance(index, ConstInt):
        return Licm.VARIABLE_LANE
    return Licm.LANE_OUT_OF_RANGE if index.value >= insert.type.count else None


def drop_ub_annotations(call: Instruction) -> None:
    """Where it runs speculatively, a call must not turn poison into UB."""
    if site := call.site:
        result, *arguments = (
            {name: text for name, text in given.items() if name != "noundef"}
            for given in (site.result_attributes, *site.argument_attributes)
        )
        call.site = replace(
            site, result_attributes=result, argument_attributes=tuple(arguments), attributes={}
        )
        call.metadata = {kind: node for kind, node in call.metadata.items() if kind != "noundef"}


class LoopInvariantCodeMotion(Pass):
    def run(self) -> bool:
        changed = False
        for loop in reversed(self.loops.all):
            changed |= self.hoist_from(loop)
        return changed

    def hoist_from(self, loop: Loop) -> bool:
        """Inner loops have been visited, and what is still in them cannot leave this loop either."""
        preheader, hoisted = loop.preheader, []
        assert preheader
        below: dict[Value, Chain | Licm] = {}
        for block in loop.blocks:
            if self.loops.of(block) is not loop:
                continue
            staying = []
            for instruction in block.instructions[:-1]:
                if instruction.op is not Op.PHI and self.leaves(instruction, loop, below):
                    instruction.block = preheader
                    hoisted.append(instruction)
                else:
                    staying.append(instruction)
            block.instructions[:-1] = staying
        insert_all(hoisted, preheader, -1)
        return bool(hoisted)

    def leaves(self, instruction: Instruction, loop: Loop, below: dict[Value, Chain | Licm]) -> bool:
        """Decide whether an instruction goes to the preheader, and if so make it fit to go."""
        if not any(map(loop.defines, instruction.operands)):
            return self.speculate(instruction)
        if instruction.op is not Op.INSERTELEMENT or self.is_base(instruction.operands[0], loop):
            return False
        chain = below[instruction] = self.chain_below(instruction, loop, below)
        if not self.has_invariant_element(instruction, loop):
            return False
        if lane_obstacle(instruction):
            self.remark(instruction, Licm.OWN_LANE)
        elif isinstance(chain, Licm):
            self.remark(instruction, chain)
        elif self.collides(instruction, chain):
            self.remark(instruction, Licm.SAME_LANE)
        else:
            self.move_to_base(instruction, chain)
            self.remark(instruction, Licm.INSERT_HOISTED)
            return True
        return False

    def speculate(self, instruction: Instruction) -> bool:
        if has_side_effects(instruction) or reads_memory(instruction):
            self.remark(instruction, Licm.EFFECTS)
            return False
        if can_trap(instruction, annotations=False):
            self.remark(instruction, Licm.MAY_TRAP)
            return False
        drop_ub_annotations(instruction)
        self.remark(instruction, Licm.HOISTED)
        return True

    def chain_below(self, insert: Instruction, loop: Loop, below: dict[Value, Chain | Licm]) -> Chain | Licm:
        """Extend by one link what is known from the visit to that link, so that no chain is walked twice."""
        link = insert.operands[0]
        if not isinstance(link, Instruction) or not is_insert(link):
            return Licm.NO_BASE
        if link.block is not insert.block:
            return Licm.OTHER_BLOCK
        if self.has_other_uses(link):
            return Licm.OTHER_USE
        if obstacle := self.bypass_obstacle(link):
            return obstacle
        rest = Chain(link, link, set()) if self.is_base(link.operands[0], loop) else below[link]
        if isinstance(rest, Licm):
            return rest
        rest.lanes.add(self.lane(link))
        return Chain(rest.lowest, link, rest.lanes)

    def is_base(self, vector: Value, loop: Loop) -> bool:
        return not loop.defines(vector)

    def has_invariant_element(self, insert: Instruction, loop: Loop) -> bool:
        return not loop.defines(insert.operands[1])

    def has_other_uses(self, link: Instruction) -> bool:
        """A bypassed insert changes in the hoisted lane, which nobody else may see."""
        return len(link.users) > 1

    def bypass_obstacle(self, link: Instruction) -> Licm | None:
        """An index that is out of range poisons the lanes written before it."""
        return lane_obstacle(link)

    def lane(self, insert: Instruction) -> Hashable:
        index = insert.operands[2]
        return index.value if isinstance(index, ConstInt) else index

    def collides(self, insert: Instruction, chain: Chain) -> bool:
        return self.lane(insert) in chain.lanes

    def move_to_base(self, insert: Instruction, chain: Chain) -> None:
        self.redirect_uses(insert, chain)
        insert.set_operand(0, chain.lowest.operands[0])
        chain.lowest.set_operand(0, insert)

    def redirect_uses(self, insert: Instruction, chain: Chain) -> None:
        replace_uses(insert, chain.highest)
