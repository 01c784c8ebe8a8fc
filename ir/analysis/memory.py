"""Which bytes an instruction may touch, and sets of accesses that are quick to test against."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Hashable
from dataclasses import dataclass

from loopfuzz.ir.analysis.effects import writes_memory
from loopfuzz.ir.analysis.loops import Loop
from loopfuzz.ir.analysis.scev.evolution import ScalarEvolution
from loopfuzz.ir.analysis.scev.expression import Expression, Kind
from loopfuzz.ir.instructions import Flag, Instruction, Op
from loopfuzz.ir.module import GlobalVariable
from loopfuzz.ir.types import Type
from loopfuzz.ir.values import Argument, Value

_WALK_LIMIT = 128


def underlying_object(pointer: Value) -> Value | None:
    """The one argument, global variable or alloca that a pointer is based on."""
    found, work, seen = None, [pointer], {pointer}
    while work:
        value = work.pop()
        op = value.op if isinstance(value, Instruction) else None
        if isinstance(value, Instruction) and op in (Op.GETELEMENTPTR, Op.PHI, Op.SELECT):
            sources = value.operands[:1] if op is Op.GETELEMENTPTR else value.operands[op is Op.SELECT :]
            work += set(sources) - seen
            seen.update(sources)
        elif found is None and (op is Op.ALLOCA or isinstance(value, Argument | GlobalVariable)):
            found = value
        else:
            return None
        if len(seen) > _WALK_LIMIT:
            return None
    return found


def _alias_classes(base: Value | None) -> tuple[tuple[Hashable, ...], tuple[Hashable, ...]]:
    """The classes that an access to `base` belongs to, and those whose members it may overlap."""
    if base is None:
        return ("unknown", "any"), ("any",)
    if isinstance(base, GlobalVariable):
        return (base, "global", "any"), (base, "argument", "unknown")
    if isinstance(base, Argument) and "noalias" not in base.attributes:
        return ("argument", "any"), ("argument", "global", "unknown")
    return (base, "any"), (base, "unknown")


@dataclass(frozen=True, slots=True)
class Access:
    """The bytes from `origin + low` up to `origin + high`; without an origin, any that `base` reaches."""

    instruction: Instruction
    writes: bool
    base: Value | None = None
    origin: Expression | None = None
    low: int = 0
    high: int = 0


def accessed_type(instruction: Instruction) -> Type:
    return instruction.type if instruction.op is Op.LOAD else instruction.operands[0].type


def _constant_part(address: Expression) -> int:
    while address.kind in (Kind.ADD, Kind.RECURRENCE):
        address = address.operands[0]
    return address.number if address.kind is Kind.CONSTANT else 0


def footprint(instruction: Instruction, scope: Loop | None, evolution: ScalarEvolution) -> Access:
    """All that an instruction may touch in one iteration of `scope`, over all iterations of loops inside it."""
    writes = writes_memory(instruction)
    if instruction.op not in (Op.LOAD, Op.STORE) or Flag.VOLATILE in instruction.flags:
        return Access(instruction, writes)
    pointer, type = instruction.operands[-1], accessed_type(instruction)
    anywhere = Access(instruction, writes, underlying_object(pointer))
    if not evolution.describes(pointer.type) or "vscale" in type.text or pointer in evolution.possibly_undef:
        return anywhere
    address, low, high = evolution.at(pointer, instruction.block), 0, evolution.layout.store_size(type)
    loop = evolution.loops.of(instruction.block)
    while loop and loop is not scope:
        if not address.is_invariant(loop):
            step, backedges = address.constant_step(loop), evolution.counts.max_backedges(loop)
            if step is None or backedges is None:
                return anywhere
            address, low, high = (
                address.operands[0],
                low + min(0, step * backedges),
                high + max(0, step * backedges),
            )
        loop = loop.parent
    offset = _constant_part(address)
    if max(abs(low + offset), abs(high + offset)) >> address.bits - 3:
        return anywhere  # so far apart, offsets could meet by wrapping
    origin = evolution.algebra.offset(address, -offset)
    return Access(instruction, writes, anywhere.base, origin, low + offset, high + offset)


class Extent:
    """A set of bytes, as sorted intervals that do not touch."""

    def __init__(self) -> None:
        self.lows: list[int] = []
        self.highs: list[int] = []

    def add(self, low: int, high: int) -> None:
        first, last = bisect_left(self.highs, low), bisect_right(self.lows, high)
        self.lows[first:last] = [min([low, *self.lows[first:last]])]
        self.highs[first:last] = [max([high, *self.highs[first:last]])]

    def overlaps(self, low: int, high: int) -> bool:
        return bisect_right(self.highs, low) < bisect_left(self.lows, high)


class Accesses:
    def __init__(self) -> None:
        self._extents: dict[tuple[Hashable, bool], dict[Expression | None, Extent]] = {}

    def add(self, access: Access) -> None:
        for alias_class in _alias_classes(access.base)[0]:
            by_origin = self._extents.setdefault((alias_class, access.writes), {})
            by_origin.setdefault(access.origin, Extent()).add(access.low, access.high)

    def rivals(self, access: Access) -> list[Extent] | None:
        """The bytes, from this access's origin, of those that may alias it where one of the two writes.

        None if one of those is not at a known distance from it.
        """
        found = []
        for alias_class in _alias_classes(access.base)[1]:
            for writes in (True, False) if access.writes else (True,):
                for origin, extent in self._extents.get((alias_class, writes), {}).items():
                    if origin is None or origin is not access.origin:
                        return None
                    found.append(extent)
        return found
