"""The definitions that text may refer to before it reaches them. Each is read when first asked for."""

from __future__ import annotations

from dataclasses import dataclass, field

from loopfuzz.ir.metadata import Node
from loopfuzz.ir.module import Global
from loopfuzz.ir.text.verbatim import ParsedModule
from loopfuzz.ir.types import Type
from loopfuzz.ir.values import Attributes


@dataclass(slots=True)
class Scope:
    """All keys are tokens, sigil included."""

    module: ParsedModule
    texts: dict[str, tuple[str, int]] = field(default_factory=dict)
    """What follows the `=` of each named type, attribute group and metadata node, with its line."""
    types: dict[str, Type] = field(default_factory=dict)
    groups: dict[str, Attributes] = field(default_factory=dict)
    nodes: dict[str, Node | None] = field(default_factory=dict)
    unread_nodes: list[tuple[str, Node]] = field(default_factory=list)
    globals: dict[str, Global] = field(default_factory=dict)
    open_types: int = 0
    """How many named types are being read, one inside the other."""
    outdated: bool = False
    """Whether some intrinsic is declared with the parameters of an earlier release."""
