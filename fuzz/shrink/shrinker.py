"""Applies steps to a function for as long as they make it smaller and it stays interesting."""

from __future__ import annotations

import os
from collections import Counter, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from loopfuzz.fuzz.shrink import annotations as annotation_steps
from loopfuzz.fuzz.shrink import control, narrowing, values
from loopfuzz.fuzz.shrink.draft import Draft, Edit, Step, dead_code, name_apart
from loopfuzz.fuzz.shrink.order import size
from loopfuzz.ir.errors import Unsupported
from loopfuzz.ir.module import Function
from loopfuzz.ir.text.printer import print_module
from loopfuzz.ir.verify import verify

BOLD: tuple[Step, ...] = (
    control.return_nothing,
    values.delete_effects,
    control.skip_loops,
    values.delete_dead_code,
    control.fold_branches,
    control.merge_blocks,
    values.forward_runs,
    values.replace_instructions,
    values.drop_unused_arguments,
    control.bypass_blocks,
)
FINE: tuple[Step, ...] = (
    control.return_directly,
    narrowing.unify_integers,
    values.replace_by_arguments,
    annotation_steps.drop_annotations,
    values.replace_by_neighbours,
    values.simplify_operands,
    values.simplify_opcodes,
    values.shorten_lists,
    values.delete_leaving_operands,
    values.drop_arguments,
    narrowing.narrow_vectors,
    narrowing.narrow_integers,
    values.lower_constants,
)
"""Tried once the bold steps have stalled, by when the program is small and each trial cheap."""


class Oracle(Protocol):
    @property
    def batch(self) -> int:
        """How many candidates are worth trying at once."""

    def first_interesting(self, candidates: Sequence[Function]) -> int | None:
        """The position of the first that shows the failure, which is then taken as the best so far."""


@dataclass(slots=True)
class Budget:
    """CPU time, that of child processes included."""

    seconds: float | None = None
    start: float = field(default_factory=lambda: _cpu_time())

    @property
    def spent(self) -> bool:
        return self.seconds is not None and _cpu_time() - self.start > self.seconds


def _cpu_time() -> float:
    return sum(os.times()[:4])


class Shrinker:
    """`best` is always valid and interesting, and only ever gets smaller."""

    def __init__(self, function: Function, oracle: Oracle, budget: Budget) -> None:
        name_apart(function)
        self.oracle = oracle
        self.budget = budget
        self.tried: Counter[str] = Counter()
        self.accepted: Counter[str] = Counter()
        self._alone = len(function.module.definitions) == 1
        self._seen: set[int] = set()
        self._batch = 1
        self._adopt(function)

    def _adopt(self, function: Function) -> None:
        self.best = function
        self._size = size(function)
        self._dead = [instruction.name for instruction in dead_code(function)]

    def shrink(self) -> Function:
        while self._run_all(BOLD) or self._run_all(FINE):
            pass
        return self.best

    def _run_all(self, steps: Iterable[Step]) -> bool:
        before = self._size
        for step in steps:
            if not self.budget.spent:
                self._run(step)
        return self._size < before

    def _run(self, step: Step) -> None:
        edits = deque(step(self.best))
        while edits and not self.budget.spent:
            batch: list[tuple[Edit, Function, int]] = []
            while edits and len(batch) < self._batch:
                edit = edits.popleft()
                if candidate := self._candidate(edit):
                    batch.append((edit, *candidate))
            found = self.oracle.first_interesting([function for _, function, _ in batch]) if batch else None
            self.tried[step.__name__] += len(batch) if found is None else found + 1
            if found is None:
                self._batch = min(2 * self._batch, self.oracle.batch)
                continue
            # The rest were made from a program that is no longer the best, and have not been judged.
            self._seen -= {key for _, _, key in batch[found + 1 :]}
            edits.extendleft(edit for edit, _, _ in reversed(batch[found + 1 :]))
            self._batch = min(max(2 * (found + 1), self.oracle.batch // 4), self._batch, self.oracle.batch)
            self.accepted[step.__name__] += 1
            self._adopt(batch[found][1])

    def _candidate(self, edit: Edit) -> tuple[Function, int] | None:
        draft = Draft(self.best, self._dead)
        try:
            edit(draft)
            function = draft.finish(self._alone)
            if size(function) >= self._size or verify(function):
                return None
            key = hash(print_module(function.module))
        except (KeyError, Unsupported):
            return None
        if key in self._seen:
            return None
        self._seen.add(key)
        return function, key
