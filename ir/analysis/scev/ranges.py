"""Bounds on expressions. They hold whenever the expression is not poison."""

from __future__ import annotations

from collections.abc import Callable

from loopfuzz.ir.analysis.loops import Loop
from loopfuzz.ir.analysis.scev.expression import Expression, Kind
from loopfuzz.ir.instructions import Instruction, Op
from loopfuzz.ir.values import ConstInt

Span = tuple[int, int]
"""The least and the greatest value."""

SIGNED_KINDS = (Kind.SMAX, Kind.SMIN, Kind.SEXT)
MAX_KINDS = (Kind.UMAX, Kind.SMAX)


def full_span(bits: int, signed: bool) -> Span:
    least = -(1 << bits - 1) if signed else 0
    return least, least + (1 << bits) - 1


def trailing_zeros(expression: Expression) -> int:
    """How many low bits are certainly zero."""
    kind, bits = expression.kind, expression.bits
    if kind is Kind.CONSTANT:
        return (expression.number & -expression.number).bit_length() - 1 if expression.number else bits
    if kind in (Kind.OPAQUE, Kind.UDIV):
        return 0
    known = map(trailing_zeros, expression.operands)
    return min(bits, sum(known) if kind is Kind.MUL else min(known))


def _opaque_span(expression: Expression) -> Span:
    value, top = expression.value, (1 << expression.bits) - 1
    if isinstance(value, Instruction) and len(value.operands) == 2:
        right = value.operands[1]
        if isinstance(right, ConstInt):
            return {Op.AND: (0, right.value), Op.OR: (right.value, top)}.get(value.op, (0, top))
    return 0, top


class Ranges:
    def __init__(self, max_backedges: Callable[[Loop], int | None]) -> None:
        self._max_backedges = max_backedges
        self._unwrapped: dict[Expression, Span] = {}
        self._declared: dict[Expression, Span] = {}

    def declare(self, expression: Expression, low: int, high: int) -> None:
        """Record bounds that the parts of an expression do not show."""
        self._unwrapped[expression] = self._declared[expression] = low, high

    def forget(self) -> None:
        """Drop what was worked out while a loop's count was not yet known."""
        self._unwrapped.clear()

    def span(self, expression: Expression, signed: bool = False) -> Span:
        return self.span_without_wrap(expression, signed) or full_span(expression.bits, signed)

    def span_without_wrap(self, expression: Expression, signed: bool) -> Span | None:
        """None if the values may lie on both sides of the point where the type wraps."""
        low, high = self._bounds(expression)
        bits = expression.bits
        least, greatest = full_span(bits, signed)
        shift = (low - least) >> bits << bits
        return (low - shift, high - shift) if high - shift <= greatest else None

    def is_non_zero(self, expression: Expression) -> bool:
        return self.span(expression)[0] > 0

    def _bounds(self, expression: Expression) -> Span:
        """An interval of unbounded integers which, once wrapped to the type, holds every value."""
        bounds = self._unwrapped.get(expression)
        if bounds is None:
            low, high = self._declared.get(expression) or self._compute(expression)
            period = 1 << expression.bits
            bounds = self._unwrapped[expression] = (low, high) if high - low < period else (0, period)
        return bounds

    def _compute(self, expression: Expression) -> Span:
        kind, operands = expression.kind, expression.operands
        if kind is Kind.CONSTANT:
            return expression.number, expression.number
        if kind is Kind.OPAQUE:
            return _opaque_span(expression)
        if kind is Kind.RECURRENCE:
            return self._recurrence(expression)
        if kind in (Kind.ADD, Kind.TRUNC):
            lows, highs = zip(*map(self._bounds, operands), strict=True)
            return sum(lows), sum(highs)
        if kind is Kind.MUL:
            low = high = 1
            for operand in operands:
                corners = [a * b for a in (low, high) for b in self._bounds(operand)]
                low, high = min(corners), max(corners)
            return low, high
        lows, highs = zip(*(self.span(operand, kind in SIGNED_KINDS) for operand in operands), strict=True)
        if kind is Kind.UDIV:
            return lows[0] // max(highs[1], 1), highs[0] // max(lows[1], 1)
        pick = max if kind in MAX_KINDS else min
        return pick(lows), pick(highs)

    def _recurrence(self, expression: Expression) -> Span:
        start, step = expression.operands
        backedges = self._max_backedges(expression.loop)
        if backedges is None:
            return 0, 1 << expression.bits
        (low, high), (down, up) = self._bounds(start), self.span(step, signed=True)
        return low + min(0, down * backedges), high + max(0, up * backedges)
