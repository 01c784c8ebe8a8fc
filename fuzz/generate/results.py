"""Makes values observable, so that a wrong one shows."""

from __future__ import annotations

from loopfuzz.fuzz.generate.addresses import beside
from loopfuzz.fuzz.generate.arrays import LOCAL_LENGTH, Array, alignment, choose_array, pointer_argument
from loopfuzz.fuzz.generate.carried import new_reduction
from loopfuzz.fuzz.generate.constants import width
from loopfuzz.fuzz.generate.memory import write
from loopfuzz.fuzz.generate.program import Program
from loopfuzz.fuzz.generate.scalars import convert
from loopfuzz.ir.instructions import Instruction, Op
from loopfuzz.ir.types import I1, I8, I64, PTR, VOID, IntType
from loopfuzz.ir.values import FALSE, Local, Value, const_int


def _result_cell(p: Program, size: int) -> Value:
    """Each result has a place of its own. Mixing them would let one poison value hide all the others."""
    if p.result_cells is None:
        p.result_cells = Array(pointer_argument(p, "out", noalias=True), I64)
    cells = p.result_cells
    first, cells.used = cells.used, cells.used + (size + 7) // 8
    return beside(p, I64, cells.base, first)


def _copy_out_allocas(p: Program) -> None:
    for array in p.arrays:
        if array.local and array.writer and isinstance(array.base, Instruction):
            size = LOCAL_LENGTH * alignment(p, array.element)
            arguments = (_result_cell(p, size), array.base, const_int(I64, size), FALSE)
            p.build.intrinsic("memcpy", VOID, arguments, (PTR, PTR, I64))


def observe(p: Program, value: Value) -> None:
    if value.type is PTR:
        p.build.store(const_int(I8, 85), value, 1)
        return
    if value.type is I1:
        value = convert(p, value, p.integers[0])
    if p.scope.loop is None:
        size = p.function.module.layout.size(value.type)
        p.build.store(value, _result_cell(p, size), alignment(p, value.type))
    elif p.on.reduce and isinstance(value.type, IntType) and p.chance(0.4):
        variable = new_reduction(p, value.type)
        p.scope.assigned[variable] = p.build.binary(p.pick((Op.ADD, Op.XOR)), p.current(variable), value)
    else:
        write(p, choose_array(p, value.type), value)


def define(p: Program) -> None:
    p.scope.unused.append(p.fresh(p.pick(p.types)))


def _unobserved(p: Program) -> list[Value]:
    scope = p.scope
    values = [*scope.unused, *scope.results]
    scope.unused, scope.results = [], []
    return values


def close_scope(p: Program) -> None:
    """Observe what would otherwise be lost."""
    # The address of a store can itself leave values unused, so a fixed number of rounds is what ends.
    for _ in range(2):
        for value in _unobserved(p):
            observe(p, value)


def return_value(p: Program) -> None:
    """Leave the function, with the last result if there is one."""
    _copy_out_allocas(p)
    type = p.function.result
    if type is VOID:
        close_scope(p)
        p.build.ret()
        return
    results = p.scope.results or p.scope.unused
    last = results[-1] if results else None
    if isinstance(last, Local) and isinstance(last.type, IntType) and last.type.bits <= width(type):
        value = convert(p, results.pop(), type)
    else:
        value = p.leaf(type)
    close_scope(p)
    p.build.ret(value)
