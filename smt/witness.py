"""Turns a model into an input for the interpreter, and says which models make small inputs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from loopfuzz.ir.execute.inputs import Choices, Environment, Input, Pointer, Region, Scalar
from loopfuzz.ir.instructions import Op
from loopfuzz.ir.semantics.origins import Source
from loopfuzz.ir.semantics.steps import NO_SLOT
from loopfuzz.ir.types import IntType
from loopfuzz.smt.facts import Facts
from loopfuzz.smt.solving.model import Model
from loopfuzz.smt.symbolic.calls import stop_unwinds, stopping_event
from loopfuzz.smt.symbolic.contents import Cell
from loopfuzz.smt.symbolic.loose import laxity
from loopfuzz.smt.symbolic.machine import Machine, initial_memory
from loopfuzz.smt.symbolic.objects import MAPPED, MAPPED_WRITABLE
from loopfuzz.smt.symbolic.trace import UNWINDS
from loopfuzz.smt.symbolic.world import COUNT_BITS, World
from loopfuzz.smt.terms import compare, linear, logic, ranges
from loopfuzz.smt.terms.core import Term, const
from loopfuzz.smt.terms.rewrite import spell_out

_IMAGE_BYTES = 256
_GAP = 1 << 20
"""Bytes that a model needs to exist are put in one region if they are this near."""


def wishes(world: World, facts: Facts) -> list[Term]:
    """What a witness had better satisfy, the most demanding first. The interpreter needs at least the last."""
    program, memory = world.pair.source, initial_memory(world)
    needed, low, small = [logic.negate(laxity())], [], []
    for number, found in world.objects.items():
        origin, size = program.origins[number], linear.subtract(found.high, found.low)
        for at, byte in enumerate(
            origin.initial.data[:_IMAGE_BYTES] if origin.initial and not origin.constant else b""
        ):
            cell = memory.read(linear.offset(found.low, at), 1, facts)
            needed += [compare.within(cell.bits, ((byte, byte),)), logic.negate(cell.poison)]
        needed += [compare.equal(found.outlives, const(COUNT_BITS, -1))] if found.outlives else []
        low += [
            compare.within(found.low, ((1 << 20, 1 << 30),)),
            compare.within(size, ((0, origin.size + (1 << 23)),)),
        ]
    for lane, (bits, _) in zip(program.arguments, world.arguments, strict=True):
        if isinstance(lane.type, IntType) and bits.bits > 8:
            small.append(compare.within(bits, ranges.span(-100, 100, bits.bits)))
    return list(
        dict.fromkeys(logic.every(parts) for parts in ([*needed, *low, *small], [*needed, *low], needed))
    )


class Witness:
    def __init__(self, model: Model, source: Machine, target: Machine) -> None:
        self.model = model
        self.world = source.world
        self.source = source
        self.target = target
        self._spelt: dict[Term, Term] = {}

    def inputs(self) -> Iterator[Input]:
        """The model cannot tell the interpreter's callees what to write, so they write nothing, then all."""
        plain = self._input()
        yield plain
        if self.source.callees.touches_memory:
            yield replace(plain, environment=replace(plain.environment, clobbers=True))

    def _value(self, term: Term) -> int:
        return self.model[spell_out(term, self.source.facts, self._spelt, lambda: None)]

    def _cells(self, cells: tuple[Cell, ...]) -> tuple[int | None, ...]:
        return tuple(None if self._value(cell.poison) else self._value(cell.bits) for cell in cells)

    def _input(self) -> Input:
        world, value, program = self.world, self._value, self.source.program
        choices = Choices(tuple(value(choice) for when, choice in self.target.choices.made if value(when)))
        environment = self._environment()
        places = {
            origin: (value(found.low), value(found.high), bool(value(found.writable)))
            for origin, found in world.objects.items()
            if value(found.exists)
        }
        extents = list(dict.fromkeys(places.values()))
        numbers = {origin: extents.index(place) for origin, place in places.items()}
        arguments: list[Scalar] = []
        for lane, (bits, poison) in zip(program.arguments, world.arguments, strict=True):
            origin = program.constants[lane.tag] if lane.tag != NO_SLOT else None
            scalar = value(bits) if origin is None else Pointer(value(bits), numbers.get(origin))
            arguments.append(None if value(poison) else scalar)
        regions = tuple(self._region(*extent) for extent in (*extents, *self._unnamed(extents)))
        globals = {o.name: numbers[n] for n, o in enumerate(program.origins) if o.source is Source.GLOBAL}
        return Input(tuple(arguments), regions, globals, choices, environment, world.pair.vscale)

    def _unnamed(self, named: list[tuple[int, int, bool]]) -> list[tuple[int, int, bool]]:
        """Regions for the bytes that pointers of unknown origin reach."""
        found: list[tuple[int, int, bool]] = []
        writable, joins = self.model.table(MAPPED_WRITABLE), False
        for (address,), mapped in sorted(self.model.table(MAPPED).items()):
            start = found[-1][0] if joins and address - found[-1][1] < _GAP else address
            start = address if any(start < high and low <= address for low, high, _ in named) else start
            joins = bool(mapped and address) and not any(low <= address < high for low, high, _ in named)
            if joins:
                may_write = bool(writable.get((address,), True)) and (start == address or found.pop()[2])
                found.append((start, address + 1, may_write))
        return found

    def _region(self, low: int, high: int, writable: bool) -> Region:
        memory = initial_memory(self.world)
        cells: dict[int, int | None] = {
            at: byte for (at,), byte in self.model.table(memory.name).items() if byte
        }
        cells |= {at: None for (at,), poison in self.model.table(memory.poison_name).items() if poison}
        return Region(
            low,
            high - low,
            cells={at: cells[at] for at in sorted(cells) if low <= at < high},
            writable=writable,
        )

    def _environment(self) -> Environment:
        value, traces = self._value, (self.source.trace, self.target.trace)
        events = {value(e.number): e for trace in traces for e in trace.events if value(e.condition)}
        functions = tuple(
            (inquiry.call.callee, self._cells(inquiry.arguments), self._cells(inquiry.results))
            for trace in traces
            for inquiry in trace.inquiries
            if value(inquiry.condition)
        )
        stops = [
            e.kind
            for trace in traces
            for e in trace.endings
            if e.at.op is Op.CALL and isinstance(e.kind, str) and value(e.condition)
        ]
        return Environment(
            answers=tuple(self._cells(events[number].results) for number in sorted(events)),
            functions=tuple(dict.fromkeys(functions)),
            stop_at=value(stopping_event()) if value(stopping_event()) in events else -1,
            quiet_calls_stop=bool(stops),
            unwinds=UNWINDS in stops or bool(value(stop_unwinds())),
        )
