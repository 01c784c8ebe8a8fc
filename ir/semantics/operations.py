"""Lowers the instructions that compute values, lane by lane. `LOWERINGS` is where an opcode gets its meaning."""

from __future__ import annotations

from collections.abc import Callable
from math import gcd

from loopfuzz.ir.errors import Unsupported
from loopfuzz.ir.instructions import FLOAT_BINARY, INTEGER_BINARY, NO_FLAGS, Flag, Instruction, Op
from loopfuzz.ir.semantics import floats, integers, pointers
from loopfuzz.ir.semantics.emitter import Emitter, Lanes
from loopfuzz.ir.semantics.origins import ANY
from loopfuzz.ir.semantics.steps import Choice
from loopfuzz.ir.types import FloatType, PointerType, StructType, Type, VectorType
from loopfuzz.ir.values import Poison, Value, member_type

Lowering = Callable[[Emitter, Instruction], Lanes]
LOWERINGS: dict[str, Lowering] = {}
"""By opcode, and by `llvm.` and the name of an intrinsic."""


def lowers(*names: str) -> Callable[[Lowering], Lowering]:
    def register(lowering: Lowering) -> Lowering:
        LOWERINGS.update(dict.fromkeys(names, lowering))
        return lowering

    return register


def lower_operation(e: Emitter, i: Instruction) -> Lanes:
    if i.op not in LOWERINGS:
        raise Unsupported(f"the instruction {i.op}")
    return LOWERINGS[i.op](e, i)


def float_format(type: Type) -> FloatType:
    scalar = type.scalar
    if not isinstance(scalar, FloatType):
        raise Unsupported(f"fast-math flags on {type}")
    return scalar


def lane_bits(e: Emitter, value: Value) -> int:
    return e.bits(value.type.scalar)


def with_fast_math(e: Emitter, i: Instruction, lanes: Lanes) -> Lanes:
    """Apply the flags of an instruction that only passes its value on."""
    flags = i.flags & {Flag.NNAN, Flag.NINF, Flag.NSZ}
    return e.map(floats.with_sign("keep", float_format(i.type), flags), lanes) if flags else lanes


@lowers(*INTEGER_BINARY)
def _binary(e: Emitter, i: Instruction) -> Lanes:
    return e.map(integers.binary(i.op, lane_bits(e, i), i.flags), *map(e.lanes, i.operands))


@lowers(*FLOAT_BINARY)
def _float_binary(e: Emitter, i: Instruction) -> Lanes:
    return e.map(floats.arithmetic(i.op.value, 2, float_format(i.type), i.flags), *map(e.lanes, i.operands))


@lowers(Op.FNEG)
def _fneg(e: Emitter, i: Instruction) -> Lanes:
    return e.map(floats.with_sign("fneg", float_format(i.type), i.flags), e.lanes(i.operands[0]))


@lowers(Op.ICMP)
def _icmp(e: Emitter, i: Instruction) -> Lanes:
    a, b = map(e.lanes, i.operands)
    bits = e.widths[a[0]]
    if a[0] not in e.tags:
        return e.map(integers.compare(i.predicate, bits, i.flags), a, b)
    tags = ([e.tags[lane] for lane in lanes] for lanes in (a, b))
    return e.map(pointers.compare(i.predicate, bits, i.flags), a, b, *tags)


@lowers(Op.FCMP)
def _fcmp(e: Emitter, i: Instruction) -> Lanes:
    formula = floats.compare(i.predicate, float_format(i.operands[0].type), i.flags & {Flag.NNAN, Flag.NINF})
    return e.map(formula, *map(e.lanes, i.operands))


@lowers(Op.SELECT)
def _select(e: Emitter, i: Instruction) -> Lanes:
    conditions, a, b = map(e.lanes, i.operands)
    conditions = conditions * len(a) if len(conditions) == 1 else conditions
    return with_fast_math(e, i, list(map(e.select, conditions, a, b)))


