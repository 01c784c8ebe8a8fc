"""How a loop counts: from where, by how much, and up to what test."""

from __future__ import annotations

from typing import NamedTuple

from loopfuzz.fuzz.generate.constants import width
from loopfuzz.fuzz.generate.program import Program
from loopfuzz.ir.instructions import Flag, Op
from loopfuzz.ir.types import I8, I32, I64, IntType, int_type
from loopfuzz.ir.values import ConstInt, Value, const_int, integer


class Shape(NamedTuple):
    """The loop goes on while `counter predicate bound`. Both values are available throughout the function."""

    start: Value
    step: int
    predicate: str
    bound: Value
    flags: frozenset[Flag]
    top_tested: bool
    tests_phi: bool
    """Whether the test sees the counter before its increment."""
    guarded: bool
    tame: bool
    """Whether the counter stays small enough to index memory."""
    span: int = 0
    trips: int = 0
    """If they are constant."""
    stride: Value | None = None
    """If the step is known only at run time. `step` then gives its sign."""
    subtracts: bool = False


def _ordering(p: Program, step: int, signed: bool) -> str:
    return ("s" if signed else "u") + ("l" if step > 0 else "g") + ("e" if p.chance(p.on.inclusive) else "t")


def _flags(p: Program, nsw: bool, nuw: bool) -> frozenset[Flag]:
    holding = ((Flag.NSW, nsw), (Flag.NUW, nuw))
    return frozenset([flag for flag, holds in holding if holds and p.chance(p.on.counter_flags)])


