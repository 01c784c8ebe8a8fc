"""Exit statuses."""

from __future__ import annotations

import sys
from collections.abc import Collection
from enum import IntEnum
from typing import NoReturn

import typer


class Status(IntEnum):
    OK = 0
    FOUND = 1
    BAD_INPUT = 2
    NO_ANSWER = 3


def complain(message: object, status: Status) -> Status:
    print(f"loopfuzz: {message}", file=sys.stderr)
    return status


def finish(statuses: Collection[Status]) -> NoReturn:
    """Exit with the status that ranks highest: 1, then 2, then 3."""
    sys.stdout.flush()
    raise typer.Exit(min(filter(None, statuses), default=Status.OK))
