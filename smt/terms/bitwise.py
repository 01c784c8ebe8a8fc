"""Changes of width, bitwise operators, shifts and divisions."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce
from operator import and_, or_, xor

from loopfuzz.ir.execute.numerics import quotient
from loopfuzz.smt.terms import logic
from loopfuzz.smt.terms.core import Term, by_id, const, new_cache, node, signed
from loopfuzz.smt.terms.linear import add, atoms, combine, offset, product, scale, split, subtract

_DEEPEST = 60
"""An extraction is pushed no further than this into a term, which keeps recursion short."""

_extractions: dict[tuple[Term, int, int], Term] = new_cache()


def constant_choice(c: Term, bits: int, a: int, b: int) -> Term:
    """`a` if `c` holds, else `b`."""
    if c.op == "not":
        c, a, b = c.args[0], b, a
    x, y = const(bits, a), const(bits, b)
    if c.value is not None or x is y:
        return x if c.value else y
    return offset(c, b) if bits == 1 else node("ite", bits, (c, x, y))


def _between_constants(x: Term, bits: int, function: Callable[[int], int]) -> Term | None:
    if x.op != "ite" or x.args[1].value is None or x.args[2].value is None:
        return None
    return constant_choice(x.args[0], bits, function(x.args[1].value), function(x.args[2].value))


def zero_extend(x: Term, bits: int) -> Term:
    if x.value is not None:
        return const(bits, x.value)
    if bits == x.bits:
        return x
    if x.bits == 1:
        return constant_choice(x, bits, 1, 0)
    return _between_constants(x, bits, int) or node("zext", bits, x.args if x.op == "zext" else (x,))


def sign_extend(x: Term, bits: int) -> Term:
    if x.value is not None:
        return const(bits, signed(x.value, x.bits))
    if bits == x.bits:
        return x
    if x.bits == 1:
        return constant_choice(x, bits, -1, 0)
    if x.op in ("zext", "sext"):
        return node(x.op, bits, x.args)
    return _between_constants(x, bits, lambda value: signed(value, x.bits)) or node("sext", bits, (x,))


def resize(x: Term, bits: int) -> Term:
    return extract(x, 0, bits) if bits < x.bits else zero_extend(x, bits)


def extract(x: Term, low: int, bits: int) -> Term:
    if x.value is not None:
        return const(bits, x.value >> low)
    if bits == x.bits:
        return x
    found = _extractions.get((x, low, bits))
    if found is None:
        pushed = _pushed(x, low, bits) if x.depth <= _DEEPEST or x.op in ("zext", "sext", "extract") else None
        found = _extractions[x, low, bits] = pushed or node("extract", bits, (x,), low)
    return found


def _pushed(x: Term, low: int, bits: int) -> Term | None:
    op = x.op
    if op == "extract":
        return extract(x.args[0], low + x.detail, bits)
    if op in ("zext", "sext"):
        inner = x.args[0]
        if low >= inner.bits and op == "zext":
            return const(bits, 0)
        low = min(low, inner.bits - 1)
        part = extract(inner, low, min(bits, inner.bits - low))
        return zero_extend(part, bits) if op == "zext" else sign_extend(part, bits)
    if op in ("and", "or", "xor"):
        return bitwise(op, bits, [extract(arg, low, bits) for arg in x.args])
    if op in ("plus", "sum"):
        base, constant = split(x)
        if not low:
            return combine(bits, [(extract(atom, 0, bits), k) for atom, k in atoms(base).items()], constant)
        return _from_fields(atoms(base), constant, low, bits)
    if op == "mul" and not low:
        return product(bits, [extract(arg, 0, bits) for arg in x.args])
    return _between_constants(x, bits, lambda value: value >> low)


def _from_fields(coefficients: dict[Term, int], constant: int, low: int, bits: int) -> Term | None:
    """Bits of a sum whose parts are shifted so that they do not meet, and so never carry."""
    taken, parts = constant, []
    for atom, coefficient in coefficients.items():
        ones = maybe_ones(atom) * coefficient
        if coefficient & coefficient - 1 or ones & taken:
            return None
        taken |= ones
        shift = coefficient.bit_length() - 1 - low
        moved = shift_right(atom, -shift) if shift < 0 else scale(atom, 1 << shift)
        parts.append((extract(moved, 0, bits), 1))
    return combine(bits, parts, constant >> low)


def maybe_ones(x: Term, depth: int = 3) -> int:
    """A mask of the bits that are not known to be zero."""
    if x.value is not None:
        return x.value
    op, mask = x.op, (1 << x.bits) - 1
    if op == "zext":
        return (1 << x.args[0].bits) - 1
    if not depth or len(x.args) > 16:
        return mask
    if op in ("and", "or", "xor", "ite"):
        masks = [maybe_ones(arg, depth - 1) for arg in (x.args[1:] if op == "ite" else x.args)]
        return reduce(and_ if op == "and" else or_, masks)
    if op not in ("plus", "sum"):
        return mask
    base, total = split(x)
    ones, separate = total, True
    for atom, coefficient in atoms(base).items():
        part = maybe_ones(atom, depth - 1) * coefficient
        separate = separate and not (coefficient & coefficient - 1 or ones & part)
        ones, total = ones | part, total + part
    return (ones if separate else (1 << total.bit_length()) - (ones & -ones)) & mask


def bitwise(op: str, bits: int, terms: Iterable[Term]) -> Term:
    """`and`, `or` or `xor` of any number of terms."""
    if bits == 1:
        return {"and": logic.every, "or": logic.some, "xor": logic.parity}[op](terms)
    mask = (1 << bits) - 1
    neutral = constant = mask if op == "and" else 0
    fold, parts = {"and": and_, "or": or_, "xor": xor}[op], set[Term]()
    for term in terms:
        members = term.args if term.op == op else (term,)
        if members[0].value is not None:
            constant, members = fold(constant, members[0].value), members[1:]
        (parts.symmetric_difference_update if op == "xor" else parts.update)(members)
    if not parts or (op != "xor" and constant == mask ^ neutral):
        return const(bits, constant)
    ordered = sorted(parts, key=by_id)
    if constant == neutral and len(ordered) == 1:
        return ordered[0]
    args = tuple(ordered) if constant == neutral else (const(bits, constant), *ordered)
    return (_pair(op, *args) if len(args) == 2 else None) or node(op, bits, args)


def _pair(op: str, a: Term, b: Term) -> Term | None:
    """The arithmetic that an operator on two terms amounts to, if any. Only `a` may be constant."""
    bits, mask, constant = a.bits, (1 << a.bits) - 1, a.value
    ones = maybe_ones(b)
    if not maybe_ones(a) & ones:
        return const(bits, 0) if op == "and" else add(a, b)
    if constant is None:
        return None
    if op == "xor" and constant in (mask, mask + 1 >> 1):
        return subtract(a, b) if constant == mask else add(a, b)
    if op == "and" and constant & ones == ones:
        return b
    lowest = constant & -constant
    if op == "and" and not constant + lowest & constant:  # one run of ones
        field = extract(b, lowest.bit_length() - 1, constant.bit_count())
        return scale(zero_extend(field, bits), lowest)
    return _between_constants(
        b, bits, lambda value: {"and": and_, "or": or_, "xor": xor}[op](value, constant)
    )


def shift_right(x: Term, amount: int) -> Term:
    return zero_extend(extract(x, amount, x.bits - amount), x.bits) if amount < x.bits else const(x.bits, 0)


def shift(op: str, a: Term, b: Term) -> Term:
    bits, amount = a.bits, b.value
    if amount is None:
        return a if a.value == 0 else node(op, bits, (a, b))
    if op == "shl":
        return scale(a, 1 << min(amount, bits))
    if op == "lshr":
        return shift_right(a, amount)
    amount = min(amount, bits - 1)
    return sign_extend(extract(a, amount, bits - amount), bits)


def divide(op: str, a: Term, b: Term) -> Term:
    """`udiv`, `sdiv`, `urem` or `srem`."""
    bits, divisor = a.bits, b.value
    if divisor is None:
        return node(op, bits, (a, b))
    if not divisor and op.endswith("rem"):
        return a
    if a.value is not None:
        x, y = (a.value, divisor) if op[0] == "u" else (signed(a.value, bits), signed(divisor, bits))
        whole = quotient(x, y) if y else 1 if x < 0 else -1
        return const(bits, whole if op.endswith("div") else x - whole * y)
    if divisor == 1:
        return a if op.endswith("div") else const(bits, 0)
    if op[0] == "u" and divisor.bit_count() == 1:
        power = divisor.bit_length() - 1
        return shift_right(a, power) if op == "udiv" else zero_extend(extract(a, 0, power), bits)
    return node(op, bits, (a, b))


def concatenate(parts: list[Term]) -> Term:
    """The lowest first."""
    bits, position, fields = sum(part.bits for part in parts), 0, []
    for part in parts:
        fields.append((zero_extend(part, bits), 1 << position))
        position += part.bits
    return combine(bits, fields)
