"""Asks the solver, and tells it of earlier iterations only as far as its models contradict them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from loopfuzz.smt.clock import GiveUp
from loopfuzz.smt.facts import Facts
from loopfuzz.smt.induction.history import History
from loopfuzz.smt.induction.lemmas import remainders
from loopfuzz.smt.problem import Problem
from loopfuzz.smt.solving.model import Model
from loopfuzz.smt.symbolic.trace import Failure
from loopfuzz.smt.terms import logic
from loopfuzz.smt.terms.core import FALSE, Term
from loopfuzz.smt.terms.rewrite import multiply_out, spell_out

_GUESS_SECONDS = 1.0


class Unproved(GiveUp):
    """An obligation that was not shown. If `oracle` is set, it has a model in which `goal` holds."""

    def __init__(
        self, reason: str, oracle: Oracle | None = None, goal: Term = FALSE, slow: bool = False
    ) -> None:
        super().__init__(reason)
        self.oracle = oracle
        self.goal = goal
        self.slow = slow


@dataclass(frozen=True, slots=True)
class Oracle:
    """All that is known on one path of the proof."""

    problem: Problem
    facts: Facts
    histories: tuple[History, ...] = ()
    axioms: tuple[Term, ...] = ()
    excuse: Term = FALSE
    """When the source has UB, beyond what the facts rule out."""

    def under(self, condition: Term) -> Oracle:
        """Raises `Contradiction` if it sees one."""
        facts = self.facts.under(condition)
        return replace(self, facts=facts)

    def copy(self) -> Oracle:
        return replace(self, facts=self.facts.copy())

    def knowing(self, histories: Iterable[History]) -> Oracle:
        return replace(self, histories=(*self.histories, *histories))

    def _axioms(self) -> list[Term]:
        instances = [instance for history in self.histories for instance in history.instances]
        return [*instances, *self.problem.axioms(), *self.axioms]

    def find(self, goal: Term, purpose: str, seconds: float, rough: bool = False) -> Model | None:
        """Raises `GiveUp` if the solver cannot tell."""
        goal = self.facts.decide(logic.both(goal, logic.negate(self.excuse)))
        if goal is FALSE or self.facts.refutes(goal) or multiply_out(goal) is FALSE:
            return None
        goal = logic.both(goal, remainders(goal, self.facts))
        return self.problem.solver.find(
            goal, self.facts, self._axioms(), purpose=purpose, seconds=seconds, rough=rough
        )

    def may_hold(
        self, goal: Term, purpose: str, seconds: float = _GUESS_SECONDS, rough: bool = False
    ) -> bool:
        """False only if it cannot. A `rough` query knows nothing of memory or of products."""
        try:
            return self.find(goal, purpose, seconds, rough) is not None
        except GiveUp:
            return True

    def may_hold_again(self, goal: Term, purpose: str, models: list[Model]) -> bool:
        """Like `may_hold`, but tries the `models` of earlier questions first, and adds to them."""
        if models and self.excuse is FALSE:
            spelt = spell_out(self.facts.decide(goal), self.facts, {}, self.problem.clock.tick)
            if any(model[spelt] for model in models):
                return True
        try:
            model = self.find(goal, purpose, _GUESS_SECONDS)
        except GiveUp:
            return True
        models += [model] if model else ()
        return model is not None

    def rule_out(self, failures: Sequence[Failure], place: str) -> None:
        """Raises `Unproved` unless none of the failures can hold."""
        facts, left = self.facts, dict[Term, Failure]()
        for failure in failures:
            self.problem.clock.tick()
            condition = facts.decide(failure.condition)
            if condition is not FALSE and condition not in left and not facts.refutes(condition):
                left[condition] = replace(failure, condition=condition)
        if not left:
            return
        facts = facts.under(remainders(logic.some(left), facts))
        try:
            found = self.problem.counterexample(list(left.values()), self.excuse, facts, self._axioms())
        except GiveUp as error:
            raise Unproved(f"{place}, {error}", slow=True) from None
        if found:
            raise Unproved(f"{place}, it was not ruled out that {found[0]}", self, found[0].condition)
