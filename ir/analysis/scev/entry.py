"""What the branches above a loop say about values on entry to it."""

from __future__ import annotations

from collections.abc import Iterator

from loopfuzz.ir.analysis.loops import Loop
from loopfuzz.ir.analysis.scev.compare import INVERTED, SWAPPED, as_op, conjuncts
from loopfuzz.ir.analysis.scev.evolution import ScalarEvolution
from loopfuzz.ir.analysis.scev.expression import Expression
from loopfuzz.ir.instructions import Op
from loopfuzz.ir.values import Value

_MAX_CONDITIONS = 32


def _conditions(evolution: ScalarEvolution, loop: Loop) -> Iterator[tuple[Value, bool]]:
    loops = evolution.loops
    found: list[tuple[Value, bool]] = []
    block = loops.dominators.idom[loop.header]
    for _ in range(_MAX_CONDITIONS):
        if block is None:
            break
        sources = loops.predecessors[block]
        if len(sources) == 1 and (branch := sources[0].terminator).op is Op.BR and branch.operands:
            found.append((branch.operands[0], branch.blocks[0] is block))
        block = loops.dominators.idom[block]
    for condition, outcome in found:
        yield condition, outcome
        if len(found) < _MAX_CONDITIONS:
            found += [(part, outcome) for part in conjuncts(condition, outcome) or ()]


def _inequalities(evolution: ScalarEvolution, loop: Loop) -> Iterator[tuple[Expression, Expression, int]]:
    """Triples such that the first plus the third is at most the second, unsigned and without wrapping."""
    for condition, outcome in _conditions(evolution, loop):
        compare = as_op(condition, Op.ICMP)
        if (
            not compare
            or compare in evolution.possibly_undef
            or not evolution.describes(compare.operands[0].type)
        ):
            continue
        predicate = compare.predicate if outcome else INVERTED[compare.predicate]
        a, b = (evolution.at(operand, loop.header) for operand in compare.operands)
        for low, high, reading in ((a, b, predicate), (b, a, SWAPPED[predicate])):
            unsigned = reading[0] == "u" or evolution.ranges.span(low, signed=True)[0] >= 0
            if (reading[1] == "l" and unsigned) or (reading == "ne" and low.is_constant(0)):
                yield low, high, int(not reading.endswith("le"))


def is_at_most_on_entry(evolution: ScalarEvolution, loop: Loop, a: Expression, b: Expression) -> bool:
    """Whether `a u<= b` is certain when the loop is entered."""
    algebra, span = evolution.algebra, evolution.ranges.span
    if a is b or span(a)[1] <= span(b)[0]:
        return True
    for low, high, gap in _inequalities(evolution, loop):
        if high.bits <= b.bits and algebra.resize(high, b.bits) is b:
            low = algebra.resize(low, b.bits)
            if a is low or a is algebra.offset(low, gap) or span(a)[1] <= span(low)[0] + gap:
                return True
    return False
