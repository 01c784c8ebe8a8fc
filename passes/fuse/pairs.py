"""Finds the loop that directly follows another, and what lies between the two."""

from __future__ import annotations

from dataclasses import dataclass

from loopfuzz.ir.analysis.loops import Loop, Loops
from loopfuzz.ir.instructions import Instruction, Op
from loopfuzz.ir.module import Block
from loopfuzz.ir.values import Value
from loopfuzz.passes.remarks import Fuse, Refusal


@dataclass(frozen=True, slots=True)
class EntryTest:
    """A branch that enters a loop, or else skips to `join`, where the loop's exit block leads as well."""

    block: Block
    exit: Block
    join: Block
    enters_on: bool

    @property
    def condition(self) -> Value:
        return self.block.terminator.operands[0]


@dataclass(frozen=True, slots=True)
class Pair:
    first: Loop
    second: Loop
    between: list[Block]
    """The first loop's exit block and, under entry tests, the second's preheader."""
    tests: tuple[EntryTest, EntryTest] | None = None

    @property
    def phis(self) -> list[Instruction]:
        return [phi for block in self.between for phi in block.phis]

    @property
    def code(self) -> list[Instruction]:
        return [i for block in self.between for i in block.instructions[:-1] if i.op is not Op.PHI]


def latch_of(loop: Loop) -> Block:
    assert loop.latch
    return loop.latch


def exit_block(loop: Loop) -> Block:
    exits = loop.exit_edges
    if len(exits) != 1 or exits[0][0] is not loop.latch:
        raise Refusal(loop.header, Fuse.SIDE_EXIT)
    return exits[0][1]


def _entry_test(loop: Loop, loops: Loops) -> EntryTest | None:
    preheader, exit = loop.entering[0], exit_block(loop)
    sources = loops.predecessors[preheader]
    if len(sources) != 1 or len(exit.successors) != 1:
        return None
    branch, join = sources[0].terminator, exit.successors[0]
    if (
        branch.op is not Op.BR
        or set(branch.blocks) != {preheader, join}
        or len(loops.predecessors[join]) != 2
    ):
        return None
    return EntryTest(sources[0], exit, join, branch.blocks[0] is preheader)


def _is_same_test(first: EntryTest, second: EntryTest) -> bool:
    a, b = first.condition, second.condition
    if isinstance(a, Instruction) and isinstance(b, Instruction) and a.op is b.op is Op.ICMP:
        same = (a.predicate, a.operands, a.flags) == (b.predicate, b.operands, b.flags)
    else:
        same = a == b
    return same and first.enters_on == second.enters_on


def _loop_after(preheader: Block, sibling: Loop, loops: Loops) -> Loop | None:
    following = loops.of(preheader.successors[0]) if len(preheader.successors) == 1 else None
    if following and following.entering == [preheader] and following.parent is sibling.parent:
        return following
    return None


def pair_from(first: Loop, loops: Loops) -> Pair:
    middle = exit_block(first)
    if second := _loop_after(middle, first, loops):
        exit_block(second)
        return Pair(first, second, [middle])
    test = _entry_test(first, loops)
    for preheader in test.join.successors if test else ():
        second = _loop_after(preheader, first, loops)
        other = _entry_test(second, loops) if second else None
        if test and second and other and other.block is test.join:
            if not _is_same_test(test, other):
                raise Refusal(first.header, Fuse.GUARDS_DIFFER)
            if all(i.op is Op.PHI or i is other.condition for i in other.block.instructions[:-1]):
                return Pair(first, second, [middle, preheader], (test, other))
    raise Refusal(first.header, Fuse.NOT_ADJACENT)
