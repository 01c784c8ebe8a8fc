"""A leg: the target's way from one head to the next, or to an end, and the source's way beside it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from loopfuzz.ir.semantics.aliasing import Claims
from loopfuzz.ir.semantics.steps import Node
from loopfuzz.smt.induction.following import Following, LookingAhead
from loopfuzz.smt.induction.havoc import undef_stores
from loopfuzz.smt.induction.invariant import Meeting
from loopfuzz.smt.induction.lemmas import spread_extensions
from loopfuzz.smt.induction.loops import Outline, outline
from loopfuzz.smt.induction.oracle import Oracle, Unproved
from loopfuzz.smt.induction.runs import Recorder, Run, Stage, StagedChoices
from loopfuzz.smt.symbolic.claims import assume_claims
from loopfuzz.smt.symbolic.execution import Execution
from loopfuzz.smt.symbolic.machine import Thread
from loopfuzz.smt.symbolic.shape import Cycle
from loopfuzz.smt.symbolic.trace import Failure
from loopfuzz.smt.terms import logic
from loopfuzz.smt.terms.core import FALSE, FLEETING, TRUE, Term, variables

_MOST_PEELED = 8


@dataclass(frozen=True, slots=True)
class Route:
    """Where the source is to go."""

    goal: Node | None = None
    """None for the end."""
    passes: int = 1
    """How often it arrives there."""
    within: Outline | None = None
    """A loop that it must not leave."""
    enters: Outline | None = None
    """The loop of the goal, if the target is about to begin the one paired with it."""
    unroll: bool = False
    """Whether to unroll the short loops that the target lacks, even if they could be summed up."""


@dataclass(slots=True)
class Arrival:
    meeting: Meeting
    failures: list[Failure]
    """Unless one holds, the target has refined the source on the way."""
    following: Following
    sources: list[Recorder]
    """The source's run, and its look ahead."""


