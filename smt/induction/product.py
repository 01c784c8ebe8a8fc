"""The proof itself: a walk over the target's loops, with the source kept beside it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from loopfuzz.ir.semantics.steps import Node
from loopfuzz.smt.facts import Contradiction
from loopfuzz.smt.induction import pairing
from loopfuzz.smt.induction.following import terminates
from loopfuzz.smt.induction.invariant import Invariant, Meeting
from loopfuzz.smt.induction.ledger import Ledger
from loopfuzz.smt.induction.legs import Arrival, Leg, Route
from loopfuzz.smt.induction.loops import Outline, outline
from loopfuzz.smt.induction.oracle import Oracle, Unproved
from loopfuzz.smt.induction.rounds import Round
from loopfuzz.smt.induction.runs import Recorder, Run, Stage, StagedChoices
from loopfuzz.smt.problem import Problem
from loopfuzz.smt.symbolic.machine import Thread
from loopfuzz.smt.symbolic.shape import Shape
from loopfuzz.smt.terms.core import TRUE

_PATIENCE = 8
"""How many pairings may fail in all."""
_MOST_PEELED = 8

Open = tuple[Invariant, ...]
"""The invariants of the loops that the target is in, outermost first."""


class _Weakened(Exception):
    """An invariant has lost a guess, so all that rested on it must be shown again."""

    def __init__(self, invariant: Invariant) -> None:
        self.invariant = invariant


class Product:
    def __init__(self, problem: Problem, source: Shape) -> None:
        """`source` is the problem's, or one that has been shown to refine it."""
        self.problem = problem
        self.source = source
        self.proved: list[Invariant | Round] = []
        """The loops paired, and those of the source that were summed up."""
        self.failed: list[Unproved] = []
        self._ledger = Ledger()
        self._patience = _PATIENCE
        self._stages = 0
        facts, choices = problem.world.facts(), StagedChoices(self._stage())
        ours = Run.start(Recorder(problem.world, source, facts, True, choices))
        theirs = Run.start(Recorder(problem.world, problem.target, facts, False, choices))
        self.entry = Meeting(Oracle(problem, facts), ours, theirs)

    def prove(self) -> None:
        """Raises `GiveUp` or `OutOfTime` unless the target refines the source."""
        self._go_on(self.entry, ())

    def _stage(self) -> Stage:
        self._stages += 1
        return Stage(str(self._stages))

    def _go_on(self, start: Meeting, open: Open) -> None:
        """Shows that the target refines the source from here on, given the open invariants."""
        expected, place = {}, "from the entry"
        if open:
            last = open[-1]
            expected[last.source.loop.cycle] = last.factor + (
                last.source.cut is not last.source.loop.cycle.head
            )
            place = f"in or after the loop {last.target.loop.name}"
        leg = Leg(start, self._stage(), expected, place)
        outcomes = [(head, when, _around(open, head)) for head, when in leg.outcomes()]
        for head, when, around in sorted(
            outcomes, key=lambda o: (-len(o[2]), not _closes(o[2], o[0]), not o[0])
        ):
            with suppress(Contradiction):
                oracle = start.oracle.under(when)
                if head is None:
                    self._end(leg, oracle)
                elif _closes(around, head):
                    self._close(leg, oracle, around[-1])
                else:
                    self._enter(
                        leg,
                        oracle,
                        outline(self.problem.target, self.problem.target.cycles[head]),
                        around,
                        open,
                    )

    def _travel(self, leg: Leg, oracle: Oracle, head: Node | None, route: Route) -> Arrival:
        return leg.travel(oracle.copy(), head, route)

    def _accept(self, leg: Leg, arrival: Arrival) -> None:
        oracle = arrival.meeting.oracle
        oracle.rule_out(arrival.failures, leg.place)
        self._ledger.record(arrival.sources, arrival.meeting.target.machine, oracle)
        self.proved += arrival.following.summarised.values()

    def _end(self, leg: Leg, oracle: Oracle) -> None:
        arrival = self._travel(leg, oracle, None, Route())
        try:
            self._accept(leg, arrival)
        except Unproved as error:
            if error.slow or not (arrival.following.summarised or arrival.following.machine.trace.cuts):
                raise
            try:
                self._accept(leg, self._travel(leg, oracle, None, Route(unroll=True)))
            except Unproved:
                raise error from None

    def _close(self, leg: Leg, oracle: Oracle, invariant: Invariant) -> None:
        """The source goes round at least once for each time that the target does, so neither can stall."""
        source = invariant.source
        route = Route(source.cut, invariant.factor, within=source.loop)
        arrival = self._travel(leg, oracle, invariant.target.cut, route)
        if invariant.weaken_for(arrival.meeting, first=False):
            raise _Weakened(invariant)
        arrival.failures += invariant.failures(arrival.meeting, first=False)
        self._accept(leg, arrival)

    def _enter(self, leg: Leg, oracle: Oracle, loop: Outline, around: Open, open: Open) -> None:
        """Tries the likely pairings of a loop of the target until one gives a proof."""
        first: Unproved | None = None
        for route in self._routes(leg, oracle, loop, around, open):
            factors = [0]
            for factor in factors:
                marks = len(self.proved), len(self._ledger.entries)
                try:
                    if not factor:
                        arrival = self._travel(leg, oracle, loop.cycle.head, route)
                        rounds = self._study(arrival.meeting, route, loop)
                        factor, *others = pairing.factors(*rounds)
                        factors += others
                    invariant = Invariant(arrival.meeting, *rounds, factor, around[-1] if around else None)
                    self._induct(leg, arrival, invariant, around)
                    return
                except Unproved as error:
                    del self.proved[marks[0] :], self._ledger.entries[marks[1] :]
                    first = first or error
                    if error not in self.failed:
                        self.failed.append(error)
                        self._patience -= _PATIENCE // 2 if error.slow else 1
                    if self._patience <= 0:
                        raise first from None
        if first:
            raise first
        if oracle.may_hold(TRUE, f"unsat unless the target may enter {loop.name}"):
            raise Unproved(f"no loop of the source pairs with {loop.name}")

    def _study(self, meeting: Meeting, route: Route, loop: Outline) -> tuple[Round, Round]:
        assert route.enters
        stage, clock = self._stage().inner("loop"), self.problem.clock
        runs = [Run(run.machine, replace(run.thread, guard=TRUE)) for run in (meeting.source, meeting.target)]
        return Round(runs[0], route.enters, stage, clock), Round(runs[1], loop, stage, clock)

    def _induct(self, leg: Leg, arrival: Arrival, invariant: Invariant, around: Open) -> None:
        entry = arrival.meeting
        self._require_progress(invariant, entry.oracle)
        marks = len(self.proved), len(self._ledger.entries)
        while True:
            invariant.weaken_for(entry, first=True)
            self._accept(
                leg, replace(arrival, failures=[*arrival.failures, *invariant.failures(entry, first=True)])
            )
            self.proved.append(invariant)
            try:
                self._go_on(invariant.head(), (*around, invariant))
                return
            except _Weakened as weakened:
                if weakened.invariant is not invariant:
                    raise
                del self.proved[marks[0] :], self._ledger.entries[marks[1] :]

    def _require_progress(self, invariant: Invariant, oracle: Oracle) -> None:
        """The target may make an endless run UB only if the source does, or if there is none."""
        source, target = invariant.source, invariant.target
        stricter = target.loop.may_have_to_progress and not source.loop.must_progress
        stricter |= target.program.will_return and not source.program.will_return
        if stricter and not (terminates(source, oracle) or terminates(target, oracle)):
            raise Unproved(f"the loop {target.loop.name} must progress, and is not shown to end")

    def _routes(self, leg: Leg, oracle: Oracle, loop: Outline, around: Open, open: Open) -> Iterator[Route]:
        within = around[-1].source.loop if around else None
        start = leg.start.source.thread.node
        for partner in pairing.partners(loop, self.source, start, within)[:3]:
            again = bool(open) and open[-1].source.loop is partner and len(around) < len(open)
            cuts = pairing.cuts(loop, partner)
            for cut in cuts:
                route = Route(cut, open[-1].factor if again else 1, within, partner)
                for passes in self._peelings(leg, oracle, loop, route):
                    yield replace(route, passes=passes)

    def _peelings(self, leg: Leg, oracle: Oracle, loop: Outline, route: Route) -> list[int]:
        """The likely numbers of times that the source comes to its cut before the target begins its loop."""
        assert route.enters
        size = len(route.enters.steps) + len(route.enters.nodes)
        most = min(route.passes + _MOST_PEELED, 1 + 2 * leg.steps // size)
        if most <= route.passes:
            return [route.passes]
        following, start = leg.source_on(oracle.copy())
        thread: Thread | None = start
        scores = {}
        for passes in range(1, most + 1):
            thread = thread and following.to(thread, route.goal, route.enters.beyond if passes > 1 else set())
            if thread is None:
                break
            facts, ours, theirs = following.machine.facts, following.machine, leg.scout.machine
            values = {facts.simplify(thread.slots[slot][0]) for slot in route.enters.carried(thread.node)}
            wanted = {
                facts.simplify(leg.heads[loop.cycle.head].slots[s][0]) for s in loop.carried(loop.cycle.head)
            }
            alike = [len(m.memory.writes) + len(m.trace.events) for m in (ours, theirs)]
            scores[passes] = (
                len(values & wanted) + 1.5 * (alike[0] == alike[1]) + 0.5 * (passes == route.passes)
            )
            if passes >= route.passes and wanted <= values and alike[0] == alike[1]:
                break
        best = max(scores, key=scores.__getitem__, default=route.passes)
        return list(dict.fromkeys([best, route.passes]))


def _around(open: Open, head: Node | None) -> Open:
    return tuple(invariant for invariant in open if head in invariant.target.loop.cycle.nodes)


def _closes(around: Open, head: Node | None) -> bool:
    return bool(around) and around[-1].target.cut is head