@lowers(Op.FREEZE)
def _freeze(e: Emitter, i: Instruction) -> Lanes:
    frozen = []
    for lane in e.lanes(i.operands[0]):
        frozen.append(e.choose(Choice.FREEZE, e.widths[lane], lane))
        if lane in e.tags:
            e.pointer(frozen[-1], e.apply(pointers.frozen_tag(e.pointer_bits), e.tags[lane], lane))
    return frozen


@lowers(Op.TRUNC, Op.ZEXT, Op.SEXT)
def _resize(e: Emitter, i: Instruction) -> Lanes:
    lanes = e.lanes(i.operands[0])
    return e.map(integers.resize(e.widths[lanes[0]], lane_bits(e, i), i.op is Op.SEXT, i.flags), lanes)


@lowers(Op.FPTRUNC, Op.FPEXT)
def _convert(e: Emitter, i: Instruction) -> Lanes:
    (a,) = i.operands
    return e.map(floats.convert(float_format(a.type), float_format(i.type), i.flags), e.lanes(a))


@lowers(Op.FPTOUI, Op.FPTOSI, "llvm.fptoui.sat", "llvm.fptosi.sat")
def _to_integer(e: Emitter, i: Instruction) -> Lanes:
    a, signed = i.operands[0], i.op is Op.FPTOSI or i.intrinsic == "fptosi.sat"
    return e.map(
        floats.to_integer(signed, float_format(a.type), lane_bits(e, i), i.op is Op.CALL), e.lanes(a)
    )


@lowers(Op.UITOFP, Op.SITOFP)
def _from_integer(e: Emitter, i: Instruction) -> Lanes:
    (a,) = i.operands
    return e.map(
        floats.from_integer(i.op is Op.SITOFP, lane_bits(e, a), float_format(i.type), i.flags), e.lanes(a)
    )


@lowers(Op.PTRTOINT, Op.PTRTOADDR)
def _address(e: Emitter, i: Instruction) -> Lanes:
    formula = pointers.address_of(e.pointer_bits, lane_bits(e, i))
    return [e.apply(formula, e.tags[lane], lane) for lane in e.lanes(i.operands[0])]


@lowers(Op.INTTOPTR)
def _inttoptr(e: Emitter, i: Instruction) -> Lanes:
    (a,) = i.operands
    addresses = e.map(integers.resize(lane_bits(e, a), lane_bits(e, i), False, NO_FLAGS), e.lanes(a))
    return [e.pointer(address, e.tag(ANY)) for address in addresses]


@lowers(Op.BITCAST)
def _bitcast(e: Emitter, i: Instruction) -> Lanes:
    lanes = e.lanes(i.operands[0])
    return lanes if isinstance(i.type.scalar, PointerType) else regroup(e, lanes, lane_bits(e, i))


