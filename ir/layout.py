"""Sizes, alignments and offsets under a module's data layout."""

from __future__ import annotations

from functools import cache

from loopfuzz.ir.errors import InputError, Unsupported
from loopfuzz.ir.types import ArrayType, FloatType, IntType, PointerType, StructType, Type, VectorType


def align_up(value: int, alignment: int) -> int:
    return -(-value // alignment) * alignment


class DataLayout:
    """Sizes are in bytes unless named otherwise. A scalable vector has the size of its known minimum."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.big_endian = False
        self._alignments = {"i": {1: 1, 8: 1, 16: 2, 32: 4, 64: 4}, "f": {}, "v": {}}
        self._pointers = {0: (64, 8, 64)}
        self._aggregate_alignment = 1
        self._sizes: dict[Type, int] = {}
        for entry in filter(None, text.split("-")):
            try:
                self._read(entry)
            except (ValueError, IndexError):
                raise InputError(f"malformed data layout entry '{entry}'") from None

    def _read(self, entry: str) -> None:
        kind, (head, *rest) = entry[0], entry[1:].split(":")
        if kind in "eE":
            self.big_endian = kind == "E"
        elif kind in self._alignments:
            self._alignments[kind][int(head)] = max(1, int(rest[0]) // 8)
        elif kind == "a":
            self._aggregate_alignment = max(1, int(rest[0]) // 8)
        elif kind == "p":
            index_bits = int(rest[3] if len(rest) > 3 else rest[0])
            self._pointers[int(head.lstrip("ue") or 0)] = (
                int(rest[0]),
                max(1, int(rest[1]) // 8),
                index_bits,
            )

    def _pointer(self, address_space: int) -> tuple[int, int, int]:
        return self._pointers.get(address_space, self._pointers[0])

    def index_bits(self, address_space: int = 0) -> int:
        return self._pointer(address_space)[2]

    def bits(self, type: Type) -> int:
        if isinstance(type, IntType | FloatType):
            return type.bits
        if isinstance(type, PointerType):
            return self._pointer(type.address_space)[0]
        if isinstance(type, VectorType):
            return type.count * self.bits(type.element)
        if isinstance(type, ArrayType):
            return 8 * type.count * self.size(type.element)
        if isinstance(type, StructType):
            return 8 * align_up(self.offsets(type)[-1], self._field_alignment(type))
        raise Unsupported(f"the size of type {type}")

    def store_size(self, type: Type) -> int:
        """How many bytes a store writes."""
        return (self.bits(type) + 7) // 8

    def size(self, type: Type) -> int:
        """The distance between neighbours in an array."""
        if type not in self._sizes:
            self._sizes[type] = align_up(self.store_size(type), self.alignment(type))
        return self._sizes[type]

    def alignment(self, type: Type) -> int:
        """The ABI alignment."""
        if isinstance(type, IntType):
            known = self._alignments["i"]
            return known[min((bits for bits in known if bits >= type.bits), default=max(known))]
        if isinstance(type, PointerType):
            return self._pointer(type.address_space)[1]
        if isinstance(type, ArrayType):
            return self.alignment(type.element)
        if isinstance(type, StructType):
            return 1 if type.packed else max(self._aggregate_alignment, self._field_alignment(type))
        natural = 1 << (self.store_size(type) - 1).bit_length()
        return self._alignments["f" if isinstance(type, FloatType) else "v"].get(self.bits(type), natural)

    def _field_alignment(self, type: StructType) -> int:
        return 1 if type.packed else max(map(self.alignment, type.fields), default=1)

    def offsets(self, type: StructType) -> list[int]:
        """Where each field starts, then where the last one ends."""
        if any(isinstance(field, VectorType) and field.scalable for field in type.fields):
            raise Unsupported(f"{type} in memory")
        offsets, end = [], 0
        for field in type.fields:
            offsets.append(end if type.packed else align_up(end, self.alignment(field)))
            end = offsets[-1] + self.size(field)
        return [*offsets, end]


@cache
def data_layout(text: str, /) -> DataLayout:
    return DataLayout(text)
