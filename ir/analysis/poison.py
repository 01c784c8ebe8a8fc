"""Where poison and undef can come from."""

from __future__ import annotations

from collections.abc import Container

from loopfuzz.ir.instructions import DIVISIONS, Instruction, Op
from loopfuzz.ir.module import Function, Global
from loopfuzz.ir.values import Aggregate, Argument, ConstExpr, ConstInt, Splat, Undef, Value, Zero

_WALK_LIMIT = 32
_SHIFTS = frozenset((Op.SHL, Op.LSHR, Op.ASHR))
_PASSING = DIVISIONS | {
    *(Op.ADD, Op.SUB, Op.MUL, Op.AND, Op.OR, Op.XOR, Op.TRUNC, Op.ZEXT, Op.SEXT),
    *(Op.ICMP, Op.SELECT, Op.PHI, Op.PTRTOINT, Op.GETELEMENTPTR),
}
MIN_MAX = frozenset(("umin", "umax", "smin", "smax"))


def _is_defined(value: Value) -> bool:
    """Whether a value is free of poison whatever its operands are."""
    if isinstance(value, Instruction):
        promised = "noundef" in (value.site.result_attributes if value.site else value.metadata)
        return promised or value.op in (Op.FREEZE, Op.ALLOCA)
    if isinstance(value, Argument):
        return "noundef" in value.attributes
    return isinstance(value, ConstInt | Zero | Global)


def _only_passes_poison_on(instruction: Instruction) -> bool:
    """Whether, flags aside, the result is poison only if an operand is."""
    if site := instruction.site:
        annotated = site.result_attributes or any(site.argument_attributes) or instruction.metadata
        return instruction.intrinsic in MIN_MAX and not annotated
    if instruction.op in _SHIFTS:
        amount = instruction.operands[1]
        return isinstance(amount, ConstInt) and amount.value < amount.type.bits
    return instruction.op in _PASSING


def poison_path(value: Value, sources: Container[Value] = ()) -> list[Instruction] | None:
    """Instructions such that `value` is poison only through their flags or if one of `sources` is.

    None if poison may have another origin.
    """
    path, seen = [], [value]
    for current in seen:
        if current in sources or _is_defined(current):
            continue
        if not isinstance(current, Instruction) or not _only_passes_poison_on(current):
            return None
        path.append(current)
        if len(path) > _WALK_LIMIT or len(current.operands) > _WALK_LIMIT:
            return None
        seen += [operand for operand in dict.fromkeys(current.operands) if operand not in seen]
    return path


def is_never_poison(value: Value) -> bool:
    path = poison_path(value)
    return path is not None and not any(instruction.flags for instruction in path)


def _holds_undef(value: Value) -> bool:
    if isinstance(value, Aggregate):
        return any(map(_holds_undef, value.elements))
    if isinstance(value, ConstExpr):
        return any(map(_holds_undef, value.operands))
    return isinstance(value.element if isinstance(value, Splat) else value, Undef)


def possibly_undef(function: Function) -> set[Value]:
    """The values of which two uses may see different things. Arguments and initial memory hold no undef."""
    found: set[Value] = set()
    work, readers = [], []
    variables = function.module.variables.values()
    in_memory = any(variable.initializer and _holds_undef(variable.initializer) for variable in variables)
    for instruction in function.instructions():
        op = instruction.op
        if op is Op.LOAD or (op is Op.CALL and instruction.intrinsic not in MIN_MAX):
            readers.append(instruction)
        in_memory = in_memory or op is Op.ALLOCA
        for operand in instruction.operands:
            if not isinstance(operand, Instruction | ConstInt | Argument) and _holds_undef(operand):
                found.add(operand)
                work.append(instruction)
    while work or (in_memory and readers):
        instruction = (work or readers).pop()
        in_memory = in_memory or instruction.op in (Op.STORE, Op.CALL)
        if instruction not in found and not _is_defined(instruction):
            found.add(instruction)
            work += instruction.users
    return found
