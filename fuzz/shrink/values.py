"""Steps that remove instructions and make operands plain. None brings in poison or undef."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from loopfuzz.fuzz.shrink.draft import (
    Draft,
    Edit,
    chunks,
    dead_code,
    increment_of,
    is_plain,
    number,
    set_operand,
)
from loopfuzz.ir.analysis.effects import has_side_effects
from loopfuzz.ir.instructions import (
    DIVISIONS,
    FLOAT_BINARY,
    INTEGER_BINARY,
    NO_FLAGS,
    TERMINATORS,
    Instruction,
    Op,
)
from loopfuzz.ir.module import Function
from loopfuzz.ir.types import VOID, IntType, PointerType, VectorType
from loopfuzz.ir.values import (
    FALSE,
    TRUE,
    ConstExpr,
    Local,
    Value,
)
from loopfuzz.passes.editing import erase_all


def _results(function: Function) -> list[Instruction]:
    """Last first: removing a value takes with it what only it needed."""
    return [instruction for instruction in function.instructions() if instruction.type is not VOID][::-1]


def _delete(names: Sequence[str], sweeps: bool, draft: Draft) -> None:
    instructions = draft.present(names)
    for instruction in instructions:
        if instruction.users:
            instruction.replace_uses_with(draft.stand_in(instruction.type))
    erase_all(instructions)
    draft.sweeps = sweeps


def delete_effects(function: Function) -> Iterator[Edit]:
    effects = [i.name for i in function.instructions() if i.op not in TERMINATORS and has_side_effects(i)]
    return (partial(_delete, names, True) for names in chunks(effects))


def delete_dead_code(function: Function) -> Iterator[Edit]:
    return (partial(_delete, names, True) for names in chunks([i.name for i in dead_code(function)]))


def delete_leaving_operands(function: Function) -> Iterator[Edit]:
    """For failures that need a value to exist, but not to be used."""
    for instruction in function.instructions():
        feeds = (value for value in instruction.operands if isinstance(value, Instruction))
        if instruction.op not in TERMINATORS and (
            has_side_effects(instruction) or any(len(v.users) == 1 for v in feeds)
        ):
            yield partial(_delete, [instruction.name], False)


def fix_conditions(function: Function) -> Iterator[Edit]:
    """Make a branch's condition constant, for failures that need both of its edges."""
    for block in function.blocks:
        branch = block.terminator
        if branch.op is Op.BR and branch.operands and isinstance(branch.operands[0], Local):
            yield from (partial(set_operand, branch.name, 0, value) for value in (FALSE, TRUE))


def _forward(name: str, index: int, draft: Draft) -> None:
    instruction = draft.instructions[name]
    if index < len(instruction.operands) and (operand := instruction.operands[index]) is not instruction:
        draft.replace(instruction, operand)
        draft.rewired = instruction.op is Op.PHI


def _passed_on(instruction: Instruction) -> list[int]:
    """The operands that could stand for an instruction."""
    operands = instruction.arguments if instruction.site else instruction.operands
    return [
        n
        for n, v in enumerate(operands)
        if v.type is instruction.type and (isinstance(v, Local) or is_plain(v))
    ]


def forward_runs(function: Function) -> Iterator[Edit]:
    """Replace each of a run of instructions by its first operand. Few edits are wasted when most code is idle."""

    def forward(names: Sequence[str], draft: Draft) -> None:
        for instruction in draft.present(names):
            if indices := _passed_on(instruction):
                _forward(instruction.name, indices[0], draft)

    steps = {increment_of(phi) for block in function.blocks for phi in block.phis}
    idle = [
        i.name
        for i in function.instructions()
        if i.op not in (Op.PHI, Op.GETELEMENTPTR) and i not in steps and _passed_on(i)
    ]
    return (partial(forward, names) for names in chunks(idle, smallest=3))


def replace_instructions(function: Function) -> Iterator[Edit]:
    """By a constant, which removes the most, or else by one of its operands."""

    def by_number(name: str, value: int, draft: Draft) -> None:
        instruction = draft.instructions[name]
        draft.replace(instruction, draft.stand_in(instruction.type, value))

    for instruction in _results(function):
        if not all(user.op is Op.BR for user in instruction.users) or not instruction.users:
            divides = any(
                user.op in DIVISIONS and user.operands[1] is instruction for user in instruction.users
            )
            for value in (1,) if divides or isinstance(instruction.type.scalar, PointerType) else (0, 1):
                yield partial(by_number, instruction.name, value)
        for index in _passed_on(instruction):
            yield partial(_forward, instruction.name, index)


