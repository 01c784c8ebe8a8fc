"""Sets of values as sorted, separate, inclusive intervals, and the set that a term's structure allows."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from loopfuzz.smt.terms.core import Term, new_cache, signed

Ranges = tuple[tuple[int, int], ...]

_NOTHING_KNOWN: Mapping[Term, Ranges] = {}
_plain: dict[Term, Ranges] = new_cache()


def everything(bits: int) -> Ranges:
    return ((0, (1 << bits) - 1),)


def span(low: int, high: int, bits: int) -> Ranges:
    """The integers from `low` to `high`, wrapped to `bits`."""
    mask = (1 << bits) - 1
    if high < low:
        return ()
    if high - low >= mask:
        return ((0, mask),)
    low, high = low & mask, high & mask
    return ((low, high),) if low <= high else ((0, high), (low, mask))


def union(intervals: Iterable[tuple[int, int]]) -> Ranges:
    merged: list[tuple[int, int]] = []
    for low, high in sorted(intervals):
        if merged and low <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(high, merged[-1][1])
        else:
            merged.append((low, high))
    return tuple(merged)


def intersection(a: Ranges, b: Ranges) -> Ranges:
    return tuple([(w if w > y else y, x if x < z else z) for w, x in a for y, z in b if w <= z and y <= x])


def complement(ranges: Ranges, bits: int) -> Ranges:
    gaps, start = [], 0
    for low, high in ranges:
        if low > start:
            gaps.append((start, low - 1))
        start = high + 1
    if start < 1 << bits:
        gaps.append((start, (1 << bits) - 1))
    return tuple(gaps)


def shifted(ranges: Ranges, amount: int, bits: int) -> Ranges:
    if len(ranges) == 1:
        return span(ranges[0][0] + amount, ranges[0][1] + amount, bits)
    return union([piece for low, high in ranges for piece in span(low + amount, high + amount, bits)])


def negated(ranges: Ranges, bits: int) -> Ranges:
    return union([piece for low, high in ranges for piece in span(-high, -low, bits)])


def contains(ranges: Ranges, value: int) -> bool:
    return any(low <= value <= high for low, high in ranges)


def signed_hull(ranges: Ranges, bits: int) -> tuple[int, int]:
    half = 1 << bits - 1
    biased = shifted(ranges, half, bits)
    return biased[0][0] - half, biased[-1][1] - half


def hull(ranges: Ranges, bits: int) -> tuple[int, int]:
    """The shorter of the unsigned and the signed interval around a set that is not empty."""
    low, high = ranges[0][0], ranges[-1][1]
    if len(ranges) == 1:
        return low, high
    lowest, highest = signed_hull(ranges, bits)
    return (lowest, highest) if highest - lowest < high - low else (low, high)


def sign_extended(ranges: Ranges, bits: int, wider: int) -> Ranges:
    half = 1 << bits - 1
    return shifted(shifted(ranges, half, bits), -half, wider)


def possible(term: Term, known: Mapping[Term, Ranges] = _NOTHING_KNOWN, depth: int = 4) -> Ranges:
    """A superset of the values of a term, never empty."""
    if term.value is not None:
        return ((term.value, term.value),)
    if not known and term.op in _INFORMATIVE and depth:
        if term not in _plain:
            _plain[term] = _by_structure(term, known, 40 if term.depth < 40 else depth - 1) or everything(
                term.bits
            )
        return _plain[term]
    found = _by_structure(term, known, depth - 1) if depth and term.op in _INFORMATIVE else None
    given = known.get(term)
    if found and given:
        return intersection(found, given) or given
    return found or given or ((0, (1 << term.bits) - 1),)


_EXTREMA = {"umin": min, "umax": max, "smin": min, "smax": max}
_INFORMATIVE = frozenset(
    ("plus", "sum", "zext", "sext", "extract", "ite", "and", "udiv", "urem", "lshr", "mul", *_EXTREMA)
)


def _by_structure(term: Term, known: Mapping[Term, Ranges], depth: int) -> Ranges | None:
    op, bits = term.op, term.bits
    if len(term.args) > 8:
        return None
    parts = [possible(arg, known, depth) for arg in (term.args[1:] if op == "ite" else term.args)]
    first = parts[0]
    if op == "plus":
        return shifted(first, term.detail, bits)
    if op == "zext":
        return first
    if op == "sext":
        return sign_extended(first, term.args[0].bits, bits)
    if op == "ite":
        both = union(first + parts[1])
        return both if len(both) <= 4 else span(*hull(both, bits), bits)
    if op == "extract":
        cut = term.detail
        return union([piece for low, high in first for piece in span(low >> cut, high >> cut, bits)])
    if op == "sum":
        low = high = 0
        for part, coefficient in zip(parts, term.detail, strict=True):
            ends = [end * signed(coefficient, bits) for end in hull(part, bits)]
            low, high = low + min(ends), high + max(ends)
        return span(low, high, bits)
    if op == "mul":
        low = high = 1
        for part in parts:
            ends = [a * b for a in (low, high) for b in hull(part, bits)]
            low, high = min(ends), max(ends)
        return span(low, high, bits)
    if op in _EXTREMA:
        hulls = [signed_hull(part, bits) if op[0] == "s" else (part[0][0], part[-1][1]) for part in parts]
        return span(_EXTREMA[op](h[0] for h in hulls), _EXTREMA[op](h[1] for h in hulls), bits)
    highest = first[-1][1]
    if op == "and":
        return ((0, min(part[-1][1] for part in parts)),)
    least, most = parts[1][0][0], parts[1][-1][1]
    if op == "udiv":
        return ((first[0][0] // most, highest // least),) if least else None
    return ((0, min(highest, most - 1) if op == "urem" and least else highest),)
