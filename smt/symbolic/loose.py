"""The results of formulas that allow more than one: NaN payloads, signs of zero, fast-math, padding bits.

Such a result is an uninterpreted function of the operands. Whatever the target really gives is one interpretation,
and is allowed of the source too, so the two share the function.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from loopfuzz.ir.execute.numerics import encode
from loopfuzz.ir.instructions import Flag
from loopfuzz.ir.semantics.floats import infinity
from loopfuzz.ir.semantics.formula import ALWAYS, Formula
from loopfuzz.ir.types import FloatType
from loopfuzz.smt.terms import bitwise, compare, logic
from loopfuzz.smt.terms.choice import ite
from loopfuzz.smt.terms.core import FALSE, Definition, Term, apply, by_id, const, var
from loopfuzz.smt.terms.rewrite import commuted

Value = tuple[Term, Term]
"""What a slot holds: bits, and whether they are poison."""


def laxity() -> Term:
    """Unless it holds, all is as in the interpreter: loose formulas give their usual values, and no object is empty."""
    return var("loose results differ", 1)


def _flags(formula: Formula) -> frozenset[Flag]:
    return next((each for each in formula.parameters if isinstance(each, frozenset)), frozenset())


def strictest_kin(formula: Formula, others: Iterable[Formula]) -> Formula:
    """Of the others, one that differs only in having fewer flags, and so gives nothing that this may not."""

    def kind(each: Formula) -> tuple[object, ...]:
        return each.name, *(
            parameter for parameter in each.parameters if not isinstance(parameter, frozenset)
        )

    kin = [other for other in others if kind(other) == kind(formula) and _flags(other) <= _flags(formula)]
    return max(kin, key=lambda other: len(_flags(other)), default=formula)


class Loose(Definition):
    def __init__(self, formula: Formula, build: Callable[..., tuple[Term, ...]]) -> None:
        """`build` gives the usual value, and whether there are others."""
        self.formula = formula
        self._build = build
        formats = [each for each in formula.parameters if isinstance(each, FloatType)]
        self._format = formats[-1] if formats else None
        self._commutes = len(formula.widths) > 1 and self._is_symmetric()

    def __repr__(self) -> str:
        return repr(self.formula)

    def _is_symmetric(self) -> bool:
        a, b, *rest = [(var(f"operand {n}", bits), FALSE) for n, bits in enumerate(self.formula.widths)]
        return a[0].bits == b[0].bits and self._build(None, a, b, *rest) == self._build(None, b, a, *rest)

    def _ordered(self, args: tuple[Term, ...]) -> tuple[Term, ...]:
        return (*commuted(args[0], args[1]), *args[2:]) if self._commutes else args

    def result(self, operands: Sequence[Value], usual_poison: Term) -> Value:
        assert self.formula.value
        args = tuple([bits for bits, _ in operands])
        bits = self.over(self.formula.value.bits, args)
        if not self.formula.relaxed:
            return bits, usual_poison
        free = apply(f"{self} is poison", 1, self._ordered(args))
        return bits, logic.some((*(poison for _, poison in operands), ite(laxity(), free, usual_poison)))

    def over(self, bits: int, args: tuple[Term, ...]) -> Term:
        if self._format and any(arg.value is None for arg in args):
            return super().over(bits, self._ordered(args))
        return self._in_full(self._ordered(args))

    def expand(self, term: Term, knowledge: Any) -> Term:
        return self._in_full(term.args)

    def _in_full(self, args: tuple[Term, ...]) -> Term:
        usual, loose = self._build(None, *[(arg, FALSE) for arg in args])
        other = apply(repr(self), usual.bits, args)
        if self._format and self.formula.loose is not ALWAYS:
            (nan, zero), (other_nan, other_zero) = self._classes(usual), self._classes(other)
            zero = FALSE if self.formula.name == "extremum" else zero  # a signalling operand may win
            strays = logic.both(nan, logic.negate(other_nan)), logic.both(zero, logic.negate(other_zero))
            other = ite(logic.some(strays), usual, other)
        return ite(logic.both(loose, laxity()), other, usual)

    def _classes(self, bits: Term) -> tuple[Term, Term]:
        """Whether it is a NaN, and whether it is a zero."""
        assert self._format
        magnitude = bitwise.extract(bits, 0, bits.bits - 1)
        nan = compare.less(const(magnitude.bits, infinity(self._format)), magnitude)
        return nan, compare.equal(magnitude, const(magnitude.bits, 0))

    def chosen(self, operands: Sequence[Value], shared: Term, follows: Term, own: Term) -> Term:
        """A source's result: the shared one if it `follows`, else its `own` where that is allowed."""
        usual, _ = self._build(None, *operands)
        if self._format:
            (nan, zero), (own_nan, own_zero) = self._classes(usual), self._classes(own)
            any_nan = logic.both(nan, own_nan) if self.formula.name != "with_sign" else FALSE
            any_zero = logic.both(zero, own_zero) if Flag.NSZ in _flags(self.formula) else FALSE
            usual = ite(logic.either(any_nan, any_zero), own, usual)
        return ite(follows, shared, usual)


class Reassociated(Loose):
    """A sum or product that may be regrouped at will: a function of all the numbers that go into it."""

    @staticmethod
    def suits(formula: Formula) -> bool:
        return formula.parameters[0] in ("fadd", "fmul") and Flag.REASSOC in _flags(formula)

    def _poison(self, bits: Term) -> Term:
        return apply(f"{self} is poison", 1, (bits,)) if self.formula.relaxed else FALSE

    def result(self, operands: Sequence[Value], usual_poison: Term) -> Value:
        bits = self.over(operands[0][0].bits, tuple([bits for bits, _ in operands]))
        # What the flags make of a partial result is part of what they make of the whole.
        partial = {self._poison(part) for part, _ in operands if part.detail is self}
        causes = [
            cause for _, poison in operands for cause in logic.disjuncts(poison) if cause not in partial
        ]
        return bits, logic.some((*causes, self._poison(bits)))

    def over(self, bits: int, args: tuple[Term, ...]) -> Term:
        assert self._format
        zeros = (-0.0, 0.0) if Flag.NSZ in _flags(self.formula) else (-0.0,)
        neutral = [
            encode(each, self._format) for each in (zeros if self.formula.parameters[0] == "fadd" else (1.0,))
        ]
        parts = [part for arg in args for part in (arg.args if arg.detail is self else (arg,))]
        parts = [part for part in parts if part.value not in neutral] or [const(bits, neutral[0])]
        parts.sort(key=lambda part: (-1, part.value) if part.value is not None else (0, by_id(part)))
        return Definition.over(self, bits, tuple(parts))

    def expand(self, term: Term, knowledge: Any) -> Term:
        return apply(f"{self} of {len(term.args)}", term.bits, term.args)
