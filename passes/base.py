"""What all passes share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TypeVar

from loopfuzz.ir.analysis.loops import Loops
from loopfuzz.ir.module import Function
from loopfuzz.passes.remarks import Reason, Remark, Subject

Part = TypeVar("Part")


class Parts:
    """Chooses the class for each part of a pass. These are the parts as written; `planted` has others."""

    def __getitem__(self, part: type[Part]) -> type[Part]:
        return part


class Pass(ABC):
    """One run of a transformation on a function whose loops are in canonical form."""

    def __init__(self, function: Function, loops: Loops, option: str, parts: Parts) -> None:
        self.function = function
        self.loops = loops
        self.option = option
        self.parts = parts
        self.remarks: list[Remark] = []

    def remark(self, subject: Subject, reason: Reason, detail: object = None) -> None:
        self.remarks.append(Remark.about(subject, reason, detail))

    @abstractmethod
    def run(self) -> bool:
        """Transform the function, and say whether anything changed."""
