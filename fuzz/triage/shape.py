"""The shape of a shrunk program: the few features that the shrinker could not remove.

Findings with one cause shrink to different programs, so the features are coarse. They leave out whatever
varies among those: widths, constants, predicates, plain arithmetic, and whether a result is stored or returned.
"""

from __future__ import annotations

from collections.abc import Iterator

from loopfuzz.ir.analysis.loops import Loops
from loopfuzz.ir.instructions import DIVISIONS, Instruction, Op
from loopfuzz.ir.module import Function
from loopfuzz.ir.types import FloatType

_GUARDS = ("experimental.guard", "experimental.widenable.condition", "experimental.deoptimize")


def _kind(instruction: Instruction, stores_matter: bool) -> str:
    op = instruction.op
    if op in DIVISIONS:
        return "division"
    if op is Op.CALL:
        return "guard" if instruction.intrinsic in _GUARDS else "" if instruction.intrinsic else "call"
    if op in (Op.INSERTELEMENT, Op.EXTRACTELEMENT, Op.SHUFFLEVECTOR):
        return "lanes"
    if op is Op.STORE and stores_matter:
        return "memory"
    return "float" if isinstance(instruction.type.scalar, FloatType) else ""


def _features(function: Function) -> Iterator[str]:
    loops = Loops(function)
    if any(loop.parent for loop in loops.all):
        yield "nest"
    elif len(loops.all) > 1:
        yield "siblings"
    accesses = [i for i in function.instructions() if i.op in (Op.LOAD, Op.STORE)]
    for instruction in function.instructions():
        yield _kind(instruction, len(accesses) > 1)


def shape(function: Function) -> frozenset[str]:
    return frozenset(filter(None, _features(function)))
