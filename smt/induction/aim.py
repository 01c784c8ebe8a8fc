"""Turns the counterexample to an induction into concrete runs, with as few iterations as it allows."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from loopfuzz.ir.execute.inputs import Input, Pointer
from loopfuzz.ir.execute.sampling import Sampler
from loopfuzz.ir.semantics.steps import NO_SLOT
from loopfuzz.ir.types import IntType
from loopfuzz.smt.clock import GiveUp
from loopfuzz.smt.induction.invariant import Meeting
from loopfuzz.smt.induction.oracle import Oracle
from loopfuzz.smt.solving.model import Model
from loopfuzz.smt.symbolic.world import World
from loopfuzz.smt.terms import compare, linear, logic, ranges
from loopfuzz.smt.terms.core import Term
from loopfuzz.smt.witness import Witness, wishes

_SCALES = 24, 400, 5000, 72_000, 300_000
"""Trip counts, the last about as long as a witness may run."""
_ROOM = 1 << 21
_SECONDS = 0.4
_FILLINGS = 2


def aimed_inputs(oracle: Oracle, goal: Term, entry: Meeting) -> Iterator[Input]:
    """The model says nothing of most iterations, so its scalars are also tried with ordinary memory."""
    if model := _shortest(oracle, goal):
        aimed = next(Witness(model, entry.source.machine, entry.target.machine).inputs())
        pair = oracle.problem.pair
        for sample in Sampler(pair.source, 0, poison=False, vscale=pair.vscale).samples(
            _FILLINGS, long_run=False
        ):
            both = zip(sample.input.arguments, aimed.arguments, strict=True)
            yield replace(sample.input, arguments=tuple(a if isinstance(a, Pointer) else b for a, b in both))
        yield aimed


def _shortest(oracle: Oracle, goal: Term) -> Model | None:
    world = oracle.problem.world
    tidy = logic.both(wishes(world, oracle.facts)[-2:][0], _roomy(world))
    for scale in _SCALES:
        counts = [compare.within(history.count, ((0, scale),)) for history in oracle.histories]
        with suppress(GiveUp):
            short = logic.every((goal, *counts))
            if model := oracle.find(short, f"a counterexample within {scale} iterations", _SECONDS):
                for wish in logic.both(tidy, _small(world, scale)), _small(world, scale), tidy:
                    with suppress(GiveUp):
                        if tidier := oracle.find(logic.both(short, wish), "a tidier one", _SECONDS):
                            return tidier
                return model
    return None


def _small(world: World, scale: int) -> Term:
    lanes = zip(world.pair.source.arguments, world.arguments, strict=True)
    return logic.every(
        compare.within(bits, ranges.span(-scale, scale, bits.bits))
        for lane, (bits, _) in lanes
        if isinstance(lane.type, IntType) and 1 << bits.bits > 4 * scale
    )


def _roomy(world: World) -> Term:
    program = world.pair.source
    return logic.every(
        world.objects[program.constants[lane.tag] or 0].holds(
            linear.offset(bits, -_ROOM), world.size(2 * _ROOM)
        )
        for lane, (bits, _) in zip(program.arguments, world.arguments, strict=True)
        if lane.tag != NO_SLOT
    )
