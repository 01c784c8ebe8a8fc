"""The two forms of a guard: the intrinsic, and a branch on `and condition, widenable.condition()`."""

from __future__ import annotations

from dataclasses import dataclass

from loopfuzz.ir.analysis.effects import can_trap, has_side_effects
from loopfuzz.ir.analysis.loops import Loop
from loopfuzz.ir.analysis.scev.compare import as_op
from loopfuzz.ir.instructions import Instruction, Op
from loopfuzz.ir.module import Block
from loopfuzz.ir.values import Value
from loopfuzz.passes.remarks import Predicate, Refusal

GUARD, DEOPTIMIZE, WIDENABLE = (
    "experimental.guard",
    "experimental.deoptimize",
    "experimental.widenable.condition",
)
_MAX_JUMPS = 8


@dataclass(frozen=True, slots=True)
class Guard:
    instruction: Instruction
    """The call or the branch. Either has its condition as the first operand."""
    conjuncts: list[Value]
    widenable: Instruction | None


def _split(condition: Value) -> list[Value]:
    """At bitwise `and` only: the later operand of a `select` may be poison where the earlier is false."""
    conjuncts, work, seen = [], [condition], set()
    while work:
        value = work.pop()
        if value not in seen:
            seen.add(value)
            if both := as_op(value, Op.AND):
                work += reversed(both.operands)
            else:
                conjuncts.append(value)
    return conjuncts


def _only_deoptimises(block: Block) -> bool:
    for _ in range(_MAX_JUMPS):
        effect = next(i for i in block.instructions if has_side_effects(i) or can_trap(i))
        if effect.op is not Op.BR or effect.operands:
            return effect.intrinsic == DEOPTIMIZE
        block = effect.blocks[0]
    return False


def _is_used_only_by(value: Instruction, branch: Instruction) -> bool:
    """Whether a value reaches the branch through `and`s, and nothing else sees it or them."""
    while len(value.users) == 1 and value.users[0].op is Op.AND:
        value = value.users[0]
    return value.users == [branch]


def as_guard(instruction: Instruction, loop: Loop) -> Guard | None:
    if instruction.intrinsic == GUARD:
        return Guard(instruction, _split(instruction.operands[0]), None)
    if instruction.op is not Op.BR or not instruction.operands:
        return None
    conjuncts = _split(instruction.operands[0])
    calls = [value for value in conjuncts if isinstance(value, Instruction) and value.intrinsic == WIDENABLE]
    if not calls:
        return None
    call = calls[-1]
    if not (
        loop.defines(call)
        and _is_used_only_by(call, instruction)
        and _only_deoptimises(instruction.blocks[1])
    ):
        raise Refusal(instruction, Predicate.NOT_WIDENABLE)
    return Guard(instruction, [value for value in conjuncts if value is not call], call)
