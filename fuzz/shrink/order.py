"""The one order that says which of two programs is smaller. Every step must go down in it, so shrinking ends."""

from __future__ import annotations

from functools import cache

from loopfuzz.ir.instructions import FLOAT_BINARY, INTEGER_BINARY, Instruction, Op
from loopfuzz.ir.module import Function, Global
from loopfuzz.ir.types import ArrayType, FloatType, IntType, StructType, Type, VectorType
from loopfuzz.ir.values import Aggregate, Argument, ConstFloat, ConstInt, Poison, Splat, Undef, Value, Zero

Size = tuple[int, ...]

_ODD_WIDTH = 70
"""More than i64 weighs, so that i33 becomes i64 rather than the reverse."""


def instruction_count(function: Function) -> int:
    return sum(len(block.instructions) for block in function.blocks)


@cache
def _type_weight(type: Type | None) -> int:
    if isinstance(type, VectorType | ArrayType):
        return 8 * type.count.bit_length() + _type_weight(type.element)
    if isinstance(type, StructType):
        return 100 + sum(map(_type_weight, type.fields))
    if isinstance(type, IntType):
        return type.bits + _ODD_WIDTH * (type.bits not in (1, 8, 16, 32, 64))
    return (
        200 + (type.bits if type.text in ("float", "double") else 128) if isinstance(type, FloatType) else 0
    )


def _constant_weight(value: Value) -> int:
    if isinstance(value, ConstInt):
        return abs(value.signed) * 2 + (value.signed < 0)
    if isinstance(value, Aggregate):
        return sum(map(_constant_weight, value.elements)) + len(set(value.elements)) - 1
    if isinstance(value, Splat):
        return _constant_weight(value.element)
    if isinstance(value, ConstFloat):
        return value.bits.bit_count()
    return 0


def _operand_weight(value: Value) -> int:
    if isinstance(value, Instruction):
        return 3
    if isinstance(value, Argument | Global):
        return 1
    if isinstance(value, Aggregate):
        return max(map(_operand_weight, value.elements))
    if isinstance(value, Poison | Undef):
        return 1 + isinstance(value, Undef)
    return 0 if isinstance(value, ConstInt | ConstFloat | Splat | Zero) else 4


def _opcode_weight(instruction: Instruction) -> int:
    op = instruction.op
    if op in INTEGER_BINARY or op in FLOAT_BINARY:
        return op not in (Op.ADD, Op.FADD)
    return 2 + (op is Op.CALL or op is Op.SWITCH) + len(instruction.blocks) + (op is Op.SEXT)


def _annotations(function: Function) -> int:
    module = function.module
    count = bool(module.triple) + bool(module.layout.text)
    for other in module.functions.values():
        count += len(other.attributes) + len(other.result_attributes) + len(other.keywords)
        count += sum(len(argument.attributes) for argument in other.arguments)
    for instruction in function.instructions():
        count += len(instruction.flags) + len(instruction.metadata)
        if site := instruction.site:
            count += (
                len(site.attributes) + len(site.result_attributes) + sum(map(len, site.argument_attributes))
            )
            count += bool(site.tail)
    return count


def size(function: Function) -> Size:
    instructions = list(function.instructions())
    operands = [operand for instruction in instructions for operand in instruction.operands]
    return (
        len(instructions),
        len(function.blocks),
        len(function.module.variables) + len(function.module.functions),
        sum(map(_opcode_weight, instructions)),
        len(function.arguments),
        len(operands),
        sum(map(_operand_weight, operands)),
        _annotations(function),
        sum(_type_weight(i.type) + _type_weight(i.element_type) for i in instructions)
        + sum(_type_weight(value.type) for value in (*operands, *function.arguments)),
        sum(map(_constant_weight, operands)),
    )
