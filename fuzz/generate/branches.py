"""Conditional code, and the ways out of a loop other than its own test."""

from __future__ import annotations

from collections.abc import Sequence

from loopfuzz.fuzz.generate.conditions import counter_compare, limit, spelt
from loopfuzz.fuzz.generate.memory import store
from loopfuzz.fuzz.generate.program import Program
from loopfuzz.fuzz.generate.results import close_scope, return_value
from loopfuzz.fuzz.generate.scope import Edge, Scope
from loopfuzz.ir.instructions import Instruction, Op
from loopfuzz.ir.module import Block
from loopfuzz.ir.types import I1, VOID, Type
from loopfuzz.ir.values import Value, const_int


def _arms(p: Program, blocks: Sequence[Block], after: Block, direct: bool) -> None:
    """Fill blocks that the present one branches to. If `direct`, it also branches straight to `after`."""
    before = p.scope
    type = p.pick(p.types) if p.chance(0.55) else None
    edges, values = [], []
    if direct:
        edges.append(p.edge())
        values.append(_at_hand(p, before, type) if type else None)
    p.branch_depth += 1
    for block in blocks:
        p.enter(block)
        p.scope = before.fork()
        if type is None or p.chance(0.35):
            p.statement()
        values.append(p.value(type) if type else None)
        close_scope(p)
        edges.append(Edge(p.build.block, p.scope))
        p.build.jump(after)
    p.branch_depth -= 1
    p.join(after, edges, before)
    if type:
        before.unused.append(p.define(p.merge(edges, [v for v in values if v], always=True)))


def _at_hand(p: Program, scope: Scope, type: Type) -> Value:
    known = scope.values.get(type)
    return p.recent(known) if known and p.chance(0.6) else p.constant(type)


def conditional(p: Program) -> None:
    if p.branch_depth >= p.on.branch_depth:
        store(p)
        return
    condition, then, after = p.condition(), p.block("then"), p.block("join")
    otherwise = p.block("else") if p.chance(p.on.else_arm) else None
    targets = (then, otherwise or after)
    p.build.branch(condition, *(targets[::-1] if p.chance(p.on.respelt) else targets))
    _arms(p, (then, otherwise) if otherwise else (then,), after, direct=otherwise is None)


def switch(p: Program) -> None:
    if p.branch_depth >= p.on.branch_depth:
        store(p)
        return
    type = p.pick(p.integers)
    tested = p.invariant(type) if p.chance(0.3) else p.value(type)
    if p.chance(0.5):
        tested = p.build.binary(Op.AND, tested, const_int(type, 3))
    arms, after = [p.block("case") for _ in range(p.between(1, 3))], p.block("join")
    targets = arms + [p.pick(arms) for _ in range(p.between(0, 1))]
    cases = [const_int(type, number) for number in p.shuffled(range(-1, 4))[: len(targets)]]
    p.build.add(Instruction(Op.SWITCH, VOID, (tested, *cases), blocks=(after, *targets)))
    _arms(p, arms, after, direct=True)


def leave_unless(p: Program, condition: Value, target: Block, if_true: bool = False) -> Block:
    """Branch to `target` when the condition is `if_true`. The result is the block for the other case."""
    onward = p.block("body")
    p.build.branch(condition, *((target, onward) if if_true else (onward, target)))
    return onward


def _exit_condition(p: Program) -> tuple[Value, bool]:
    """A condition, and the value on which to leave. Most let the first iterations through."""
    loop = p.loop
    if p.chance(p.on.counted_exit):
        if p.chance(0.15):
            return counter_compare(p, I1), p.chance(0.5)
        order = "lt" if loop.step > 0 else "gt"
        predicate = p.pick(("u" + order, "u" + order, "s" + order, "ne", "eq"))
        return spelt(p, predicate, loop.counter, limit(p, loop.counter, loop.step > 0)), predicate == "eq"
    if p.chance(0.5):
        type = p.pick(p.integers)
        return p.build.compare("eq", p.value(type), p.invariant(type)), True
    return p.condition(), p.chance(0.5)


def early_exit(p: Program) -> None:
    if p.scope.loop is None:
        store(p)
        return
    condition, if_true = _exit_condition(p)
    loop = p.pick(p.loop.nest) if p.chance(p.on.far_exit) else p.loop
    if not p.chance(p.on.own_exit):
        loop.exits.append(p.edge())
        p.enter(leave_unless(p, condition, loop.exit, if_true))
        return
    side, scope = p.block("leave"), p.scope
    onward = leave_unless(p, condition, side, if_true)
    p.enter(side)
    p.scope = scope.fork()
    if p.chance(p.on.dead_exit):
        p.build.add(Instruction(Op.UNREACHABLE, VOID))
    elif p.chance(0.5):
        return_early(p)
    else:
        loop.exits.append(p.edge())
        p.build.jump(loop.exit)
    p.scope = scope
    p.enter(onward)


def return_early(p: Program) -> None:
    """Return from inside a loop, with something that tells how far it got."""
    loop = p.scope.loop
    if loop and p.function.result is not VOID:
        p.scope.results.append(p.scope.read(p.pick(list(loop.phis))))
    # The block is not part of the loop, so it must not ask the loop for new phis.
    p.scope.loop = None
    return_value(p)


def skip(p: Program) -> None:
    """Go straight to the latch."""
    loop = p.scope.loop
    if loop is None:
        store(p)
        return
    condition = p.condition()
    loop.latch = loop.latch or p.block("latch")
    loop.skips.append(p.edge())
    p.enter(leave_unless(p, condition, loop.latch, p.chance(0.5)))
