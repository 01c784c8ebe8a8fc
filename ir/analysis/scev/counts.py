"""Backedge counts: how often a loop goes round, in a run without UB, before a branch leaves it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from loopfuzz.ir.analysis.effects import may_not_return
from loopfuzz.ir.analysis.loops import Loop
from loopfuzz.ir.analysis.scev.compare import INVERTED, SWAPPED, as_op, conjuncts
from loopfuzz.ir.analysis.scev.expression import Expression, Kind
from loopfuzz.ir.analysis.scev.ranges import full_span, trailing_zeros
from loopfuzz.ir.instructions import Instruction, Op
from loopfuzz.ir.module import Block
from loopfuzz.ir.values import TRUE, ConstInt, Value

if TYPE_CHECKING:
    from loopfuzz.ir.analysis.scev.evolution import ScalarEvolution

_MAX_NESTING, _MAX_EXITS = 8, 64


@dataclass(frozen=True, slots=True)
class Test:
    """A comparison, read as `counter predicate limit` with a constant step and an invariant limit."""

    counter: Expression
    predicate: str
    limit: Expression
    value: Value
    """What the counter describes."""

    @property
    def start(self) -> Expression:
        return self.counter.operands[0]

    @property
    def step(self) -> int:
        return self.counter.operands[1].number


@dataclass(frozen=True, slots=True)
class _Count:
    exact: Expression | None = None
    most: int | None = None


def _may_be_taken(source: Block, target: Block) -> bool:
    branch = source.terminator
    condition = branch.operands[0]
    return (
        branch.op is not Op.BR
        or not isinstance(condition, ConstInt)
        or branch.blocks[1 - condition.value] is target
    )


class TripCounts:
    def __init__(self, evolution: ScalarEvolution) -> None:
        self._evolution = evolution
        self._counts: dict[Loop, _Count] = {}
        self._nesting = 0

    def backedges(self, loop: Loop) -> Expression | None:
        return self._count(loop).exact

    def max_backedges(self, loop: Loop) -> int | None:
        """A bound, which may be known where the count is not."""
        return self._count(loop).most

    def test(self, condition: Value, outcome: bool, block: Block, loop: Loop) -> Test | None:
        """What holds of a counter of `loop` when a condition, used in `block`, has this outcome."""
        evolution, compare = self._evolution, as_op(condition, Op.ICMP)
        if (
            not compare
            or compare in evolution.possibly_undef
            or not evolution.describes(compare.operands[0].type)
        ):
            return None
        predicate = compare.predicate if outcome else INVERTED[compare.predicate]
        a, b = compare.operands
        for counter, limit, reading in ((a, b, predicate), (b, a, SWAPPED[predicate])):
            left, right = evolution.at(counter, block), evolution.at(limit, block)
            if left.constant_step(loop) and right.is_invariant(loop):
                return Test(left, reading, right, counter)
        return None

    def _count(self, loop: Loop) -> _Count:
        if loop not in self._counts:
            if self._nesting == _MAX_NESTING:
                return _Count()
            self._counts[loop] = _Count()  # what the loop's own conditions may assume about it
            self._nesting += 1
            self._counts[loop] = self._count_exits(loop)
            self._nesting -= 1
            self._evolution.ranges.forget()
        return self._counts[loop]

    def _count_exits(self, loop: Loop) -> _Count:
        loops, counts = self._evolution.loops, []
        exits = [edge for edge in loop.exit_edges if _may_be_taken(*edge)]
        if not loop.latch or not exits or len(exits) > _MAX_EXITS:
            return _Count()
        for block, target in exits:
            branch = block.terminator
            if (
                branch.op is Op.BR
                and loops.of(block) is loop
                and loops.dominators.dominates(block, loop.latch)
            ):
                stay = branch.blocks[1] is target
                counts.append(self._count_while(branch.operands[0], stay, block, loop, len(exits) == 1))
            else:
                counts.append(_Count())
        return self._first_of(Kind.UMIN_SEQ, counts)

    def _first_of(self, kind: Kind, counts: list[_Count]) -> _Count:
        if len(counts) == 1:
            return counts[0]
        algebra, known = self._evolution.algebra, [count.exact for count in counts if count.exact]
        most = min((count.most for count in counts if count.most is not None), default=None)
        if len(known) < len(counts):
            return _Count(None, most)
        bits = max(count.bits for count in known)
        return _Count(algebra.extremum(kind, *(algebra.resize(count, bits) for count in known)), most)

    def _count_while(
        self,
        condition: Value,
        stay: bool,
        block: Block,
        loop: Loop,
        only_exit: bool,
        depth: int = _MAX_NESTING,
    ) -> _Count:
        """For how many iterations a condition has the value `stay`."""
        if isinstance(condition, ConstInt) and bool(condition.value) != stay:
            return _Count(self._evolution.algebra.constant(1, 0), 0)
        if not depth or not isinstance(condition, Instruction):
            return _Count()
        if condition.op is Op.XOR and condition.operands[1] == TRUE:
            return self._count_while(condition.operands[0], not stay, block, loop, only_exit, depth - 1)
        if parts := conjuncts(condition, stay):
            counts = [self._count_while(part, stay, block, loop, False, depth - 1) for part in parts]
            return self._first_of(Kind.UMIN_SEQ if condition.op is Op.SELECT else Kind.UMIN, counts)
        test = self.test(condition, stay, block, loop)
        if test is None:
            return _Count()
        solve = self._until_equal if test.predicate in ("eq", "ne") else self._until_past
        if count := solve(test, block, False):
            return _Count(count, self._evolution.ranges.span(count)[1])
        return _Count(solve(test, block, True) if only_exit and self._runs_on(loop) else None)

    @staticmethod
    def _runs_on(loop: Loop) -> bool:
        return not any(may_not_return(i) for block in loop.blocks for i in block.instructions)

    def _is_poison_on_wrapping(self, test: Test, block: Block, signed: bool) -> bool:
        wide = self._evolution.extended(test.value, block, 2 * test.counter.bits + 1, signed)
        if wide.constant_step(test.counter.loop) == test.step:
            return True
        # Rising from a non-negative start, it would overflow as a signed number first.
        rises = test.step > 0 and self._evolution.ranges.span(test.start, signed=True)[0] >= 0
        return not signed and rises and self._is_poison_on_wrapping(test, block, signed=True)

    def _until_equal(self, test: Test, block: Block, must_exit: bool) -> Expression | None:
        """With `must_exit`, nothing else ends the loop, so a run in which the counter wraps to poison has UB."""
        algebra, bits, stride = self._evolution.algebra, test.counter.bits, abs(test.step)
        distance = algebra.scale(algebra.sub(test.limit, test.start), 1 if test.step > 0 else -1)
        if test.predicate == "eq":
            one = algebra.constant(bits, 1)
            return algebra.sub(one, algebra.extremum(Kind.UMIN, distance, one))
        twos = trailing_zeros(test.counter.operands[1])
        if trailing_zeros(distance) >= twos:
            count = algebra.udiv(distance, algebra.constant(bits, 1 << twos))
            if stride >> twos == 1:
                return count
            count = algebra.scale(count, pow(stride >> twos, -1, 1 << bits))
            return algebra.low_bits(count, bits - twos)
        if must_exit and any(self._is_poison_on_wrapping(test, block, signed) for signed in (False, True)):
            return algebra.udiv(distance, algebra.constant(bits, stride))
        return None

    def _until_past(self, test: Test, block: Block, must_exit: bool) -> Expression | None:
        algebra, ranges, bits = self._evolution.algebra, self._evolution.ranges, test.counter.bits
        signed, up, inclusive = test.predicate[0] == "s", test.predicate[1] == "l", test.predicate[2] == "e"
        if up != (test.step > 0):
            return None

        def room(expression: Expression, upwards: bool) -> int:
            """How far it can certainly move without wrapping."""
            return abs(full_span(bits, signed)[upwards] - ranges.span(expression, signed)[upwards])

        start, limit, stride, ahead = test.start, test.limit, abs(test.step), 1 if up else -1
        if room(limit, up) < stride - 1 + inclusive and not self._is_poison_on_wrapping(test, block, signed):
            return None
        if inclusive:
            if not room(limit, up) and room(start, not up):
                start = algebra.offset(start, -ahead)
            elif room(limit, up) or must_exit:
                limit = algebra.offset(limit, ahead)
            else:
                return None
        end = algebra.extremum(Kind[f"{test.predicate[0]}{'max' if up else 'min'}".upper()], start, limit)
        distance = algebra.scale(algebra.sub(end, start), ahead)
        if stride == 1:
            return distance
        first = algebra.extremum(Kind.UMIN, distance, algebra.constant(bits, 1))
        return algebra.add(first, algebra.udiv(algebra.sub(distance, first), algebra.constant(bits, stride)))
