"""Edits in bulk. Each rebuilds a list once, where editing one instruction at a time would be quadratic."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable

from loopfuzz.ir.analysis.effects import has_side_effects
from loopfuzz.ir.instructions import Instruction, Op
from loopfuzz.ir.module import Block, Function
from loopfuzz.ir.values import Local, Value


def retarget(instruction: Instruction, old: Block, new: Block) -> None:
    """Change a terminator's successor, or a phi's incoming block."""
    instruction.blocks = [new if block is old else block for block in instruction.blocks]


def use_block(user: Instruction, index: int) -> Block:
    """Where an operand is used. A phi uses it at the end of the incoming block."""
    return user.blocks[index] if user.op is Op.PHI else user.block


def replace_uses(old: Local, new: Value, where: Callable[[Instruction, int], bool] | None = None) -> None:
    """Redirect all uses of `old`, or those for whose user and operand index `where` holds."""
    users, old.users = dict.fromkeys(old.users), []
    for user in users:
        for index, operand in enumerate(user.operands):
            if operand is old:
                user.operands[index] = value = new if where is None or where(user, index) else old
                if isinstance(value, Local):
                    value.users.append(user)


def detach(instructions: Iterable[Instruction]) -> None:
    """Take instructions out of their blocks."""
    gone = set(instructions)
    for block in {instruction.block for instruction in gone}:
        block.instructions = [instruction for instruction in block.instructions if instruction not in gone]


def insert_all(instructions: list[Instruction], block: Block, index: int) -> None:
    """Put instructions that are in no block's list before position `index`; -1 is the terminator."""
    for instruction in instructions:
        instruction.block = block
    block.instructions[index:index] = instructions


def erase_all(instructions: Iterable[Instruction]) -> None:
    gone = set(instructions)
    for value in {operand for user in gone for operand in user.operands if isinstance(operand, Local)}:
        value.users = [user for user in value.users if user not in gone]
    for instruction in gone:
        instruction.operands = []
    detach(gone)


def erase_dead(candidates: Iterable[Value]) -> None:
    """Erase those that are unused and have no side effect, and then whatever only they used."""
    dead: set[Instruction] = set()
    lost: Counter[Instruction] = Counter()
    work = [value for value in candidates if isinstance(value, Instruction)]
    while work:
        value = work.pop()
        if value not in dead and len(value.users) == lost[value] and not has_side_effects(value):
            dead.add(value)
            operands = [operand for operand in value.operands if isinstance(operand, Instruction)]
            lost.update(operands)
            work += operands
    erase_all(dead)


def place_blocks(function: Function, placements: Iterable[tuple[Block, Block]]) -> None:
    """Put each new block before its partner, which may be new as well. The old list is left as it was."""
    ahead: dict[Block, list[Block]] = {}
    for block, before in placements:
        ahead.setdefault(before, []).append(block)
    work, function.blocks = function.blocks[::-1], []
    while work:
        if work[-1] in ahead:
            work += reversed(ahead.pop(work[-1]))
        else:
            function.blocks.append(work.pop())
