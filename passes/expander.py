"""Turns expressions back into instructions."""

from __future__ import annotations

from functools import reduce

from loopfuzz.ir.analysis.poison import poison_path
from loopfuzz.ir.analysis.scev.evolution import ScalarEvolution
from loopfuzz.ir.analysis.scev.expression import CAST_KINDS, Expression, Kind
from loopfuzz.ir.builder import Builder
from loopfuzz.ir.instructions import NO_FLAGS, Instruction, Op
from loopfuzz.ir.module import Block
from loopfuzz.ir.types import int_type
from loopfuzz.ir.values import FALSE, TRUE, Value, const_int, integer

_MAX_CANDIDATES = 4


class DeferredBuilder(Builder):
    """Holds new instructions back until `commit`, so that each block's list is rebuilt once."""

    def __init__(self) -> None:
        self._pending: dict[Block, dict[Instruction | None, list[Instruction]]] = {}
        self._positions: dict[Instruction, float] = {}

    def add(self, instruction: Instruction) -> Instruction:
        assert self.before
        instruction.block = self.block
        self._positions[instruction] = self.position(self.before) - 0.5
        self._pending.setdefault(self.block, {}).setdefault(self.before, []).append(instruction)
        return instruction

    def position(self, instruction: Instruction) -> float:
        if instruction not in self._positions:
            self._positions.update((old, n) for n, old in enumerate(instruction.block.instructions))
        return self._positions[instruction]

    def commit(self) -> None:
        for block, ahead in self._pending.items():
            block.instructions = [i for old in block.instructions for i in (*ahead.get(old, ()), old)]
        self._pending.clear()
        self._positions.clear()


