"""Memory as a log of guarded writes at linear addresses.

A read goes back through the writes that may reach it. Where many may, it is a shorthand that names the log so
far, so two runs that store the same things in the same order read the same terms however pointers overlap.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from heapq import merge
from operator import attrgetter
from typing import Any

from loopfuzz.ir.semantics.aliasing import Claims
from loopfuzz.ir.semantics.origins import TAG_BITS
from loopfuzz.smt.facts import Facts
from loopfuzz.smt.symbolic.choices import Choices
from loopfuzz.smt.symbolic.contents import NO_TAG, Arbitrary, Cell, Contents, joined, selected
from loopfuzz.smt.symbolic.objects import Objects, Reach
from loopfuzz.smt.terms import compare, linear, logic, ranges
from loopfuzz.smt.terms.core import (
    FALSE,
    FLEETING,
    LOADED,
    OPAQUE,
    TRUE,
    UNDEF,
    Definition,
    Term,
    apply,
    const,
    new_cache,
    signed,
)

_versions: dict[Hashable, int] = new_cache()


def version(*description: Hashable) -> int:
    """A number that is the same for the same description."""
    return _versions.setdefault(description, len(_versions))


def claims_exclude(a: Claims | None, b: Claims | None) -> bool:
    """Whether it is certainly UB for two accesses, one of them a write, to meet."""
    return bool(a and b and (a.types_exclude(b) or (not a.scopes_restart and a.scopes_exclude(b))))


@dataclass(slots=True, eq=False)
class Write:
    guard: Term
    reach: Reach
    claims: Claims | None
    address: Term | None
    """None for a callee's writes, which may be anywhere in reach."""
    size: Term | None
    """For a callee: None if it replaces all bytes, else the number of the event, which decides those that it does."""
    content: Cell | Contents
    position: int = 0
    versions: tuple[int, ...] = ()
    """Name the bits, the poison and the tags of memory after it."""


@dataclass(slots=True, eq=False)
class _Group:
    """Writes with one base address, reach and claims. Those that are no single cell are each alone."""

    base: Term | None
    writes: list[Write] = field(default_factory=list)
    by_byte: dict[int, list[Write]] = field(default_factory=dict)
    low: int = 0
    high: int = 0
    taint: int = 0


@dataclass(slots=True)
class Read:
    address: Term
    size: int
    reach: Reach
    guard: Term = TRUE
    """The result need only be right when this holds."""
    claims: Claims | None = None
    lazy: bool = False
    """Whether the result may hold shorthands for reads."""
    misses: Callable[[Reach, Write], bool] | None = None
    """For a read that the program does not make, and so `noalias` does not bind: which writes miss it even so."""
    whole: bool = True
    """Cleared unless all bytes of the result come from one store, and so are alike in poison and tag."""


@dataclass(frozen=True)
class _Lookup(Definition):
    """One part of a `Cell` read from a version of memory."""

    version: int
    part: int
    size: int
    reach: Reach
    memory: Memory = field(compare=False)
    length: int = field(compare=False)
    taint = LOADED | OPAQUE

    def __repr__(self) -> str:
        return f"{Cell._fields[self.part]} of {self.size} bytes in memory {self.version} through {sorted(self.reach)}"

    def expand(self, term: Term, knowledge: Any) -> Term:
        return self.memory.read(Read(term.args[0], self.size, self.reach), knowledge, self.length)[self.part]


@dataclass(frozen=True, slots=True)
class Copied:
    """The bytes that memory held, `distance` further on, when its log had this length."""

    versions: tuple[int, ...]
    reach: Reach
    distance: Term
    taint: int
    memory: Memory = field(compare=False)
    length: int = field(compare=False)

    def read(self, address: Term, size: int, facts: Facts) -> Cell:
        return self.memory.read(
            Read(linear.add(address, self.distance), size, self.reach), facts, self.length
        )


