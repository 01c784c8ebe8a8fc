"""Where pointers come from. A pointer's tag is the index of its origin in `Program.origins`.

Memory is one flat address space that holds disjoint objects. Each origin belongs to one object, or to none;
arguments may share an object with each other and with globals. Each byte of memory is poison or not, and
remembers the tag of the pointer that it is part of.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

TAG_BITS = 8
MAX_ORIGINS = 128

ANY = 0
"""The tag of a pointer made from an integer, read from bytes that hold no pointer, or returned by a call.
It may reach whichever object holds its address."""

NOTHING = 1
"""The tag of null, which reaches no object."""


class Source(Enum):
    UNKNOWN = auto()
    ARGUMENT = auto()
    GLOBAL = auto()
    LOCAL = auto()


@dataclass(frozen=True, slots=True)
class Image:
    """The bytes of an initializer."""

    data: bytes
    poison: frozenset[int] = frozenset()
    """Offsets of poison bytes."""
    undef: frozenset[int] = frozenset()
    """Offsets of undef bytes and of padding."""
    pointers: tuple[tuple[int, str, int], ...] = ()
    """Where the address of a global goes: the offset, the global's name, and what is added to its address."""


@dataclass(frozen=True, slots=True)
class Origin:
    """One origin as one function sees it. A source and its target number their origins alike."""

    source: Source
    name: str
    readable: bool = True
    writable: bool = True
    """False if an attribute, or being `constant`, forbids writing through this tag."""
    noalias: bool = False
    known_writable: bool = False
    """Its object cannot be read-only memory. An argument's may be, unless the function writes to it."""
    size: int = 0
    """Of a global."""
    size_is_exact: bool = True
    """A global that is defined elsewhere may be larger."""
    align: int = 1
    constant: bool = False
    initial: Image | None = None
    """What a constant holds. Another global has one only if it is private to its module: a proof must hold
    for any contents, but a witness uses these, as a pass that saw the whole module may rely on them."""