def _constant_shape(p: Program, type: IntType, step: int, top_tested: bool, tests_phi: bool) -> Shape:
    """The bound and the flags are worked out from the trip count."""
    on, half = p.on, 1 << type.bits - 1
    trips = p.pick(on.inner_trips if p.scope.loop else on.trips)
    number = p.pick((1, 2, 3, -1, -4, 5, 10)) if p.chance(on.other_start) else 0
    if step < 0:
        number -= step * trips
    if p.chance(on.extreme_counter):
        trips = min(trips, p.between(2, 6))
        if p.chance(0.5):
            step = (1 if step > 0 else -1) * p.between(half // 8, half - 1)
        number = p.pick((p.constants.edge(type.bits), half - step * trips, -step * trips)) + p.between(-2, 2)
    start = const_int(type, number)
    travel = step * (trips - 1 if tests_phi and not top_tested else trips)
    nsw = -half <= start.signed + step * trips < half
    in_range = 0 <= start.value + step * trips < 2 * half
    signed = nsw and (not in_range or p.chance(on.signed_test))
    predicate, bound = "ne", start.value + travel
    if (nsw or in_range) and not p.chance(on.not_equal):
        predicate = _ordering(p, step, signed)
        short = p.between(0, abs(step) - 1) + predicate.endswith("e") if travel else 0
        bound -= short if step > 0 else -short
    ends = (start.signed, start.signed + step * trips)
    tame = type.bits == 8 or (nsw and max(map(abs, ends)) <= 512)
    span = max(ends) + 1 if nsw and tame and min(ends) >= 0 else 0
    flags = _flags(p, nsw, in_range and step > 0)
    limit = const_int(type, bound)
    return Shape(start, step, predicate, limit, flags, top_tested, tests_phi, False, tame, span, trips)


def _size(p: Program, type: IntType) -> Value:
    """A run-time trip count."""
    if not p.chance(p.on.derived_bound):
        return p.size(type)
    build = p.at_end_of(p.function.entry)
    if type is I64 and p.chance(0.4):
        return build.cast(p.pick((Op.ZEXT, Op.SEXT)), p.size(I32), type)
    if p.chance(0.25):
        return build.intrinsic(p.pick(("umin", "smin", "smax")), type, (p.size(type), p.size(type)), (type,))
    op, amount = p.pick(
        (
            (Op.AND, 15),
            (Op.AND, -4),
            (Op.ADD, 1),
            (Op.ADD, 3),
            (Op.LSHR, 1),
            (Op.UDIV, 3),
            (Op.UREM, 9),
            (Op.OR, 1),
        )
    )
    return build.binary(
        op, p.size(type), const_int(type, amount), "", p.flags(op) if op is Op.ADD else frozenset()
    )


def _variable_shape(p: Program, type: IntType, step: int, top_tested: bool, tests_phi: bool) -> Shape:
    on = p.on
    low: Value = const_int(type, 0)
    if p.chance(on.other_start):
        low = (
            p.size(type, "from")
            if p.chance(on.variable_start)
            else const_int(type, p.pick((1, 1, 2, 3, 4, -1, -3)))
        )
    high = _size(p, type)
    from_zero = isinstance(low, ConstInt) and low.value == 0
    negative = isinstance(low, ConstInt) and low.signed < 0
    guarded = not top_tested and p.chance(on.guarded)
    tests_first = guarded or tests_phi
    risky = p.chance(on.risky_test)
    if p.chance(on.not_equal) and (risky or (abs(step) == 1 and (guarded or (from_zero and tests_phi)))):
        predicate = "ne"
    else:
        predicate = _ordering(p, step, negative or p.chance(on.signed_test))
        # Counting down, an unsigned test is missed if the counter can step below zero.
        safe = step == -1 and tests_first and (predicate == "ugt" or (tests_phi and not from_zero))
        if step < 0 and not (safe or risky):
            predicate = "s" + predicate[1:]
    start, bound = (low, high) if step > 0 else (high, low)
    flags = _flags(p, type.bits > 8 or predicate == "slt", step > 0 and not negative and type.bits > 8)
    shape = Shape(start, step, predicate, bound, flags, top_tested, tests_phi, guarded, abs(step) <= 4)
    if (predicate[0] == "s" or predicate[1] == "l") and p.chance(on.variable_step):
        return shape._replace(stride=_stride(p, type), tame=False, subtracts=step < 0)
    return _displaced(p, shape) if p.chance(on.extreme_counter) else shape


def _stride(p: Program, type: IntType) -> Value:
    if p.chance(0.5):
        return p.size(type, "step")
    build = p.at_end_of(p.function.entry)
    return build.binary(
        Op.ADD, build.binary(Op.AND, p.size(type, "step"), const_int(type, 7)), const_int(type, 1)
    )


def _displaced(p: Program, shape: Shape) -> Shape:
    """The same count, moved to where the counter crosses the sign bit or zero within a few iterations."""
    type, build = shape.start.type, p.at_end_of(p.function.entry)
    distance = p.pick((0, 1 << width(type) - 1)) - p.between(2, 20)

    def moved(value: Value) -> Value:
        if isinstance(value, ConstInt):
            return integer(type, value.value + distance)
        return build.binary(Op.ADD, value, integer(type, distance))

    # The test has to be one that sees no break there.
    signed = distance < 0
    predicate = "ne" if shape.predicate == "ne" else "us"[signed] + shape.predicate[1:]
    flags = _flags(p, signed, not signed and shape.step > 0)
    return shape._replace(
        start=moved(shape.start), bound=moved(shape.bound), predicate=predicate, flags=flags, tame=type is I8
    )


def _new_shape(p: Program) -> Shape:
    on, outer = p.on, p.scope.loop
    type = outer.counter.type if outer and p.chance(0.85) else int_type(p.pick(on.counter_widths))
    assert isinstance(type, IntType)
    step = p.pick((2, 3, 2, 4, 5, 7, 16)) if p.chance(on.other_step) else 1
    if p.chance(on.count_down):
        step = -step
    top_tested = p.chance(on.top_tested)
    tests_phi = top_tested or p.chance(on.tests_phi)
    constant = p.chance(on.inner_constant_trips if outer else on.constant_trips)
    shape = (_constant_shape if constant else _variable_shape)(p, type, step, top_tested, tests_phi)
    if step < 0 and p.chance(on.subtracted_step):
        above_zero = shape.span or (step == -1 and shape.predicate == "ugt" and (shape.guarded or top_tested))
        return shape._replace(subtracts=True, flags=shape.flags | _flags(p, False, bool(above_zero)))
    return shape


def _nearly(p: Program, shape: Shape) -> Shape:
    """Like the loop before, but for one thing."""
    start, bound = shape.start, shape.bound
    if isinstance(start, ConstInt) and isinstance(bound, ConstInt) and shape.tame:
        # One iteration fewer, or as many from another start.
        later = const_int(start.type, start.value + shape.step)
        if shape.trips > 2 and p.chance(0.6):
            return shape._replace(start=later, trips=shape.trips - 1)
        if shape.span and shape.step > 0 and start.type.bits > 8:
            end = const_int(start.type, bound.value + shape.step)
            return shape._replace(start=later, bound=end, span=shape.span + shape.step)
    elif shape.step > 0 and not shape.trips:
        return shape._replace(bound=p.size(bound.type))
    return _new_shape(p)


def choose_shape(p: Program, level: int) -> Shape:
    """For a loop inside `level` others."""
    shape = p.shapes.get(level)
    if shape is None:
        shape = _new_shape(p)
    elif not p.chance(p.on.same_shape):
        shape = _nearly(p, shape) if p.chance(0.6) else _new_shape(p)
    p.shapes[level] = shape
    outer = p.scope.loop
    alike = outer and outer.index is outer.counter and outer.counter.type is shape.start.type
    if outer and alike and shape.tame and p.chance(p.on.triangular):
        return _triangular(p, shape, outer.counter)
    return shape


def _triangular(p: Program, shape: Shape, outer: Value) -> Shape:
    predicate, flags = _ordering(p, shape.step, signed=True), shape.flags - {Flag.NUW}
    shape = shape._replace(predicate=predicate, flags=flags, span=0, trips=0)
    return shape._replace(start=outer) if p.chance(0.4) else shape._replace(bound=outer)
