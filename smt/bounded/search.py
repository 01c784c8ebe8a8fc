"""Checks case after case, and raises the bound level by level."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from loopfuzz.smt.answers import Answer, Bounded, Proved, Unknown, Vacuous
from loopfuzz.smt.bounded.cases import Agenda, Case, SourceRun, TargetRun
from loopfuzz.smt.bounded.echo import Echo
from loopfuzz.smt.bounded.imitation import Imitation, Unsplit
from loopfuzz.smt.clock import GiveUp
from loopfuzz.smt.facts import Contradiction
from loopfuzz.smt.problem import WISH_SECONDS, Problem
from loopfuzz.smt.solving.choices import ForAllChoices
from loopfuzz.smt.solving.model import Model
from loopfuzz.smt.symbolic.choices import Choices
from loopfuzz.smt.symbolic.claims import assume_claims
from loopfuzz.smt.symbolic.machine import Machine
from loopfuzz.smt.symbolic.refinement import Refinement, arbitrary_offset, excuse
from loopfuzz.smt.symbolic.shape import Cycle
from loopfuzz.smt.symbolic.trace import Failure
from loopfuzz.smt.terms import logic
from loopfuzz.smt.terms.core import FALSE, TRUE, Term

_MOST_OBSTACLES = 3
_LONG_LOG = 24
_STEPS_A_QUERY = 400


@dataclass(slots=True)
class _Settled:
    """A case in which the target refines the source, if it has any inputs."""

    source: SourceRun
    target: TargetRun


class Search:
    """Its methods raise `Refutation` and `OutOfTime`. After the latter, `answer` still holds."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.agenda = Agenda(put_off=[Case(problem.world.facts())])
        self.finished = -1
        """The greatest bound up to which all cases are settled."""
        self.obstacle = ""
        """Why a case could not be settled."""
        self.has_model = False
        """Whether the solver has found a failure, though no run confirms it. Then no method can give a proof."""
        self.steps = 0
        self.inhabited = False
        """Whether some input within the finished bound is free of UB."""
        self.entered: dict[Cycle, int] = {}
        """The target's loops that such inputs enter, each with the first finished bound at which one did."""
        self._settled: list[_Settled] = []
        self._maybe_inhabited = False
        self.is_complete = False
        self._stalled: list[Case] = []

    @property
    def is_over(self) -> bool:
        return self.is_complete or bool(self.obstacle)

    @property
    def effort(self) -> int:
        """The work so far, in steps."""
        return self.steps + _STEPS_A_QUERY * self.problem.solver.queries

    @property
    def unreached(self) -> list[Cycle]:
        return [cycle for cycle in self.problem.target.cycles.values() if cycle not in self.entered]

    def deepen(self, bound: int, fuel: int) -> None:
        """Settles all cases up to a bound, and those beyond it whose runs take no more than `fuel` steps."""
        agenda = self.agenda
        retry = fuel > agenda.fuel
        agenda.waiting += [case for case in agenda.put_off if retry or case.longer_than < max(bound, 1)]
        agenda.put_off = [case for case in agenda.put_off if not (retry or case.longer_than < max(bound, 1))]
        agenda.bound, agenda.fuel = bound, fuel
        while agenda.waiting and len(self._stalled) < _MOST_OBSTACLES:
            case = agenda.waiting[0]
            try:
                self._settle(case)
            except Contradiction:
                pass
            except GiveUp as error:
                self.obstacle = self.obstacle or str(error)
                self._stalled.append(case)
            agenda.waiting.popleft()
        if self.obstacle:
            return
        while agenda.put_off and not self.problem.solver.may_hold(
            TRUE, agenda.put_off[-1].facts, "can a loop run longer?"
        ):
            agenda.put_off.pop()
        self._survey(bound, everything=not agenda.put_off)
        self.finished, self.is_complete = bound, not agenda.put_off

    def resume(self) -> None:
        """Finishes the last level, trying again what the solver had too little time for."""
        self.agenda.waiting += self._stalled
        self.obstacle, self._stalled = "", []
        if self.agenda.waiting or self.finished < self.agenda.bound:
            self.deepen(self.agenda.bound, self.agenda.fuel)

    def answer(self, reason: str = "") -> Answer:
        if self.is_complete:
            return Proved() if self.inhabited or self._maybe_inhabited else Vacuous()
        if not reason and not self.obstacle:
            reason = (
                f"the loop %{self.agenda.put_off[-1].cut_at} can run more than {self.finished} iterations"
            )
        reason = self.obstacle or reason
        if self.inhabited and self.finished >= 0:
            return Bounded(self.finished, tuple(cycle.head.name for cycle in self.unreached), reason)
        if self.finished >= 0 and not self.obstacle:
            return Unknown(
                f"no input was found that is free of UB and within {self.finished} iterations; {reason}"
            )
        return Unknown(reason)

    def _run_source(self, case: Case, choices: Choices, wary: bool) -> SourceRun:
        problem = self.problem
        run = SourceRun(
            problem,
            Machine(problem.world, problem.source, case.facts, True, choices),
            case,
            self.agenda,
            wary,
        )
        try:
            run.run()
        finally:
            self.steps += run.steps
        assume_claims(run.machine)
        return run

    def _run_target(self, source: SourceRun, echo: bool) -> TargetRun:
        problem, facts = self.problem, source.case.facts
        facts.reconsider()
        run = TargetRun(
            problem,
            Machine(problem.world, problem.target, facts, False, Unsplit()),
            source,
            excuse(source.machine),
        )
        if echo and not source.machine.choices.count:
            run.machine.restate = Echo(problem, source.machine, run.machine).restate
        run.run()
        self.steps += run.steps
        return run

    def _settle(self, case: Case) -> None:
        """What one run of the pair teaches makes the terms of the next simpler, so there may be several."""
        problem, target, is_put_off = self.problem, None, False
        for attempt in range(4):
            case.facts.refresh(forget_passing=True)
            source = self._run_source(case, Imitation(target.machine if target else None), wary=attempt > 0)
            if source.machine.trace.cuts and not is_put_off:  # before the target's run narrows the case
                is_put_off = True
                self._put_off(source)
            target = self._run_target(source, echo=source.machine.memory.is_tangled)
            is_long = len(source.machine.memory.writes) > _LONG_LOG
            if (target.splits and attempt < 3 and is_long) or (target.machine.passes and not attempt):
                continue
            failures = Refinement(source.machine, target.machine, case.facts, problem.clock).failures()
            if not failures or (attempt and not (source.splits or target.splits)):
                break
        assert target
        if failures:
            self._discharge(failures, source, target)
        self._settled.append(_Settled(source, target))

    def _put_off(self, source: SourceRun) -> None:
        """A case in which some choices of the source were cut off."""
        cycle = next(iter(self.problem.source.cycles.values()))
        self.agenda.put_off.append(Case(source.case.facts.copy(), source.case.spent, cycle.head.name))

    def _discharge(self, failures: list[Failure], source: SourceRun, target: TargetRun) -> None:
        problem, ours, theirs = self.problem, source.machine, target.machine
        facts, axioms = source.case.facts, problem.axioms(ours, theirs)
        found = problem.counterexample(failures, excuse(ours), facts, axioms)
        if found is None:
            return
        failure, model = found
        goal = logic.both(failure.condition, logic.negate(excuse(ours)))

        def find(wish: Term) -> Model | None:
            purpose = f"a small input on which {failure}"
            return problem.solver.find(
                logic.both(goal, wish), facts, axioms, purpose=purpose, seconds=WISH_SECONDS, likely=True
            )

        if not ours.choices.count:
            problem.seek_witness(find, model, ours, theirs)
        if ours.choices.count or ours.choices.is_loose:
            self._discharge_for_all_choices(source, target)
            return
        self.has_model |= not theirs.trace.cuts
        raise GiveUp(_unconfirmed(failure))

    def _discharge_for_all_choices(self, guessed: SourceRun, target: TargetRun) -> None:
        problem, theirs = self.problem, target.machine
        source = self._run_source(guessed.case, Choices(open=True), wary=False)
        ours, facts = source.machine, source.case.facts
        refinement = Refinement(ours, theirs, facts, problem.clock)
        failures = refinement.failures()
        goal = logic.both(logic.some(failure.condition for failure in failures), logic.negate(excuse(ours)))
        purpose = "unsat unless the target fails whatever the source chooses"
        offset = arbitrary_offset(problem.world.bits)
        search = ForAllChoices(problem.solver, goal, facts, problem.axioms(ours, theirs), purpose, [offset])
        model = search.find()
        if model is None:
            if ours.trace.cuts:
                self._put_off(source)
            return
        exact = refinement.exact and ours.trace.exact and all(failure.certain for failure in failures)
        problem.seek_witness(lambda wish: search.find(wish, WISH_SECONDS), model, ours, theirs, exact)
        raise GiveUp(_unconfirmed(min(failures, key=lambda failure: failure.certain)))

    def _survey(self, bound: int, everything: bool) -> None:
        """Looks among the settled cases for inputs that are free of UB, and for those that enter each loop."""
        inhabited, entered, later = self.inhabited, dict(self.entered), []
        for settled in self._settled:
            beyond = FALSE if everything else settled.source.reaches.get(bound + 1, FALSE)
            if beyond is not FALSE:
                later.append(settled)
            if beyond is TRUE:
                continue
            for cycle, enters in () if everything else settled.target.enters.items():
                if cycle not in entered and self._has_input(
                    settled, logic.both(enters, logic.negate(beyond))
                ):
                    inhabited = True
                    entered |= {
                        c: bound
                        for c, when in settled.target.enters.items()
                        if when in (enters, TRUE) and c not in entered
                    }
            inhabited = inhabited or self._has_input(settled, logic.negate(beyond))
        self.inhabited, self.entered, self._settled = inhabited, entered, later

    def _has_input(self, settled: _Settled, condition: Term) -> bool:
        problem, source = self.problem, settled.source
        try:
            with suppress(Contradiction):
                if source.machine.choices.count:
                    case = Case(source.case.facts.copy())
                    source = self._run_source(case, Choices(open=True), wary=False)
                trace, facts = source.machine.trace, source.case.facts
                goal = logic.both(condition, logic.negate(excuse(source.machine)))
                axioms = problem.axioms(source.machine)
                found = ForAllChoices(problem.solver, goal, facts, axioms, "an input free of UB").find(
                    seconds=1.0
                )
                self._maybe_inhabited |= bool(trace.cuts)
                return found is not None
        except GiveUp:
            self._maybe_inhabited = True
        return False


def _unconfirmed(failure: Failure) -> str:
    return f"it may be that {failure}, but no run confirms it" if failure.certain else str(failure)
