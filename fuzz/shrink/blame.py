"""Finds the one pass that is to blame, and the fewest options with which it fails."""

from __future__ import annotations

from bisect import bisect_left
from functools import cache

from loopfuzz.fuzz.check.trial import Trial
from loopfuzz.fuzz.shrink.draft import name_apart
from loopfuzz.fuzz.shrink.failure import Failure, symptom
from loopfuzz.fuzz.shrink.shrinker import Budget
from loopfuzz.ir.clone import extract


def blame(failure: Failure) -> Trial:
    """The first pass to go wrong, on the IR that it was given.

    That may be an earlier fault than the one that was seen: poison, say, that a later pass turns into a wrong
    value. If the pass is right when run alone, the result is the pipeline up to it.
    """
    trial = failure.best
    stages = trial.target.stages(trial.source)
    if len(stages) < 2:
        return trial

    @cache
    def through(index: int) -> Trial:
        return failure.probe(stages[index].through, extract(trial.source))

    def is_same_sort(other: Trial) -> bool:
        return other.failed and (
            symptom(other) == symptom(trial) or bool(other.result.witness and trial.result.witness)
        )

    first = bisect_left(range(len(stages)), True, key=lambda index: through(index).failed)
    if first == len(stages) or not is_same_sort(through(first)):
        return trial
    before, alone = through(first - 1).outcome.function if first else trial.source, stages[first].alone
    if before and alone and is_same_sort(single := failure.probe(alone, extract(before))):
        name_apart(single.source)
        return single
    return through(first)


def simplify_target(failure: Failure, budget: Budget) -> bool:
    """Cut passes and options for as long as the failure stays the same. Says whether any went."""
    first = failure.best.target
    tried = {first}
    progress = True
    while progress:
        progress = False
        for target in failure.best.target.simpler(failure.best.source):
            if target not in tried and not budget.spent:
                tried.add(target)
                if progress := failure.try_target(target, extract(failure.best.source)):
                    break
    return failure.best.target != first
