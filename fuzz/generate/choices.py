"""The generator's only source of variety."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import Generic, TypeVar

T = TypeVar("T")

Source = Callable[[], float]
"""Yields numbers in [0, 1). Smaller numbers make simpler programs, so that Hypothesis can shrink them."""


class Table(Generic[T]):
    """Options with weights, of which at least one is positive."""

    __slots__ = ("limits", "options")

    def __init__(self, rows: Iterable[tuple[T, float]]) -> None:
        self.options, weights = zip(*rows, strict=True)
        self.limits = list(accumulate(weights))


class Choices:
    """Every kind of choice, each made from one number of the source."""

    def __init__(self, source: Source) -> None:
        self.source = source

    def chance(self, rate: float) -> bool:
        return rate > 0 and self.source() + rate >= 1

    def between(self, low: int, high: int) -> int:
        """Both ends are included."""
        return low + int(self.source() * (high - low + 1))

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.source() * len(options))]

    def recent(self, options: Sequence[T]) -> T:
        """One of the options, more likely a late one."""
        return options[-1 - int(self.source() ** 2 * len(options))]

    def weighted(self, table: Table[T]) -> T:
        option: T = table.options[bisect(table.limits, self.source() * table.limits[-1])]
        return option

    def repeats(self, rate: float, most: int) -> int:
        """How many chances in a row come true."""
        count = 0
        while count < most and self.chance(rate):
            count += 1
        return count

    def shuffled(self, options: Iterable[T]) -> list[T]:
        return sorted(options, key=lambda _: self.source())
