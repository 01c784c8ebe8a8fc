"""The meaning of operations on pointers. A pointer is two lanes: an address, and a tag for its provenance.

Only the address says whether the pointer is poison.
"""

from __future__ import annotations

from loopfuzz.ir.instructions import Flag
from loopfuzz.ir.semantics.formula import NEVER, Expr, Formula, const, is_poison, node, primitive
from loopfuzz.ir.semantics.integers import compared
from loopfuzz.ir.semantics.origins import NOTHING, TAG_BITS

_FORBIDDEN = {
    "read": "read out of bounds, or of memory that it may not read",
    "write": "write out of bounds, or to read-only memory",
}


def _inside(tag: Expr, address: Expr) -> Expr:
    return node("inside", 1, (tag, address))


def _accessible(tag: Expr, address: Expr, size: Expr, mode: str) -> Expr:
    return node("accessible", 1, (tag, address, size), mode)


def _local(tag: Expr) -> Expr:
    return node("local", 1, (tag,))


def _misaligned(address: Expr, align: int) -> Expr:
    return (address & align - 1).ne(0) if align > 1 else NEVER


@primitive
def advance(f: Formula, bits: int, index_bits: int, scale: int, flags: frozenset[Flag], wild: bool) -> Expr:
    """One index of a `getelementptr`. The tag of a `wild` pointer may be `ANY`."""
    tag, address, wide = f.lazy_operand(TAG_BITS), f.operand(bits), f.operand(index_bits)
    index = wide.resize(bits, signed=True)
    offset = index if scale == 1 else index * scale
    result = address + offset
    for signed, wanted in (True, flags & {Flag.INBOUNDS, Flag.NUSW}), (False, Flag.NUW in flags):
        if wanted and index_bits > bits:
            f.poison_if(~wide.fits(bits, signed))
        if wanted and scale > 1 and not (signed and index_bits + scale.bit_length() <= bits):
            f.poison_if(index.overflows("mul", scale, signed))
    if Flag.NUW in flags:
        f.poison_if(address.overflows("add", offset, signed=False))
    if Flag.INBOUNDS in flags:
        f.poison_if(index.ne(0) & ~(_inside(tag, address) & _inside(tag, result)))
    # No object wraps or fills half the address space, so staying in one implies `nusw`.
    if wild if Flag.INBOUNDS in flags else Flag.NUSW in flags:
        f.poison_if(result.ult(address) ^ offset.negative)
    if wild and Flag.INBOUNDS in flags:  # the two ends may have been found in different objects
        low, high = offset.negative.select(result, address), offset.negative.select(address, result)
        f.placed = ~f.poison & ~_accessible(tag, low, high - low, "exist")
    return result


@primitive
def total_offset(f: Formula, bits: int, index_bits: int, scale: int) -> Expr:
    """Under `nusw`, the offsets alone must add up without overflow."""
    total, offset = f.operand(bits), f.operand(index_bits).resize(bits, signed=True) * scale
    f.poison_if(total.overflows("add", offset, signed=True))
    return total + offset


@primitive
def compare(f: Formula, predicate: str, bits: int, flags: frozenset[Flag]) -> Expr:
    result = compared(f, predicate, bits, flags)
    a, b = f.lazy_operand(TAG_BITS), f.lazy_operand(TAG_BITS)
    f.placed = (_local(a) | _local(b)) & a.ne(b)
    return result


@primitive
def address_of(f: Formula, source: int, bits: int) -> Expr:
    f.placed = _local(f.lazy_operand(TAG_BITS))
    return f.operand(source).resize(bits)


@primitive
def frozen_tag(f: Formula, bits: int) -> Expr:
    tag, address = f.lazy_operand(TAG_BITS), f.lazy_operand(bits)
    return is_poison(address).select(const(TAG_BITS, NOTHING), tag)


@primitive
def access(f: Formula, bits: int, size: int, align: int, mode: str) -> None:
    """What a load or store asks of its pointer."""
    tag, address = f.lazy_operand(TAG_BITS), f.lazy_operand(bits)
    f.undefined_if(is_poison(address), f"{mode} through a poison pointer")
    f.undefined_if(_misaligned(address, align), f"misaligned {mode}")
    f.undefined_if(~_accessible(tag, address, const(bits, size), mode), _FORBIDDEN[mode])


@primitive
def sized_access(f: Formula, bits: int, mode: str) -> None:
    """An access of a size known at run time, which asks nothing if that is 0."""
    tag, address, size = f.lazy_operand(TAG_BITS), f.lazy_operand(bits), f.lazy_operand(bits)
    f.undefined_if(is_poison(size), f"{mode} of a poison length")
    f.undefined_if(size.ne(0) & is_poison(address), f"{mode} through a poison pointer")
    f.undefined_if(~_accessible(tag, address, size, mode), _FORBIDDEN[mode])


@primitive
def masked_size(f: Formula, bits: int, size: int) -> Expr:
    enabled = f.lazy_operand(1)
    f.doubt_if(is_poison(enabled), "a memory access under a poison mask")
    return enabled.select(const(bits, size), 0)


@primitive
def same_or_disjoint(f: Formula, bits: int) -> None:
    a, b, size = (f.lazy_operand(bits) for _ in range(3))
    f.undefined_if(a.ne(b) & ((a - b).ult(size) | (b - a).ult(size)), "memcpy of overlapping memory")


@primitive
def constrained(f: Formula, bits: int, nonnull: bool, align: int) -> Expr:
    address = f.operand(bits)
    if nonnull:
        f.poison_if(address.eq(0))
    f.poison_if(_misaligned(address, align))
    return address


@primitive
def dereferenceable(f: Formula, bits: int, size: int, or_null: bool) -> None:
    tag, address = f.lazy_operand(TAG_BITS), f.lazy_operand(bits)
    needed = address.eq(0).select(const(bits, 0), size) if or_null else const(bits, size)
    f.undefined_if(is_poison(address), "a dereferenceable pointer is poison")
    f.undefined_if(~_accessible(tag, address, needed, "exist"), "a pointer is not dereferenceable")
    f.forbids_undef = True


@primitive
def allocation_size(f: Formula, bits: int, count_bits: int, size: int) -> Expr:
    count = f.lazy_operand(count_bits)
    wide = count.resize(max(bits, count_bits))
    f.undefined_if(is_poison(count), "an alloca of a poison size")
    f.doubt_if(wide.ugt((1 << bits - 1) // max(size, 1) - 1), "an alloca that no stack can hold")
    return wide.resize(bits) * size
