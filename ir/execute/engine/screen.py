"""Runs a source and its target on one input after another, and says which inputs deserve a closer look."""

from __future__ import annotations

import ctypes
from array import array
from dataclasses import replace
from enum import Enum, auto
from functools import cache

from loopfuzz.ir.execute import environment
from loopfuzz.ir.execute.engine import layout
from loopfuzz.ir.execute.engine.code import Code
from loopfuzz.ir.execute.engine.jit import Jit, jit
from loopfuzz.ir.execute.engine.layout import OBJECT_WORDS, OBJECTS, POISON, TAG_WORDS, TAGS, Status
from loopfuzz.ir.execute.inputs import Input, Pointer
from loopfuzz.ir.execute.memory import UNDEF_BYTE, initial_bytes
from loopfuzz.ir.execute.patterns import PAGE, Pattern
from loopfuzz.ir.layout import align_up
from loopfuzz.ir.semantics.origins import Source
from loopfuzz.ir.semantics.pair import Pair
from loopfuzz.ir.semantics.steps import NO_SLOT, Allocate, Call, Lifetime, Node, Program, Return

_WORD = (1 << 64) - 1
_INSIDE, _READ, _WRITE, _EXIST, _LOCAL = (1 << bit for bit in range(5))
_ALL = _INSIDE | _READ | _WRITE | _EXIST | _LOCAL
_ASSISTANCE_FUEL = 300
"""What a return to Python costs, in steps."""

Shown = tuple[int | None, ...]


class Screening(Enum):
    AGREED = auto()
    USELESS = auto()
    """The source has UB."""
    TOO_LONG = auto()
    """The source ran out of fuel."""
    SUSPECT = auto()


@cache
def _pattern_words(pattern: Pattern) -> tuple[int, ...]:
    """The last fields of an object. Patterns keep their bytes for good."""
    data, shadow = (
        ctypes.cast(ctypes.c_char_p(part), ctypes.c_void_p).value or 0 for part in pattern.period()
    )
    return data, shadow, pattern.phase


