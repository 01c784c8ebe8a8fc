"""Facts that a solver is slow to find inside a larger query, and that let the simplifier match the two runs."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable

from loopfuzz.smt.facts import Facts
from loopfuzz.smt.terms import bitwise, compare, linear, logic
from loopfuzz.smt.terms.core import FLEETING, LOADED, TRUE, Term, below, signed

_EXTEND = {"zext": bitwise.zero_extend, "sext": bitwise.sign_extend}
_MOST_GROUPS = 6


def remainders(goal: Term, facts: Facts) -> Term:
    """How each remainder relates to its quotient. It is always true."""
    terms = below([goal, *facts.constraints()])
    quotients = {(term.op[0], *term.args): term for term in terms if term.op in ("udiv", "sdiv")}
    return logic.every(
        compare.equal(term, linear.subtract(term.args[0], linear.multiply(term.args[1], quotient)))
        for term in terms
        if term.op in ("urem", "srem") and (quotient := quotients.get((term.op[0], *term.args)))
    )


def spread_extensions(
    addresses: Iterable[Term], counts: Container[Term], facts: Facts, may_hold: Callable[[Term], bool]
) -> None:
    """Where a narrow index provably does not wrap, makes it a fact that its extension is linear.

    `counts` are the variables that count iterations, which are never negative.
    """
    groups: dict[tuple[str, int, Term | None], list[Term]] = {}
    for term in below(addresses):
        if term.op in _EXTEND and term.args[0].op in ("plus", "sum") and not term.taint & (FLEETING | LOADED):
            groups.setdefault((term.op, term.bits, linear.split(term.args[0])[0]), []).append(term)
    for first, *others in list(groups.values())[:_MOST_GROUPS]:
        whole = [(term, _widened(term, counts)) for term in (first, *others)]
        nearby = [(term, _beside(term, first)) for term in others]
        for equations in whole, nearby:
            claim = logic.every(compare.equal(term, value) for term, value in equations)
            if claim is TRUE or not may_hold(logic.negate(claim)):
                for term, value in equations:
                    facts.assume(compare.equal(term, value))
                break


def _widened(extension: Term, counts: Container[Term]) -> Term:
    def wide(atom: Term) -> Term:
        whole = atom.args[0] if atom.op == "extract" and not atom.detail else atom
        return bitwise.resize(whole, bits) if whole in counts else _EXTEND[extension.op](atom, bits)

    (narrow,), bits = extension.args, extension.bits
    base, constant = linear.split(narrow)
    parts = [(wide(atom), signed(factor, narrow.bits)) for atom, factor in linear.atoms(base).items()]
    return linear.combine(bits, parts, signed(constant, narrow.bits))


def _beside(extension: Term, other: Term) -> Term:
    distance = linear.subtract(extension.args[0], other.args[0])
    return linear.offset(other, signed(distance.value or 0, distance.bits))