def replace_by_arguments(function: Function) -> Iterator[Edit]:
    def by_argument(name: str, draft: Draft) -> None:
        instruction = draft.instructions[name]
        draft.replace(instruction, draft.new_argument(instruction.type))

    def by_pointer(name: str, draft: Draft) -> None:
        variable = draft.function.module.variables[name]
        argument = draft.new_argument(variable.type)
        argument.attributes = {"noalias": ""}
        for instruction in draft.function.instructions():
            instruction.replace_operand(variable, argument)

    for instruction in _results(function):
        if instruction.users and not (isinstance(instruction.type, VectorType) and instruction.type.scalable):
            yield partial(by_argument, instruction.name)
    for name in function.module.variables:
        yield partial(by_pointer, name)


def replace_by_neighbours(function: Function) -> Iterator[Edit]:
    """By another value of its type: a twin counter, an equal address, or what stood before two casts."""

    def by_other(name: str, other: str, draft: Draft) -> None:
        draft.replace(draft.instructions[name], draft.local(other))

    values: list[Local] = [*function.arguments, *function.instructions()]
    for instruction in _results(function):
        position = values.index(instruction)
        others = [
            v for v in values[:position][::-1] if v.type is instruction.type and v not in instruction.operands
        ]
        others.sort(key=lambda value: getattr(value, "op", None) is not instruction.op)
        if instruction.op is Op.PHI:
            others[:0] = [
                phi
                for phi in instruction.block.phis
                if phi.type is instruction.type and values.index(phi) > position
            ]
        for other in others[:3]:
            yield partial(by_other, instruction.name, other.name)


def simplify_operands(function: Function) -> Iterator[Edit]:
    """One use at a time: a constant, or an operand of the value that was used."""
    for user in list(function.instructions())[::-1]:
        for index, value in enumerate(user.operands[: -1 if user.site else None]):
            if isinstance(value, Instruction) and len(value.users) > 1 and value.op is not Op.PHI:
                for inner in _passed_on(value):
                    if isinstance(source := value.operands[inner], Local):
                        yield partial(set_operand, user.name, index, source.name)
            if (
                isinstance(value, ConstExpr)
                and value.operands[0].type is value.type
                and is_plain(value.operands[0])
            ):
                yield partial(_forward_constant, user.name, index)
            shared = isinstance(value, Local) and len(value.users) > 1
            if (
                (shared or not (isinstance(value, Local) or is_plain(value)))
                and user.op not in (Op.BR, Op.INSERTELEMENT, Op.SHUFFLEVECTOR)
                and (one := number(value.type, 1))
            ):
                yield partial(set_operand, user.name, index, one)


def _forward_constant(name: str, index: int, draft: Draft) -> None:
    instruction = draft.instructions[name]
    for value in instruction.operands[index : index + 1]:
        if isinstance(value, ConstExpr):
            instruction.set_operand(index, value.operands[0])


def simplify_opcodes(function: Function) -> Iterator[Edit]:
    """Addition wherever any operation will do, so that findings with one cause look alike."""

    def change(name: str, op: Op, draft: Draft) -> None:
        instruction = draft.instructions[name]
        instruction.op, instruction.flags, instruction.site = op, NO_FLAGS, None
        instruction.set_operands(instruction.operands[:2])

    for i in _results(function):
        like_binary = i.intrinsic and [value.type for value in i.arguments[:2]] == [i.type, i.type]
        if (i.op in INTEGER_BINARY or i.op in FLOAT_BINARY or like_binary) and i.op not in (Op.ADD, Op.FADD):
            yield partial(change, i.name, Op.ADD if isinstance(i.type.scalar, IntType) else Op.FADD)
        elif i.op is Op.SEXT:
            yield partial(change, i.name, Op.ZEXT)


def shorten_lists(function: Function) -> Iterator[Edit]:
    """Drop the cases of a switch, and the values in a call's bundles."""

    def drop_case(name: str, value: Value, draft: Draft) -> None:
        switch = draft.instructions[name]
        if value in switch.operands[1:]:
            index = switch.operands.index(value, 1)
            for phi in switch.blocks.pop(index).phis:
                phi.remove_incoming(switch.block)
            del switch.operands[index]
            draft.rewired = True

    def empty_bundles(name: str, draft: Draft) -> None:
        call = draft.instructions[name]
        if call.site:
            call.set_operands([*call.arguments, call.operands[-1]])
            call.site = replace(call.site, bundles=tuple((tag, 0) for tag, _ in call.site.bundles))

    for instruction in function.instructions():
        if instruction.op is Op.SWITCH:
            yield from (partial(drop_case, instruction.name, value) for value in instruction.operands[1:])
        elif instruction.site and any(count for _, count in instruction.site.bundles):
            yield partial(empty_bundles, instruction.name)
