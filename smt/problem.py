"""One pair under check, with what every method of proof needs: variables, a solver, a clock, and the judge."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from loopfuzz.ir.execute.inputs import Input
from loopfuzz.ir.semantics.pair import Pair
from loopfuzz.smt.answers import Limits, Refuted
from loopfuzz.smt.clock import Clock, GiveUp
from loopfuzz.smt.facts import Facts
from loopfuzz.smt.solving.model import Model
from loopfuzz.smt.solving.solver import Solver
from loopfuzz.smt.symbolic.calls import stopping_event
from loopfuzz.smt.symbolic.machine import Machine
from loopfuzz.smt.symbolic.shape import Shape
from loopfuzz.smt.symbolic.trace import Failure
from loopfuzz.smt.symbolic.world import World
from loopfuzz.smt.terms import logic
from loopfuzz.smt.terms.core import Term
from loopfuzz.smt.terms.rewrite import spell_out
from loopfuzz.smt.witness import Witness, wishes

WISH_SECONDS = 1.0
_BATCH, _BATCH_SECONDS = 8, 0.4
"""Failures go to the solver this many at a time, and singly if that takes longer."""


class Refutation(Exception):
    def __init__(self, answer: Refuted) -> None:
        self.answer = answer


class Problem:
    def __init__(self, pair: Pair, limits: Limits, confirm: Callable[[Input], bool]) -> None:
        self.pair = pair
        self.limits = limits
        self.confirm = confirm
        self.clock = Clock(limits.seconds)
        self.world = World(pair, limits.poison_inputs)
        self.source, self.target = Shape(pair.source), Shape(pair.target)
        self.solver = Solver(self.clock, self.world.usual | {stopping_event(): -1}, limits.dump)
        self._axioms: list[Term] | None = None

    def axioms(self, *machines: Machine) -> list[Term]:
        """What is true of the objects, those that some runs have made included."""
        if self._axioms is None:
            self._axioms = self.world.axioms()
        return list(
            dict.fromkeys([*self._axioms, *(a for machine in machines for a in machine.objects.axioms)])
        )

    def counterexample(
        self, failures: Sequence[Failure], excuse: Term, facts: Facts, axioms: Sequence[Term]
    ) -> tuple[Failure, Model] | None:
        """A failure that can hold without the excuse, if any can. Raises `GiveUp` or `OutOfTime`."""
        if len(failures) > 2:
            failures = [failure for failure in failures if not self.solver.never(failure.condition)]
        pending = [failures[start : start + _BATCH] for start in reversed(range(0, len(failures), _BATCH))]
        obstacle = None
        while pending:
            batch = pending.pop()
            goal = logic.both(logic.some(failure.condition for failure in batch), logic.negate(excuse))
            purpose = f"unsat unless {' or '.join(dict.fromkeys(map(str, batch)))}"
            seconds = _BATCH_SECONDS if len(batch) > 1 or obstacle else None
            try:
                model = self.solver.find(goal, facts, axioms, purpose=purpose, seconds=seconds)
            except GiveUp as error:
                if len(batch) > 1:
                    pending += [[failure] for failure in reversed(batch)]
                elif obstacle:
                    break
                else:
                    obstacle = f"{error}, on whether {batch[0]}"
                continue
            if model:
                spelt: dict[Term, Term] = {}
                holding = (f for f in batch if model[spell_out(f.condition, facts, spelt, self.clock.tick)])
                return next(holding, batch[0]), model
        if obstacle:
            raise GiveUp(obstacle)
        return None

    def seek_witness(
        self,
        find: Callable[[Term], Model | None],
        model: Model,
        source: Machine,
        target: Machine,
        certified: bool = False,
    ) -> None:
        """Raises `Refutation` if the judge confirms the model, or a tidier one that `find` gives for a wish."""
        first = None
        for candidate in self._models(find, source.facts):
            for input in Witness(candidate, source, target).inputs():
                first = first or input
                self.clock.tick()
                if self.confirm(input):
                    raise Refutation(Refuted(input))
        if first and certified:
            # The source is replayed with the default, which had better not be what the target chose.
            choices = replace(first.choices, default=max(first.choices.listed, default=-1) + 1)
            raise Refutation(Refuted(replace(first, choices=choices), certified=True))
        for input in () if first else Witness(model, source, target).inputs():
            if self.confirm(input):
                raise Refutation(Refuted(input))

    def _models(self, find: Callable[[Term], Model | None], facts: Facts) -> Iterator[Model]:
        for wish in wishes(self.world, facts):
            with suppress(GiveUp):
                if model := find(wish):
                    yield model
