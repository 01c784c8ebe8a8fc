"""The premise of the precision relation for `predicate`, as a copy of the source that has UB outside it.

A correct widening does not deoptimise if the source does not, each widened loop is left through its latch,
each widened guard ran in every iteration, and its bound is exact.
"""

from __future__ import annotations

from loopfuzz.ir.analysis.effects import may_not_return
from loopfuzz.ir.analysis.loops import Loop
from loopfuzz.ir.analysis.scev.evolution import ScalarEvolution
from loopfuzz.ir.analysis.scev.ranges import full_span
from loopfuzz.ir.builder import Builder
from loopfuzz.ir.clone import extract
from loopfuzz.ir.instructions import Instruction
from loopfuzz.ir.module import Block, Function
from loopfuzz.ir.types import I1, VOID
from loopfuzz.ir.values import FALSE, TRUE, Value
from loopfuzz.passes.canonical import CanonicalForm, Funnel
from loopfuzz.passes.editing import place_blocks
from loopfuzz.passes.expander import Expander, LiteralExpander
from loopfuzz.passes.predicate.checks import CheckFinder, RangeCheck
from loopfuzz.passes.predicate.guards import DEOPTIMIZE, GUARD, WIDENABLE


def precision_premise(source: Function) -> Function | None:
    """None if nothing can be widened, or if a run might never leave a widened loop."""
    function = extract(source)
    evolution = ScalarEvolution(function, CanonicalForm(function).loops)
    guards = CheckFinder(evolution).widenable_guards()
    checks = [(guard.instruction, check) for guard, found in guards for check in found.values()]
    loops = dict.fromkeys(check.loop for _, check in checks)
    if not loops or not all(_is_sure_to_end(loop, loops, evolution) for loop in loops):
        return None
    expander = LiteralExpander(evolution)
    for guard, check in checks:
        _assume_exact_bound(check, guard, expander)
    expander.builder.commit()
    for block, loop in dict.fromkeys((guard.block, check.loop) for guard, check in checks):
        _assume_runs_every_iteration(block, loop, evolution)
    _assume_latch_exits(function, loops)
    for call in list(function.instructions()):
        if call.intrinsic in (GUARD, DEOPTIMIZE):
            _assume(Builder(call), call.operands[0] if call.intrinsic == GUARD else FALSE)
    return function


def _assume(builder: Builder, condition: Value) -> None:
    builder.intrinsic("assume", VOID, [condition], [])


def _is_sure_to_end(loop: Loop, widened: dict[Loop, None], evolution: ScalarEvolution) -> bool:
    """A widened loop ends if its iterations do, since its check fails before its counter wraps."""
    loops = evolution.loops
    for block in loop.blocks:
        inner = loops.of(block)
        if inner and inner not in widened and evolution.counts.max_backedges(inner) is None:
            return False
        if any(may_not_return(i) and i.intrinsic not in (GUARD, WIDENABLE) for i in block.instructions):
            return False
    return not any(source in loop.blocks for source, _ in loops.irreducible)


def _assume_exact_bound(check: RangeCheck, guard: Instruction, expander: Expander) -> None:
    algebra, latch = expander.evolution.algebra, check.latch
    signed, bits = latch.predicate[0] == "s", latch.start.bits
    if latch.step > 0:
        count = algebra.offset(algebra.sub(check.guard.limit, check.guard.start), -1)
        room = algebra.sub(algebra.constant(bits, full_span(bits, signed)[1]), latch.start)
        predicate, sides = "ule", (count, room)
    elif signed:
        predicate, sides = "sge", (latch.start, algebra.constant(bits, 1))
    else:
        return
    a, b = (expander.expand(side, guard) for side in sides)
    _assume(expander.builder, expander.builder.compare(predicate, a, b))


def _assume_runs_every_iteration(guarded: Block, loop: Loop, evolution: ScalarEvolution) -> None:
    """A phi in each block says whether this iteration has passed the guard's block."""
    assert loop.latch
    if evolution.loops.dominators.dominates(guarded, loop.latch):
        return
    phis = {block: Builder(block).phi(I1) for block in loop.blocks if block not in (loop.header, guarded)}
    passed: dict[Block, Value] = {**phis, guarded: TRUE}
    for block, phi in phis.items():
        for source in evolution.loops.predecessors[block]:
            phi.add_incoming(passed.get(source, FALSE), source)
    _assume(Builder(loop.latch.terminator), passed[loop.latch])


def _assume_latch_exits(function: Function, loops: dict[Loop, None]) -> None:
    edges = {edge: None for loop in loops for edge in loop.exit_edges if edge[0] is not loop.latch}
    funnels = [Funnel([source], target, "excluded") for source, target in edges]
    place_blocks(function, [(funnel.block, funnel.target) for funnel in funnels])
    for funnel in funnels:
        _assume(Builder(funnel.block.terminator), FALSE)
