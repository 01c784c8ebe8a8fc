"""Builds expressions in a normal form. A result refines what was asked for: it may be less poisonous."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from operator import attrgetter

from loopfuzz.ir.analysis.loops import Loop
from loopfuzz.ir.analysis.poison import is_never_poison
from loopfuzz.ir.analysis.scev.expression import Expression, Kind
from loopfuzz.ir.analysis.scev.ranges import MAX_KINDS, SIGNED_KINDS, Ranges
from loopfuzz.ir.values import Value

by_rank = attrgetter("rank")


def flatten(kind: Kind, operands: Iterable[Expression]) -> list[Expression]:
    return [
        inner for operand in operands for inner in (operand.operands if operand.kind is kind else (operand,))
    ]


def _innermost_recurrence(operands: list[Expression]) -> Expression | None:
    recurrences = [operand for operand in operands if operand.kind is Kind.RECURRENCE]
    return max(recurrences, key=attrgetter("loop.depth"), default=None)


class Algebra:
    def __init__(self, ranges: Ranges) -> None:
        self.ranges = ranges
        self._unique: dict[Hashable, Expression] = {}

    def node(
        self, kind: Kind, bits: int, operands: tuple[Expression, ...], tag: Hashable = None
    ) -> Expression:
        """The one node with these parts, as they are."""
        key = kind, bits, operands, tag
        found = self._unique.get(key)
        if found is None:
            found = self._unique[key] = Expression(kind, bits, operands, len(self._unique))
        return found

    def _commutative(self, kind: Kind, operands: list[Expression]) -> Expression:
        if len(operands) == 1:
            return operands[0]
        return self.node(kind, operands[0].bits, tuple(sorted(operands, key=by_rank)))

    def constant(self, bits: int, number: int) -> Expression:
        half = 1 << bits - 1
        number = (number + half & 2 * half - 1) - half
        found = self.node(Kind.CONSTANT, bits, (), number)
        found.number = number
        return found

    def opaque(self, value: Value, bits: int, loop: Loop | None) -> Expression:
        """`loop` is the innermost one around the value's definition."""
        found = self.node(Kind.OPAQUE, bits, (), value)
        if not hasattr(found, "value"):
            found.value = value
            found.may_be_poison = not is_never_poison(value)
            found.loops = frozenset((loop,) if loop else ())
        return found

    def recurrence(self, start: Expression, step: Expression, loop: Loop) -> Expression:
        if step.is_constant(0):
            return start
        found = self.node(Kind.RECURRENCE, start.bits, (start, step), loop)
        found.loop = loop
        found.loops |= {loop}
        return found

    def add(self, *operands: Expression) -> Expression:
        bits = operands[0].bits
        operands = tuple(term for term in operands if term.kind is not Kind.CONSTANT or term.number)
        if len(operands) == 1:
            return operands[0]
        summands = self._like_terms_merged(bits, operands)
        if innermost := _innermost_recurrence(summands):
            loop, starts, steps = innermost.loop, [], []
            varying: list[Expression] = []
            for summand in summands:
                if summand.is_recurrence(loop):
                    starts.append(summand.operands[0])
                    steps.append(summand.operands[1])
                else:
                    (starts if summand.is_invariant(loop) else varying).append(summand)
            if len(starts) > 1:
                return self.add(self.recurrence(self.add(*starts), self.add(*steps), loop), *varying)
        return self._commutative(Kind.ADD, summands) if summands else self.constant(bits, 0)

    def _like_terms_merged(self, bits: int, operands: tuple[Expression, ...]) -> list[Expression]:
        total = 0
        factors: dict[Expression, int] = {}
        for term in flatten(Kind.ADD, operands):
            if term.kind is Kind.CONSTANT:
                total += term.number
            elif term.kind is Kind.MUL and term.operands[0].kind is Kind.CONSTANT:
                rest = self._commutative(Kind.MUL, list(term.operands[1:]))
                factors[rest] = factors.get(rest, 0) + term.operands[0].number
            else:
                factors[term] = factors.get(term, 0) + 1
        terms = [term if factor == 1 else self.scale(term, factor) for term, factor in factors.items()]
        return [term for term in (self.constant(bits, total), *terms) if not term.is_constant(0)]

    def offset(self, operand: Expression, number: int) -> Expression:
        return self.add(operand, self.constant(operand.bits, number))

    def scale(self, operand: Expression, number: int) -> Expression:
        if operand.kind is Kind.CONSTANT:
            return self.constant(operand.bits, operand.number * number)
        return operand if number == 1 else self.mul(operand, self.constant(operand.bits, number))

    def sub(self, a: Expression, b: Expression) -> Expression:
        return self.add(a, self.scale(b, -1))

    def mul(self, *operands: Expression) -> Expression:
        product, factors = 1, []
        for factor in flatten(Kind.MUL, operands):
            if factor.kind is Kind.CONSTANT:
                product *= factor.number
            else:
                factors.append(factor)
        constant = self.constant(operands[0].bits, product)
        if not factors or constant.number == 0:
            return constant
        if not constant.is_constant(1):
            if len(factors) == 1 and factors[0].kind is Kind.ADD:
                return self.add(*(self.mul(constant, term) for term in factors[0].operands))
            factors.append(constant)
        if len(factors) > 1 and (innermost := _innermost_recurrence(factors)):
            others = list(factors)
            others.remove(innermost)
            if all(other.is_invariant(innermost.loop) for other in others):
                start, step = (self.mul(part, *others) for part in innermost.operands)
                return self.recurrence(start, step, innermost.loop)
        return self._commutative(Kind.MUL, factors)

    def udiv(self, a: Expression, b: Expression) -> Expression:
        if b.is_constant(1):
            return a
        if a.kind is b.kind is Kind.CONSTANT and b.number:
            return self.constant(a.bits, a.number % (1 << a.bits) // (b.number % (1 << a.bits)))
        found = self.node(Kind.UDIV, a.bits, (a, b))
        found.may_trap |= not self.is_safe_divisor(b)
        return found

    def urem(self, a: Expression, b: Expression) -> Expression:
        divisor = b.number % (1 << b.bits) if b.kind is Kind.CONSTANT else 0
        if divisor > 1 and divisor.bit_count() == 1:
            return self.low_bits(a, divisor.bit_length() - 1)
        remainder = self.sub(a, self.mul(self.udiv(a, b), b))
        if divisor and remainder.kind is Kind.ADD:
            self.ranges.declare(remainder, 0, divisor - 1)
        return remainder

    def low_bits(self, operand: Expression, count: int) -> Expression:
        return self.resize(self.resize(operand, count), operand.bits)

    def is_safe_divisor(self, divisor: Expression) -> bool:
        return not divisor.may_be_poison and self.ranges.is_non_zero(divisor)

    def resize(self, operand: Expression, bits: int, signed: bool = False) -> Expression:
        """Truncate or extend."""
        if bits == operand.bits:
            return operand
        if operand.kind is Kind.CONSTANT:
            return self.constant(bits, operand.number if signed else operand.number % (1 << operand.bits))
        return self._truncate(operand, bits) if bits < operand.bits else self._extend(operand, bits, signed)

    def _truncate(self, operand: Expression, bits: int) -> Expression:
        kind = operand.kind
        if kind in (Kind.TRUNC, Kind.ZEXT, Kind.SEXT):
            return self.resize(operand.operands[0], bits, kind is Kind.SEXT)
        if kind in (Kind.ADD, Kind.MUL, Kind.RECURRENCE):
            return self.rebuild(operand, [self.resize(inner, bits) for inner in operand.operands])
        return self.node(Kind.TRUNC, bits, (operand,))

    def _extend(self, operand: Expression, bits: int, signed: bool) -> Expression:
        kind = operand.kind
        if kind is Kind.ZEXT or (kind is Kind.SEXT and signed):
            return self.resize(operand.operands[0], bits, kind is Kind.SEXT)
        if kind is Kind.RECURRENCE and self.ranges.span_without_wrap(operand, signed):
            start, step = operand.operands
            return self.recurrence(
                self.resize(start, bits, signed), self.resize(step, bits, True), operand.loop
            )
        signed = signed and self.ranges.span(operand, signed=True)[0] < 0
        return self.node(Kind.SEXT if signed else Kind.ZEXT, bits, (operand,))

    def extremum(self, kind: Kind, *operands: Expression) -> Expression:
        """One of the four plain minima and maxima, less the operands that cannot decide it."""
        spans = {o: self.ranges.span(o, kind in SIGNED_KINDS) for o in flatten(kind, operands)}
        if kind in MAX_KINDS:
            spans = {operand: (-high, -low) for operand, (low, high) in spans.items()}
        best = min(spans, key=lambda operand: (spans[operand][1], spans[operand][0]))
        limit = spans[best][1]
        return self._commutative(kind, [o for o, (low, _) in spans.items() if o is best or low < limit])

    def rebuild(self, like: Expression, operands: list[Expression]) -> Expression:
        """A node of the same kind, with other operands."""
        match like.kind:
            case Kind.ADD:
                return self.add(*operands)
            case Kind.MUL:
                return self.mul(*operands)
            case Kind.UDIV:
                return self.udiv(*operands)
            case Kind.RECURRENCE:
                return self.recurrence(operands[0], operands[1], like.loop)
            case Kind.TRUNC | Kind.ZEXT | Kind.SEXT:
                return self.resize(operands[0], like.bits, like.kind is Kind.SEXT)
        return self.extremum(like.kind, *operands)
