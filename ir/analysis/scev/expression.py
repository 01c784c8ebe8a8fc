"""Expressions, and LLVM's notation for them.

Arithmetic wraps and carries no flags, so an expression means the same wherever it stands. A pointer is its
address. A recurrence `{a,+,s}` is `a` with `s` added once for each backedge taken.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum, auto

from loopfuzz.ir.analysis.loops import Loop
from loopfuzz.ir.module import Global
from loopfuzz.ir.values import Local, Value


class Kind(IntEnum):
    """In the order in which the operands of a commutative node stand."""

    CONSTANT = auto()
    TRUNC = auto()
    ZEXT = auto()
    SEXT = auto()
    ADD = auto()
    MUL = auto()
    UDIV = auto()
    RECURRENCE = auto()
    UMAX = auto()
    SMAX = auto()
    UMIN = auto()
    SMIN = auto()
    UMIN_SEQ = auto()
    OPAQUE = auto()


CAST_KINDS = (Kind.TRUNC, Kind.ZEXT, Kind.SEXT)
_OPERATORS = {Kind.ADD: "+", Kind.MUL: "*", Kind.UDIV: "/u"}


class Expression:
    """Only an `Algebra` makes these, one of each, so they compare with `is`."""

    __slots__ = (
        "bits",
        "depth",
        "kind",
        "loop",
        "loops",
        "may_be_poison",
        "may_trap",
        "number",
        "operands",
        "rank",
        "size",
        "value",
    )
    number: int
    """Of a constant: its value, signed."""
    value: Value
    """Of an opaque expression."""
    loop: Loop
    """Of a recurrence, whose operands are its start and its step."""

    def __init__(self, kind: Kind, bits: int, operands: tuple[Expression, ...], serial: int) -> None:
        self.kind = kind
        self.bits = bits
        self.operands = operands
        self.rank = kind << 32 | serial
        self.size = self.depth = 1
        self.may_be_poison = self.may_trap = False
        self.loops: frozenset[Loop] = frozenset()  # where its recurrences and opaque values belong
        for operand in operands:
            self.size += operand.size
            self.depth = max(self.depth, operand.depth + 1)
            self.may_be_poison |= operand.may_be_poison
            self.may_trap |= operand.may_trap
            if not operand.loops <= self.loops:
                self.loops |= operand.loops

    def is_constant(self, number: int) -> bool:
        return self.kind is Kind.CONSTANT and (self.number - number) % (1 << self.bits) == 0

    def is_invariant(self, loop: Loop) -> bool:
        """Whether it is the same in every iteration."""
        return not any(map(loop.contains, self.loops))

    def is_recurrence(self, loop: Loop) -> bool:
        return self.kind is Kind.RECURRENCE and self.loop is loop

    def constant_step(self, loop: Loop) -> int | None:
        """The step of a recurrence of this loop, if it is a constant."""
        if self.is_recurrence(loop) and self.operands[1].kind is Kind.CONSTANT:
            return self.operands[1].number
        return None

    def nodes(self) -> Iterator[Expression]:
        work, seen = [self], {self}
        while work:
            yield (node := work.pop())
            work += [operand for operand in node.operands if operand not in seen]
            seen.update(node.operands)

    def poisoners(self) -> set[Value]:
        """Opaque values that make this poison if they are. Steps and `umin_seq` operands do not count."""
        if not self.may_be_poison or self.kind is Kind.UMIN_SEQ:
            return set()
        if self.kind is Kind.OPAQUE:
            return {self.value}
        operands = self.operands[:1] if self.kind is Kind.RECURRENCE else self.operands
        return set().union(*(operand.poisoners() for operand in operands))

    def __repr__(self) -> str:
        kind, operands = self.kind, self.operands
        if kind is Kind.CONSTANT:
            return str(self.number) if self.bits > 1 else str(bool(self.number)).lower()
        if kind is Kind.OPAQUE:
            named = isinstance(self.value, Local | Global)
            return repr(self.value) if named else type(self.value).__name__.lower().replace("zero", "null")
        if kind is Kind.RECURRENCE:
            return f"{{{operands[0]},+,{operands[1]}}}<{self.loop.header}>"
        if kind in CAST_KINDS:
            return f"({kind.name.lower()} i{operands[0].bits} {operands[0]} to i{self.bits})"
        operator = f" {_OPERATORS.get(kind, kind.name.lower())} "
        return f"({operator.join(map(repr, operands))})"
