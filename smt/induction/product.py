"""The proof itself: a walk over the target's loops, with the source kept beside it."""

from __future__ import annotations

import math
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
from loopfuzz.smt.symbolic.shape import Shape
from loopfuzz.smt.terms import logic
from loopfuzz.smt.terms.core import FLEETING, LOADED, TRUE, below

_PATIENCE = 6
"""How many pairings may fail in all."""
_RIVAL_LIKENESS = 0.2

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
        self._peeling: set[Outline] = set()
        self._inductive: set[Invariant] = set()
        self._patience = _PATIENCE
        self._stages = 0
        facts, choices = problem.world.facts(), StagedChoices(self._stage())
        ours = Run.start(Recorder(problem.world, source, facts, True, choices))
        theirs = Run.start(Recorder(problem.world, problem.target, facts, False, choices))
        self.entry = Meeting(Oracle(problem, facts), ours, theirs)

    def prove(self) -> None:
        """Raises `GiveUp` or `OutOfTime` unless the target refines the source."""
        for ours, theirs in zip(self.source.program.origins, self.problem.pair.target.origins, strict=True):
            if theirs.noalias and not ours.noalias:
                raise Unproved(f"the target adds noalias to %{theirs.name}")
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
        leg.justified = open[-1].scopes[0] if open and not self._peeling else frozenset()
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

    def _accept(self, leg: Leg, arrival: Arrival) -> None:
        oracle = arrival.meeting.oracle
        oracle.rule_out(arrival.failures, leg.place)
        self._ledger.record(arrival.sources, arrival.meeting.target.machine, oracle, leg.justified)
        self.proved += arrival.following.summarised.values()

    def _end(self, leg: Leg, oracle: Oracle) -> None:
        arrival = leg.travel(oracle, None, Route())
        try:
            self._accept(leg, arrival)
        except Unproved as error:
            if error.slow or not (arrival.following.summarised or arrival.following.machine.trace.cuts):
                raise
            try:
                self._accept(leg, leg.travel(oracle, None, Route(unroll=True)))
            except Unproved:
                raise error from None

    def _close(self, leg: Leg, oracle: Oracle, invariant: Invariant) -> None:
        """The source goes round at least once for each time that the target does, so neither can stall."""
        source = invariant.source
        route = Route(source.cut, invariant.factor, within=source.loop)
        arrival = leg.travel(oracle, invariant.target.cut, route)
        if invariant.weaken_for(arrival.meeting, first=False):
            raise _Weakened(invariant)
        arrival.failures += invariant.failures(arrival.meeting, first=False)
        self._accept(leg, arrival)
        self._inductive.add(invariant)

    def _enter(self, leg: Leg, oracle: Oracle, loop: Outline, around: Open, open: Open) -> None:
        """Tries the likely pairings of a loop of the target until one gives a proof."""
        errors: list[Unproved] = []
        for arrival, invariant in self._pairings(leg, oracle, loop, around, open, errors):
            marks = len(self.proved), len(self._ledger.entries)
            try:
                if invariant.starts_oddly and loop not in self._peeling:
                    self._peel(leg, arrival, loop, around)
                else:
                    self._induct(leg, arrival, invariant, around, open[-1] if open else None)
                return
            except Unproved as error:
                del self.proved[marks[0] :], self._ledger.entries[marks[1] :]
                errors.insert(sum(each in self.failed for each in errors), error)
                self.failed += [error] * (error not in self.failed)
                self._patience -= 1
                convincing = invariant in self._inductive and not loop.is_quiet
                if error.slow or convincing or self._patience <= 0:
                    break
        if errors and not self._by_cases(leg, oracle, loop, around, open, errors[0]):
            raise errors[0]
        if errors:
            return
        if oracle.may_hold(TRUE, f"unsat unless the target may enter {loop.name}"):
            raise Unproved(f"no loop of the source pairs with {loop.name}")

    def _by_cases(
        self, leg: Leg, oracle: Oracle, loop: Outline, around: Open, open: Open, error: Unproved
    ) -> bool:
        """Tries again for each way in, since an iteration may have been peeled off on one of them only."""
        head = loop.cycle.head
        starts = [oracle.facts.simplify(leg.heads[head].slots[slot][0]) for slot in loop.carried(head)]
        forks = [
            t.args[0] for t in below(starts) if t.op == "ite" and not t.args[0].taint & (LOADED | FLEETING)
        ]
        if error.slow or self._patience <= 0 or not forks or not leg.may_peel(loop):
            return False
        self._patience -= 1
        for case in forks[0], logic.negate(forks[0]):
            with suppress(Contradiction):
                self._enter(leg, oracle.under(case), loop, around, open)
        return True

    def _pairings(
        self, leg: Leg, oracle: Oracle, loop: Outline, around: Open, open: Open, errors: list[Unproved]
    ) -> Iterator[tuple[Arrival, Invariant]]:
        """Those in which the source does come to its loop; the rest go to `errors`.

        Once one has been tried, loops that look much less like the target's are not.
        """
        within, good_enough = around[-1].source.loop if around else None, -math.inf
        for likeness, partner in pairing.partners(loop, self.source, leg.start.source.thread.node, within):
            again = len(around) < len(open) and open[-1].source.loop is partner
            for cut in pairing.cuts(loop, partner) if likeness >= good_enough else ():
                usual = Route(cut, open[-1].factor if again else 1, within, partner)
                for route in (replace(usual, passes=n) for n in leg.peelings(oracle, loop, usual)):
                    try:
                        arrival = leg.travel(oracle, loop.cycle.head, route)
                    except Unproved as error:
                        errors.append(error)
                        if error.slow:
                            return
                        continue
                    good_enough = max(good_enough, likeness - _RIVAL_LIKENESS)
                    rounds = self._study(arrival.meeting, route, loop)
                    for factor in pairing.factors(*rounds):
                        yield (
                            arrival,
                            Invariant(arrival.meeting, *rounds, factor, around[-1] if around else None),
                        )

    def _study(self, meeting: Meeting, route: Route, loop: Outline) -> tuple[Round, Round]:
        assert route.enters
        stage, clock = self._stage().inner("loop"), self.problem.clock
        runs = [Run(run.machine, replace(run.thread, guard=TRUE)) for run in (meeting.source, meeting.target)]
        return Round(runs[0], route.enters, stage, clock), Round(runs[1], loop, stage, clock)

    def _peel(self, leg: Leg, arrival: Arrival, loop: Outline, around: Open) -> None:
        """Takes the first iteration by itself. The loop is entered anew if it goes round."""
        self._accept(leg, arrival)
        self._peeling.add(loop)
        try:
            self._go_on(arrival.meeting, around)
        finally:
            self._peeling.remove(loop)

    def _induct(
        self, leg: Leg, arrival: Arrival, invariant: Invariant, around: Open, last: Invariant | None
    ) -> None:
        entry = arrival.meeting
        self._require_progress(invariant, entry.oracle)
        self._accept(leg, arrival)
        shown = None
        try:
            entry.oracle.rule_out(invariant.failures(entry, first=True), leg.place)
            shown = invariant.stale.copy()
        except Unproved as error:
            if error.slow or not invariant.allow_moved_stores(last):
                raise
            self.failed.append(error)
        marks = len(self.proved), len(self._ledger.entries)
        while True:
            invariant.weaken_for(entry, first=True)
            if shown != invariant.stale:
                entry.oracle.rule_out(invariant.failures(entry, first=True), leg.place)
                shown = invariant.stale.copy()
            self.proved.append(invariant)
            try:
                self._go_on(invariant.head(), (*around, invariant))
                return
            except _Weakened as weakened:
                if weakened.invariant is not invariant:
                    raise
            except Unproved as error:
                if error.slow or invariant in self._inductive or not invariant.drop_daring_guesses():
                    raise
            del self.proved[marks[0] :], self._ledger.entries[marks[1] :]

    def _require_progress(self, invariant: Invariant, oracle: Oracle) -> None:
        """The target may make an endless run UB only if the source does, or if there is none."""
        source, target = invariant.source, invariant.target
        stricter = target.loop.may_have_to_progress and not source.loop.must_progress
        stricter |= target.program.will_return and not source.program.will_return
        if stricter and not (terminates(source, oracle) or terminates(target, oracle)):
            raise Unproved(f"the loop {target.loop.name} must progress, and is not shown to end")


def _around(open: Open, head: Node | None) -> Open:
    return tuple(invariant for invariant in open if head in invariant.target.loop.cycle.nodes)


def _closes(around: Open, head: Node | None) -> bool:
    return bool(around) and around[-1].target.cut is head
