"""The interpreter's memory: objects made of pages that come into being when they are touched."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from loopfuzz.ir.execute.inputs import Input, Pointer, Region
from loopfuzz.ir.execute.patterns import PAGE, POISON_BYTE
from loopfuzz.ir.semantics.origins import ANY, Origin, Source
from loopfuzz.ir.semantics.steps import Program

UNDEF_BYTE = POISON_BYTE + 4
"""Shadow bytes above `POISON_BYTE` are that plus a level of `uncertainty.Level`."""

_BYTES = bytes(range(256)) * 2

Page = tuple[bytearray, bytearray]
"""Data and shadow."""
Bytes = tuple[bytes | bytearray, bytes | bytearray]


class Object:
    __slots__ = ("alive", "clobbered", "dirty", "end", "high", "initial", "low", "pages", "region", "start")

    def __init__(self, region: Region, initial: tuple[bytes, bytes] | None = None) -> None:
        self.region = region
        self.initial = initial
        self.start = region.start
        self.end = region.start + region.size
        self.alive = True
        self.low, self.high = self.end, self.start  # the part that the run has needed to exist
        self.clobbered = 0
        self.pages: dict[int, Page] = {}
        self.dirty: set[int] = set()

    def pristine(self, number: int, clobbered: int = 0) -> Page:
        """A page that the function has not written to."""
        data, shadow = map(bytearray, self.region.pattern.page(number))
        first = number * PAGE
        if self.initial:
            low, high = max(first, self.start), min(first + PAGE, self.end)
            for page, content in zip((data, shadow), self.initial, strict=True):
                page[low - first : high - first] = content[low - self.start : high - self.start]
        elif cells := self.region.cells:
            for address in cells.keys() & range(first, first + PAGE):
                byte = cells[address]
                data[address - first], shadow[address - first] = (
                    (0, POISON_BYTE) if byte is None else (byte, 0)
                )
        return _advanced(data, clobbered) if clobbered else data, shadow

    def page(self, number: int) -> Page:
        page = self.pages.get(number)
        if page is None:
            page = self.pages[number] = self.pristine(number, self.clobbered)
        return page

    def load(self, address: int, size: int) -> Page:
        number, start = divmod(address, PAGE)
        data, shadow = self.pages.get(number) or self.page(number)
        data, shadow = data[start : start + size], shadow[start : start + size]
        while len(data) < size:
            number += 1
            more = self.page(number)
            data, shadow = data + more[0][: size - len(data)], shadow + more[1][: size - len(data)]
        return data, shadow

    def store(self, address: int, data: bytes | bytearray, shadow: bytes | bytearray) -> None:
        number, start = divmod(address, PAGE)
        done = 0
        while done < len(data):
            page = self.pages.get(number) or self.page(number)
            self.dirty.add(number)
            count = min(PAGE - start, len(data) - done)
            page[0][start : start + count] = data[done : done + count]
            page[1][start : start + count] = shadow[done : done + count]
            number, start, done = number + 1, 0, done + count

    def clobber(self) -> None:
        """Add one to every byte."""
        self.clobbered += 1
        self.pages = {number: (_advanced(data, 1), shadow) for number, (data, shadow) in self.pages.items()}


def _advanced(data: bytearray, amount: int) -> bytearray:
    return data.translate(_BYTES[amount % 256 :][:256])


class Local(Object):
    """The object of an `alloca`."""

    __slots__ = ("filler",)
    filler: int

    def pristine(self, number: int, clobbered: int = 0) -> Page:
        return bytearray([self.filler]) * PAGE, bytearray([UNDEF_BYTE if self.alive else POISON_BYTE]) * PAGE


Snapshot = dict[int, tuple[int, dict[int, tuple[bytes, bytes]]]]
"""By region: how often it has been clobbered, and the pages that were written to."""


def region_numbers(program: Program, input: Input) -> list[int | None]:
    """The region that each origin reaches."""
    numbers = [input.globals[o.name] if o.source is Source.GLOBAL else None for o in program.origins]
    for lane, value in zip(program.arguments, input.arguments, strict=True):
        if isinstance(value, Pointer):
            numbers[program.constants[lane.tag] or 0] = value.region
    return numbers


def initial_bytes(origin: Origin, program: Program, input: Input) -> tuple[bytes, bytes] | None:
    """The data and shadow of a global whose contents are known."""
    image = origin.initial
    if image is None:
        return None
    data, shadow = bytearray(image.data), bytearray(len(image.data))
    for offsets, mark in (image.poison, POISON_BYTE), (image.undef, UNDEF_BYTE):
        for offset in offsets:
            shadow[offset] = mark
    size = program.pointer_bits // 8
    for offset, name, addend in image.pointers:
        address = (input.regions[input.globals[name]].start + addend) % (1 << 8 * size)
        tag = next(n for n, o in enumerate(program.origins) if o.source is Source.GLOBAL and o.name == name)
        data[offset : offset + size] = address.to_bytes(size, "little")
        shadow[offset : offset + size] = [tag] * size
    return bytes(data), bytes(shadow)


class Memory:
    def __init__(self, program: Program, input: Input, promised: list[Origin]) -> None:
        """`promised` are the origins as the source has them, which limit what a callee may touch."""
        self.origins = program.origins
        self.promised = promised
        self.objects = [Object(region) for region in input.regions]
        self.locals: list[Object] = []
        self.by_tag: list[Object | None] = [None] * 256
        self.limit = 1 << program.pointer_bits
        for tag, number in enumerate(region_numbers(program, input)):
            if number is not None:
                self.by_tag[tag] = self.objects[number]
                if self.origins[tag].initial:
                    self.objects[number].initial = initial_bytes(self.origins[tag], program, input)
        given = (
            found
            for found, origin in zip(self.by_tag, self.origins, strict=False)
            if origin.source is Source.ARGUMENT
        )
        self.trespassed = any(found and found.initial for found in given)
        """Whether a pointer from outside reached a local or a private global, whose address may be a secret."""

    def find(self, tag: int, address: int, size: int) -> Object | None:
        """The object in which a pointer reaches these bytes."""
        end = address + size
        for found in self.objects + self.locals if tag == ANY else (self.by_tag[tag],):
            if found and found.start <= address and end <= found.end:
                if tag == ANY and (found.initial or type(found) is Local):
                    self.trespassed = True
                if address < found.low:
                    found.low = address
                if end > found.high:
                    found.high = end
                return found
        return None

    def inside(self, tag: int, address: int) -> bool:
        return self.find(tag, address, 0) is not None

    def accessible(self, tag: int, address: int, size: int, mode: str) -> bool:
        if not size:
            return True
        found = self.find(tag, address, size)
        if not found:
            return False
        if mode == "write":
            return (
                found.alive if type(found) is Local else found.region.writable and self.origins[tag].writable
            )
        return mode == "exist" or self.origins[tag].readable or type(found) is Local

    def is_local(self, tag: int) -> bool:
        return type(self.by_tag[tag]) is Local

    def allocate(self, tag: int, size: int, align: int, filler: int) -> Object | None:
        """A new object, in the first gap that holds it, and no better aligned than it must be."""
        start = 0x10000
        for other in sorted(self.objects + self.locals, key=lambda other: other.start):
            if start + size + 3 * align + 32 < other.start:
                break
            start = max(start, other.end)
        start += 16 + -(start + 16) % (2 * align) + align
        if start + size >= self.limit:
            return None
        local = self.by_tag[tag] = Local(Region(start, size))
        local.filler = filler
        self.locals.append(local)
        return local

    def shared(self) -> list[int]:
        """The regions that a callee may reach by itself."""
        hidden = [
            self.by_tag[tag] for tag, origin in enumerate(self.promised) if origin.noalias or origin.initial
        ]
        return [number for number, found in enumerate(self.objects) if found not in hidden]

    def handed(self, tag: int, address: int) -> tuple[Object, int] | None:
        """The object, and the first few of its bytes from `address` on, that a callee may use a pointer for."""
        found = self.find(tag, address, 0)
        if not (found and found.alive and address < found.end):
            return None
        sharers = [
            origin for other, origin in zip(self.by_tag, self.promised, strict=False) if other is found
        ]
        if len(sharers) > 1 and any(origin.noalias for origin in sharers):
            return None
        return found, min(found.end - address, PAGE)

    def snapshot(self, numbers: list[int] | None = None) -> Snapshot:
        """The state of some regions, or of all."""
        return {
            n: _frozen(self.objects[n]) for n in (range(len(self.objects)) if numbers is None else numbers)
        }

    def state(self) -> object:
        """Equal at two moments only if all of memory is."""
        return [(_frozen(found), found.alive) for found in self.objects + self.locals]


def _frozen(found: Object) -> tuple[int, dict[int, tuple[bytes, bytes]]]:
    return found.clobbered, {n: (bytes(found.pages[n][0]), bytes(found.pages[n][1])) for n in found.dirty}


@dataclass(frozen=True, slots=True)
class Discrepancy:
    region: int
    address: int
    poison: bool
    """The target's byte is poison."""