class _Side:
    def __init__(self, program: Program, jit: Jit, side: int) -> None:
        self.program = program
        self.code = Code(program, jit)
        self._jit = jit
        self._frame = jit.frames[side]
        self._memory = jit.memory.address + 2 * side * layout.ARENA
        self._arguments = [(lane.slot, program.widths[lane.slot] > 64) for lane in program.arguments]
        self._tags = array("Q", bytes(8 * TAG_WORDS * len(program.origins)))
        for tag, origin in enumerate(program.origins):
            self._tags[tag * TAG_WORDS + layout.PERMITTED] = (
                _INSIDE | _EXIST | _READ * origin.readable | _WRITE * origin.writable
            )
        self.events: list[tuple[str, Shown]] = []
        self.exit: Return | None = None
        self.stopped = False
        self.fuel_used = 0
        for slot, value in program.constants.items():
            self._set(slot, value)

    def _set(self, slot: int, value: int | None) -> None:
        words = self._frame.words
        words[slot], words[POISON + slot] = (value or 0) & _WORD, value is None
        if self.program.widths[slot] > 64:
            words[layout.HIGH + slot] = (value or 0) >> 64

    def get(self, slot: int) -> int | None:
        words = self._frame.words
        if words[POISON + slot]:
            return None
        return (
            words[slot] | words[layout.HIGH + slot] << 64 if self.program.widths[slot] > 64 else words[slot]
        )

    def run(self, input: Input, objects: list[tuple[int, int]], fuel: int, refusal: int) -> Status:
        """`objects` pairs tags with the numbers of their objects."""
        machine, words, code = self._jit.machine.words, self._frame.words, self.code
        for (slot, wide), value in zip(self._arguments, input.arguments, strict=True):
            if type(value) is int and not wide:
                words[slot], words[POISON + slot] = value, 0
            else:
                self._set(slot, value.address if isinstance(value, Pointer) else value)
        for slot, origin in self.program.addresses.items():
            self._set(slot, input.regions[input.globals[self.program.origins[origin].name]].start)
        machine[TAGS : TAGS + len(self._tags)] = self._tags
        for tag, number in objects:
            machine[TAGS + tag * TAG_WORDS + layout.OBJECT] = number + 1
        settings = fuel, input.choices.default & _WORD, refusal & _WORD, 0, len(input.regions)
        machine[layout.FUEL : layout.MEMORY] = array("Q", settings)
        self.events, self.exit, self.stopped = [], None, False
        pc = code.address
        while True:
            status: int = self._jit.resume(pc, self._frame.address, self._jit.machine.address, self._memory)
            pc = machine[layout.STOPPED_AT]
            at = code.stops.get(pc - code.address >> 3)
            if status == Status.ASSISTED:
                status, pc = self._assist(at, input), pc + 8
            if status != Status.ASSISTED:
                self.fuel_used = fuel - machine[layout.FUEL] if machine[layout.FUEL] <= fuel else fuel
                self.exit = at if isinstance(at, Return) else None
                return _STATUSES[status]

    def _assist(self, step: object, input: Input) -> Status:
        machine = self._jit.machine.words
        if not _ASSISTANCE_FUEL <= machine[layout.FUEL] < 1 << 63:
            return Status.FUEL
        machine[layout.FUEL] -= _ASSISTANCE_FUEL
        if isinstance(step, Call):
            return self._call(step, input)
        assert isinstance(step, Allocate | Lifetime)
        row = TAGS + step.origin * TAG_WORDS
        number = (
            machine[layout.OBJECT_COUNT] + 1 if isinstance(step, Allocate) else machine[row + layout.OBJECT]
        )
        machine[row : row + TAG_WORDS] = array(
            "Q", [0] * layout.OBJECT + [number, _ALL if step.alive else _ALL & ~_WRITE]
        )
        return self._allocate(step, number - 1) if isinstance(step, Allocate) else Status.ASSISTED

    def _allocate(self, step: Allocate, number: int) -> Status:
        machine, row = self._jit.machine.words, OBJECTS + number * OBJECT_WORDS
        after = max(layout.FIRST_LOCAL, machine[row - OBJECT_WORDS + layout.END] if number else 0)
        start, size = align_up(after + PAGE, max(PAGE, step.align)), self.get(step.size) or 0
        if start + size + PAGE > layout.SPACE:
            return Status.DOUBT
        end = start + size
        machine[row : row + OBJECT_WORDS] = array(
            "Q", (start, end, end, start, 1, 0, 0, 0, *_pattern_words(Pattern()))
        )
        machine[layout.OBJECT_COUNT] = number + 1
        self._set(step.result, start)
        return Status.ASSISTED

    def _call(self, call: Call, input: Input) -> Status:
        arguments, number = tuple(self.get(lane.slot) for lane in call.arguments), len(self.events)
        if call.effects.observable:
            self.events.append((call.callee, arguments))
        if environment.ending(input.environment, call, number):
            self.stopped = True
            return Status.RETURN
        results = [*map(self.get, call.usual)] or environment.answer(
            input.environment, call, number, arguments
        )
        for lane, value in zip(call.results, results, strict=True):
            self._set(lane.slot, value)
        return Status.ASSISTED

    def shown(self) -> Shown:
        return tuple([self.get(lane.slot) for lane in self.exit.lanes]) if self.exit else ()


_STATUSES = tuple(Status)


def _refines(source: Shown, target: Shown) -> bool:
    return source == target or (
        len(source) == len(target)
        and all(ours is None or ours == theirs for ours, theirs in zip(source, target, strict=True))
    )


