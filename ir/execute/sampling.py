"""Chooses inputs that matter for a program: trip counts, edge values, its own constants, overlaps and poison."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from loopfuzz.ir.execute.inputs import Choices, Environment, Input, Pointer, Region, Scalar
from loopfuzz.ir.execute.numerics import encode
from loopfuzz.ir.execute.patterns import HEAP, PAGES, Pattern, edge_values
from loopfuzz.ir.execute.survey import Element, Survey
from loopfuzz.ir.layout import align_up
from loopfuzz.ir.semantics.floats import FORMATS
from loopfuzz.ir.semantics.origins import ANY, Origin, Source
from loopfuzz.ir.semantics.steps import NO_SLOT, Lane, Program
from loopfuzz.ir.types import FloatType, Type

FIRST_ADDRESS = 1 << 24
ARGUMENT_SPACE = 1 << 27
"""The objects of all pointer arguments share this much."""
MAX_REACH = 1 << 22
"""How far an argument's object stretches on either side of it."""

# Around the multiples of common vector widths; the most telling come first.
_TRIP_COUNTS = (
    5,
    4,
    2,
    8,
    1,
    9,
    3,
    17,
    0,
    16,
    7,
    6,
    33,
    12,
    32,
    13,
    4,
    10,
    2,
    64,
    8,
    15,
    3,
    67,
    1,
    24,
    5,
    31,
)
_SHORT, _MEDIUM, _LONG = 600, 6000, 70000
_DISTANCES = (0, 1, -1, 0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 7, -7, 8, -8, 15, -15, 16, -16, 31, -33)
_FLOATS = (
    0.0,
    -0.0,
    0.1,
    0.7,
    -1.5,
    1 / 3,
    1000.1,
    1e-40,
    1e30,
    -1e30,
    16777217.0,
    math.inf,
    -math.inf,
    math.nan,
)


class _Mood(NamedTuple):
    wild: bool = False
    """Edge values and the program's constants, rather than small positive numbers, which seldom lead to UB."""
    degenerate: bool = False
    """Many arguments are zero: that skips code, and so shields poison and UB."""
    poisoned: bool = False


_TAME, _WILD = _Mood(), _Mood(wild=True)
_SHIELDED, _TOXIC = _Mood(degenerate=True, poisoned=True), _Mood(wild=True, poisoned=True)
_MOODS = _TAME, _WILD, _WILD, _SHIELDED, _WILD, _TOXIC, _TAME, _SHIELDED, _WILD, _Mood(degenerate=True), _WILD


@dataclass(slots=True)
class Sample:
    input: Input
    iterations: int
    """How many times over the program's steps the run may fairly take."""