class Memory:
    """The log only grows, so its length names a moment."""

    def __init__(
        self, objects: Objects, initial: Contents, constants: Mapping[Reach, Contents], choices: Choices
    ) -> None:
        self.choices = choices
        self.objects = objects
        self.initial = initial
        self.writes: list[Write] = []
        self.spelt_writes = 8
        """Reads are spelt out at once over this many writes."""
        self.is_tangled = False
        """Whether some read has had too many writes to choose among."""
        self._constants = constants
        self._groups: dict[Hashable, _Group] = {}
        self._first_versions = (version(initial, objects.guarded),) * 3
        self._tagged = not isinstance(initial, Arbitrary) or initial.tagged

    def _versions(self) -> tuple[int, ...]:
        return self.writes[-1].versions if self.writes else self._first_versions

    def write(self, write: Write) -> None:
        content, place = write.content, (write.guard, write.reach, write.address, write.size)
        last = self.writes[-1] if self.writes else None
        if last and content == last.content and place == (last.guard, last.reach, last.address, last.size):
            return
        parts = content if isinstance(content, Cell) else (content,) * 3
        write.versions = tuple(
            [version(old, place, part) for old, part in zip(self._versions(), parts, strict=True)]
        )
        write.position = len(self.writes)
        self.writes.append(write)
        if isinstance(content, Cell):
            group = self._index(write, content.bits.bits // 8)
            group.taint |= content.bits.taint | content.poison.taint | content.tag.taint
            self._tagged |= content.tag is not NO_TAG
        else:
            group = self._groups[write] = _Group(None, [write], taint=content.taint)
            self._tagged |= isinstance(content, Copied) or (isinstance(content, Arbitrary) and content.tagged)
        for term in write.guard, write.address, write.size:
            group.taint |= term.taint if term else 0

    def _index(self, write: Write, size: int) -> _Group:
        assert write.address
        base, at = self._split(write.address)
        key = base, write.reach, write.claims
        group = self._groups.get(key) or self._groups.setdefault(key, _Group(base, low=at, high=at))
        group.writes.append(write)
        group.low, group.high = min(group.low, at), max(group.high, at + size)
        for byte in range(at, at + size):
            group.by_byte.setdefault(byte, []).append(write)
        return group

    @staticmethod
    def _split(address: Term) -> tuple[Term, int]:
        """A base, and an offset so small that adding a size to it cannot wrap."""
        base, at = linear.split(address)
        at = signed(at, address.bits)
        return (base or const(address.bits, 0), at) if abs(at) < 1 << address.bits - 2 else (address, 0)

    def copied(self, reach: Reach, distance: Term) -> Copied:
        taint = distance.taint | (self._constants[reach].taint if reach in self._constants else 0)
        for group in self._groups.values():
            taint |= group.taint
        return Copied(self._versions(), reach, distance, taint, self, len(self.writes))

    def seen_through(self, reach: Reach) -> tuple[int, int]:
        """A number that is equal for two memories only if all in reach is, and what that depends on."""
        seen = [write for write in self.writes if not self.objects.apart(reach, write.reach)]
        taint = 0
        for group in self._groups.values():
            taint |= 0 if self.objects.apart(reach, group.writes[0].reach) else group.taint
        return version(self.initial, *((w.guard, w.reach, w.address, w.size, w.content) for w in seen)), taint

    def last_store(self, address: Term, size: int, length: int) -> Write | None:
        """The latest store of exactly this cell."""
        base, at = self._split(address)
        stores = [
            write
            for group in self._groups.values()
            if group.base is base
            for write in group.by_byte.get(at, ())
            if write.address is address
            and write.size
            and write.size.value == size
            and write.position < length
        ]
        return max(stores, key=attrgetter("position"), default=None)

    def read(self, read: Read, facts: Facts, length: int | None = None) -> Cell:
        if constant := self._constants.get(read.reach):
            read.whole = False
            return constant.read(read.address, read.size, facts)
        hits: list[tuple[Term, Cell]] = []
        cell = self._walk(read, facts, len(self.writes) if length is None else length, hits)
        for condition, content in reversed(hits):
            cell = selected(condition, content, cell)
        return cell

    def _walk(self, read: Read, facts: Facts, length: int, hits: list[tuple[Term, Cell]]) -> Cell:
        """Fills in the writes that may give the value, latest first, and returns the value if none does."""
        writes, taint = self._candidates(read, facts)
        given, guards = set(logic.conjuncts(read.guard)), dict[Term, Term]()
        for write in writes:
            guard = write.guard if write.position < length else FALSE
            if guard is not TRUE and guard is not FALSE:
                if guard not in guards:
                    parts = [
                        FALSE if p.negation in given else p for p in logic.conjuncts(guard) if p not in given
                    ]
                    guards[guard] = facts.decide(logic.every(parts))
                guard = guards[guard]
            found = self._hits(write, read, facts) if guard is not FALSE else []
            if found == []:
                continue
            placed = bool(found and found[0][0] is TRUE)
            hard = write.position >= self.spelt_writes and (
                not placed or (guard is not TRUE and len(hits) > 3)
            )
            if hard and read.lazy and not taint & (UNDEF | FLEETING):
                return self._deferred(read, write)
            if found is None:
                read.whole = False
                half = read.size // 2
                low, high = replace(read, size=half), replace(read, size=read.size - half)
                high.address = linear.offset(read.address, half)
                pieces = [self.read(piece, facts, write.position + 1) for piece in (low, high)]
                return joined([Cell(*piece) for piece in self.choices.apart(pieces)])
            read.whole &= isinstance(write.content, Cell)
            if placed and guard is TRUE:
                return found[0][1]
            hits += [(logic.both(guard, condition), cell) for condition, cell in found]
        read.whole = False
        return self.initial.read(read.address, read.size, facts)

    def _deferred(self, read: Read, write: Write) -> Cell:
        read.whole, self.is_tangled = False, True
        bits, poison, tag = (
            _Lookup(number, part, read.size, read.reach, self, write.position + 1).over(
                width, (read.address,)
            )
            for part, (number, width) in enumerate(
                zip(write.versions, (8 * read.size, 1, TAG_BITS), strict=True)
            )
        )
        return Cell(bits, poison, tag if self._tagged else NO_TAG)

    def _candidates(self, read: Read, facts: Facts) -> tuple[Iterable[Write], int]:
        """The writes that may matter, latest first, and what they depend on."""
        base, at = self._split(read.address)
        streams: list[Iterator[Write]] = []
        taint = 0
        for group in self._groups.values():
            sample = group.writes[0]
            if (
                read.misses(read.reach, sample)
                if read.misses
                else self.objects.apart(read.reach, sample.reach)
            ):
                continue
            taint |= group.taint
            if claims_exclude(read.claims, sample.claims):
                continue
            if group.base is base:
                lists = [group.by_byte.get(byte) for byte in range(at, at + read.size)]
                distinct = [
                    found for n, found in enumerate(lists) if found and (not n or found != lists[n - 1])
                ]
                streams += map(reversed, distinct)
            elif group.base is None or ranges.intersection(
                facts.possible(facts.simplify(linear.subtract(base, group.base))),
                ranges.span(group.low - at - read.size + 1, group.high - at - 1, base.bits),
            ):
                streams.append(reversed(group.writes))
        if len(streams) == 1:
            return streams[0], taint
        return merge(*streams, key=attrgetter("position"), reverse=True), taint

    def _hits(self, write: Write, read: Read, facts: Facts) -> list[tuple[Term, Cell]] | None:
        """When a write gives all the bytes of a read, and what they are; None if it may give only some."""
        content, size = write.content, read.size
        if not isinstance(content, Cell):
            covered = self._covers(write, read, facts)
            if covered is None or covered is FALSE:
                return [] if covered else None
            return [(covered, content.read(read.address, size, facts))]
        assert write.address
        if write.address is read.address and content.bits.bits == 8 * size:
            return [(TRUE, content)]
        stored, distance = (
            content.bits.bits // 8,
            facts.simplify(linear.subtract(read.address, write.address)),
        )
        near = ranges.intersection(facts.possible(distance), ranges.span(1 - size, stored - 1, distance.bits))
        if not near:
            return []
        modulus, residue = facts.residue(distance, max(size, stored))
        places = [
            signed(d, distance.bits)
            for low, high in near
            for d in range(low, high + 1)
            if d % modulus == residue
        ]
        if not all(0 <= place <= stored - size for place in places):
            return None
        return [(compare.equal(distance, const(distance.bits, d)), content.part(d, size)) for d in places]

    def _covers(self, write: Write, read: Read, facts: Facts) -> Term | None:
        if write.address is None:
            if write.size is None or read.size > 1:
                return None if write.size else TRUE
            return apply("the callee writes", 1, (write.size, read.address), LOADED)
        assert write.size
        local = self.objects.locals.get(min(read.reach)) if len(read.reach) == 1 else None
        if local and write.address is local.low and linear.add(write.address, write.size) is local.high:
            return TRUE
        distance = linear.subtract(read.address, write.address)
        answers = [
            facts.decide(compare.less(linear.offset(distance, byte), write.size)) for byte in range(read.size)
        ]
        if len(set(answers)) == 1:
            return answers[0]
        aligned = facts.residue(distance, read.size) == facts.residue(write.size, read.size) == (read.size, 0)
        return answers[0] if aligned else None