class Expander:
    """Emits no flags. Call `builder.commit` when done; until then the control flow must not change."""

    def __init__(self, evolution: ScalarEvolution) -> None:
        self.evolution = evolution
        self.builder = DeferredBuilder()
        self.reused: list[Instruction] = []
        self.guarded_divisors = 0
        self._made: dict[object, list[Instruction]] = {}

    @staticmethod
    def can_expand(expression: Expression) -> bool:
        """A recurrence is set up in its preheader, where the source may never have divided."""
        return not expression.may_trap or not any(
            node.may_trap and node.kind is Kind.RECURRENCE for node in expression.nodes()
        )

    def expand(self, expression: Expression, point: Instruction) -> Value:
        """A value that refines the expression, available just before `point`.

        Its opaque values must dominate that point, and evaluating it there must not be UB.
        """
        self.builder.move_to(point)
        return self.value(expression, None)

    def dominates(self, instruction: Instruction, point: Instruction) -> bool:
        if instruction.block is point.block:
            return self.builder.position(instruction) < self.builder.position(point)
        return self.evolution.loops.dominators.dominates(instruction.block, point.block)

    def value(self, expression: Expression, active: Value | None) -> Value:
        """`active` is set inside a later operand of a `umin_seq`, which runs here even if it would be skipped."""
        type = int_type(expression.bits)
        if expression.kind is Kind.CONSTANT:
            return const_int(type, expression.number)
        if expression.kind is Kind.OPAQUE and expression.value.type is type:
            return expression.value
        active = active if expression.may_trap else None
        found = self._made_before((expression, active)) or self.reuse(expression)
        if found:
            return found
        built = self._build(expression, active)
        if isinstance(built, Instruction):
            self._made.setdefault((expression, active), []).append(built)
        return built

    def _made_before(self, key: object) -> Instruction | None:
        point = self.builder.before
        assert point
        return next((i for i in self._made.get(key, [])[-_MAX_CANDIDATES:] if self.dominates(i, point)), None)

    def reuse(self, expression: Expression) -> Instruction | None:
        point = self.builder.before
        assert point
        if found := self.reusable(expression, point):
            holder, path = found
            self.drop_flags(path)
            self.reused.append(holder)
            return holder
        return None

    def reusable(
        self, expression: Expression, point: Instruction
    ) -> tuple[Instruction, list[Instruction]] | None:
        """An instruction of the source that will do, once it and those that feed it have lost their flags."""
        for holder in self.evolution.holders.get(expression, [])[:_MAX_CANDIDATES]:
            if holder.type is int_type(expression.bits) and self.dominates(holder, point):
                path = poison_path(holder, expression.poisoners())
                if path is not None and self.evolution.rely_on_flags.isdisjoint(path):
                    return holder, path
        return None

    def drop_flags(self, path: list[Instruction]) -> None:
        for instruction in path:
            instruction.flags = NO_FLAGS

    def _build(self, expression: Expression, active: Value | None) -> Value:
        kind, operands, type = expression.kind, expression.operands, int_type(expression.bits)
        if kind is Kind.OPAQUE:
            return self.builder.cast(Op.PTRTOINT, expression.value, type)
        if kind in CAST_KINDS:
            return self.builder.cast(Op[kind.name], self.value(operands[0], active), type)
        if kind is Kind.RECURRENCE:
            return self._recurrence(expression)
        if kind is Kind.UMIN_SEQ:
            return self.sequence(operands, active)
        if kind is Kind.ADD:
            return self._sum(operands, active)
        if kind is Kind.UDIV:
            dividend, divisor = (self.value(operand, active) for operand in operands)
            if active and not self.evolution.algebra.is_safe_divisor(operands[1]):
                self.guarded_divisors += 1
                divisor = self.guarded_divisor(divisor, active)
            return self.combine("udiv", dividend, divisor)
        values = [self.value(operand, active) for operand in _constant_last(operands)]
        return reduce(lambda a, b: self.combine(kind.name.lower(), a, b), values)

    def combine(self, operation: str, a: Value, b: Value) -> Value:
        """An instruction or intrinsic of two operands. Expressions that begin alike share their beginnings."""
        key = operation, a, b
        made = self._made_before(key)
        if made is None:
            if operation.upper() in Op.__members__:
                made = self.builder.binary(Op(operation), a, b)
            else:
                made = self.builder.intrinsic(operation, a.type, (a, b), (a.type,))
            self._made.setdefault(key, []).append(made)
        return made

    def _sum(self, operands: tuple[Expression, ...], active: Value | None) -> Value:
        negated = [term for term in operands if term.kind is Kind.MUL and term.operands[0].is_constant(-1)]
        first, *added = _constant_last(tuple(term for term in operands if term not in negated)) or [
            negated.pop()
        ]
        total = self.value(first, active)
        for term in added:
            total = self.combine("add", total, self.value(term, active))
        for term in negated:
            total = self.combine("sub", total, self.value(self.evolution.algebra.scale(term, -1), active))
        return total

    def _recurrence(self, expression: Expression) -> Value:
        builder, loop, point = self.builder, expression.loop, self.builder.before
        assert point and loop.preheader and loop.latch
        start, step = (self.expand(operand, loop.preheader.terminator) for operand in expression.operands)
        builder.move_to(loop.header.instructions[0])
        phi = builder.add(Instruction(Op.PHI, start.type, (start,), "iv", blocks=(loop.preheader,)))
        builder.move_to(loop.latch.terminator)
        phi.add_incoming(builder.binary(Op.ADD, phi, step, "iv.next"), loop.latch)
        builder.move_to(point)
        return phi

    def sequence(self, operands: tuple[Expression, ...], active: Value | None) -> Value:
        """A zero wins whatever the freezes choose."""
        least = self.value(operands[0], active)
        for operand in operands[1:]:
            least = self.combine("umin", least, self.frozen(self.value(operand, TRUE)))
        return least

    def frozen(self, value: Value) -> Value:
        key = "freeze", value
        made = self._made_before(key)
        if made is None:
            made = self.builder.freeze(value)
            self._made.setdefault(key, []).append(made)
        return made

    def guarded_divisor(self, divisor: Value, active: Value) -> Value:
        return self.combine("umax", self.builder.freeze(divisor), integer(divisor.type, 1))


def _constant_last(operands: tuple[Expression, ...]) -> list[Expression]:
    return sorted(operands, key=lambda operand: operand.kind is Kind.CONSTANT)


class LiteralExpander(Expander):
    """Renders an expression with exactly its poison and its UB, and reuses nothing.

    Freezes in an ordinary expansion disguise poison. This rendering lets the refinement check judge the
    expression itself.
    """

    def reusable(self, expression: Expression, point: Instruction) -> None:
        return None

    def sequence(self, operands: tuple[Expression, ...], active: Value | None) -> Value:
        builder, least = self.builder, self.value(operands[0], active)
        zero = integer(least.type, 0)
        for operand in operands[1:]:
            goes_on: Value = builder.compare("ne", least, zero)
            reached = None
            if operand.may_trap:
                # After poison the result is poison anyway; the freeze keeps that from becoming a divisor.
                reached = builder.freeze(builder.select(active, goes_on, FALSE) if active else goes_on)
            least = builder.select(goes_on, self.combine("umin", least, self.value(operand, reached)), zero)
        return least

    def guarded_divisor(self, divisor: Value, active: Value) -> Value:
        return self.builder.select(active, divisor, integer(divisor.type, 1))
