"""What a symbolic run shows."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field

from loopfuzz.ir.instructions import Instruction
from loopfuzz.ir.semantics.steps import Call
from loopfuzz.smt.symbolic.contents import Cell
from loopfuzz.smt.symbolic.objects import Reach
from loopfuzz.smt.terms.core import Term

HANGS, UNWINDS = "never comes back", "unwinds"


@dataclass(frozen=True, slots=True)
class Failure:
    """A condition under which there is no proof."""

    condition: Term
    reason: str
    at: Instruction | None = None
    certain: bool = True
    """Otherwise the target may refine the source all the same."""

    def __str__(self) -> str:
        return self.reason + (f" (line {self.at.line})" if self.at and self.at.line else "")


@dataclass(frozen=True, slots=True)
class Event:
    condition: Term
    """When it is made."""
    number: Term
    """How many came before it."""
    call: Call
    arguments: tuple[Cell, ...]
    results: tuple[Cell, ...]
    moment: int
    """The length of memory's log."""
    reads: Reach
    unwinds: Term
    always: bool
    """It is made unless the run has ended by then."""
    alive: tuple[tuple[int, Term], ...] = ()
    """The locals that the callee can reach, each with whether it is alive."""


@dataclass(frozen=True, slots=True)
class Ending:
    """A way to end, other than in an event or in UB."""

    condition: Term
    kind: Hashable
    """It matches only one of the same kind."""
    at: Instruction
    results: tuple[Cell, ...] = ()
    moment: int | None = None
    """The length of memory's log, if memory is seen."""


@dataclass(frozen=True, slots=True)
class Inquiry:
    """A call that is no event."""

    condition: Term
    call: Call
    arguments: tuple[Cell, ...]
    results: tuple[Cell, ...]


@dataclass(slots=True)
class Trace:
    undefined: list[Failure] = field(default_factory=list)
    """When the run has UB. For a source, only what could not be made a fact."""
    doubts: list[Failure] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    inquiries: list[Inquiry] = field(default_factory=list)
    endings: list[Ending] = field(default_factory=list)
    cuts: list[Failure] = field(default_factory=list)
    """When the run was not followed to its end."""
    exact: bool = True
    """Cleared if it may have behaviours that its open choices do not cover."""
