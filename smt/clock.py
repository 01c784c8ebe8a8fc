"""The time limit, and the other ways in which a check gives up."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic

from loopfuzz.smt.terms.core import population

_MOST_TERMS = 1_500_000
"""About a gigabyte, with the tables that go with them."""


class GiveUp(Exception):
    """Something could not be established. The argument says what."""


class OutOfTime(Exception):
    pass


class Clock:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.end = monotonic() + seconds

    @property
    def left(self) -> float:
        return self.end - monotonic()

    @contextmanager
    def portion(self, share: float) -> Iterator[None]:
        """Breaks off the block once it has used a share of the time that is left."""
        end, self.end = self.end, monotonic() + share * self.left
        try:
            with suppress(OutOfTime):
                yield
        finally:
            self.end = end

    def tick(self) -> None:
        if monotonic() > self.end:
            raise OutOfTime
        if population() > _MOST_TERMS:
            raise MemoryError
