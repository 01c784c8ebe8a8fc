"""Comparisons. One with a constant becomes `within`, on the simplest term that decides it."""

from __future__ import annotations

from collections.abc import Callable

from loopfuzz.smt.terms import logic, ranges
from loopfuzz.smt.terms.core import FALSE, TRUE, Term, const, new_cache, node, signed
from loopfuzz.smt.terms.linear import offset, scale, split, subtract
from loopfuzz.smt.terms.ranges import Ranges

EXTREMA = ("umin", "umax", "smin", "smax")
_ZERO: Ranges = ((0, 0),)
_MOST_PIECES = 64

_memberships: dict[tuple[Term, Ranges], Term] = new_cache()


def truth(holds: bool) -> Term:
    return TRUE if holds else FALSE


def within(x: Term, allowed: Ranges) -> Term:
    if x.value is not None:
        return truth(ranges.contains(allowed, x.value))
    if x.op == "plus":
        x, allowed = x.args[0], ranges.shifted(allowed, -x.detail, x.bits)
    found = _memberships.get((x, allowed))
    if found is None:
        found = _memberships[x, allowed] = _within(x, allowed)
    return found


def _within(x: Term, allowed: Ranges) -> Term:
    values = ranges.possible(x)
    left = ranges.intersection(allowed, values)
    if not left or left == values:
        return truth(bool(left))
    if x.bits == 1:
        return x if left[0][0] else logic.negate(x)
    if simpler := _on_operand(x, allowed, left):
        return simpler
    if allowed[-1][1] == (1 << x.bits) - 1:
        return logic.negate(node("within", 1, (x,), ranges.complement(allowed, x.bits)))
    return node("within", 1, (x,), allowed)


def _on_operand(x: Term, allowed: Ranges, left: Ranges) -> Term | None:
    """`left` is the part of `allowed` that x can reach."""
    op, bits = x.op, x.bits
    if op == "zext":
        return within(x.args[0], left)
    if op == "sext":
        narrow = x.args[0].bits
        half = 1 << narrow - 1
        return within(x.args[0], ranges.shifted(ranges.shifted(left, half, bits), -half, narrow))
    if op == "extract" and x.detail + bits == x.args[0].bits:
        return within(
            x.args[0], tuple((low << x.detail, (high + 1 << x.detail) - 1) for low, high in allowed)
        )
    if op == "ite" and _is_short_choice(x):
        return logic.choose(x.args[0], within(x.args[1], allowed), within(x.args[2], allowed))
    if op in EXTREMA and len(x.args) == 2 and (limit := x.args[0].value) is not None:
        passing = _side(limit, bits, op[0] == "s", above=op.endswith("max"))
        clamped = ranges.complement(passing, bits) if ranges.contains(allowed, limit) else ()
        return within(x.args[1], ranges.union(ranges.intersection(allowed, passing) + clamped))
    if op == "sum":
        if x.detail[0] > 1 << bits - 1:
            return within(scale(x, -1), ranges.negated(allowed, bits))
        if len(x.args) == 1:
            return _unscaled(x.args[0], x.detail[0], allowed)
    return None


def _is_short_choice(x: Term) -> bool:
    """Whether an `ite` chooses among a few constants and at most one other term."""
    for _ in range(4):
        if x.op != "ite":
            return True
        if x.args[1].value is None and x.args[2].value is None:
            return False
        x = x.args[2] if x.args[2].value is None else x.args[1]
    return False


