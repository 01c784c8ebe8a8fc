"""Metadata other than debug information, which the parser drops."""

from __future__ import annotations

from dataclasses import dataclass, field

from loopfuzz.ir.types import METADATA, Type
from loopfuzz.ir.values import Constant


@dataclass(eq=False, repr=False, slots=True)
class Node:
    """A tuple `!{...}`. Nodes may form cycles, compare by identity, and are not changed once built."""

    operands: list[Node | Constant | str | None] = field(default_factory=list)
    distinct: bool = False


@dataclass(frozen=True, slots=True)
class MetadataValue(Constant):
    """Metadata as the argument of a call."""

    node: Node | str
    type: Type = METADATA
