"""Keeps the target's memory in the source's words.

Where pointers may overlap, a read names the whole log before it, so one store that is spelt differently would set
all later terms apart. A store of the target that refines its counterpart is therefore replaced by it. That can
only make the target more poisonous, so what is proved of the result holds of the target.
"""

from __future__ import annotations

from collections import deque
from dataclasses import replace

from loopfuzz.smt.problem import Problem
from loopfuzz.smt.symbolic.contents import Cell
from loopfuzz.smt.symbolic.machine import Machine
from loopfuzz.smt.symbolic.memory import Write
from loopfuzz.smt.symbolic.refinement import Refinement
from loopfuzz.smt.terms import compare, logic
from loopfuzz.smt.terms.core import UNDEF, Term


class Echo:
    def __init__(self, problem: Problem, source: Machine, target: Machine) -> None:
        self._solver = problem.solver
        self._facts = source.facts
        self._refinement = Refinement(source, target, source.facts, problem.clock)
        self._expected: dict[tuple[Term | None, Term | None], deque[Write]] = {}
        for write in source.memory.writes:
            self._expected.setdefault((write.address, write.size), deque()).append(write)

    def restate(self, write: Write) -> Write:
        expected = self._expected.get((write.address, write.size))
        model = expected.popleft() if expected else write
        ours, theirs = model.content, write.content
        if (model.guard, ours) == (write.guard, theirs) or not (
            isinstance(ours, Cell) and isinstance(theirs, Cell)
        ):
            return write
        if any(part.taint & UNDEF for part in theirs) or ours.tag is not theirs.tag:
            return write
        wrong = logic.both(write.guard, self._refinement.mismatch(ours, theirs))
        wrong = logic.either(wrong, compare.differ(model.guard, write.guard))
        if self._facts.refutes(wrong) or self._solver.never(self._facts.decide(wrong)):
            return replace(write, guard=model.guard, content=ours)
        return write
