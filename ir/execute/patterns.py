"""What memory holds before a run: periodic patterns, so that an object costs only the part that is touched."""

from __future__ import annotations

import random
import struct
from dataclasses import dataclass
from functools import cache

PAGE = 256
PAGES = 17
"""The period, in pages. It is odd so that an index which wraps at a power of two reads other data."""

POISON_BYTE = 0x80
"""In shadow memory, which has a byte for each byte. Lower values are the tag of a pointer."""

HEAP = 1 << 23
"""Where the pointers in a `pointers` pattern point."""


@dataclass(frozen=True, slots=True)
class Pattern:
    """Stored witnesses name patterns, so the bytes of an existing one must never change."""

    kind: str = "zeros"
    width: int = 1
    """Of an element, in bytes."""
    phase: int = 0
    """In pages."""
    poisoned: bool = False

    def period(self) -> tuple[bytes, bytes]:
        """The data and its shadow. The page at address `a` is number `(a // PAGE + phase) % PAGES`."""
        return _period(self.kind, self.width, self.poisoned)

    def page(self, number: int) -> tuple[bytes, bytes]:
        data, shadow = self.period()
        start = (number + self.phase) % PAGES * PAGE
        return data[start : start + PAGE], shadow[start : start + PAGE]


ZEROS = Pattern()


def edge_values(bits: int) -> list[int]:
    top = 1 << bits - 1
    return [value % (2 * top) for value in (0, 1, -1, 2, -2, top, top - 1, top + 1, top - 2, top >> 1)]


def encode_float(value: float, width: int) -> int:
    return int.from_bytes(struct.pack({2: "<e", 4: "<f", 8: "<d"}[width], value), "little")


def _alphabet(kind: str, width: int, rng: random.Random) -> list[int]:
    match kind:
        case "zeros":
            return [0]
        case "bits":
            return [0, 1]
        case "small":
            return list(range(8))
        case "positive":
            return list(range(1, 100))
        case "signed":
            return list(range(-100, 100))
        case "edges":
            return edge_values(8 * width)
        case "random":
            return [rng.getrandbits(8 * width) for _ in range(256)]
        case "whole floats":
            return [encode_float(value, width) for value in range(-8, 17)]
        case "positive floats":
            return [encode_float(value, width) for value in range(1, 10)]
        case "floats":
            return [encode_float(rng.uniform(-100, 100), width) for _ in range(256)]
        case "pointers":
            return [HEAP + 64 * index for index in range(32)]
    raise ValueError(f"unknown pattern '{kind}'")


@cache
def _period(kind: str, width: int, poisoned: bool) -> tuple[bytes, bytes]:
    rng = random.Random(kind)
    count = PAGE * PAGES // width
    alphabet = [(value % (1 << 8 * width)).to_bytes(width, "little") for value in _alphabet(kind, width, rng)]
    data = b"".join(rng.choices(alphabet, k=count))
    if not poisoned:
        return data, bytes(len(data))
    return data, b"".join(rng.choices([bytes(width), bytes([POISON_BYTE]) * width], [5, 1], k=count))
