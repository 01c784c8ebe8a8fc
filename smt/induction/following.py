"""Runs the source as far as the target has gone, through loops that the target no longer has."""

from __future__ import annotations

from dataclasses import replace

from loopfuzz.ir.semantics.steps import Branch, Node
from loopfuzz.smt.induction.loops import outline
from loopfuzz.smt.induction.oracle import Oracle
from loopfuzz.smt.induction.rounds import Round, Skimming
from loopfuzz.smt.induction.runs import Run
from loopfuzz.smt.symbolic.execution import Execution
from loopfuzz.smt.symbolic.machine import Thread
from loopfuzz.smt.symbolic.shape import Cycle
from loopfuzz.smt.terms import logic
from loopfuzz.smt.terms.core import FALSE, FLEETING, TRUE, Term

_MOST_UNROLLED = 300
_MOST_UNROLLED_STEPS = 6000


def terminates(round: Round, oracle: Oracle, entered: Term = TRUE) -> bool:
    """Whether some iteration that is known by its number cannot go round."""
    endless = logic.both(entered, round.history(round.index).endless())
    return not oracle.may_hold(endless, f"unsat unless the loop {round.loop.name} may run for ever")


class Following(Skimming):
    """A loop that it enters on the way is unrolled, or, if it only computes and ends, taken in its last round."""

    def __init__(self, start: Run, oracle: Oracle, expected: dict[Cycle, int], unroll: bool) -> None:
        """`expected` is how many rounds of each loop around the start it is likely to begin."""
        super().__init__(start, oracle.problem.clock)
        self.summarised: dict[Cycle, Round] = {}
        self.aligns_guards = True
        self._oracle = oracle
        self._expected = dict(expected)
        self._in_last_round: set[Cycle] = set()
        self._unroll = unroll
        self._possible: set[Term] = set()
        self._goal: Node | None = None

    @property
    def oracle(self) -> Oracle:
        """With what the run has shown so far."""
        machine, old = self.machine, self._oracle
        undefined = logic.some(failure.condition for failure in machine.trace.undefined)
        axioms = tuple(dict.fromkeys((*old.axioms, *machine.objects.axioms)))
        return replace(old.knowing(self.histories), excuse=undefined, axioms=axioms)

    def to(self, thread: Thread, goal: Node | None, fence: set[Node]) -> Thread | None:
        """Runs to the goal, or else to the end. Paths that reach the fence are dropped."""
        self._goal = goal
        arrivals = self.run(thread, {goal, *fence} if goal else ())
        return arrivals.get(goal) if goal else None

    def _begins_round(self, thread: Thread, cycle: Cycle) -> bool:
        number, reached = thread.rounds[-1], self.machine.reached(thread.guard)
        if number and cycle in self._in_last_round:
            self.machine.facts.assume(logic.negate(reached))
            return False
        if not number and cycle not in self._within and self._goal not in cycle.nodes:
            return self._may_hold(reached, cycle, rough=True) and self._enter(thread, cycle)
        expected = self._expected.get(cycle, 1)
        if number >= expected and not self._may_hold(reached, cycle, rough=number > expected):
            return False
        if 0 < number == expected - 1 and cycle in self._within and self._goal not in cycle.nodes:
            self._may_hold(logic.negate(reached), cycle)
        return Execution._begins_round(self, thread, cycle)

    def _branch(self, thread: Thread, exit: Branch) -> None:
        """A guard whose check the target's implies takes the target's condition, so that the paths look alike."""
        machine, (condition, poison) = self.machine, thread.slots[exit.condition]
        theirs = machine.facts.decide(machine.choices.last_passes)
        machine.choices.last_passes = FALSE
        if self.aligns_guards and theirs is not FALSE and machine.facts.decide(condition) is not theirs:
            differs = logic.every((machine.reached(thread.guard), logic.parity((condition, theirs))))
            if not self.oracle.may_hold(
                logic.both(differs, logic.negate(poison)), "unsat unless a guard may be weaker in the target"
            ):
                machine.facts.assume(logic.negate(logic.both(differs, logic.negate(poison))))
                thread.slots[exit.condition] = theirs, poison
        super()._branch(thread, exit)

    def goes_on(self, thread: Thread, hesitant: bool) -> bool:
        if hesitant:
            return True
        decided = self._unroll and thread.guard is TRUE and self.steps < _MOST_UNROLLED_STEPS
        return (
            decided or thread.rounds[-1] <= 2 * self._expected.get(self.shape.around[thread.node][-1], 1) + 1
        )

    def _may_hold(self, condition: Term, cycle: Cycle, rough: bool = False) -> bool:
        """If it cannot, that becomes a fact."""
        if condition is TRUE or condition.taint & FLEETING or condition in self._possible:
            return True
        self._possible.add(condition)
        if self.oracle.may_hold(
            condition, f"unsat unless the source may take this path to %{cycle.head.name}", rough=rough
        ):
            return True
        self._possible.remove(condition)
        self.machine.facts.assume(logic.negate(condition))
        return False

    def _enter(self, thread: Thread, cycle: Cycle) -> bool:
        self._in_last_round.discard(cycle)
        self._expected.pop(cycle, None)
        if cycle.loop is None:
            return Execution._begins_round(self, thread, cycle)
        loop, round = outline(self.shape, cycle), self.study(thread, cycle)
        entered, facts = self.machine.reached(thread.guard), self.machine.facts
        lasts = [facts.possible(root)[-1][1] for root in round.last_rounds(facts)]
        most = min(lasts, default=_MOST_UNROLLED)
        is_short = most < _MOST_UNROLLED and most * len(loop.steps) < _MOST_UNROLLED_STEPS
        wanted = (
            loop.is_quiet and not (self._unroll and (is_short or not lasts)) and not entered.taint & FLEETING
        )
        if wanted and (loop.must_progress or lasts or terminates(round, self.oracle, entered)):
            self.skip_ahead(thread, round)
            self._in_last_round.add(cycle)
            self.summarised[cycle] = round
            return True
        self._expected[cycle] = most + 1 if is_short else 1
        return Execution._begins_round(self, thread, cycle)


class LookingAhead(Execution):
    """Runs the source a little further, just to learn from its lack of UB."""

    def _begins_round(self, thread: Thread, cycle: Cycle) -> bool:
        return not thread.rounds[-1]