def regroup(e: Emitter, lanes: Lanes, bits: int) -> Lanes:
    """The same bits in lanes of another width. A lane is poison if any that it draws on is."""
    old = e.widths[lanes[0]]
    if old == bits:
        return lanes
    order = -1 if e.layout.big_endian else 1
    unit = gcd(old, bits)
    units = lanes[::order]
    if unit < old:
        units = [
            e.apply(integers.piece(old, low, unit), lane) for lane in units for low in range(0, old, unit)
        ]
    grouped = []
    for start in range(0, len(units), bits // unit):
        whole, *rest = units[start : start + bits // unit]
        for higher in rest:
            whole = e.apply(integers.join(e.widths[whole], unit), whole, higher)
        grouped.append(whole)
    return grouped[::order]


@lowers(Op.EXTRACTELEMENT)
def _extract_element(e: Emitter, i: Instruction) -> Lanes:
    lanes, (index,) = map(e.lanes, i.operands)
    known = e.program.constants.get(index)
    if known is not None:
        return lanes[known : known + 1] or e.lanes(Poison(i.type))
    result = lanes[0]
    for lane, hit in zip(lanes, _lane_tests(e, index, len(lanes)), strict=True):
        result = e.select(hit, lane, result)
    return [result]


@lowers(Op.INSERTELEMENT)
def _insert_element(e: Emitter, i: Instruction) -> Lanes:
    lanes, (element,), (index,) = map(e.lanes, i.operands)
    known = e.program.constants.get(index)
    if known is not None:
        return (
            [*lanes[:known], element, *lanes[known + 1 :]] if known < len(lanes) else e.lanes(Poison(i.type))
        )
    tests = _lane_tests(e, index, len(lanes))
    return [e.select(hit, element, lane) for lane, hit in zip(lanes, tests, strict=True)]


def _lane_tests(e: Emitter, index: int, count: int) -> Lanes:
    return [e.apply(integers.is_lane(e.widths[index], lane, count), index) for lane in range(count)]


@lowers(Op.SHUFFLEVECTOR)
def _shuffle(e: Emitter, i: Instruction) -> Lanes:
    assert isinstance(i.type, VectorType)
    pool = e.lanes(i.operands[0]) + e.lanes(i.operands[1]) + e.lanes(Poison(i.type.element))
    return [pool[index] for index in i.indices] * (e.vscale if i.type.scalable else 1)


def _member_span(e: Emitter, type: Type, indices: tuple[int, ...]) -> slice:
    start = 0
    for index in indices:
        inner = member_type(type, index)
        before = type.fields[:index] if isinstance(type, StructType) else (inner,) * index
        start += sum(len(e.scalars(member)) for member in before)
        type = inner
    return slice(start, start + len(e.scalars(type)))


@lowers(Op.EXTRACTVALUE)
def _extract_value(e: Emitter, i: Instruction) -> Lanes:
    return e.lanes(i.operands[0])[_member_span(e, i.operands[0].type, i.indices)]


@lowers(Op.INSERTVALUE)
def _insert_value(e: Emitter, i: Instruction) -> Lanes:
    lanes = e.lanes(i.operands[0]).copy()
    lanes[_member_span(e, i.type, i.indices)] = e.lanes(i.operands[1])
    return lanes


@lowers(Op.GETELEMENTPTR)
def _getelementptr(e: Emitter, i: Instruction) -> Lanes:
    assert i.element_type
    count = e.count(i.type) if isinstance(i.type, VectorType) else 1
    bases, *indices = (lanes * (count // len(lanes)) for lanes in map(e.lanes, i.operands))
    type, terms = i.element_type, []
    for position, lanes in enumerate(indices):
        if position and isinstance(type, StructType):
            field = e.program.constants.get(lanes[0]) or 0
            terms.append(([e.const(e.pointer_bits, e.layout.offsets(type)[field])] * count, 1))
            type = type.fields[field]
        else:
            type = member_type(type, 0) if position else type
            terms.append((lanes, e.size(type)))
    return [
        advanced(e, base, [(lanes[n], scale) for lanes, scale in terms], i.flags)
        for n, base in enumerate(bases)
    ]


def advanced(e: Emitter, address: int, terms: list[tuple[int, int]], flags: frozenset[Flag]) -> int:
    """A pointer moved by each index times its scale in turn."""
    bits, tag = e.pointer_bits, e.tags[address]
    wild = Flag.INBOUNDS in flags and e.program.constants.get(tag, ANY) == ANY
    terms = [term for term in terms if e.program.constants.get(term[0]) != 0]
    for index, scale in terms:
        formula = pointers.advance(bits, e.widths[index], scale, flags, wild)
        address = e.pointer(e.apply(formula, tag, address, index), tag)
    if len(terms) > 1 and Flag.NUSW in flags and Flag.INBOUNDS not in flags:
        total = e.const(bits, 0)
        for index, scale in terms:
            total = e.apply(pointers.total_offset(bits, e.widths[index], scale), total, index)
        address = e.refine(integers.poisoned_with(bits, bits), address, total)
    return address
