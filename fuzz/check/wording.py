"""Inputs, values and endings in words."""

from __future__ import annotations

from collections.abc import Sequence

from loopfuzz.ir.execute.inputs import Choices, Environment, Input, Pointer
from loopfuzz.ir.execute.memory import Discrepancy, Object, region_numbers
from loopfuzz.ir.execute.numerics import decode, signed
from loopfuzz.ir.execute.outcome import Ending, Event, Observed, Run, Vague
from loopfuzz.ir.execute.patterns import POISON_BYTE
from loopfuzz.ir.execute.survey import Element, Survey
from loopfuzz.ir.instructions import Instruction
from loopfuzz.ir.names import spell
from loopfuzz.ir.semantics.floats import FORMATS
from loopfuzz.ir.semantics.origins import Source
from loopfuzz.ir.semantics.steps import Lane, Program
from loopfuzz.ir.text.printer import print_instruction
from loopfuzz.ir.types import DOUBLE, FLOAT, PTR, FloatType, IntType, PointerType, Type, int_type

MAX_ELEMENTS = 24
MAX_DIFFERENCES = 4


class Names:
    """Calls each object after the first pointer into it, and reads it as an array from there."""

    def __init__(self, program: Program, input: Input) -> None:
        self._input = input
        self._objects: dict[int, tuple[str, int, Type]] = {}
        elements = Survey(program).elements
        pointers = zip(program.arguments, input.arguments, strict=True)
        addresses = {program.constants[lane.tag]: v.address for lane, v in pointers if isinstance(v, Pointer)}
        origins = sorted(enumerate(region_numbers(program, input)), key=lambda entry: entry[0] in addresses)
        for tag, region in origins:
            origin = program.origins[tag]
            if region is not None and region not in self._objects:
                name = (
                    f"{'@' if origin.source is Source.GLOBAL else '%'}{spell(origin.name or f'arg{tag - 2}')}"
                )
                self._objects[region] = (
                    name,
                    addresses.get(tag, input.regions[region].start),
                    _type(elements[tag]),
                )
        for region, found in enumerate(input.regions):
            self._objects.setdefault(region, (f"heap{region}", found.start, _type(elements[0])))

    def name(self, region: int) -> str:
        return self._objects[region][0]

    def element(self, region: int, address: int) -> tuple[int, int, Type]:
        """The index, address and type of the element that holds a byte."""
        _, base, type = self._objects[region]
        index = (address - base) // _size(type)
        return index, base + index * _size(type), type

    def address(self, address: int) -> str:
        for region, found in enumerate(self._input.regions):
            if found.start <= address <= found.start + found.size:
                index, start, _ = self.element(region, address)
                return f"&{self.name(region)}[{index}]" + (
                    f" + {address - start} bytes" if address != start else ""
                )
        return f"{address:#x}" if address else "null"

    def scalar(self, value: Observed | None, type: Type) -> str:
        if not isinstance(value, int):
            return (value or Vague.POISON).value
        if isinstance(type, PointerType):
            return self.address(value)
        if isinstance(type, FloatType):
            text = repr(decode(value, type)) if type in FORMATS else f"{value:#x}"
            return f"nan({value:#x})" if text == "nan" else text
        assert isinstance(type, IntType)
        return str(bool(value)).lower() if type.bits == 1 else str(signed(value, type.bits))

    def value(self, values: Sequence[Observed | None], types: Sequence[Type]) -> str:
        texts = list(map(self.scalar, values, types))
        return texts[0] if len(texts) == 1 else f"<{', '.join(texts)}>"

    def lanes(self, values: Sequence[Observed], lanes: Sequence[Lane]) -> str:
        return ", ".join(self.scalar(value, lane.type) for value, lane in zip(values, lanes, strict=True))

    def content(self, found: Object, address: int, type: Type, big_endian: bool) -> str:
        data, shadow = found.load(address, _size(type))
        if min(shadow) >= POISON_BYTE:
            return "poison" if POISON_BYTE in shadow else "any value"
        if max(shadow) >= POISON_BYTE:
            return spell_bytes(data, shadow)
        return self.scalar(int.from_bytes(data, "big" if big_endian else "little"), type)


def spell_bytes(data: bytes | bytearray, shadow: bytes | bytearray) -> str:
    texts = (
        f"{byte:02x}" if mark < POISON_BYTE else "poison" if mark == POISON_BYTE else "any"
        for byte, mark in zip(data, shadow, strict=True)
    )
    return f"bytes({' '.join(texts)})"


def _type(element: Element) -> Type:
    special = {("float", 4): FLOAT, ("float", 8): DOUBLE, ("pointer", 8): PTR}
    return special.get((element.kind, element.size)) or int_type(8 * element.size)


def _size(type: Type) -> int:
    return type.bits // 8 if isinstance(type, IntType | FloatType) else 8


