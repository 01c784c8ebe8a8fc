"""The choices of a case's runs. Any guess at the source's is sound; a good one saves the search for a match."""

from __future__ import annotations

from loopfuzz.smt.symbolic.choices import Choices
from loopfuzz.smt.symbolic.machine import Machine
from loopfuzz.smt.terms.core import FLEETING, TRUE, UNDEF, Term, var


class Unsplit(Choices):
    """A target's. Its widenable choices stay out of the facts, as each would double the cases."""

    def widenable(self, name: str) -> Term:
        self.count += 1
        return var(name, 1, FLEETING)


class Imitation(Choices):
    """A source's. It freezes a value as an earlier run of the target did, and gives up where that did."""

    def __init__(self, target: Machine | None) -> None:
        super().__init__(model=target.choices.frozen if target else None)
        self._passes = target.passes if target else {}

    def widenable(self, name: str) -> Term:
        self.count += 1
        passes = self._passes.get(name, TRUE)
        return TRUE if passes.taint & UNDEF else passes
