"""Makes a witness small: plain circumstances, small numbers, plain memory, and no more of it than is used."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace

from loopfuzz.fuzz.check.judge import FUEL, Judge, Judgement, Ruling
from loopfuzz.ir.execute.inputs import Choices, Environment, Input, Pointer, Region, Scalar
from loopfuzz.ir.execute.memory import Object
from loopfuzz.ir.execute.numerics import signed
from loopfuzz.ir.execute.patterns import POISON_BYTE, ZEROS, Pattern
from loopfuzz.ir.types import IntType

STEPS = 600_000
"""Of the interpreter, for all trials together."""

MAX_CELLS = 4096
"""Up to this many bytes of an object are spelt out."""


class Simplifier:
    def __init__(self, judge: Judge, judgement: Judgement) -> None:
        self._judge = judge
        self._steps = STEPS
        self.best = judgement

    def simplify(self) -> Judgement:
        self._try(replace(self.best.input, choices=Choices()))
        self._try(replace(self.best.input, environment=Environment()))
        for number, region in enumerate(self.best.input.regions):
            if number not in self.best.input.globals.values():
                self._try(_with_region(self.best.input, number, replace(region, writable=True)))
        for _ in range(2):
            for position in range(len(self.best.input.arguments)):
                while any(
                    self._try(_with_argument(self.best.input, position, v)) for v in self._smaller(position)
                ):
                    pass
            for number in range(len(self.best.input.regions)):
                any(
                    self._try(_with_region(self.best.input, number, region))
                    for region in self._plainer(number)
                )
        self._steps = STEPS
        for number in range(len(self.best.input.regions)):
            self._try(_with_region(self.best.input, number, self._spelt_out(number)))
        return self.best

    def _try(self, input: Input) -> bool:
        best = self.best
        if input == best.input or self._steps < best.source.steps or time.monotonic() > self._judge.deadline:
            return False
        judgement = self._judge.judge(input, best.source.steps + FUEL // 50)
        self._steps -= judgement.source.steps + (judgement.target.steps if judgement.target else 0) + 500
        same = judgement.difference and best.difference and judgement.difference.kind is best.difference.kind
        if judgement.ruling is Ruling.REFUTED and same:
            self.best = judgement
        return self.best is judgement

    def _smaller(self, position: int) -> Iterator[Scalar]:
        value, type = self.best.input.arguments[position], self._judge.pair.source.arguments[position].type
        if not isinstance(type, IntType) or isinstance(value, Pointer):
            return
        number = 2 if value is None else signed(value, type.bits)
        size = abs(number) + (number < 0)
        nearer = [number - number // (1 << shift) for shift in range(1, 6)] + [number - 1]
        for candidate in dict.fromkeys([0, 1, 2, 3, 4, -1, 5, 8, 9, 16, 17, *nearer]):
            wrapped = signed(candidate % (1 << type.bits), type.bits)
            if abs(wrapped) + (wrapped < 0) < size:
                yield wrapped % (1 << type.bits)

    def _plainer(self, number: int) -> Iterator[Region]:
        region = self.best.input.regions[number]
        width, own = region.pattern.width, replace(region.pattern, poisoned=False)
        for pattern in ZEROS, Pattern("small", width), Pattern("positive", width), own:
            if pattern == region.pattern and not region.cells:
                return
            yield replace(region, pattern=pattern, cells={})

    def _spelt_out(self, number: int) -> Region:
        """The region with the bytes that the runs used in `cells`, and zeros elsewhere."""
        best, region = self.best, self.best.input.regions[number]
        used = [run.memory.objects[number] for run in (best.source, best.target) if run]
        pointers = [v.address for v in best.input.arguments if isinstance(v, Pointer) and v.region == number]
        low = max(region.start, min([found.low for found in used] + pointers))
        high = min(region.start + region.size, max([found.high for found in used] + pointers))
        if high - low > MAX_CELLS or used[0].initial:
            return region
        data, shadow = Object(region).load(low, max(high - low, 0))
        pairs = enumerate(zip(data, shadow, strict=True), low)
        cells = {
            address: None if mark == POISON_BYTE else byte for address, (byte, mark) in pairs if byte or mark
        }
        return replace(region, pattern=ZEROS, cells=cells)


def _with_argument(input: Input, position: int, value: Scalar) -> Input:
    return replace(input, arguments=(*input.arguments[:position], value, *input.arguments[position + 1 :]))


def _with_region(input: Input, number: int, region: Region) -> Input:
    return replace(input, regions=(*input.regions[:number], region, *input.regions[number + 1 :]))
