"""Steps that remove instructions and arguments, and make operands plain. None brings in poison or undef."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from loopfuzz.fuzz.shrink.draft import Draft, Edit, chunks, dead_code, number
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
from loopfuzz.ir.module import Function, GlobalVariable
from loopfuzz.ir.types import I1, VOID, IntType, PointerType, VectorType
from loopfuzz.ir.values import (
    Aggregate,
    Argument,
    Constant,
    ConstExpr,
    ConstFloat,
    ConstInt,
    Local,
    Value,
    const_int,
    splat,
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
    others = (i for i in function.instructions() if i.op not in TERMINATORS)
    return (partial(_delete, [i.name], False) for i in others if any(_is_only_use(v, i) for v in i.operands))


def _is_only_use(value: Value, user: Instruction) -> bool:
    return isinstance(value, Instruction) and set(value.users) == {user}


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
        if v.type is instruction.type and (isinstance(v, Local) or _is_plain(v))
    ]


def _is_plain(value: Value) -> bool:
    if isinstance(value, Aggregate):
        return all(map(_is_plain, value.elements))
    return isinstance(value, ConstInt | ConstFloat | GlobalVariable)


def forward_runs(function: Function) -> Iterator[Edit]:
    """Replace each of a run of instructions by its first operand. Few edits are wasted when most code is idle."""

    def forward(names: Sequence[str], draft: Draft) -> None:
        for instruction in draft.present(names):
            if indices := _passed_on(instruction):
                _forward(instruction.name, indices[0], draft)

    steps = {
        value
        for i in function.instructions()
        if i.op is Op.PHI
        for value in i.operands
        if isinstance(value, Instruction)
        and i in value.operands
        and any(isinstance(v, Constant) for v in value.operands)
    }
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


def _drop_arguments(
    names: Sequence[str], by: Callable[[Draft, Argument], Value | None], draft: Draft
) -> None:
    for argument in filter(None, map(draft.arguments.get, names)):
        if argument.users and (value := by(draft, argument)):
            argument.replace_uses_with(value)
        if not argument.users:
            draft.function.arguments.remove(argument)


def drop_unused_arguments(function: Function) -> Iterator[Edit]:
    unused = [argument.name for argument in function.arguments if not argument.users]
    return (partial(_drop_arguments, names, lambda draft, argument: None) for names in chunks(unused))


def drop_arguments(function: Function) -> Iterator[Edit]:
    def by_other(name: str, draft: Draft, argument: Argument) -> Value:
        return draft.arguments[name]

    def by_number(value: int, draft: Draft, argument: Argument) -> Value | None:
        return number(argument.type, value)

    for argument in reversed(function.arguments):
        for value in () if isinstance(argument.type.scalar, PointerType) else (0, 1):
            yield partial(_drop_arguments, [argument.name], partial(by_number, value))
        for other in [
            other for other in function.arguments if other is not argument and other.type is argument.type
        ][:3]:
            yield partial(_drop_arguments, [argument.name], partial(by_other, other.name))


def _set_operand(name: str, index: int, value: Value | str, draft: Draft) -> None:
    instruction = draft.instructions[name]
    if index < len(instruction.operands):
        instruction.set_operand(index, draft.local(value) if isinstance(value, str) else value)


def simplify_operands(function: Function) -> Iterator[Edit]:
    """One use at a time: a constant, or an operand of the value that was used."""
    for user in list(function.instructions())[::-1]:
        for index, value in enumerate(user.operands[: -1 if user.site else None]):
            if isinstance(value, Instruction) and len(value.users) > 1 and value.op is not Op.PHI:
                for inner in _passed_on(value):
                    if isinstance(source := value.operands[inner], Local):
                        yield partial(_set_operand, user.name, index, source.name)
            if (
                isinstance(value, ConstExpr)
                and value.operands[0].type is value.type
                and _is_plain(value.operands[0])
            ):
                yield partial(_forward_constant, user.name, index)
            shared = isinstance(value, Local) and len(value.users) > 1
            if (
                (shared or not (isinstance(value, Local) or _is_plain(value)))
                and user.op not in (Op.BR, Op.INSERTELEMENT, Op.SHUFFLEVECTOR)
                and (one := number(value.type, 1))
            ):
                yield partial(_set_operand, user.name, index, one)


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


def _lower(value: Value) -> Iterator[Value]:
    if isinstance(value, ConstInt) and value.type is not I1:
        signed = value.signed
        smaller = [n for n in (0, 1, -1, 2, 4, 8, 16) if abs(n) < abs(signed) or n == -signed > 0]
        yield from (
            const_int(value.type, n) for n in dict.fromkeys([*smaller, int(signed / 2)]) if n != signed
        )
    elif isinstance(value, ConstFloat | Aggregate) and _is_plain(value):
        yield from filter(None, (number(value.type, n) for n in (0, 1)))
        if isinstance(value, Aggregate) and isinstance(value.type, VectorType):
            yield from (splat(value.type, lane) for lane in dict.fromkeys(value.elements[:4]))


def lower_constants(function: Function) -> Iterator[Edit]:
    """Every use of a constant at once, since trip counts and lanes often have to agree; then single uses."""

    def everywhere(old: Value, new: Value, draft: Draft) -> None:
        for instruction in draft.function.instructions():
            instruction.set_operands([new if value == old else value for value in instruction.operands])

    uses: dict[Value, list[tuple[Instruction, int]]] = {}
    for user in function.instructions():
        for index, value in enumerate(user.operands):
            if isinstance(value, Constant):
                uses.setdefault(value, []).append((user, index))
    for value, places in uses.items():
        divides = any(user.op in DIVISIONS and index == 1 for user, index in places)
        lowered = [new for new in _lower(value) if not (divides and new == number(new.type, 0))]
        yield from (partial(everywhere, value, new) for new in lowered)
        for user, index in places if len(places) > 1 else ():
            yield from (partial(_set_operand, user.name, index, new) for new in lowered[:2])
