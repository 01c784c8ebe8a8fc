"""The time limit, and the other ways in which a check gives up."""

from __future__ import annotations

from time import monotonic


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

    def tick(self) -> None:
        if monotonic() > self.end:
            raise OutOfTime