class Sampler:
    def __init__(self, program: Program, seed: int, poison: bool = True, vscale: int = 1) -> None:
        self._program = program
        self._survey = Survey(program)
        self._rng = random.Random(seed)
        self._random = self._rng.random
        self._poison = poison
        self._vscale = vscale
        self._pools = [self._pool(lane) for lane in program.arguments]
        self._pointers = [
            (position, program.constants[lane.tag] or 0)
            for position, lane in enumerate(program.arguments)
            if lane.tag != NO_SLOT
        ]
        self._globals = [(tag, o) for tag, o in enumerate(program.origins) if o.source is Source.GLOBAL]
        self._reach = min(MAX_REACH, ARGUMENT_SPACE >> 1 + len(self._pointers).bit_length())

    def samples(self, count: int, long_run: bool) -> Iterator[Sample]:
        """Short runs first. One in twelve has a trip count near 256, and the last may have one near 65,536."""
        for index in range(count):
            if long_run and index == count - 1 and self._survey.leading_counts:
                yield Sample(self._input(0, 65535 + int(self._random() * 6), extreme=True), _LONG)
            elif index % 12 == 10:
                yield Sample(self._input(index // 12, 254 + int(self._random() * 8), extreme=True), _MEDIUM)
            else:
                yield Sample(
                    self._input(index, _TRIP_COUNTS[index % len(_TRIP_COUNTS)], extreme=False), _SHORT
                )

    def _pool(self, lane: Lane) -> tuple[list[int], list[int]]:
        """Tame values, and wild ones."""
        if lane.tag != NO_SLOT:
            return [0], [0]
        bits = self._program.widths[lane.slot]
        tame, wild = _values(lane.type, bits)
        if isinstance(lane.type, FloatType):
            return tame, wild
        near = [(value + step) % (1 << bits) for value in self._survey.constants for step in (0, 0, 1, -1)]
        wild = (
            wild
            + self._rng.sample(near, min(len(near), 16))
            + [self._rng.getrandbits(bits) for _ in range(6)]
        )
        return tame, wild + tame * 6 if lane.slot in self._survey.indices else wild

    def _input(self, index: int, trips: int, extreme: bool) -> Input:
        chance, survey = self._random, self._survey
        mood = _MOODS[index % len(_MOODS)]
        poisoned = self._poison and mood.poisoned and not extreme
        arguments: list[Scalar] = [
            pools[mood.wild][int(chance() * len(pools[mood.wild]))] for pools in self._pools
        ]
        if survey.leading_counts:
            self._set_counts(arguments, trips, extreme, unruly=mood.wild and not extreme)
        if mood.degenerate and not extreme:
            arguments = [0 if chance() < 0.4 else value for value in arguments]
        regions, names = self._lay_out(arguments, index, mood.wild, poisoned and not mood.degenerate)
        if poisoned and survey.may_be_poison and (mood.degenerate or chance() < 0.5):
            for _ in range(3):  # a poison pointer seldom gets far
                position = survey.may_be_poison[int(chance() * len(survey.may_be_poison))]
                if not isinstance(arguments[position], Pointer) or chance() < 0.1:
                    arguments[position] = None
                    break
        world = self._environment(index) if survey.has_calls else _PLAIN_WORLD
        return Input(
            tuple(arguments), tuple(regions), names, _CHOICES[index % len(_CHOICES)], world, self._vscale
        )

    def _set_counts(self, arguments: list[Scalar], trips: int, extreme: bool, unruly: bool) -> None:
        """One argument gets the trip count. The others of its loop get something near; the rest stay small."""
        chance, survey = self._random, self._survey
        leader = survey.leading_counts[int(chance() * len(survey.leading_counts))]
        for position, role in survey.counts.items():
            roll = chance()
            if unruly and roll < (0.08 if position == leader else 0.25):
                continue
            if position == leader:
                value = trips
            elif not role.is_limit:
                value = int(chance() * 3) if roll < 0.7 or extreme else int(chance() * 12)
            elif (role.loops & survey.counts[leader].loops and (extreme or roll < 0.8)) or (
                roll > 0.7 and trips < 10
            ):
                value = trips + (0, 0, 1, 2, 5, 40, -1, -2)[int(chance() * (6 if extreme else 8))]
            else:
                value = 1 + int(chance() * (1 if trips > 1000 else 5))
            arguments[position] = value % (1 << self._program.widths[self._program.arguments[position].slot])

    def _lay_out(
        self, arguments: list[Scalar], index: int, wild: bool, poisoned: bool
    ) -> tuple[list[Region], dict[str, int]]:
        chance, survey, origins, reach = self._random, self._survey, self._program.origins, self._reach
        regions: list[Region] = []
        names: dict[str, int] = {}
        shareable: list[Pointer] = []
        start = FIRST_ADDRESS
        for tag, origin in self._globals:
            start = align_up(start, max(origin.align, 4096))
            names[origin.name] = len(regions)
            if not origin.constant and not origin.initial and index % 8 == 7:
                shareable.append(Pointer(start, len(regions)))
            regions.append(
                _region(start, _size(origin), self._pattern(tag, wild, poisoned), not origin.constant)
            )
            start += _size(origin) + 4096
        start = align_up(start, 4096)
        for position, tag in self._pointers:
            element = survey.elements[tag]
            if shareable and not origins[tag].noalias and index % 5 % 2 and chance() < 0.8:
                other = shareable[int(chance() * len(shareable))]
                address = other.address + _DISTANCES[int(chance() * len(_DISTANCES))] * element.size
                if other.region in names.values():
                    address = other.address + abs(address - other.address) % (
                        regions[other.region or 0].size or 1
                    )
                arguments[position] = Pointer(address - address % element.align, other.region)
            elif wild and survey.compares_pointers and chance() < 0.08:
                arguments[position] = Pointer(0, None)
            else:
                pointer = Pointer(start + reach + element.align * int(chance() * 8) * wild, len(regions))
                arguments[position] = pointer
                regions.append(_region(start, 2 * reach - 4096, self._pattern(tag, wild, poisoned), True))
                start += 2 * reach
                if not origins[tag].noalias:
                    shareable.append(pointer)
        if survey.needs_heap:
            regions.append(_region(HEAP - (1 << 21), 1 << 22, self._pattern(ANY, wild, poisoned), True))
        return regions, names

    def _pattern(self, tag: int, wild: bool, poisoned: bool) -> Pattern:
        patterns = _patterns(self._survey.elements[tag], wild, poisoned)
        return patterns[int(self._random() * len(patterns))]

    def _environment(self, index: int) -> Environment:
        return Environment(
            seed=index % 4 if index % 4 < 2 else index,
            stop_at=int(self._random() ** 2 * 5) if index % 5 == 4 else -1,
            quiet_calls_stop=index % 7 == 6,
            unwinds=index % 10 == 9,
            clobbers=index % 3 == 1,
        )


_PLAIN_WORLD = Environment()
_CHOICES = tuple(Choices(default=default) for default in (0, -1, 0, 1, -1, 0x5555555555555555, -1))


def _size(origin: Origin) -> int:
    return origin.size or (0 if origin.size_is_exact else 1 << 16)


@lru_cache(maxsize=1 << 14)
def _region(start: int, size: int, pattern: Pattern, writable: bool) -> Region:
    return Region(start, size, pattern, writable=writable)


@cache
def _patterns(element: Element, wild: bool, poisoned: bool) -> list[Pattern]:
    width = element.size if element.size in (2, 4, 8) else 1
    kinds: tuple[str, ...] = (
        ("signed", "random", "edges", "small", "bits", "random")
        if wild
        else ("positive", "positive", "small")
    )
    if element.kind == "pointer":
        kinds = ("pointers", "pointers", "zeros") if wild else ("pointers",)
    elif element.kind == "float" and width > 1:
        kinds = ("whole floats", "floats", "edges") if wild else ("positive floats",)
    return [Pattern(kind, width, phase, poisoned) for kind in kinds for phase in range(PAGES)]


@cache
def _values(type: Type, bits: int) -> tuple[list[int], list[int]]:
    if isinstance(type, FloatType) and type in FORMATS:
        tame = [encode(float(number), type) for number in range(1, 9)]
        return tame, tame + [encode(number, type) for number in _FLOATS]
    tame = [number % (1 << bits) for number in range(1, 13)]
    return tame, [number % (1 << bits) for number in (0, 0, 3, 4, 7, -3, -5, 100)] + edge_values(bits)
