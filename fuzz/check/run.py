"""Interprets one function on arguments given as text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from loopfuzz.fuzz.check.wording import Names, describe_ending, describe_event, lane_types, place
from loopfuzz.ir.errors import InputError
from loopfuzz.ir.execute.inputs import Environment, Input, Pointer, Scalar
from loopfuzz.ir.execute.interpreter import Interpreter, Machine
from loopfuzz.ir.execute.memory import discrepancies
from loopfuzz.ir.execute.numerics import encode
from loopfuzz.ir.execute.outcome import Ending, Run
from loopfuzz.ir.execute.patterns import ZEROS
from loopfuzz.ir.execute.sampling import Sampler
from loopfuzz.ir.execute.survey import Survey
from loopfuzz.ir.execute.tracing import Tracer
from loopfuzz.ir.module import Function
from loopfuzz.ir.semantics.floats import FORMATS
from loopfuzz.ir.semantics.pair import lower_alone
from loopfuzz.ir.semantics.steps import NO_SLOT, Lane, Program
from loopfuzz.ir.types import DOUBLE, FLOAT, FloatType, IntType, Type, int_type

FUEL = 50_000_000
MAX_CHANGES = 64


def run_function(function: Function, arguments: Sequence[str], trace: bool) -> Iterator[str]:
    """The lines of a report. An argument is a number, `true`, `false` or `poison`; lanes, as `<1,2>`; for a
    pointer, `null`, the array that it points to, as `[1,2,3]`, or `zeros` for a large array of them.
    Pointers at the end may be left out, for `zeros`."""
    program = lower_alone(function)
    input = _input(program, arguments)
    machine = (Tracer if trace else Machine)(Interpreter(program), input)
    run, names = machine.run(FUEL), Names(program, input)
    for moment in machine.moments if isinstance(machine, Tracer) else ():
        if moment.address is None:
            value = names.value(moment.lanes, lane_types(moment.at.type, len(moment.lanes)))
            yield f"{place(moment.at)} gives {value}"
        else:
            value = names.scalar(moment.lanes[0], int_type(8 * moment.size))
            yield f"{place(moment.at)} stores {value} to {names.address(moment.address)}"
    yield from (describe_event(program, input, event) for event in run.events[:MAX_CHANGES])
    yield from _changes(program, input, run, names)
    yield describe_ending(program, input, run, ())
    if not run.exact and run.ending is not Ending.UB:
        yield "This is one of several allowed runs: it took undef and frozen poison for 0, or made another choice."


def _changes(program: Program, input: Input, run: Run, names: Names) -> Iterator[str]:
    after = run.memory.snapshot()
    before = {region: (0, {}) for region in after}  # type: ignore[var-annotated]
    changed = [*discrepancies(before, after, run.memory), *discrepancies(after, before, run.memory)]
    cells = sorted({(byte.region, *names.element(byte.region, byte.address)[:2]) for byte in changed})
    for region, index, address in cells[:MAX_CHANGES]:
        type, big = names.element(region, address)[2], program.function.module.layout.big_endian
        yield f"{names.name(region)}[{index}] = {names.content(run.memory.objects[region], address, type, big)}"
    if len(cells) > MAX_CHANGES:
        yield f"and {len(cells) - MAX_CHANGES} more elements change"


def _input(program: Program, texts: Sequence[str]) -> Input:
    function = program.function
    missing = function.arguments[len(texts) :]
    if len(texts) > len(function.arguments) or any(a.type.text != "ptr" for a in missing):
        wanted = ", ".join(f"{argument.type} {argument}" for argument in function.arguments)
        raise InputError(f"{function} takes ({wanted}), but got {len(texts)} arguments", function.module.file)
    input = next(Sampler(program, 0).samples(1, long_run=False)).input
    regions = [replace(region, pattern=ZEROS) for region in input.regions]
    values = list(input.arguments)
    position = 0
    for argument, text in zip(function.arguments, texts, strict=False):
        count = len(program.values[argument])
        words = (
            re.split(r"\s*,\s*", text.strip().strip("<>{}").strip())
            if argument.type.text != "ptr"
            else [text]
        )
        if len(words) not in (1, count):
            raise InputError(
                f"{argument} has {count} lanes, but '{text}' has {len(words)}", function.module.file
            )
        for word in words * (count // len(words)):
            lane, pointer = program.arguments[position], values[position]
            if lane.tag == NO_SLOT or word in ("poison", "null"):
                values[position] = (
                    Pointer(0, None) if word == "null" and lane.tag != NO_SLOT else _scalar(word, lane.type)
                )
            elif word != "zeros":
                assert isinstance(pointer, Pointer) and pointer.region is not None
                cells = dict(enumerate(_array(program, lane, word), pointer.address))
                regions[pointer.region] = replace(
                    regions[pointer.region], start=pointer.address, size=len(cells), cells=cells
                )
            position += 1
    return replace(input, arguments=tuple(values), regions=tuple(regions), environment=Environment())


def _array(program: Program, lane: Lane, text: str) -> Iterator[int | None]:
    if not re.fullmatch(r"\[.*\]", text):
        raise InputError(f"'{text}' is not a pointer: write null, zeros, or an array such as [1,2,3]")
    element = Survey(program).elements[program.constants[lane.tag] or 0]
    type = {4: FLOAT, 8: DOUBLE}.get(element.size) if element.kind == "float" else None
    for word in filter(None, re.split(r"[\s,]+", text[1:-1])):
        value = _scalar(word, type or int_type(8 * element.size))
        big = program.function.module.layout.big_endian
        yield from (
            value.to_bytes(element.size, "big" if big else "little")
            if isinstance(value, int)
            else [None] * element.size
        )


def _scalar(word: str, type: Type) -> Scalar:
    try:
        if word == "poison":
            return None
        if isinstance(type, FloatType) and type in FORMATS:
            return encode(float(word), type)
        number = int(word == "true") if word in ("true", "false") else int(word, 0)
        if isinstance(type, IntType) and -(1 << type.bits - 1) <= number < 1 << type.bits:
            return number % (1 << type.bits)
    except ValueError:
        pass
    raise InputError(f"'{word}' is not a value of type {type}")
