"""What a file holds beyond the IR objects. It has no meaning for us, and is kept so that it prints back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from loopfuzz.ir.metadata import Node
from loopfuzz.ir.module import Module
from loopfuzz.ir.types import Type
from loopfuzz.ir.values import Attributes


@dataclass(frozen=True, slots=True)
class Symbol:
    """A mention of a global."""

    name: str


Piece = str | Symbol | Node | Type | Attributes
"""Part of a definition kept as written: plain text, or something that is defined elsewhere in the file."""


class TypeText(str):
    """The argument of an attribute such as `byval`."""

    __slots__ = ("type",)
    type: Type


class ParsedModule(Module):
    def __init__(self, file: str = "", layout: str = "", triple: str = "") -> None:
        super().__init__(file, layout, triple)
        self.directives: list[str] = []  # source_filename, module asm and comdats
        self.named_metadata: dict[str, list[Node]] = {}
        self.attachments: dict[str, Mapping[str, Node]] = {}  # the metadata of globals, by their names
        self.verbatim: dict[str, tuple[Piece, ...]] = {}  # the text of unsupported globals, by their names
