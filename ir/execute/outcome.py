"""How a run of the reference interpreter ended, and what it showed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

from loopfuzz.ir.execute.memory import Bytes, Memory, Snapshot
from loopfuzz.ir.instructions import Instruction
from loopfuzz.ir.semantics.steps import Call, Lane, Node


class Ending(Enum):
    RETURN = auto()
    DEOPTIMIZE = auto()
    UNWIND = auto()
    ENDLESS = auto()
    """It goes on for ever without UB, or makes a call that hangs."""
    TRAPPED = auto()
    """It never leaves a loop, though it may come to UB there."""
    UB = auto()
    DOUBT = auto()
    """We cannot say how it goes on."""
    FUEL = auto()


class Stop(Exception):
    """Ends a run."""

    def __init__(self, ending: Ending, reason: str = "", is_endless: bool = False) -> None:
        self.is_endless = is_endless
        self.ending = ending
        self.reason = reason


class Vague(Enum):
    POISON = "poison"
    """Or, of a source, something that may be."""
    ARBITRARY = "any value"
    """Of a source: not poison, but we do not know which values it may take."""


Observed = int | Vague


def refines(source: Observed, target: Observed) -> bool:
    """False only if the target's value is certainly not one that the source allows."""
    return (
        source == target
        or source is Vague.POISON
        or (source is Vague.ARBITRARY and target is not Vague.POISON)
    )


@dataclass(frozen=True, slots=True)
class Event:
    call: Call
    arguments: tuple[Observed, ...]
    memory: Snapshot | None
    """What the callee can read by itself, if that was kept."""
    pointees: Mapping[int, Bytes]
    """What it can read through each argument."""


Inquiries = dict[tuple[str, tuple[int | None, ...]], Call]
"""By callee and arguments: the calls that are no events, and yet may have UB."""


@dataclass(slots=True)
class Run:
    ending: Ending
    reason: str
    is_endless: bool
    """It was seen to repeat itself, which may be the cause of its UB."""
    at: Instruction
    lanes: tuple[Lane, ...]
    results: tuple[Observed, ...]
    events: list[Event]
    more_events: bool
    """The run did not end, and `events` may be only the first of its events."""
    inquiries: Inquiries
    memory: Memory
    steps: int
    cycles: set[Node]
    """The nodes that it came back to along a cycle."""
    visited: set[Node]
    exact: bool
    """It made no choice, so it is the function's only behaviour on this input."""
    widenable_choices: int
    unsure: str
    """Why LLVM may know better than this run, if it may."""
