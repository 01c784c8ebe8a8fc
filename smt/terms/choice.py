"""If-then-else, and the minima and maxima that it often spells."""

from __future__ import annotations

from collections.abc import Iterable

from loopfuzz.smt.terms import logic
from loopfuzz.smt.terms.bitwise import bitwise
from loopfuzz.smt.terms.compare import EXTREMA, less, signed_less
from loopfuzz.smt.terms.core import FALSE, TRUE, Term, by_id, const, node, signed
from loopfuzz.smt.terms.linear import add, atoms, from_atoms, product, split


def neutral(op: str, bits: int) -> Term:
    half = 1 << bits - 1
    return const(bits, {"and": -1, "umin": -1, "smin": half - 1, "smax": half, "mul": 1}.get(op, 0))


def extremum(op: str, bits: int, terms: Iterable[Term]) -> Term:
    """`umin`, `umax`, `smin` or `smax` of any number of terms."""
    if bits == 1:
        return (logic.every if op in ("umin", "smax") else logic.some)(terms)
    parts = {part for term in terms for part in (term.args if term.op == op else (term,))}
    numbers = [part.value for part in (*parts, neutral(op, bits)) if part.value is not None]
    pick = min if op.endswith("min") else max
    limit = const(bits, pick(signed(number, bits) if op[0] == "s" else number for number in numbers))
    ordered = sorted([part for part in parts if part.value is None], key=by_id)
    if not ordered or limit is neutral(op[0] + ("max" if pick is min else "min"), bits):
        return limit
    args = tuple(ordered) if limit is neutral(op, bits) else (limit, *ordered)
    return node(op, bits, args) if len(args) > 1 else args[0]


def associative(op: str, bits: int, terms: Iterable[Term]) -> Term:
    if op == "mul":
        return product(bits, terms)
    return extremum(op, bits, terms) if op in EXTREMA else bitwise(op, bits, terms)


ASSOCIATIVE = frozenset(("mul", "and", "or", "xor", *EXTREMA))


_ZERO_WINS = "umin", "and", "mul"


def ite(c: Term, a: Term, b: Term) -> Term:
    if c is TRUE or a is b:
        return a
    if c is FALSE:
        return b
    if c.op == "not":
        c, a, b = c.args[0], b, a
    if a.op == "ite" and a.args[0] is c:
        a = a.args[1]
    if b.op == "ite" and b.args[0] is c:
        b = b.args[2]
    if a is b:
        return a
    if a.bits == 1:
        return logic.choose(c, a, b)
    if a.value is not None and b.value is not None:
        return node("ite", a.bits, (c, a, b))
    if (
        a.value == 0
        and c.op == "within"
        and c.detail == ((0, 0),)
        and b.op in _ZERO_WINS
        and c.args[0] in b.args
    ):
        return b
    return _as_extremum(c, a, b) or _factored(c, a, b) or node("ite", a.bits, (c, a, b))


def _as_extremum(c: Term, a: Term, b: Term) -> Term | None:
    if c.op == "ult" or (c.op == "within" and (a.value is not None or b.value is not None)):
        for sign, smaller in ("u", less), ("s", signed_less):
            forward, backward = smaller(a, b), smaller(b, a)
            if c is forward or c is backward.negation:
                return extremum(sign + "min", a.bits, (a, b))
            if c is backward or c is forward.negation:
                return extremum(sign + "max", a.bits, (a, b))
    return None


def _factored(c: Term, a: Term, b: Term) -> Term | None:
    """Takes out what the arms share, which keeps a conditional reduction flat."""
    bits = a.bits
    (base, first), (other, second) = split(a), split(b)
    ours, theirs = atoms(base), atoms(other)
    if shared := dict(ours.items() & theirs.items()):
        for atom in shared:
            del ours[atom], theirs[atom]
        constant = first if len(ours) < len(theirs) else second
        rest = ite(c, from_atoms(bits, ours, first - constant), from_atoms(bits, theirs, second - constant))
        return add(from_atoms(bits, shared, constant), rest)
    for op in a.op, b.op:
        if op in ASSOCIATIVE:
            left, right = (list(arm.args) if arm.op == op else [arm] for arm in (a, b))
            if common := set(left).intersection(right):
                for part in common:
                    left.remove(part)
                    right.remove(part)
                rest = ite(c, associative(op, bits, left), associative(op, bits, right))
                return associative(op, bits, (*common, rest))
    return None