def discrepancies(source: Snapshot, target: Snapshot, memory: Memory) -> Iterator[Discrepancy]:
    """The bytes at which the target certainly does not refine the source, whose memory is `memory`."""
    for region in sorted(source.keys() & target.keys()):
        sides = source[region], target[region]
        for number in sorted(sides[0][1].keys() | sides[1][1].keys()):
            ours, theirs = (
                pages.get(number) or memory.objects[region].pristine(number, clobbered)
                for clobbered, pages in sides
            )
            if ours == theirs:
                continue
            for offset in wrong_bytes(ours, theirs, memory):
                yield Discrepancy(region, number * PAGE + offset, theirs[1][offset] == POISON_BYTE)


def wrong_bytes(source: Bytes, target: Bytes, memory: Memory) -> Iterator[int]:
    """The offsets, as far as both go, at which the target's byte certainly does not refine the source's."""
    for offset, (byte, mark, other, other_mark) in enumerate(zip(*source, *target, strict=False)):
        settled = mark < POISON_BYTE and not memory.is_local(mark)
        may_be_poison = mark in (POISON_BYTE, POISON_BYTE + 3, UNDEF_BYTE)  # LLVM drops copies of undef
        if not may_be_poison and (other_mark == POISON_BYTE or (settled and byte != other)):
            yield offset