def _unscaled(atom: Term, factor: int, allowed: Ranges) -> Term | None:
    """Whether `atom * factor` is allowed, if the product wraps only a few times."""
    bits = atom.bits
    low, high = ranges.hull(ranges.possible(atom), bits)
    turns = range(low * factor >> bits, (high * factor >> bits) + 1)
    if (turns.stop - turns.start) * len(allowed) > _MOST_PIECES:
        return None
    pieces = [
        piece
        for turn in turns
        for first, last in allowed
        for piece in ranges.span(
            max(low, -(-(first + (turn << bits)) // factor)),
            min(high, (last + (turn << bits)) // factor),
            bits,
        )
    ]
    return within(atom, ranges.union(pieces))


def _side(limit: int, bits: int, is_signed: bool, above: bool) -> Ranges:
    """The values strictly above, or strictly below, a limit."""
    lowest = -(1 << bits - 1) if is_signed else 0
    limit = signed(limit, bits) if is_signed else limit
    return ranges.span(*((limit + 1, lowest + (1 << bits) - 1) if above else (lowest, limit - 1)), bits)


def _both_extended(a: Term, b: Term, ops: tuple[str, ...]) -> bool:
    return a.op == b.op and a.op in ops and a.args[0].bits == b.args[0].bits


def equal(a: Term, b: Term) -> Term:
    if a.value is not None:
        a, b = b, a
    if a is b or a.value is not None:
        return truth(a is b)
    if b.value is not None:
        return within(a, ((b.value, b.value),))
    if _both_extended(a, b, ("zext", "sext")):
        return equal(a.args[0], b.args[0])
    return within(subtract(a, b), _ZERO)


def differ(a: Term, b: Term) -> Term:
    return logic.negate(equal(a, b))


def less(a: Term, b: Term) -> Term:
    """Unsigned."""
    bits = a.bits
    if b.value is not None:
        return (
            truth(a.value < b.value) if a.value is not None else within(a, _side(b.value, bits, False, False))
        )
    if a.value is not None:
        return within(b, _side(a.value, bits, False, above=True))
    if bits == 1:
        return logic.both(logic.negate(a), b)
    (base, first), (other, second) = split(a), split(b)
    if base is other:  # a is b plus a constant, and is the smaller just if that sum wraps
        return within(b, ranges.span(-((first - second) % (1 << bits)), -1, bits))
    if _both_extended(a, b, ("zext", "sext")):
        return less(a.args[0], b.args[0])
    return ordered(ranges.possible(a), ranges.possible(b)) or node("ult", 1, (a, b))


def ordered(x: Ranges, y: Ranges) -> Term | None:
    """Whether a value of `x` is less than one of `y`, if that is the same for all."""
    return TRUE if x[-1][1] < y[0][0] else FALSE if x[0][0] >= y[-1][1] else None


def signed_less(a: Term, b: Term) -> Term:
    if _both_extended(a, b, ("zext", "sext")):
        return (less if a.op == "zext" else signed_less)(a.args[0], b.args[0])
    half = 1 << a.bits - 1
    return less(offset(a, half), offset(b, half))


def overflow(op: str, is_signed: bool, a: Term, b: Term) -> Term:
    """Whether `add`, `sub` or `mul` wraps."""
    if op == "sub" and not is_signed:
        return less(a, b)
    if op != "sub" and (a.value is not None or (b.value is None and a.id > b.id)):
        a, b = b, a
    bits = a.bits
    lowest = -(1 << bits - 1) if is_signed else 0
    highest = lowest + (1 << bits) - 1
    if b.value is not None:
        k = signed(b.value, bits) if is_signed else b.value
        if op != "mul":
            low, high = (lowest - k, highest - k) if op == "add" else (lowest + k, highest + k)
        elif k:
            first, last = (lowest, highest) if k > 0 else (highest, lowest)
            low, high = -(-first // k), last // k
        else:
            return FALSE
        if a.value is not None:
            return truth(not low <= (signed(a.value, bits) if is_signed else a.value) <= high)
        return logic.negate(within(a, ranges.span(max(low, lowest), min(high, highest), bits)))
    if a.value is not None:
        k = signed(a.value, bits)
        return logic.negate(within(b, ranges.span(max(k - highest, lowest), min(k - lowest, highest), bits)))
    term = node("overflow", 1, (a, b), (op, is_signed))
    return FALSE if cannot_overflow(term, ranges.possible) else term


def cannot_overflow(term: Term, possible: Callable[[Term], Ranges]) -> bool:
    (op, is_signed), bits = term.detail, term.args[0].bits
    sets = [possible(arg) for arg in term.args]
    a, b = (ranges.signed_hull(s, bits) if is_signed else (s[0][0], s[-1][1]) for s in sets)
    ends = [x + y if op == "add" else x - y if op == "sub" else x * y for x in a for y in b]
    lowest = -(1 << bits - 1) if is_signed else 0
    return lowest <= min(ends) and max(ends) < lowest + (1 << bits)


def inside(address: Term, low: Term, high: Term) -> Term:
    if address.value is not None and low.value is not None and high.value is not None:
        return truth(0 < low.value <= address.value <= high.value < low.value + (1 << low.bits - 1))
    return FALSE if address is const(address.bits, 0) else node("inside", 1, (address, low, high))
