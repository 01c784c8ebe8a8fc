"""What a stretch of memory holds when no single store has put it there."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from loopfuzz.ir.semantics.origins import ANY, TAG_BITS, Image
from loopfuzz.smt.clock import GiveUp
from loopfuzz.smt.facts import Facts
from loopfuzz.smt.terms import bitwise, compare, linear, logic, ranges
from loopfuzz.smt.terms.choice import ite
from loopfuzz.smt.terms.core import FALSE, LOADED, UNDEF, Definition, Term, apply, const, lasting

NO_TAG = lasting(TAG_BITS, ANY)
_LARGEST_TABLE = 4096
"""Entries of a constant that a read at an unknown place may choose among."""


class Cell(NamedTuple):
    """A scalar, or some bytes of memory. They are poison if any is, and have a tag if all have it."""

    bits: Term
    poison: Term
    tag: Term = NO_TAG

    def part(self, first: int, size: int) -> Cell:
        return Cell(bitwise.extract(self.bits, 8 * first, 8 * size), self.poison, self.tag)


def joined(parts: Sequence[Cell]) -> Cell:
    same_tag = logic.every(compare.equal(part.tag, parts[0].tag) for part in parts)
    bits = bitwise.concatenate([part.bits for part in parts])
    return Cell(bits, logic.some(part.poison for part in parts), ite(same_tag, parts[0].tag, NO_TAG))


def selected(condition: Term, a: Cell, b: Cell) -> Cell:
    return Cell(
        ite(condition, a.bits, b.bits), ite(condition, a.poison, b.poison), ite(condition, a.tag, b.tag)
    )


class Contents(Hashable, Protocol):
    """Equal contents hold the same bytes."""

    @property
    def taint(self) -> int: ...

    def read(self, address: Term, size: int, facts: Facts) -> Cell: ...


@dataclass(frozen=True)
class _Bytes(Definition):
    """Several bytes of `Arbitrary` contents, or whether any of them is poison."""

    name: str
    size: int
    taint = LOADED

    def __repr__(self) -> str:
        return f"{self.size} bytes of {self.name}"

    def expand(self, term: Term, knowledge: Any) -> Term:
        *moment, address = term.args
        places = [(*moment, linear.offset(address, byte)) for byte in range(self.size)]
        parts = [apply(self.name, min(term.bits, 8), place, LOADED) for place in places]
        return logic.some(parts) if term.bits == 1 else bitwise.concatenate(parts)


@dataclass(frozen=True, slots=True)
class Arbitrary:
    """Any bytes but undef: the functions `name` and `poison_name` of the moment and the address."""

    name: str
    may_be_poison: bool = True
    moment: tuple[Term, ...] = ()
    tagged: bool = False
    """Whether the bytes may have tags other than `ANY`."""

    @property
    def taint(self) -> int:
        return self.moment[0].taint if self.moment else 0

    @property
    def poison_name(self) -> str:
        return f"poison in {self.name}"

    def read(self, address: Term, size: int, facts: Facts) -> Cell:
        place = (*self.moment, address)
        poison = _Bytes(self.poison_name, size).over(1, place) if self.may_be_poison else FALSE
        cell = Cell(_Bytes(self.name, size).over(8 * size, place), poison)
        if not self.tagged:
            return cell
        places = [(*self.moment, linear.offset(address, byte)) for byte in range(size)]
        tags = [apply(f"tags in {self.name}", TAG_BITS, place, LOADED) for place in places]
        return cell._replace(
            tag=ite(logic.every(compare.equal(tag, tags[0]) for tag in tags), tags[0], NO_TAG)
        )


@dataclass(frozen=True, slots=True)
class Filled:
    byte: Cell

    @property
    def taint(self) -> int:
        return self.byte.bits.taint | self.byte.poison.taint

    def read(self, address: Term, size: int, facts: Facts) -> Cell:
        return joined([self.byte] * size)


@dataclass(frozen=True, slots=True)
class Uninitialised:
    undef: Callable[[int, Hashable], Term] = field(compare=False)
    taint = UNDEF

    def read(self, address: Term, size: int, facts: Facts) -> Cell:
        return Cell(self.undef(8 * size, address), FALSE)


@dataclass(frozen=True, slots=True)
class Constant:
    """A constant global with an initializer."""

    image: Image
    start: Term
    pointers: Mapping[int, Cell] = field(compare=False)
    """The pointers to globals, by offset."""
    undef: Callable[[int, Hashable], Term] = field(compare=False)

    @property
    def taint(self) -> int:
        return UNDEF if self.image.undef else 0

    def read(self, address: Term, size: int, facts: Facts) -> Cell:
        at, last = linear.subtract(address, self.start), len(self.image.data) - size
        modulus, residue = facts.residue(at, size)
        spans = ranges.intersection(facts.possible(at), ranges.span(0, last, at.bits))
        places = [range(low + (residue - low) % modulus, high + 1, modulus) for low, high in spans]
        if sum(map(len, places)) > _LARGEST_TABLE:
            if self.image.undef or self.pointers:
                raise GiveUp("a read at an unknown place in a large constant with padding or pointers")
            return Arbitrary(f"{self.start!r}, a constant", bool(self.image.poison)).read(at, size, facts)
        by_content: dict[Cell, list[tuple[int, int]]] = {}
        for place in (place for span in places for place in span):
            by_content.setdefault(self._at(place, size), []).append((place, place + modulus - 1))
        # Anywhere else, the access is UB.
        found, *others = by_content or [Cell(const(8 * size, 0), FALSE)]
        for cell in others:
            found = selected(compare.within(at, ranges.union(by_content[cell])), cell, found)
        return found

    def _at(self, place: int, size: int) -> Cell:
        whole = self.pointers.get(place)
        if whole and whole.bits.bits == 8 * size:
            return whole
        return joined([self._byte(place + byte) for byte in range(size)])

    def _byte(self, place: int) -> Cell:
        for first in range(place - self.start.bits // 8 + 1, place + 1):
            if first in self.pointers:
                return self.pointers[first].part(place - first, 1)
        bits = (
            self.undef(8, (self.start, place))
            if place in self.image.undef
            else const(8, self.image.data[place])
        )
        return Cell(bits, compare.truth(place in self.image.poison))
