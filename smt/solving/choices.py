"""Finds an input on which a condition holds whatever the source chooses."""

from __future__ import annotations

from collections.abc import Sequence

from loopfuzz.smt.clock import GiveUp
from loopfuzz.smt.facts import Facts
from loopfuzz.smt.solving.model import Model
from loopfuzz.smt.solving.solver import Solver
from loopfuzz.smt.terms import compare, logic
from loopfuzz.smt.terms.core import FLEETING, FROZEN, OPEN, TRUE, UNDEF, Term, below, const, var, variables
from loopfuzz.smt.terms.rewrite import spell_out, substitute

_ROUNDS = 12
_MOST_BITS_TO_EXHAUST = 64


class ForAllChoices:
    """Each model of the instances so far is either the answer, or shows a choice to add as an instance.

    The choice is generalised to a term with the same value, as a source mostly copes by copying the target.
    """

    def __init__(
        self,
        solver: Solver,
        goal: Term,
        facts: Facts,
        axioms: Sequence[Term],
        purpose: str,
        later: Sequence[Term] = (),
    ) -> None:
        """The variables in `later` may take a value of their own for each choice."""
        self.solver = solver
        self.facts = facts
        self.axioms = axioms
        self.purpose = purpose
        self.goal = spell_out(goal, facts, {}, solver.clock.tick) if goal.taint & OPEN else goal
        self.open = list(variables([self.goal], OPEN))
        self._terms = below([self.goal])
        self._later = [variable for variable in later if variable in self._terms]
        self._instances = [self._instance({choice: self._namesake(choice) for choice in self.open}, 0)]

    @staticmethod
    def _namesake(choice: Term) -> Term:
        if choice.detail[0].endswith("is shared"):
            return TRUE
        return var(choice.detail[0], choice.bits, UNDEF | FLEETING if choice.taint & UNDEF else 0)

    def _instance(self, choices: dict[Term, Term], number: int) -> Term:
        own = {old: var(f"{old.detail[0]} {number}", old.bits, old.taint) for old in self._later if number}
        return substitute([self.goal], choices | own)[0]

    def find(self, wish: Term = TRUE, seconds: float | None = None) -> Model | None:
        """Raises `GiveUp` or `OutOfTime`."""
        narrow = sum(choice.bits for choice in self.open if choice.bits > 1) <= _MOST_BITS_TO_EXHAUST
        few = all(choice.bits <= 4 for choice in self.open) and narrow
        for _ in range(_ROUNDS * (8 if few else 1)):
            model = self._solve(logic.every((wish, *self._instances)), seconds)
            escape = self._escape(model) if model and self.open else None
            if escape is None:
                return model
            self._instances.append(self._instance(escape, len(self._instances)))
        if self._later:
            raise GiveUp("no choice of the source was found to match the target")
        return self._solve(logic.every((wish, self.goal, *self._instances)), seconds, universal=True)

    def _solve(self, goal: Term, seconds: float | None, universal: bool = False) -> Model | None:
        return self.solver.find(
            goal,
            self.facts,
            self.axioms,
            purpose=self.purpose,
            seconds=seconds,
            likely=True,
            universal=universal,
        )

    def _escape(self, model: Model) -> dict[Term, Term] | None:
        """Choices under which the goal fails on the model's input."""
        closed = [term for term in self._terms if not term.taint & OPEN and term.value is None]
        fixed = {term: const(term.bits, model[term]) for term in closed}
        (holds,) = substitute([self.goal], fixed)
        # A function that is applied to a choice must keep the values that the model has given it.
        applied = [term for term in below([holds]) if term.op == "apply"]
        names = {term.detail for term in applied}
        kept = [
            logic.implies(
                logic.every(
                    compare.equal(arg, const(arg.bits, at)) for arg, at in zip(term.args, place, strict=True)
                ),
                compare.equal(term, const(term.bits, value)),
            )
            for term in applied
            for place, value in model.table(term.detail[0]).items()
            if names
        ]
        escapes = logic.every((logic.negate(holds), *kept))
        examples = {choice: self._examples(choice, closed, model) for choice in self.open}
        copies = logic.every(
            logic.some(compare.equal(choice, const(choice.bits, value)) for value in found)
            for choice, found in examples.items()
            if found and choice.bits > 1
        )
        for goal in dict.fromkeys((logic.both(escapes, copies), escapes)):
            if chosen := self.solver.find(goal, Facts(), purpose="a choice for the source", likely=True):
                return {c: examples[c].get(chosen[c]) or const(c.bits, chosen[c]) for c in self.open}
        return None

    def _examples(self, choice: Term, closed: list[Term], model: Model) -> dict[int, Term]:
        """By value, terms that the choice might copy. Later ones, which are nearer to the results, win."""
        barred = UNDEF if choice.taint & FROZEN else 0
        found = [term for term in closed if term.bits == choice.bits and not term.taint & barred]
        if choice.bits == 1:
            found = [term for term in found if term is self._namesake(choice)]
        found.sort(key=lambda term: term.op == "var" and term.detail[0].startswith(("freeze", "undef")))
        return {model[term]: term for term in found[-200:]}
