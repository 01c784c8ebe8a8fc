"""The sequential unsigned minimum, which evaluates left to right and stops at the first zero."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from loopfuzz.ir.analysis.scev.algebra import Algebra, flatten
from loopfuzz.ir.analysis.scev.expression import Expression, Kind
from loopfuzz.ir.analysis.scev.ranges import Ranges

_MINIMA = (Kind.UMIN, Kind.UMIN_SEQ)


def contained(expression: Expression) -> Iterator[Expression]:
    """The expression, and all that it is certainly no greater than because it is a minimum of them."""
    work = [expression]
    while work:
        yield (node := work.pop())
        if node.kind in _MINIMA:
            work += node.operands


class SequentialAlgebra(Algebra):
    def __init__(self, ranges: Ranges) -> None:
        super().__init__(ranges)
        self.repeats_removed = self.weakenings = 0
        self._settled: set[tuple[Expression, Expression]] = set()  # neighbours that no rule applies to

    def zero_test(self, tested: Expression, if_zero: Expression, otherwise: Expression) -> Expression | None:
        """The expression for `tested == 0 ? if_zero : otherwise`, if there is one."""
        if self.is_zero_arm(if_zero) and self.contains(otherwise, tested):
            return self.shield(tested, otherwise)
        return None

    def is_zero_arm(self, arm: Expression) -> bool:
        return arm.is_constant(0)

    def contains(self, outer: Expression, inner: Expression) -> bool:
        return inner in contained(outer)

    def shield(self, tested: Expression, otherwise: Expression) -> Expression:
        return self.umin_seq(tested, otherwise)

    def umin_seq(self, *operands: Expression) -> Expression:
        previous, current = None, list(operands)
        while current != previous:
            previous = current
            current = self._weakened(self.flattened(self.without_repeats(current, set())))
        return current[0] if len(current) == 1 else self.node(Kind.UMIN_SEQ, current[0].bits, tuple(current))

    def extremum(self, kind: Kind, *operands: Expression) -> Expression:
        return self.umin_seq(*operands) if kind is Kind.UMIN_SEQ else super().extremum(kind, *operands)

    def flattened(self, operands: list[Expression]) -> list[Expression]:
        return flatten(Kind.UMIN_SEQ, operands)

    def without_repeats(self, sequence: Sequence[Expression], known: set[Expression]) -> list[Expression]:
        """`known` holds what is neither zero nor poison if the sequence is evaluated at all."""
        known, kept = set(known), []
        for operand in sequence:
            if operand.kind in _MINIMA or operand in known:
                kept += self.pruned(operand, known)
                known.update(contained(operand))
            else:
                kept.append(operand)
                known.add(operand)
        return kept

    def siblings_without_repeats(
        self, siblings: Sequence[Expression], known: set[Expression]
    ) -> list[Expression]:
        """The operands of a plain `umin` are evaluated regardless of each other."""
        return [kept for operand in siblings for kept in self.pruned(operand, known)]

    def pruned(self, node: Expression, known: set[Expression]) -> list[Expression]:
        """What is left of a node: one expression or none."""
        if node in known:
            self.repeats_removed += 1
            return []
        if node.kind not in _MINIMA:
            return [node]
        prune = self.without_repeats if node.kind is Kind.UMIN_SEQ else self.siblings_without_repeats
        kept = prune(node.operands, known)
        if tuple(kept) == node.operands:
            return [node]
        return [self.extremum(node.kind, *kept)] if kept else []

    def _weakened(self, sequence: list[Expression]) -> list[Expression]:
        result = sequence[:1]
        for right in sequence[1:]:
            left = result[-1]
            if (left, right) in self._settled:
                result.append(right)
            elif self.ranges.span(left)[1] <= self.ranges.span(right)[0]:
                continue
            elif self._needs_no_shield(left, right):
                self.weakenings += 1
                result[-1] = self.extremum(Kind.UMIN, left, right)
            else:
                self._settled.add((left, right))
                result.append(right)
        return result

    def _needs_no_shield(self, left: Expression, right: Expression) -> bool:
        if right.may_trap:
            return False
        if not right.may_be_poison or self.ranges.is_non_zero(left):
            return True
        sure = left.poisoners()
        return all(
            node.value in sure for node in right.nodes() if node.kind is Kind.OPAQUE and node.may_be_poison
        )
