"""What the prover is asked, and what it answers."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from loopfuzz.ir.execute.inputs import Input


@dataclass(frozen=True, slots=True)
class Limits:
    seconds: float = 10.0
    bound: int | None = None
    """Follow each loop of the source for this many iterations an entry, and try no induction."""
    poison_inputs: bool = True
    """Whether arguments and the memory before the call may hold poison."""
    dump: Path | None = None
    """A folder that takes each query as an SMT-LIB file."""


@dataclass(frozen=True, slots=True)
class Proved:
    """The target refines the source on all inputs."""

    explanation: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Bounded:
    """It does on all inputs on which no source loop runs more than `bound` iterations an entry.

    The source is free of UB on at least one of them.
    """

    bound: int
    unreached: tuple[str, ...]
    """The target's loops that no such input was shown to enter."""
    reason: str
    """Why this is not a proof."""


@dataclass(frozen=True, slots=True)
class Refuted:
    input: Input
    certified: bool = False
    """The judge could not confirm it, but the solver showed that it fails for every choice of the source."""


@dataclass(frozen=True, slots=True)
class Vacuous:
    """The source has UB on every input."""


@dataclass(frozen=True, slots=True)
class Unknown:
    reason: str


Answer = Proved | Bounded | Refuted | Vacuous | Unknown