class Screen:
    """For inputs from the `Sampler`. It heeds no aliasing claim, nor the memory that a callee sees or changes.

    The engine's memory is shared, so only the newest screen of a thread may be used. Raises `Unsupported`.
    """

    def __init__(self, pair: Pair) -> None:
        self._jit = jit()
        self.source, self.target = _Side(pair.source, self._jit, 0), _Side(pair.target, self._jit, 1)
        program = pair.source
        self._pointers = [
            (position, program.constants[lane.tag] or 0)
            for position, lane in enumerate(program.arguments)
            if lane.tag != NO_SLOT
        ]
        self._globals = [(tag, o) for tag, o in enumerate(program.origins) if o.source is Source.GLOBAL]
        self._images: dict[int, list[bytes]] = {}
        self._tight: list[int] = []
        self._unreached = {loop.header for loop in pair.target.loops}
        self.went_round = False

    @property
    def unreached(self) -> set[Node]:
        """The headers of the target's loops that no agreeing run has entered."""
        return self._unreached

    def try_input(self, input: Input, fuel: int) -> Screening:
        source, target = self.source, self.target
        if any(region.start + region.size > layout.FIRST_LOCAL for region in input.regions):
            return Screening.SUSPECT
        objects = self._set_up(input)
        self._clear_marks()
        status = source.run(input, objects, fuel, -1)
        if status is not Status.RETURN:
            return Screening.TOO_LONG if status is Status.FUEL else Screening.USELESS
        self._tighten(input)
        target_fuel = 16 * source.fuel_used + 20000
        agrees = self._target_agrees(input, objects, target_fuel)
        if not agrees and target.exit and target.exit.deoptimizes:  # let the source give up at the same guard
            refusal = self._jit.machine.words[layout.WIDENABLE_CHOICES] - 1
            self._set_up(input)
            agrees = source.run(input, objects, fuel, refusal) is Status.RETURN
            agrees = agrees and self._target_agrees(input, objects, target_fuel)
        if not agrees:
            return Screening.SUSPECT
        self._read_marks()
        return Screening.AGREED

    def tightened(self, input: Input) -> Input:
        """The last input as its target ran on it."""
        regions = list(input.regions)
        for index in range(0, len(self._tight), 4):
            number, start, end, writable = self._tight[index : index + 4]
            regions[number] = replace(regions[number], start=start, size=end - start, writable=bool(writable))
        return replace(input, regions=tuple(regions))

    def _set_up(self, input: Input) -> list[tuple[int, int]]:
        rows: list[int] = []
        for region in input.regions:
            start, end = region.start, region.start + region.size
            rows += (start, end, end, start, region.writable, 0, 0, 0, *_pattern_words(region.pattern))
        objects = []
        for position, tag in self._pointers:
            pointer = input.arguments[position]
            if isinstance(pointer, Pointer) and pointer.region is not None:
                objects.append((tag, pointer.region))
                row = pointer.region * OBJECT_WORDS
                rows[row + layout.USED_LOW] = min(rows[row + layout.USED_LOW], pointer.address)
                rows[row + layout.USED_HIGH] = max(rows[row + layout.USED_HIGH], pointer.address)
        for tag, origin in self._globals:
            number = input.globals[origin.name]
            objects.append((tag, number))
            if origin.initial:
                row, start = number * OBJECT_WORDS, input.regions[number].start
                rows[row + layout.READY_LOW : row + layout.DATA] = (
                    start,
                    start + self._initialise(tag, start, input),
                )
        self._jit.machine.words[OBJECTS : OBJECTS + len(rows)] = array("Q", rows)
        return objects

    def _initialise(self, tag: int, start: int, input: Input) -> int:
        """Write a global's known contents to both sides, and say how many bytes that took."""
        if tag not in self._images:
            program = self.source.program
            data, shadow = initial_bytes(program.origins[tag], program, input) or (b"", b"")
            shadow = shadow.replace(bytes([UNDEF_BYTE]), b"\0")
            self._images[tag] = [part.ljust(align_up(len(data), PAGE), b"\0") for part in (data, shadow)] * 2
        for arena, image in enumerate(self._images[tag]):
            self._jit.memory.bytes[
                start + arena * layout.ARENA : start + arena * layout.ARENA + len(image)
            ] = image
        return len(self._images[tag][0])

    def _tighten(self, input: Input) -> None:
        """Leave the arguments' objects no larger, and no more writable, than the source needed."""
        machine, origins = self._jit.machine.words, self.source.program.origins
        self._tight = []
        for position, tag in self._pointers:
            pointer = input.arguments[position]
            if (
                isinstance(pointer, Pointer)
                and pointer.region is not None
                and pointer.region >= len(self._globals)
            ):
                row = OBJECTS + pointer.region * OBJECT_WORDS
                start = machine[row + layout.START] = machine[row + layout.USED_LOW]
                end = machine[row + layout.END] = machine[row + layout.USED_HIGH]
                machine[row + layout.WRITTEN] |= origins[tag].known_writable
                writable = machine[row + layout.WRITABLE] = machine[row + layout.WRITTEN]
                self._tight += (pointer.region, start, end, writable)

    def _target_agrees(self, input: Input, objects: list[tuple[int, int]], fuel: int) -> bool:
        source, target = self.source, self.target
        if target.run(input, objects, fuel, input.choices.refusal) is not Status.RETURN:
            return False
        if source.events != target.events and not (
            len(source.events) == len(target.events)
            and all(
                a[0] == b[0] and _refines(a[1], b[1])
                for a, b in zip(source.events, target.events, strict=True)
            )
        ):
            return False
        if not (source.exit and target.exit):
            return source.stopped == target.stopped
        return (
            source.exit.deoptimizes == target.exit.deoptimizes
            and _refines(source.shown(), target.shown())
            and not self._jit.differs(self._jit.machine.address, len(input.regions))
        )

    def _clear_marks(self) -> None:
        for side, wanted in (self.source, not self.went_round), (self.target, self._unreached):
            for word, _, _ in side.code.marks if wanted else ():
                side.code.words[word] = 0

    def _read_marks(self) -> None:
        if not self.went_round:
            self.went_round = any(
                back and self.source.code.words[word] for word, _, back in self.source.code.marks
            )
        if self._unreached:
            self._unreached -= {
                node for word, node, _ in self.target.code.marks if self.target.code.words[word]
            }
