"""Builds a term again from new arguments: substitution, and with constants, evaluation."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from loopfuzz.ir.execute.numerics import float_operation
from loopfuzz.smt.terms import bitwise, choice, compare, linear, logic
from loopfuzz.smt.terms.core import SHORTHAND, Term, below, by_id, const, node

_float_operation = cache(float_operation)


def floating(detail: tuple[Any, ...], bits: int, *args: Term) -> Term:
    """A `float` node of a formula."""
    values = [arg.value for arg in args]
    if None not in values:
        return const(bits, _float_operation(*detail, args[0].bits, bits)(*values))
    if detail[0] in ("fadd", "fmul", "fma"):
        args = (*commuted(args[0], args[1]), *args[2:])
    return node("float", bits, args, detail)


def commuted(a: Term, b: Term) -> tuple[Term, Term]:
    """The operands of a commutative operation in their normal order."""
    return (b, a) if a.value is None and (b.value is not None or by_id(b) < by_id(a)) else (a, b)


def _opaque(term: Term, args: Sequence[Term]) -> Term:
    return node(term.op, term.bits, tuple(args), term.detail, term.detail[1])


def _shorthand(term: Term, args: Sequence[Term]) -> Term:
    made: Term = term.detail.over(term.bits, tuple(args))
    return made


_BUILDERS: dict[str, Callable[[Term, Sequence[Term]], Term]] = {
    "apply": _opaque,
    "shorthand": _shorthand,
    "plus": lambda t, args: linear.offset(args[0], t.detail),
    "sum": lambda t, args: linear.combine(t.bits, zip(args, t.detail, strict=True)),
    **dict.fromkeys(choice.ASSOCIATIVE, lambda t, args: choice.associative(t.op, t.bits, args)),
    **dict.fromkeys(("udiv", "sdiv", "urem", "srem"), lambda t, args: bitwise.divide(t.op, *args)),
    **dict.fromkeys(("shl", "lshr", "ashr"), lambda t, args: bitwise.shift(t.op, *args)),
    "extract": lambda t, args: bitwise.extract(args[0], t.detail, t.bits),
    "zext": lambda t, args: bitwise.zero_extend(args[0], t.bits),
    "sext": lambda t, args: bitwise.sign_extend(args[0], t.bits),
    "not": lambda t, args: logic.negate(args[0]),
    "all": lambda t, args: logic.every(args),
    "ite": lambda t, args: choice.ite(*args),
    "within": lambda t, args: compare.within(args[0], t.detail),
    "ult": lambda t, args: compare.less(*args),
    "overflow": lambda t, args: compare.overflow(t.detail[0], t.detail[1], *args),
    "inside": lambda t, args: compare.inside(*args),
    "float": lambda t, args: floating(t.detail, t.bits, *args),
}


def rebuild(term: Term, args: tuple[Term, ...]) -> Term:
    return term if args == term.args else _BUILDERS[term.op](term, args)


def substitute(roots: Sequence[Term], replacements: Mapping[Term, Term], taint: int = 0) -> list[Term]:
    """If every replaced term has some of `taint`, saying so spares the search."""
    new = dict(replacements)
    for term in below(roots, new, taint):
        new[term] = rebuild(term, tuple([new.get(arg, arg) for arg in term.args]))
    return [new.get(root, root) for root in roots]


def multiply_out(root: Term) -> Term:
    """Distributes products over sums, as far as they stay small, and spells remainders with quotients."""
    new: dict[Term, Term] = {}
    for term in below([root]):
        args = tuple([new[arg] for arg in term.args])
        spread = linear.multiplied_out(term.bits, args, 64) if term.op == "mul" else None
        if term.op in ("urem", "srem"):
            whole = bitwise.divide(term.op[0] + "div", *args)
            spread = linear.subtract(
                args[0],
                linear.multiplied_out(term.bits, (whole, args[1]), 64) or linear.multiply(whole, args[1]),
            )
        new[term] = spread or rebuild(term, args)
    return new[root]


def spell_out(root: Term, knowledge: Any, done: dict[Term, Term], tick: Callable[[], None]) -> Term:
    """Replaces every shorthand. `done` keeps the results for the next call; `tick` is called now and then."""
    stack = [root]
    expansions: dict[Term, Term] = {}
    while stack:
        term = stack[-1]
        if term in done or not term.taint & SHORTHAND:
            stack.pop()
            continue
        if term.op == "shorthand" and term not in expansions:
            tick()
            expansions[term] = term.detail.expand(term, knowledge)
        parts = (expansions[term],) if term.op == "shorthand" else term.args
        if waiting := [part for part in parts if part.taint & SHORTHAND and part not in done]:
            stack += waiting
            continue
        args = tuple([done.get(part, part) for part in parts])
        done[term] = args[0] if term.op == "shorthand" else rebuild(term, args)
    return done.get(root, root)
