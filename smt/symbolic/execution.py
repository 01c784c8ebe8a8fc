"""Follows a program's control flow. Paths that meet are merged, unless a guide decides between them."""

from __future__ import annotations

from collections.abc import Collection, Hashable

from loopfuzz.ir.semantics.steps import Branch, Edge, Jump, Node, Return
from loopfuzz.smt.clock import Clock
from loopfuzz.smt.symbolic.machine import Machine, Thread
from loopfuzz.smt.symbolic.shape import Cycle
from loopfuzz.smt.symbolic.trace import HANGS, Ending, Failure
from loopfuzz.smt.terms import logic
from loopfuzz.smt.terms.choice import ite
from loopfuzz.smt.terms.core import FALSE, TRUE, Term


class Execution:
    """As it stands it merges everything and cuts nothing off, so only `stops` keep it from running for ever.

    A subclass guides it through `split` and `goes_on`.
    """

    accounts_for_all = False
    """Whether each path that is dropped is ruled out, has UB, or is in the trace. Then a thread that is left alone
    has all inputs to itself. A subclass that skips paths must not set it."""

    def __init__(self, machine: Machine, clock: Clock) -> None:
        self.machine = machine
        self.shape = machine.shape
        self.clock = clock
        self.steps = 0
        self._stops: Collection[Node] = ()
        self._arrivals: dict[Node, Thread] = {}
        self._waiting: dict[tuple[int, int], list[Thread]] = {}
        self._earlier: dict[Cycle, list[Hashable]] = {}

    def split(self, condition: Term) -> Term:
        """Asked when it is open whether a cycle is entered or left. It may add a fact, and answer a constant."""
        return condition

    def goes_on(self, thread: Thread, hesitant: bool) -> bool:
        """Asked at the head of a cycle, and with `hesitant` before each `split`. If not, the thread is cut."""
        return True

    def cut(self, thread: Thread) -> None:
        name = self.shape.around[thread.node][-1].head.name
        condition = self.machine.reached(thread.guard)
        self.machine.trace.cuts.append(
            Failure(condition, f"the loop %{name} is not shown to exit", certain=False)
        )

    def run(self, thread: Thread | None = None, stops: Collection[Node] = ()) -> dict[Node, Thread]:
        """Runs a thread, by default from the entry, until each path has ended or an edge has led it to a stop.

        Returns the threads at the stops. They may be run on, one at a time.
        """
        self._stops, self._arrivals, self._waiting, self._earlier = stops, {}, {}, {}
        current: Thread | None = thread or self.machine.entry()
        trace, whole = self.machine.trace, current.guard if current else TRUE
        ended = len(trace.endings) + len(trace.cuts)
        while current:
            self._visit(current)
            current = self._next()
            has_company = self._waiting or self._arrivals or len(trace.endings) + len(trace.cuts) > ended
            if current and self.accounts_for_all and not has_company:
                current.guard = whole
        return self._arrivals

    def _next(self) -> Thread | None:
        facts = self.machine.facts
        while self._waiting and facts.decide(self.machine.going) is not FALSE:
            merged = None
            for thread in reversed(self._waiting.pop(min(self._waiting))):
                thread.guard = facts.decide(thread.guard)
                if thread.guard is not FALSE:
                    merged = self._merge(thread, merged) if merged else thread
            if merged:
                merged.guard = facts.decide(merged.guard)
                return merged
        return None

    def _merge(self, a: Thread, b: Thread) -> Thread:
        shared, ours, theirs = logic.factor(a.guard, b.guard)
        condition = (
            ours if len(logic.conjuncts(ours)) <= len(logic.conjuncts(theirs)) else logic.negate(theirs)
        )
        for slot in self.shape.live[a.node]:
            x, y = a.slots[slot], b.slots[slot]
            if x != y:
                a.slots[slot] = ite(condition, x[0], y[0]), ite(condition, x[1], y[1])
        a.guard = logic.both(shared, logic.either(ours, theirs))
        return a

    def _visit(self, thread: Thread) -> None:
        machine, node = self.machine, thread.node
        self.clock.tick()
        if thread.guard is TRUE:
            self._waiting.clear()
        cycle = self.shape.cycles.get(node)
        if cycle and not self._begins_round(thread, cycle):
            return
        self.steps += len(node.steps) + 1
        machine.perform(thread)
        exit = node.exit
        if isinstance(exit, Branch):
            self._branch(thread, exit)
        elif isinstance(exit, Jump):
            self._follow(thread, exit.edge)
        elif isinstance(exit, Return):
            kind = exit.deoptimizes, tuple(lane.type for lane in exit.lanes)
            results = machine.cells(thread, exit.lanes)
            ending = Ending(machine.reached(thread.guard), kind, exit.at, results, len(machine.memory.writes))
            machine.trace.endings.append(ending)
        else:
            machine.undefined_if(thread.guard, TRUE, exit.reason, exit.at)

    def _begins_round(self, thread: Thread, cycle: Cycle) -> bool:
        if not thread.rounds[-1] and thread.guard is not TRUE:
            guard = self._settle(thread, thread.guard)
            if guard is None or guard is FALSE:
                return False
            thread.guard = guard
        if self._repeats(thread, cycle):
            self._hang(thread, cycle)
        elif self.goes_on(thread, hesitant=False):
            return True
        else:
            self.cut(thread)
        return False

    def _settle(self, thread: Thread, condition: Term) -> Term | None:
        """The guide's word on a condition that implies the thread's guard; None if the thread is cut."""
        condition = self.machine.facts.decide(condition)
        if condition.value is None:
            if not self.goes_on(thread, hesitant=True):
                self.cut(thread)
                return None
            condition = self.split(condition)
        if condition is TRUE:
            self._waiting.clear()
        return condition

    def _repeats(self, thread: Thread, cycle: Cycle) -> bool:
        """Whether the state is that of the last round, or of the last whose number was a power of two."""
        machine, number = self.machine, thread.rounds[-1]
        state = (
            tuple([thread.slots[slot] for slot in self.shape.live[thread.node]]),
            len(machine.memory.writes),
            len(machine.trace.events),
            machine.choices.count,
            None if cycle.loop else (thread.guard, thread.rounds[:-1]),  # paths may have come in at the side
            tuple(machine.objects.alive.values()),
        )
        earlier = self._earlier.get(cycle, []) if number else []
        self._earlier[cycle] = [state, earlier[-1] if earlier and number & number - 1 else state]
        return state in earlier

    def _hang(self, thread: Thread, cycle: Cycle) -> None:
        machine, at = self.machine, thread.node.exit.at
        loops = [around.loop for around in self.shape.around[cycle.head]]
        if not (cycle.loop or machine.is_source):  # it may be stuck in a loop that has the same head
            loops.append(cycle.head.loop)
        if machine.program.must_progress or any(loop.must_progress for loop in loops if loop):
            machine.undefined_if(thread.guard, TRUE, "a loop that must progress runs for ever", at)
        else:
            machine.trace.endings.append(Ending(machine.reached(thread.guard), HANGS, at))

    def _branch(self, thread: Thread, exit: Branch) -> None:
        machine, guard = self.machine, thread.guard
        condition, poison = machine.well_defined(
            guard, thread.slots[exit.condition], "branch on undef", exit.at
        )
        if poison is not FALSE:
            machine.undefined_if(guard, poison, "branch on poison", exit.at)
        condition = machine.facts.decide(condition)
        out, other = exit.if_true, exit.if_false
        crossings = self.shape.crossings
        if crossings[other].leaves > crossings[out].leaves:
            out, other, condition = other, out, logic.negate(condition)
        going_out, staying = logic.both(guard, condition), logic.both(guard, logic.negate(condition))
        if crossings[out].leaves and going_out.value is None:
            settled = self._settle(thread, going_out)
            if settled is None:
                return
            if settled.value is not None:
                going_out, staying = (TRUE, FALSE) if settled is TRUE else (FALSE, guard)
        if going_out is not FALSE:
            slots = thread.slots if staying is FALSE else thread.slots.copy()
            self._follow(Thread(thread.node, going_out, slots, thread.rounds), out)
        if staying is not FALSE:
            thread.guard = staying
            self._follow(thread, other)

    def _follow(self, thread: Thread, edge: Edge) -> None:
        crossing, slots = self.shape.crossings[edge], thread.slots
        for slot, value in [(to, slots[slot]) for to, slot in edge.moves]:
            slots[slot] = value
        rounds = thread.rounds[: crossing.kept]
        thread.rounds = (*rounds[:-1], rounds[-1] + 1) if crossing.closes else rounds + (0,) * crossing.enters
        thread.node = edge.target
        if edge.target not in self._stops:
            self._waiting.setdefault(crossing.turn, []).append(thread)
        else:
            earlier = self._arrivals.get(edge.target)
            self._arrivals[edge.target] = self._merge(earlier, thread) if earlier else thread
