"""Decides whether a condition can hold, telling Z3 as little as will do.

A query starts with the facts that share a variable with the goal, and with hard operators uninterpreted. That
can only add models, so `unsat` is final. A model is checked against everything, and what it breaks is added.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from loopfuzz.smt.clock import Clock, GiveUp
from loopfuzz.smt.facts import Facts
from loopfuzz.smt.solving import z3_bridge
from loopfuzz.smt.solving.integers import IntegerScript, is_linear
from loopfuzz.smt.solving.model import Model
from loopfuzz.smt.solving.smtlib import Detail, Script, detail_needed
from loopfuzz.smt.symbolic.loose import Loose
from loopfuzz.smt.terms.core import FALSE, OPEN, Term, below, by_id, new_cache, var
from loopfuzz.smt.terms.rewrite import multiply_out, spell_out, substitute

_MOST_RELATED = 40
_LAZY_ROUNDS = 4
_MOST_TERMS = 100_000
_DEEPEST_PATTERN = 60
_MOST_MISSES = 12
_FLOAT_SECONDS = 2.0

_ORDERING = frozenset(("ult", "within", "inside", "overflow"))


class _Turn(NamedTuple):
    in_integers: bool
    engine: z3_bridge.Engine
    seconds: float


_TURNS = (
    _Turn(True, "core", 0.3),
    _Turn(False, "core", 0.1),
    _Turn(False, "blaster", 1.0),
    _Turn(True, "core", 2.0),
    _Turn(False, "blaster", 10.0),
)

_leaves: dict[Term, frozenset[Term]] = new_cache()


def _leaves_of(term: Term) -> frozenset[Term]:
    if term not in _leaves:
        _leaves[term] = frozenset(part for part in below([term]) if part.op in ("var", "apply", "shorthand"))
    return _leaves[term]


def _pattern(condition: Term) -> Term:
    """The condition with a numbered variable in place of each variable, load and test of bounds."""
    leaves, seen, stack = [], {condition}, [condition]
    while stack:
        term = stack.pop()
        if term.op in ("var", "apply", "inside") or (
            term.op == "shorthand" and not isinstance(term.detail, Loose)
        ):
            leaves.append(term)
        else:
            stack += [arg for arg in term.args if arg not in seen]
            seen.update(term.args)
    numbered = {leaf: var(f"leaf {n}", leaf.bits) for n, leaf in enumerate(sorted(leaves, key=by_id))}
    return substitute([condition], numbered)[0]


class Solver:
    def __init__(self, clock: Clock, usual: Mapping[Term, int], dump: Path | None = None) -> None:
        """`usual` gives values for variables that a query leaves open."""
        self.clock = clock
        self.usual = usual
        self.dump = dump
        self.queries = 0
        self.last: dict[Term, int] = {}
        """The variables of the last model, which often does for the next query."""
        self._dumped = 0
        self._never: dict[Term, bool] = {}
        self._misses = 0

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

    def never(self, condition: Term) -> bool:
        """True only if the condition is false whatever its variables and loads hold.

        Each iteration of a loop asks the same of other loads, so the answer is kept by the condition's pattern.
        """
        if condition.depth > _DEEPEST_PATTERN:
            return False
        pattern = _pattern(condition)
        if pattern not in self._never and self._misses < _MOST_MISSES:
            self._never[pattern] = False
            try:
                purpose = "unsat unless an obligation needs the facts of its case"
                self._never[pattern] = (
                    self.find(pattern, Facts(), purpose=purpose, seconds=0.3, likely=True) is None
                )
                self._misses += not self._never[pattern]
            except GiveUp:
                self._misses += _MOST_MISSES // 2
        return self._never.get(pattern, False)

    def ask(
        self, script: Script, engine: z3_bridge.Engine, purpose: str, seconds: float
    ) -> dict[Term, int] | None:
        self.clock.tick()
        self.queries += 1
        status = "unknown"
        try:
            values = z3_bridge.check(script.text, engine, min(seconds, self.clock.left))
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
        self.in_integers = True
        self.turn: _Turn | None = None
        self.rounds = 0
        self.told = [goal]
        self.untold = facts.constraints()
        self.axioms = set(axioms)
        self.untold += axioms

    def answer(self, most: Detail, likely: bool) -> Model | None:
        if likely:
            if most > Detail.OUTLINE:
                self._advance(Detail.MEMORY)
            for guess in () if self.universal else self._guesses():
                if all(guess[condition] for condition in (*self.told, *self.untold)):
                    return guess
        self._tell_related()
        while FALSE not in self.told:
            terms = below(self.told)
            values = self._ask(terms)
            if values is None:
                return None
            model = self._model(values)
            if not self._refine(model, terms, most):
                self.solver.last = {leaf: value for leaf, value in values.items() if leaf.op == "var"}
                return model
        return None

    def _ask(self, terms: list[Term]) -> dict[Term, int] | None:
        """Tries each way to decide what has been told, for a growing time; first, the one that last answered."""
        if len(terms) > _MOST_TERMS:
            raise GiveUp("a query is too large for the solver")
        if self.universal:
            return self.solver.ask(
                Script(self.told, self.detail, True), "general", self.purpose, self.clock.left
            )
        if self.detail is Detail.FLOATS:
            seconds = min(self.clock.left, _FLOAT_SECONDS)
            return self.solver.ask(Script(self.told, self.detail), "blaster", self.purpose, seconds)
        wide = self.in_integers and any(term.op in _ORDERING and term.args[0].bits > 16 for term in terms)
        turns = [turn for turn in _TURNS if wide or not turn.in_integers]
        for turn in sorted(turns, key=lambda turn: turn is not self.turn):
            if self.clock.left <= 0:
                break
            script = IntegerScript(self.told) if turn.in_integers else Script(self.told, self.detail)
            seconds = self.clock.left if turn is turns[-1] and turn is not self.turn else turn.seconds
            with suppress(GiveUp):
                values = self.solver.ask(script, turn.engine, self.purpose, min(seconds, self.clock.left))
                self.turn = turn
                return values
        raise GiveUp("the solver ran out of time")

    def _refine(self, model: Model, terms: list[Term], most: Detail) -> bool:
        """Tells the solver more, unless the model is a real one."""
        closed = [condition for condition in self.told if not (self.universal and condition.taint & OPEN)]
        spurious = not all(model[condition] for condition in closed)
        if broken := [condition for condition in self.untold if not model[condition]]:
            self.rounds += 1
            self._tell(broken[: _MOST_RELATED * self.rounds] if self.rounds <= _LAZY_ROUNDS else self.untold)
            if self.rounds > 1 and self.detail is Detail.OUTLINE < most:
                self._advance(Detail.MEMORY)
            return True
        linear = self.in_integers and self.turn is not None and self.turn.in_integers
        if (
            spurious
            and linear
            and any(not is_linear(term) and detail_needed(term) <= self.detail for term in terms)
        ):
            self.in_integers = False
            return True
        if self.detail is Detail.OUTLINE < most and self._advance(Detail.MEMORY):
            self._tell_related()
            return True
        if spurious or len(closed) < len(self.told):
            if harder := [need for need in map(detail_needed, terms) if self.detail < need <= most]:
                self._advance(min(harder))
                return True
            if spurious and most is not Detail.OUTLINE:
                raise GiveUp("the solver does not know an operation exactly")
        return False

    def _guesses(self) -> Iterator[Model]:
        yield from (self._model({}, filler) for filler in (0, 1, 7))
        if self.solver.last:
            yield Model({}, self._usual(self.solver.last, 0))

    def _model(self, values: dict[Term, int], filler: int = 0) -> Model:
        return Model(values, self._usual({}, filler), filler)

    def _usual(self, known: dict[Term, int], filler: int) -> dict[Term, int]:
        usual = {**self.solver.usual, **known}
        for base, allowed in self.facts.ranges.items():
            if base.op == "var" and not any(low <= usual.get(base, filler) <= high for low, high in allowed):
                usual[base] = allowed[0][0]
        return usual

    def _tell(self, conditions: list[Term]) -> None:
        chosen = set(conditions)
        self.told += conditions
        self.untold = [condition for condition in self.untold if condition not in chosen]

    def _tell_related(self) -> None:
        """The facts that share a variable with the goal, then those that share one with these."""
        ours, room = set(_leaves_of(self.told[0])), _MOST_RELATED
        for _ in range(2):
            related = [
                fact
                for fact in self.untold
                if fact not in self.axioms and not ours.isdisjoint(_leaves_of(fact))
            ]
            if len(related) > room:
                related = sorted(related, key=lambda fact: len(_leaves_of(fact) - ours))[:room]
            self._tell(related)
            ours.update(*map(_leaves_of, related))
            room -= len(related)

    def _advance(self, detail: Detail) -> bool:
        """Whether that changes any condition."""
        self.detail, before = detail, (*self.told, *self.untold)
        self.in_integers = detail is Detail.MEMORY
        if detail is Detail.MEMORY:
            done: dict[Term, Term] = {}
            for conditions in self.told, self.untold:
                conditions[:] = [spell_out(c, self.facts, done, self.solver.clock.tick) for c in conditions]
            if self.told[0] is not before[0]:
                goal = self.facts.simplify(self.told[0])
                self.told[0] = FALSE if not self.universal and self.facts.refutes(goal) else goal
        elif detail is Detail.ARITHMETIC and self.facts.refutes(multiply_out(self.told[0])):
            self.told.append(FALSE)
        return before != (*self.told, *self.untold)
