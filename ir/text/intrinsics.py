"""Intrinsics whose names or parameters have changed. In memory they always have today's form."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache

from loopfuzz.ir.builder import mangle
from loopfuzz.ir.errors import Unsupported
from loopfuzz.ir.instructions import Instruction, Op
from loopfuzz.ir.module import Function
from loopfuzz.ir.text.scope import Scope
from loopfuzz.ir.types import I32, I64, VOID, FunctionType, IntType, PointerType, function_type
from loopfuzz.ir.values import NO_ATTRIBUTES, Argument, ConstInt, Poison, Value
from loopfuzz.ir.verify.signatures import overloads

_LOST_EXPERIMENTAL = {
    "vector.reduce.": 12,
    "vector.insert": 15,
    "vector.extract.": 15,
    "vector.reverse": 19,
    "vector.splice": 19,
    "vector.interleave2": 19,
    "vector.deinterleave2": 19,
    "stepvector": 20,
    "vector.partial.reduce.add": 22,
}
"""The release in which each name lost its `experimental.`."""
LOST_PARAMETER: dict[str, tuple[int, IntType, int]] = {
    "lifetime.start": (0, I64, 1),
    "lifetime.end": (0, I64, 1),
    "masked.load": (1, I32, 3),
    "masked.gather": (1, I32, 3),
    "masked.store": (2, I32, 3),
    "masked.scatter": (2, I32, 3),
}
"""The position and type of a parameter that went in release 22, and how many are left.

A lifetime marker lost its size. A masked access lost its alignment, which the pointer before it now carries.
"""
_ALL_LOST = LOST_PARAMETER | dict.fromkeys(("memcpy", "memmove", "memset"), (3, I32, 4))
"""These three lost their alignment long ago, but old tests still have it."""
_POINTEE = re.compile(r"(?<=\.)((?:(?:nx)?v\d+)?p\d+)[a-z]\w*")


def old_name(name: str, release: int) -> str:
    for prefix, since in _LOST_EXPERIMENTAL.items():
        if release < since and name.startswith(prefix, 5):
            return "llvm.experimental." + name[5:]
    return name


@lru_cache(maxsize=4096)
def _modernise(name: str, type: FunctionType) -> tuple[str, FunctionType, int | None]:
    """Today's name and type, and the position of the parameter that went, if one did."""
    rest = name.removeprefix("llvm.experimental.")
    if rest.startswith(tuple(_LOST_EXPERIMENTAL)) and not rest.startswith("vector.extract.last"):
        name = "llvm." + rest.replace("reduce.v2.f", "reduce.f")
    base, lost = Function(name, VOID).intrinsic, None
    if base in _ALL_LOST and len(type.parameters) == _ALL_LOST[base][2] + 1:
        lost = _ALL_LOST[base][0]
        type = function_type(type.result, type.parameters[:lost] + type.parameters[lost + 1 :])
    types = overloads(base, type)
    if types is None or any("%" in type.text or "{" in type.text for type in types):
        return _POINTEE.sub(r"\1", name), type, lost
    return ".".join(("llvm", base, *map(mangle, types))), type, lost


def add_intrinsic(function: Function, scope: Scope) -> Function:
    """Add a declaration in today's form to the module, unless it is there under another old name."""
    name, _, lost = _modernise(function.name, function.signature)
    if lost is not None:
        del function.arguments[lost]
        scope.outdated = True
    if name != function.name:
        function.name, function.intrinsic = name, Function(name, VOID).intrinsic
    return scope.module.functions.get(name) or scope.module.add_function(function)


def declare_intrinsic(name: str, type: FunctionType, scope: Scope) -> Function:
    """Since release 21 an intrinsic needs no declaration, and its name no types."""
    function = Function(name, type.result, map(Argument, type.parameters), variadic=type.variadic)
    return add_intrinsic(function, scope)


def upgrade_calls(function: Function) -> None:
    for call in function.instructions():
        if call.site and call.intrinsic in _ALL_LOST:
            lost, _, count = _ALL_LOST[call.intrinsic]
            if len(call.site.argument_attributes) == len(call.site.type.parameters) == count + 1:
                _drop_argument(call, lost)


def _drop_argument(call: Instruction, lost: int) -> None:
    assert call.site and call.callee
    operands, attributes = list(call.operands), list(call.site.argument_attributes)
    dropped = operands.pop(lost)
    del attributes[lost]
    if not isinstance(dropped, ConstInt):
        raise Unsupported(f"llvm.{call.intrinsic} with a variable size or alignment", call.line)
    if not lost:
        operands[0], attributes[0] = _marked_object(operands[0], call), NO_ATTRIBUTES
    elif dropped.value:
        for index in range(lost):
            if isinstance(operands[index].type.scalar, PointerType) and (index, lost) != (0, 2):
                attributes[index] = {**attributes[index], "align": str(dropped.value)}
    call.set_operands(operands)
    call.site = replace(call.site, type=call.callee.signature, argument_attributes=tuple(attributes))


def _marked_object(pointer: Value, call: Instruction) -> Value:
    seen = set()
    while isinstance(pointer, Instruction) and pointer.op in (Op.BITCAST, Op.GETELEMENTPTR):
        if pointer in seen or any(not isinstance(i, ConstInt) or i.value for i in pointer.operands[1:]):
            break
        seen.add(pointer)
        pointer = pointer.operands[0]
    if isinstance(pointer, Poison) or (isinstance(pointer, Instruction) and pointer.op is Op.ALLOCA):
        return pointer
    raise Unsupported(f"llvm.{call.intrinsic} on something other than an alloca", call.line)
