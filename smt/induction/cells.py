"""Bytes at a fixed address that one loop of a pair keeps in a register, or reads or writes just once."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from loopfuzz.ir.semantics.steps import Load, Store
from loopfuzz.smt.facts import Facts
from loopfuzz.smt.induction.rounds import Round
from loopfuzz.smt.induction.runs import Recorder
from loopfuzz.smt.symbolic.contents import Cell
from loopfuzz.smt.symbolic.machine import Machine
from loopfuzz.smt.symbolic.memory import Read, Write
from loopfuzz.smt.symbolic.objects import Reach
from loopfuzz.smt.terms import compare, linear, logic
from loopfuzz.smt.terms.core import FLEETING, TRUE, Term, const

_MOST_MOVED = 8


@dataclass(frozen=True, slots=True)
class Place:
    reach: Reach
    address: Term
    size: int

    def read(self, machine: Machine, facts: Facts) -> Cell:
        return machine.memory.read(Read(self.address, self.size, self.reach), facts)

    def bytes(self, machine: Machine, facts: Facts) -> list[Cell]:
        places = (Place(self.reach, linear.offset(self.address, byte), 1) for byte in range(self.size))
        return [place.read(machine, facts) for place in places]

    def as_in(self, machine: Machine) -> Write:
        """A write that puts back what the machine's memory now holds here."""
        size, content = (
            machine.world.size(self.size),
            machine.memory.copied(self.reach, machine.world.size(0)),
        )
        return Write(TRUE, self.reach, None, self.address, size, content)

    def poisoned(self, machine: Machine) -> Write:
        content = Cell(const(8 * self.size, 0), TRUE)
        return Write(TRUE, self.reach, None, self.address, machine.world.size(self.size), content)


def changed(before: list[Cell], after: list[Cell]) -> Term:
    pairs = (pair for a, b in zip(before, after, strict=True) for pair in zip(a, b, strict=True))
    return logic.some(compare.differ(x, y) for x, y in pairs)


def one_sided(a: Recorder, b: Recorder, facts: Facts, write: bool) -> list[Place]:
    """Where just one of two runs has stored, or loaded."""
    ours, theirs = (
        dict.fromkeys(
            Place(touch.reach, facts.simplify(touch.address), touch.size.value or 0)
            for touch in machine.touches
            if isinstance(touch.step, Store if write else Load) and not touch.address.taint & FLEETING
        )
        for machine in (a, b)
    )
    found = [place for place in (*ours, *theirs) if (place in ours) != (place in theirs)]
    return found if len(found) <= _MOST_MOVED else []


def fixed_places(round: Round, facts: Facts, write: bool) -> Iterator[Place]:
    """Where the loop stores, or loads, at an address that is the same in every round."""
    touches = [t for t in round.touches if isinstance(t.step, Store if write else Load)]
    for touch, address in zip(touches, round.by_index([touch.address for touch in touches]), strict=True):
        if address and round.is_invariant(address):
            yield Place(touch.reach, facts.simplify(address), touch.size.value or 0)
