"""A value for every variable and application, and so for every term."""

from __future__ import annotations

from collections.abc import Hashable, Mapping

from loopfuzz.smt.terms.core import Term, below, const
from loopfuzz.smt.terms.rewrite import rebuild


class Model:
    """What `leaves` and `usual` leave open is false, or `filler`. A shorthand counts as an uninterpreted function."""

    def __init__(self, leaves: Mapping[Term, int], usual: Mapping[Term, int], filler: int = 0) -> None:
        self._filler = filler
        self.leaves = leaves
        self._usual = usual
        self._values: dict[Term, Term] = {}
        self._tables: dict[Hashable, dict[tuple[int, ...], int]] = {}
        self._evaluate(below(leaves))

    def __getitem__(self, term: Term) -> int:
        if term not in self._values:
            self._evaluate(below([term], self._values))
        return self._values[term].value or 0

    def table(self, name: str) -> dict[tuple[int, ...], int]:
        """What is settled of an uninterpreted function."""
        return self._tables.get(name, {})

    def _evaluate(self, terms: list[Term]) -> None:
        values = self._values
        for term in terms:
            args = tuple([values[arg] for arg in term.args])
            filler = self._filler * (term.bits > 1)
            if term.op == "var":
                values[term] = const(term.bits, self.leaves.get(term, self._usual.get(term, filler)))
            elif term.op in ("apply", "shorthand"):
                table = self._tables.setdefault(term.detail[0] if term.op == "apply" else term.detail, {})
                key = tuple([arg.value or 0 for arg in args])
                values[term] = const(term.bits, table.setdefault(key, self.leaves.get(term, filler)))
            else:
                values[term] = rebuild(term, args)