class Leg:
    def __init__(self, start: Meeting, stage: Stage, expected: dict[Cycle, int], place: str) -> None:
        self.start, self.stage, self.expected, self.place = start, stage, expected, place
        self.justified: frozenset[Claims] = frozenset()
        """Claims of the target whose scopes are known to hold."""
        self.clock = start.oracle.problem.clock
        self.scout, self.heads, self.steps = self._run_target(start.oracle.copy())

    def _run_target(self, oracle: Oracle) -> tuple[Run, dict[Node, Thread], int]:
        run = self.start.target.resume(oracle.facts, StagedChoices(self.stage))
        execution = Execution(run.machine, self.clock)
        shape = run.machine.shape
        heads = {head for head, cycle in shape.cycles.items() if outline(shape, cycle).may_go_round}
        return run, execution.run(run.thread, heads), execution.steps

    def outcomes(self) -> list[tuple[Node | None, Term]]:
        """The heads that the target may come to, then its ends, each with when. They cover all inputs."""
        machine = self.scout.machine
        found: list[tuple[Node | None, Term]] = [(n, machine.reached(t.guard)) for n, t in self.heads.items()]
        found += [(None, ending.condition) for ending in machine.trace.endings]
        if machine.going is not TRUE or machine.met_unreachable:
            found.append((None, logic.negate(logic.some(when for _, when in found))))
        if any(when.taint & FLEETING for _, when in found):
            raise Unproved(f"{self.place}, the target branches on frozen undef")
        return found

    def _source_on(
        self, oracle: Oracle, model: Recorder | None = None, unroll: bool = False
    ) -> tuple[Following, Thread]:
        frozen = (model or self.scout.machine).choices.frozen
        run = self.start.source.resume(
            oracle.facts,
            StagedChoices(self.stage, frozen, self.scout.machine.choices.widened | self.scout.machine.passes),
        )
        return Following(run, oracle, self.expected, unroll), run.thread

    def _follow(
        self, oracle: Oracle, route: Route, model: Recorder | None, label: str = ""
    ) -> tuple[Following, Thread | None]:
        following, start = self._source_on(oracle, model, route.unroll)
        thread: Thread | None = start
        following.label = label
        for _ in range(route.passes):
            thread = thread and following.to(
                thread, route.goal, route.within.beyond if route.within else set()
            )
        return following, thread

    def travel(self, oracle: Oracle, head: Node | None, route: Route) -> Arrival:
        """The facts must say that the target goes to `head`. Raises `Contradiction` if then the source has UB.

        The source runs twice: first for what its lack of UB teaches, then, like the target, with that known.
        """
        oracle = oracle.copy()
        facts = oracle.facts
        following, thread = self._follow(oracle, route, None)
        self._arrive(following, thread, route)
        sources = (
            [self._look_ahead(Run(following.machine, thread), route.enters)]
            if thread and route.enters
            else []
        )
        facts.refresh()
        self._match_addresses(following)
        target, heads, _ = self._run_target(oracle)
        # Other choices may give a loop another last round, which then needs variables of its own.
        label = "again" if following.machine.choices.count else ""
        following, thread = self._follow(oracle, route, target.machine, label)
        self._arrive(following, thread, route)
        assume_claims(following.machine)
        facts.reconsider()
        if head and (thread is None or head not in heads):
            following.oracle.rule_out([Failure(TRUE, "the two functions go different ways")], self.place)
            facts.assume(FALSE)
        source = Run(following.machine, thread or self.start.source.thread)
        meeting = Meeting(
            following.oracle, source, Run(target.machine, heads[head] if head else target.thread)
        )
        ours, theirs, refinement = source.machine.trace, target.machine.trace, meeting.refinement()
        failures = [*theirs.undefined, *theirs.doubts, *ours.doubts, *refinement.events()]
        failures += undef_stores(source.machine) if route.within else ()
        failures += [] if head else [*ours.cuts, *refinement.endings()]
        return Arrival(meeting, failures, following, [source.machine, *sources])

    @property
    def _steps_between(self) -> int:
        """About how many steps the target takes outside the loop that the leg starts in."""
        own = self.scout.machine.shape.around[self.start.target.thread.node][-1:]
        return self.steps - sum(len(node.steps) + 1 for cycle in own for node in cycle.nodes)

    def may_peel(self, loop: Outline) -> bool:
        return 4 * self._steps_between >= len(loop.steps)

    def peelings(self, oracle: Oracle, loop: Outline, route: Route) -> list[int]:
        """The likely numbers of times that the source comes to its cut before the target begins its loop."""
        assert route.enters
        size = len(route.enters.steps) + len(route.enters.nodes)
        most = route.passes + min(_MOST_PEELED, 2 * self._steps_between // size)
        if most <= route.passes:
            return [route.passes]
        following, start = self._source_on(oracle.copy())
        following.aligns_guards = False
        thread: Thread | None = start
        scores = {}
        for passes in range(1, most + 1):
            thread = thread and following.to(thread, route.goal, route.enters.beyond if passes > 1 else set())
            if thread is None:
                break
            facts, ours, theirs = following.machine.facts, following.machine, self.scout.machine
            values = {facts.simplify(thread.slots[slot][0]) for slot in route.enters.carried(thread.node)}
            wanted = {
                facts.simplify(self.heads[loop.cycle.head].slots[s][0]) for s in loop.carried(loop.cycle.head)
            }
            alike = [len(m.memory.writes) + len(m.trace.events) for m in (ours, theirs)]
            scores[passes] = (
                len(values & wanted) + 1.5 * (alike[0] == alike[1]) + 0.5 * (passes == route.passes)
            )
            if passes >= route.passes and wanted <= values and alike[0] == alike[1]:
                break
        best = max(scores, key=scores.__getitem__, default=route.passes)
        return list(dict.fromkeys([best, route.passes]))

    def _match_addresses(self, following: Following) -> None:
        oracle, machines = following.oracle, (following.machine, self.scout.machine)
        ours, theirs = ({oracle.facts.simplify(touch.address) for touch in m.touches} for m in machines)
        if not theirs <= ours and oracle.excuse is FALSE:
            changes = oracle.facts.changes
            spread_extensions(
                ours | theirs,
                {*variables(history.count for history in oracle.histories)},
                oracle.facts,
                partial(oracle.may_hold, purpose="unsat unless an index may wrap", seconds=0.5),
            )
            if oracle.facts.changes > changes:
                oracle.facts.refresh()

    def _arrive(self, following: Following, thread: Thread | None, route: Route) -> None:
        """Shows that the source comes to the goal, and makes that a fact."""
        if route.goal:
            arrives, oracle = following.machine.reached(thread.guard) if thread else FALSE, following.oracle
            failure = Failure(logic.negate(arrives), f"the source does not come to %{route.goal.name}")
            oracle.rule_out([failure], self.place)
            if arrives.taint & FLEETING:
                raise Unproved(f"{self.place}, the source's path depends on undef")
            oracle.facts.assume(arrives)

    def _look_ahead(self, run: Run, loop: Outline) -> Recorder:
        """The target may rely on what the source will do in its first iteration."""
        ahead = run.resume(run.machine.facts, StagedChoices(self.stage.inner("ahead"), passes={}))
        LookingAhead(ahead.machine, self.clock).run(ahead.thread, {ahead.thread.node})
        return ahead.machine