def lane_types(type: Type, count: int) -> list[Type]:
    """For showing a value of `count` lanes. The members of an aggregate show as plain numbers."""
    return [
        type.scalar if isinstance(type.scalar, IntType | FloatType | PointerType) else int_type(1 << 16)
    ] * count


def describe_input(program: Program, input: Input, runs: Sequence[Run]) -> tuple[str, ...]:
    """A line for each argument, and for the part of each object that the runs used."""
    names, lines, start = Names(program, input), [], 0
    for position, argument in enumerate(program.function.arguments):
        end = start + len(program.values[argument])
        given, name = input.arguments[start:end], f"%{spell(argument.name or str(position))}"
        values = [value.address if isinstance(value, Pointer) else value for value in given]
        text = names.value(values, [lane.type for lane in program.arguments[start:end]])
        if text != f"&{name}[0]":
            lines.append(f"{argument.type} {name} = {text}")
        start = end
    for region, place in enumerate(input.regions):
        used = [run.memory.objects[region] for run in runs]
        fresh = Object(place, used[0].initial)
        low, high = min(found.low for found in used), max(found.high for found in used)
        first, address, type = names.element(region, low)
        count = -((address - high) // _size(type))
        limits = [f"{place.size} bytes in all"] * (place.size < 4096) + ["read-only"] * (not place.writable)
        suffix = f" ({', '.join(limits)})" if limits else ""
        if count > 0:
            big = program.function.module.layout.big_endian
            cells = [
                names.content(fresh, address + n * _size(type), type, big)
                for n in range(min(count, MAX_ELEMENTS))
            ]
            listed = ", ".join(cells + ["..."] * (count > MAX_ELEMENTS))
            lines.append(f"{type} {names.name(region)}[{first}..{first + count - 1}] = {listed}{suffix}")
        elif names.name(region).startswith("%"):
            lines.append(f"{names.name(region)} points to memory that is not read{suffix}")
    return (
        *lines,
        *_circumstances(input.choices, input.environment),
        *[f"vscale = {input.vscale}"] * (input.vscale > 1),
    )


def _circumstances(choices: Choices, world: Environment) -> list[str]:
    stops = "unwinds" if world.unwinds else "does not return"
    facts = (
        (choices.listed, f"the target's choices are {list(choices.listed)}"),
        (choices.default, f"the target takes undef and frozen poison for {choices.default}"),
        (choices.refusal >= 0, f"the target's widenable choice {choices.refusal + 1} is false"),
        (world.answers, f"calls return {[list(answer) for answer in world.answers]}"),
        (world.stop_at >= 0, f"call {world.stop_at + 1} {stops}"),
        (world.quiet_calls_stop, f"a call that writes no memory {stops}"),
        (world.clobbers, "each call changes every byte that it can reach"),
    )
    return [text for applies, text in facts if applies]


def place(instruction: Instruction) -> str:
    line = f"line {instruction.line}" if instruction.line else ""
    if not hasattr(instruction, "block"):
        return f"the function's entry{line and f' ({line})'}"
    return f"`{print_instruction(instruction).strip()}`{line and f' ({line})'}"


def describe_event(program: Program, input: Input, event: Event) -> str:
    call = event.call
    arguments = Names(program, input).lanes(event.arguments, call.arguments)
    return f"{'calls @' + spell(call.callee) if call.at.callee and not call.at.intrinsic else call.callee}({arguments})"


def describe_ending(program: Program, input: Input, run: Run, wrong: Sequence[Discrepancy]) -> str:
    """How a run ended, with what it left in the elements that hold the bytes `wrong`."""
    names = Names(program, input)
    if run.ending is Ending.RETURN:
        text = (
            f"returns {names.value(run.results, [lane.type for lane in run.lanes])}"
            if run.lanes
            else "returns"
        )
    elif run.ending is Ending.DEOPTIMIZE:
        text = f"deoptimises with ({names.lanes(run.results, run.lanes)})"
    elif run.ending is Ending.UB and not run.is_endless:
        text = f"has UB at {place(run.at)}: {run.reason}"
    elif run.ending in (Ending.DOUBT, Ending.FUEL):
        text = f"stops at {place(run.at)}: {run.reason}"
    else:
        text = f"{'unwinds' if run.ending is Ending.UNWIND else 'never returns'}: {run.reason}"
    cells = list(
        dict.fromkeys((byte.region, *names.element(byte.region, byte.address)) for byte in wrong[:4096])
    )
    big = program.function.module.layout.big_endian
    contents = [
        f"{names.name(region)}[{index}] = {names.content(run.memory.objects[region], address, type, big)}"
        for region, index, address, type in cells[:MAX_DIFFERENCES]
    ]
    return f"{text}; {', '.join(contents + ['...'] * (len(cells) > MAX_DIFFERENCES))}" if contents else text
