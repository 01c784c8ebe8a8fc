"""Decides whether a condition can hold, telling Z3 as little as will do.

A query starts with the facts that share a variable with the goal, and with hard operators uninterpreted. That
can only add models, so `unsat` is final. A model is checked against everything, and what it breaks is added.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from loopfuzz.smt.clock import Clock, GiveUp
from loopfuzz.smt.facts import Facts
from loopfuzz.smt.solving import z3_bridge
from loopfuzz.smt.solving.model import Model
from loopfuzz.smt.solving.smtlib import Detail, Script, detail_needed
from loopfuzz.smt.terms import logic
from loopfuzz.smt.terms.core import FALSE, OPEN, Term, below, new_cache
from loopfuzz.smt.terms.rewrite import multiply_out, spell_out

_MOST_RELATED = 40
_LAZY_ROUNDS = 4
_MOST_TERMS = 400_000
_FLOAT_SECONDS = 2.0

_leaves: dict[Term, frozenset[Term]] = new_cache()


def _leaves_of(term: Term) -> frozenset[Term]:
    if term not in _leaves:
        _leaves[term] = frozenset(part for part in below([term]) if part.op in ("var", "apply", "shorthand"))
    return _leaves[term]


class Solver:
    def __init__(self, clock: Clock, usual: Mapping[Term, int], dump: Path | None = None) -> None:
        """`usual` gives values for variables that a query leaves open."""
        self.clock = clock
        self.usual = usual
        self.dump = dump
        self.queries = 0
        self._dumped = 0

    def find(
        self,
        goal: Term,
        facts: Facts,
        axioms: Sequence[Term] = (),
        *,
        purpose: str,
        seconds: float | None = None,
        rough: bool = False,
        likely: bool = False,
        universal: bool = False,
    ) -> Model | None:
        """A model of the goal, the facts and the axioms; None if there is none. Raises `GiveUp` or `OutOfTime`.

        With `rough`, the model may be one of the outline only. `likely` says that a model is expected. With
        `universal`, the goal must hold for all open choices.
        """
        if goal is FALSE:
            return None
        query = _Query(self, goal, facts, axioms, purpose, seconds or 0.7 * self.clock.left, universal)
        return query.answer(Detail.OUTLINE if rough else Detail.FLOATS, likely)

    def may_hold(self, goal: Term, facts: Facts, purpose: str, seconds: float = 0.3) -> bool:
        """False only if it cannot."""
        try:
            return (
                self.find(goal, facts, purpose=purpose, seconds=seconds, rough=True, likely=True) is not None
            )
        except GiveUp:
            return True

    def ask(self, script: Script, purpose: str, seconds: float) -> dict[Term, int] | None:
        self.clock.tick()
        self.queries += 1
        status = "unknown"
        try:
            values = z3_bridge.check(script.text, min(seconds, self.clock.left))
            status = "unsat" if values is None else "sat"
        finally:
            self.record(script, purpose, status)
        return None if values is None else {term: values.get(name, 0) for name, term in script.leaves.items()}

    def record(self, script: Script, purpose: str, status: str) -> None:
        if self.dump:
            self.dump.mkdir(parents=True, exist_ok=True)
            self._dumped = self._dumped or len(list(self.dump.glob("*.smt2")))
            self._dumped += 1
            header = f"; {' '.join(purpose.split())}\n(set-logic ALL)\n(set-info :status {status})\n"
            (self.dump / f"{self._dumped:05}.smt2").write_text(f"{header}{script.text}(check-sat)\n", "utf-8")


class _Query:
    def __init__(
        self,
        solver: Solver,
        goal: Term,
        facts: Facts,
        axioms: Sequence[Term],
        purpose: str,
        seconds: float,
        universal: bool,
    ) -> None:
        self.solver = solver
        self.facts = facts
        self.purpose = purpose
        self.universal = universal
        self.clock = Clock(seconds)
        self.detail = Detail.OUTLINE
        self.told = [goal]
        self.untold = facts.constraints()
        self.axioms = len(axioms)
        self.untold += axioms

    def answer(self, most: Detail, likely: bool) -> Model | None:
        if likely:
            if most > Detail.OUTLINE:
                self._advance(Detail.MEMORY)
            guess = self._model({})
            if not self.universal and all(guess[condition] for condition in (*self.told, *self.untold)):
                return guess
        self._tell_related()
        rounds = 0
        while FALSE not in self.told:
            script = Script(self.told, self.detail, self.universal)
            if len(script.terms) > _MOST_TERMS:
                raise GiveUp("a query is too large for the solver")
            limit = min(self.clock.left, _FLOAT_SECONDS) if self.detail is Detail.FLOATS else self.clock.left
            values = self.solver.ask(script, self.purpose, limit)
            if values is None:
                return None
            model = self._model(values)
            broken = [condition for condition in self.untold if not model[condition]]
            if broken:
                rounds += 1
                self._tell(broken[: _MOST_RELATED * rounds] if rounds <= _LAZY_ROUNDS else self.untold)
                continue
            if self.detail is Detail.OUTLINE < most and self._advance(Detail.MEMORY):
                continue
            closed = [condition for condition in self.told if not (self.universal and condition.taint & OPEN)]
            if len(closed) == len(self.told) and all(model[condition] for condition in closed):
                return model
            harder = [need for need in map(detail_needed, script.terms) if self.detail < need <= most]
            if not harder:
                if most is Detail.OUTLINE or all(model[condition] for condition in closed):
                    return model
                raise GiveUp("the solver does not know an operation exactly")
            self._advance(min(harder))
        return None

    def _model(self, values: dict[Term, int]) -> Model:
        usual = dict(self.solver.usual)
        for base, allowed in self.facts.ranges.items():
            if base.op == "var" and not any(low <= usual.get(base, 0) <= high for low, high in allowed):
                usual[base] = allowed[0][0]
        return Model(values, usual)

    def _tell(self, conditions: list[Term]) -> None:
        chosen = set(conditions)
        self.told += conditions
        self.untold = [condition for condition in self.untold if condition not in chosen]

    def _tell_related(self) -> None:
        ours = _leaves_of(self.told[0])
        facts = self.untold[: len(self.untold) - self.axioms]
        related = [fact for fact in facts if not ours.isdisjoint(_leaves_of(fact))]
        if len(related) > _MOST_RELATED:
            related = sorted(related, key=lambda fact: len(_leaves_of(fact) - ours))[:_MOST_RELATED]
        self._tell(related)

    def _advance(self, detail: Detail) -> bool:
        """Whether that changes any condition."""
        self.detail, before = detail, (*self.told, *self.untold)
        if detail is Detail.MEMORY:
            done: dict[Term, Term] = {}
            for conditions in self.told, self.untold:
                conditions[:] = [spell_out(c, self.facts, done, self.solver.clock.tick) for c in conditions]
            if self.told[0] is not before[0]:
                goal = self.facts.simplify(self.told[0])
                self.told[0] = FALSE if not self.universal and self.facts.refutes(goal) else goal
        elif detail is Detail.ARITHMETIC and multiply_out(logic.every(self.told)) is FALSE:
            self.told.append(FALSE)
        return before != (*self.told, *self.untold)
