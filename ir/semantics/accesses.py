"""Lowers the instructions and intrinsics that touch memory."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from loopfuzz.ir.errors import Unsupported
from loopfuzz.ir.instructions import NO_FLAGS, Flag, Instruction, Op
from loopfuzz.ir.semantics import integers, pointers
from loopfuzz.ir.semantics.aliasing import claims_of
from loopfuzz.ir.semantics.emitter import Emitter, Lanes
from loopfuzz.ir.semantics.operations import advanced, lowers, regroup
from loopfuzz.ir.semantics.origins import ANY, NOTHING, TAG_BITS, Source
from loopfuzz.ir.semantics.steps import (
    NO_SLOT,
    Access,
    Allocate,
    Call,
    Copy,
    Effects,
    Fill,
    Lifetime,
    Load,
    Store,
)
from loopfuzz.ir.semantics.world import member_offsets
from loopfuzz.ir.types import PTR, ArrayType, PointerType, StructType, Type, VectorType, int_type
from loopfuzz.ir.values import ConstInt, Undef, member_type

_MODES = "read", "write"
_VOLATILE = Effects(may_hang=True)


def _check(e: Emitter, address: int, size: int, align: int, write: bool) -> None:
    if Flag.VOLATILE in e.at.flags and e.program.constants.get(e.tags[address]) == NOTHING:
        raise Unsupported("a volatile access through null, which need not be UB")
    formula = pointers.access(e.pointer_bits, size, align, _MODES[write])
    claims = claims_of(e.at, e.scopes_restart) if e.at.metadata else None
    operands = e.tags[address], address
    e.node.steps.append(
        Access(e.at, formula, operands, NO_SLOT, e.const(e.pointer_bits, size), write, claims)
    )


def _check_sized(e: Emitter, address: int, size: int, write: bool) -> None:
    formula = pointers.sized_access(e.pointer_bits, _MODES[write])
    operands = e.tags[address], address, size
    e.node.steps.append(
        Access(e.at, formula, operands, NO_SLOT, size, write, claims_of(e.at, e.scopes_restart))
    )


def _packed(e: Emitter, type: Type) -> int:
    """For a vector whose lanes share bytes, its width in bits; otherwise 0."""
    if isinstance(type, VectorType) and e.bits(type.element) % 8:
        return e.count(type) * e.bits(type.element)
    return 0


def _cells(e: Emitter, type: Type, offset: int = 0) -> Iterator[tuple[int, Type]]:
    """The offset and type of each scalar of a value in memory."""
    if isinstance(type, VectorType):
        if _packed(e, type):
            raise Unsupported(f"{type} in this kind of memory access")
        size = e.bits(type.element) // 8
        yield from ((offset + lane * size, type.element) for lane in range(e.count(type)))
    elif isinstance(type, StructType | ArrayType):
        e.scalars(type)  # refuses a huge one
        for index, start in enumerate(member_offsets(type, e.layout)):
            yield from _cells(e, member_type(type, index), offset + start)
    else:
        yield offset, type


def _size(e: Emitter, type: Type) -> int:
    if isinstance(type, VectorType):
        return (e.count(type) * e.bits(type.element) + 7) // 8
    return e.layout.store_size(type)


def _in_memory_order(e: Emitter, lane: int) -> int:
    big = e.layout.big_endian and e.widths[lane] > 8
    return e.refine(integers.reverse(8, e.widths[lane]), lane) if big else lane


def _read(e: Emitter, address: int, offset: int, scalar: Type, enabled: int = NO_SLOT) -> int:
    bits = e.bits(scalar)
    size = (bits + 7) // 8
    lane, tag = e.slot(8 * size), NO_SLOT
    if isinstance(scalar, PointerType):
        tag = e.tags[lane] = e.slot(TAG_BITS)
    e.node.steps.append(Load(e.at, e.tags[address], address, offset, size, enabled, lane, tag, scalar))
    lane = _in_memory_order(e, lane)
    return e.apply(integers.unpad(8 * size, bits), lane) if bits % 8 else lane


def _write(e: Emitter, address: int, offset: int, lane: int, enabled: int = NO_SLOT) -> None:
    bits = e.widths[lane]
    size = (bits + 7) // 8
    if bits % 8:
        lane = e.apply(integers.resize(bits, 8 * size, False, NO_FLAGS), lane)
    lane = _in_memory_order(e, lane)
    e.node.steps.append(
        Store(e.at, e.tags[address], address, offset, size, enabled, lane, e.tags.get(lane, NO_SLOT))
    )


@lowers(Op.LOAD)
def _load(e: Emitter, i: Instruction) -> Lanes:
    (address,) = e.lanes(i.operands[0])
    _check(e, address, _size(e, i.type), i.align or e.layout.alignment(i.type), write=False)
    if bits := _packed(e, i.type):
        if bits > 8:
            e.unmodelled(f"poison in some of the bytes of a {i.type}")
        lanes = regroup(e, [_read(e, address, 0, int_type(bits))], e.bits(i.type.scalar))
    else:
        lanes = [_read(e, address, offset, scalar) for offset, scalar in _cells(e, i.type)]
    if Flag.VOLATILE not in i.flags:
        return lanes
    results = e.fresh(i.type, e.tag(ANY))
    where, seen = e.boundary([address], PTR) + e.boundary(lanes, i.type), e.boundary(results, i.type)
    e.node.steps.append(Call(i, f"volatile load of {i.type}", Effects(), where, seen, usual=tuple(lanes)))
    return results


@lowers(Op.STORE)
def _store(e: Emitter, i: Instruction) -> Lanes:
    lanes, (address,) = map(e.lanes, i.operands)
    type = i.operands[0].type
    _check(e, address, _size(e, type), i.align or e.layout.alignment(type), write=True)
    if Flag.VOLATILE in i.flags:
        seen = e.boundary([address], PTR) + e.boundary(lanes, type)
        e.node.steps.append(Call(i, f"volatile store of {type}", _VOLATILE, seen))
    if bits := _packed(e, type):
        for lane, neighbour in pairwise(lanes):
            e.apply(integers.poisoned_alike(e.widths[lane]), lane, neighbour)
        _write(e, address, 0, *regroup(e, lanes, bits))
        return []
    cells = list(_cells(e, type))
    for (offset, _), lane in zip(cells, lanes, strict=True):
        _write(e, address, offset, lane)
    if isinstance(type, StructType | ArrayType):
        used = {offset + byte for offset, scalar in cells for byte in range(_size(e, scalar))}
        for offset in sorted(set(range(_size(e, type))) - used):
            _write(e, address, offset, *e.lanes(Undef(int_type(8))))
    return []


@lowers(Op.FENCE)
def _fence(e: Emitter, i: Instruction) -> Lanes:
    e.unmodelled("a fence", may_hide_ub=False, binding=True)  # one thread cannot tell that it is there
    return []


def allocate(e: Emitter, i: Instruction, origin: int) -> Lanes:
    assert i.element_type
    bits, (count,), size = e.pointer_bits, e.lanes(i.operands[0]), e.size(i.element_type)
    known = e.program.constants.get(count)
    if known is None:
        total = e.apply(pointers.allocation_size(bits, e.widths[count], size), count)
    else:
        total = e.const(bits, known * size)
    alive = not any(user.intrinsic == "lifetime.start" for user in i.users)
    address = e.pointer(e.slot(bits), e.tag(origin))
    e.node.steps.append(
        Allocate(i, origin, total, i.align or e.layout.alignment(i.element_type), alive, address)
    )
    return [address]


@lowers("llvm.lifetime.start", "llvm.lifetime.end")
def _lifetime(e: Emitter, i: Instruction) -> Lanes:
    origin = e.program.constants.get(e.tags[e.lanes(i.arguments[-1])[0]])
    if origin is None or e.world.origins[origin].source is not Source.LOCAL:
        raise Unsupported("a lifetime marker on something other than an alloca")
    e.node.steps.append(Lifetime(e.at, origin, i.intrinsic == "lifetime.start"))
    return []


@lowers("llvm.memset", "llvm.memset.inline", "llvm.memcpy", "llvm.memcpy.inline", "llvm.memmove")
def _block_operation(e: Emitter, i: Instruction) -> Lanes:
    (address,), (content,), (size,), (volatile,) = map(e.lanes, i.arguments)
    if e.program.constants.get(volatile) != 0:
        seen = tuple(lane for value in i.arguments[:3] for lane in e.boundary(e.lanes(value), value.type))
        e.node.steps.append(
            Call(
                e.at,
                f"volatile {i.intrinsic}",
                Effects(reads_arguments=True),
                seen,
                unsure="a volatile block operation",
            )
        )
    if e.widths[size] != e.pointer_bits:
        size = e.apply(
            integers.resize(
                e.widths[size],
                e.pointer_bits,
                False,
                frozenset({Flag.NUW} if e.widths[size] > e.pointer_bits else ()),
            ),
            size,
        )
    _check_sized(e, address, size, write=True)
    if i.intrinsic.startswith("memset"):
        e.node.steps.append(Fill(e.at, e.tags[address], address, size, content))
        return []
    _check_sized(e, content, size, write=False)
    if i.intrinsic != "memmove":
        e.apply(pointers.same_or_disjoint(e.pointer_bits), address, content, size)
    e.node.steps.append(Copy(e.at, e.tags[address], address, size, e.tags[content], content))
    return []


def _masked_lanes(
    e: Emitter, i: Instruction, first: int, type: Type, write: bool
) -> Iterator[tuple[int, int]]:
    """The address and the mask of each lane, checked. The pointer is argument `first`."""
    addresses, rest = e.lanes(i.arguments[first]), i.arguments[first + 1 :]
    if isinstance(rest[0], ConstInt):  # before LLVM 22, the alignment is an argument
        align = rest.pop(0)
        assert isinstance(align, ConstInt)
        formula = pointers.constrained(e.pointer_bits, False, align.value or e.layout.alignment(type.scalar))
        addresses = [e.refine(formula, address) for address in addresses]
    size = _size(e, type.scalar)
    if i.intrinsic in ("masked.load", "masked.store"):
        offsets = (e.const(e.pointer_bits, offset) for offset, _ in _cells(e, type))
        addresses = [advanced(e, addresses[0], [(offset, 1)], NO_FLAGS) for offset in offsets]
    for address, enabled in zip(addresses, e.lanes(rest[0]), strict=True):
        _check_sized(e, address, e.apply(pointers.masked_size(e.pointer_bits, size), enabled), write)
        yield address, enabled


@lowers("llvm.masked.load", "llvm.masked.gather")
def _masked_load(e: Emitter, i: Instruction) -> Lanes:
    lanes = zip(_masked_lanes(e, i, 0, i.type, write=False), e.lanes(i.arguments[-1]), strict=True)
    return [
        e.select(enabled, _read(e, address, 0, i.type.scalar, enabled), other)
        for (address, enabled), other in lanes
    ]


@lowers("llvm.masked.store", "llvm.masked.scatter")
def _masked_store(e: Emitter, i: Instruction) -> Lanes:
    value = i.arguments[0]
    for lane, (address, enabled) in zip(
        e.lanes(value), _masked_lanes(e, i, 1, value.type, write=True), strict=True
    ):
        _write(e, address, 0, lane, enabled)
    return []
