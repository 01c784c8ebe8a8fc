"""What a program does with its arguments, as far as choosing inputs is concerned. All of it is guesswork."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from loopfuzz.ir.semantics.origins import ANY, TAG_BITS
from loopfuzz.ir.semantics.steps import (
    NO_SLOT,
    Access,
    Apply,
    Branch,
    Call,
    Choose,
    Load,
    Loop,
    Node,
    Program,
    Store,
)
from loopfuzz.ir.types import FloatType, IntType, PointerType


class Element(NamedTuple):
    """What an object seems to be an array of."""

    kind: str = "integer"
    size: int = 4
    align: int = 1


@dataclass(slots=True)
class Count:
    """An argument that decides when loops end."""

    loops: set[Loop] = field(default_factory=set)
    is_limit: bool = False
    """It is compared with, rather than being where a counter starts."""


class Survey:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._inputs: dict[int, tuple[int, ...]] = {}
        self._arrivals: defaultdict[int, list[int]] = defaultdict(list)
        self._addresses: list[int] = []
        self._loaded: set[int] = set()
        self.elements: defaultdict[int, Element] = defaultdict(Element)
        self.has_calls = self.needs_heap = self.compares_pointers = False
        for node in program.nodes:
            self._read(node)
        self.constants = [
            value
            for slot, value in program.constants.items()
            if value and (value > 12 or program.widths[slot] != TAG_BITS)
        ]
        self.indices = self._behind(self._addresses, through_phis=True)
        self.counts: dict[int, Count] = {}
        for node in program.nodes:
            if (
                node.loop
                and isinstance(node.exit, Branch)
                and any(_leaves(node.loop, e.target) for e in node.edges)
            ):
                self._note_exit(node.loop, node.exit.condition)
        self.leading_counts = [position for position, count in self.counts.items() if count.is_limit] or [
            *self.counts
        ]
        self.may_be_poison = []
        lanes = {lane.slot: position for position, lane in enumerate(program.arguments)}
        for argument in program.function.arguments:
            slots = [self._argument_behind(slot, lanes) for slot in program.values[argument]]
            if "noundef" not in argument.attributes:
                self.may_be_poison += [lanes[slot] for slot in slots]
            if "align" in argument.attributes:
                for slot in slots:
                    self._align(program.constants[program.tags[slot]] or 0, int(argument.attributes["align"]))

    def _argument_behind(self, slot: int, lanes: dict[int, int]) -> int:
        while slot not in lanes:
            slot = self._inputs[slot][0]
        return slot

    def _read(self, node: Node) -> None:
        constants = self._program.constants
        for step in node.steps:
            if type(step) is Apply:
                self._inputs[step.result] = step.operands
                self.compares_pointers |= step.formula.name == "compare" and len(step.operands) == 4
            elif isinstance(step, Access):
                self._addresses.append(step.operands[1])
                self._align(constants.get(step.operands[0]), step.at.align or 8)
            elif isinstance(step, Load | Store):
                self._note_element(step, constants.get(step.tag) or ANY)
            elif isinstance(step, Choose):
                self._inputs[step.result] = (step.operand,)
            elif isinstance(step, Call):
                self.has_calls = True
                self.needs_heap |= any(lane.tag != NO_SLOT for lane in step.results)
        for edge in node.edges:
            for slot, source in edge.moves:
                self._arrivals[slot].append(source)

    def _align(self, tag: int | None, align: int) -> None:
        """An access through an unknown tag may be to any object."""
        for each in range(len(self._program.origins)) if tag is None else (tag,):
            if align > self.elements[each].align:
                self.elements[each] = self.elements[each]._replace(align=align)

    def _note_element(self, step: Load | Store, tag: int) -> None:
        element = self.elements[tag]
        kind = element.kind
        if isinstance(step, Load) and isinstance(step.type, FloatType | PointerType):
            kind = "pointer" if isinstance(step.type, PointerType) else "float"
            self.needs_heap |= kind == "pointer"
        if element.kind != "pointer" and (isinstance(step, Load) or tag not in self._loaded):
            self.elements[tag] = Element(kind, step.size, element.align)
        if isinstance(step, Load):
            self._loaded.add(tag)

    def _behind(self, roots: list[int], through_phis: bool) -> set[int]:
        found, pending = set(roots), list(roots)
        while pending:
            slot = pending.pop()
            for source in self._inputs.get(slot) or (self._arrivals.get(slot, ()) if through_phis else ()):
                if source not in found:
                    found.add(source)
                    pending.append(source)
        return found

    def _note_exit(self, loop: Loop, condition: int) -> None:
        direct, all = (
            self._behind([condition], through_phis=False),
            self._behind([condition], through_phis=True),
        )
        for position, lane in enumerate(self._program.arguments):
            if lane.slot in all and isinstance(lane.type, IntType) and lane.type.bits > 1:
                count = self.counts.setdefault(position, Count())
                count.loops.add(loop)
                count.is_limit |= lane.slot in direct


def _leaves(loop: Loop, target: Node) -> bool:
    around = target.loop
    while around and around is not loop:
        around = around.parent
    return around is None
