"""Runs that split the inputs into cases wherever it is open whether a loop is entered or left.

A run goes on in one of the two cases. The other is run later from the start, with its facts known throughout.
"""

from __future__ import annotations

from collections import Counter, deque
from contextlib import suppress
from dataclasses import dataclass, field

from loopfuzz.ir.semantics.steps import Node
from loopfuzz.smt.clock import GiveUp
from loopfuzz.smt.facts import Contradiction, Facts
from loopfuzz.smt.problem import Problem
from loopfuzz.smt.symbolic.execution import Execution
from loopfuzz.smt.symbolic.machine import Machine, Thread
from loopfuzz.smt.symbolic.shape import Cycle
from loopfuzz.smt.terms import compare, logic
from loopfuzz.smt.terms.core import FALSE, FLEETING, LOADED, TRUE, Term, const

_MOST_PARTS = 6
"""A conjunction of up to this many tests is split test by test, which gives simpler facts."""

_ALLOWANCE, _TRIP_COST, _DATA_COST = 6, 2, 3
"""Cases multiply with each trip count that is split on, so one that has spent its allowance merges the rest."""


@dataclass(slots=True)
class Case:
    facts: Facts
    spent: int = 0
    cut_at: str = ""
    """The loop at which it was put off."""
    longer_than: int = 0
    """If it was put off for want of fuel: the iterations that one of its loops certainly exceeds."""


@dataclass(slots=True)
class Agenda:
    """Together with those that are done, the cases cover all inputs."""

    bound: int = 0
    fuel: int = 0
    """Steps for which a run may go on past the bound, as long as all its loops' exits are decided."""
    waiting: deque[Case] = field(default_factory=deque)
    put_off: list[Case] = field(default_factory=list)
    """On all of their inputs some loop runs longer than the bound."""


class CaseRun(Execution):
    accounts_for_all = True

    def __init__(self, problem: Problem, machine: Machine, case: Case, agenda: Agenda) -> None:
        super().__init__(machine, problem.clock)
        machine.memory.spelt_writes = 0
        self.problem = problem
        self.case = case
        self.agenda = agenda
        self.splits = 0
        self.is_under_way = False
        """Whether the thread in hand has gone round its innermost loop."""

    def may_hold(self, condition: Term) -> bool:
        return True

    def split(self, condition: Term) -> Term:
        return self._fork(self.case.facts.decide(condition))

    def _fork(self, condition: Term) -> Term:
        """Goes on without the condition if that can be, and leaves the other case for later."""
        case = self.case
        if condition.value is not None or condition.taint & FLEETING:
            return condition
        answer, cost = FALSE, _DATA_COST if condition.taint & LOADED else _TRIP_COST * self.is_under_way
        if not self.may_hold(condition):
            pass
        elif not self.may_hold(logic.negate(condition)):
            answer = TRUE
        elif case.spent + cost > _ALLOWANCE:
            return condition
        else:
            with suppress(Contradiction):
                self.agenda.waiting.append(Case(case.facts.under(condition), case.spent + cost))
        self.splits += 1
        case.facts.assume(condition if answer is TRUE else logic.negate(condition))
        case.facts.reconsider()
        return answer


