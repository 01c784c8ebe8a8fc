"""Exit statuses."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from enum import IntEnum


class Status(IntEnum):
    OK = 0
    FOUND = 1
    BAD_INPUT = 2
    NO_ANSWER = 3


def complain(message: object, status: Status) -> Status:
    print(f"loopfuzz: {message}", file=sys.stderr)
    return status


def gravest(statuses: Iterable[Status]) -> Status:
    """1 outranks 2, and 2 outranks 3."""
    return min(filter(None, statuses), default=Status.OK)
