"""Mistakes in matching, simplifying and expanding `umin_seq`."""

from __future__ import annotations

from collections.abc import Sequence

from loopfuzz.ir.analysis.scev.algebra import by_rank
from loopfuzz.ir.analysis.scev.expression import Expression, Kind
from loopfuzz.ir.analysis.scev.sequential import SequentialAlgebra
from loopfuzz.ir.instructions import Instruction
from loopfuzz.ir.values import Value
from loopfuzz.passes.expander import Expander


class U1(SequentialAlgebra):
    def shield(self, tested: Expression, otherwise: Expression) -> Expression:
        return self.extremum(Kind.UMIN, tested, otherwise)


class U2(SequentialAlgebra):
    def contains(self, outer: Expression, inner: Expression) -> bool:
        return inner in outer.nodes()


class U3(SequentialAlgebra):
    def is_zero_arm(self, arm: Expression) -> bool:
        return True


class U4(SequentialAlgebra):
    def flattened(self, operands: list[Expression]) -> list[Expression]:
        return sorted(super().flattened(operands), key=by_rank)


class U5(SequentialAlgebra):
    def without_repeats(self, sequence: Sequence[Expression], known: set[Expression]) -> list[Expression]:
        return super().without_repeats(sequence[::-1], known)[::-1]


class U6(SequentialAlgebra):
    def siblings_without_repeats(
        self, siblings: Sequence[Expression], known: set[Expression]
    ) -> list[Expression]:
        return self.without_repeats(siblings, known)


class U7(Expander):
    def frozen(self, value: Value) -> Value:
        return value


class U8(SequentialAlgebra):
    def is_safe_divisor(self, divisor: Expression) -> bool:
        return True


class U9(Expander):
    def drop_flags(self, path: list[Instruction]) -> None:
        pass