class SourceRun(CaseRun):
    def __init__(self, problem: Problem, machine: Machine, case: Case, agenda: Agenda, wary: bool) -> None:
        """A `wary` run asks the solver before it splits. One with open choices never splits."""
        super().__init__(problem, machine, case, agenda)
        self.rounds = 0
        self.reaches: dict[int, Term] = {}
        """When some loop begins the iteration with this number."""
        self._wary = wary
        self._out_of_fuel = False
        self._states: dict[Node, object] = {}

    def may_hold(self, condition: Term) -> bool:
        return not self._wary or self.problem.solver.may_hold(
            condition, self.case.facts, "can a loop end here?"
        )

    def split(self, condition: Term) -> Term:
        if self.machine.choices.open:
            return condition
        facts = self.case.facts
        negated = condition.op == "not"
        whole = logic.negate(condition) if negated else condition
        for part in whole.args if whole.op == "all" and len(whole.args) <= _MOST_PARTS else ():
            if not part.taint & (LOADED | FLEETING) and facts.decide(condition).value is None:
                self._fork(facts.decide(logic.negate(part) if negated else part))
        return super().split(condition)

    def goes_on(self, thread: Thread, hesitant: bool) -> bool:
        self.is_under_way = thread.rounds[-1] > 0
        cycles, agenda = self.shape.around[thread.node], self.agenda
        if any(
            rounds + cycle.first > agenda.bound for rounds, cycle in zip(thread.rounds, cycles, strict=True)
        ):
            self._out_of_fuel = self.steps >= agenda.fuel
            if hesitant or self._out_of_fuel or self._is_stuck(thread):
                return False
        if not hesitant:
            self.rounds += 1
            number, reached = thread.rounds[-1] + cycles[-1].first, self.machine.reached(thread.guard)
            self.reaches[number] = logic.either(self.reaches.get(number, FALSE), reached)
        return True

    def _is_stuck(self, thread: Thread) -> bool:
        """Whether more fuel would be wasted, as nothing brings the innermost loop nearer to an exit."""
        cycles = self.shape.around[thread.node]
        state = thread.rounds[:-1], [thread.slots[slot] for slot in self.shape.live[thread.node]]
        earlier, self._states[thread.node] = self._states.get(thread.node), state
        return not all(cycle.exits for cycle in cycles) or (
            state == earlier and bool(self.machine.trace.events)
        )

    def cut(self, thread: Thread) -> None:
        facts, cycles = self.case.facts, self.shape.around[thread.node]
        condition = self.machine.reached(thread.guard)
        if condition.taint & FLEETING or self.machine.choices.open:
            super().cut(thread)
            return
        longest, name = max(
            (rounds + c.first, c.head.name) for rounds, c in zip(thread.rounds, cycles, strict=True)
        )
        with suppress(Contradiction):
            later = Case(facts.under(condition), self.case.spent, name, (longest - 1) * self._out_of_fuel)
            self.agenda.put_off.append(later)
        facts.assume(logic.negate(condition))
        facts.reconsider()


class TargetRun(CaseRun):
    """It is followed for as long as the source's run makes plausible; what is cut off is a failure."""

    def __init__(self, problem: Problem, machine: Machine, source: SourceRun, excuse: Term) -> None:
        super().__init__(problem, machine, source.case, source.agenda)
        self.enters: dict[Cycle, Term] = {}
        self._tests: Counter[Term] = Counter()
        self._wanted = logic.negate(excuse)
        self._usual_rounds = max(source.reaches, default=0)
        self._most_rounds = 2 * source.rounds + 8
        self._most_steps = 20 * source.steps + max(source.agenda.fuel, 20_000)

    def may_hold(self, condition: Term) -> bool:
        goal = logic.both(condition, self._wanted)
        return self.problem.solver.may_hold(goal, self.case.facts, "can the target take this path?")

    def split(self, condition: Term) -> Term:
        """If the source's path has fixed the target's trip count, one query settles all its tests."""
        atom = condition.args[0] if condition.op == "not" else condition
        if atom.op == "within" and not atom.taint & FLEETING:
            tested = atom.args[0]
            self._tests[tested] += 1
            if self._tests[tested] == 2 and (value := self._only_value(tested)):
                self.splits += 1
                self.case.facts.assume(compare.equal(tested, value))
                self.case.facts.reconsider()
        return super().split(condition)

    def _only_value(self, term: Term) -> Term | None:
        solver, facts = self.problem.solver, self.case.facts
        with suppress(GiveUp):
            if model := solver.find(
                self._wanted, facts, purpose="any input", seconds=0.3, rough=True, likely=True
            ):
                value = const(term.bits, model[term])
                return None if self.may_hold(compare.differ(term, value)) else value
        return None

    def goes_on(self, thread: Thread, hesitant: bool) -> bool:
        self.is_under_way = thread.rounds[-1] > 0
        if hesitant:
            return max(thread.rounds) <= self._most_rounds
        cycle, rounds = self.shape.around[thread.node][-1], thread.rounds[-1]
        if not rounds:
            self.enters[cycle] = logic.either(
                self.enters.get(cycle, FALSE), self.machine.reached(thread.guard)
            )
        elif rounds >= self._usual_rounds and not (
            thread.guard is self.machine.going is self._wanted is TRUE
        ):
            checks = rounds <= self._most_rounds or not rounds & rounds - 1
            if checks and not self.may_hold(self.machine.reached(thread.guard)):
                return False
        return self.steps <= self._most_steps

    def cut(self, thread: Thread) -> None:
        if self.may_hold(self.machine.reached(thread.guard)):
            super().cut(thread)
