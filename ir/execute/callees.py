"""What a call does in the interpreter: what the callee sees, what it changes, and whether it comes back."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from loopfuzz.ir.execute import environment
from loopfuzz.ir.execute.memory import Object
from loopfuzz.ir.execute.outcome import Ending, Event, Stop
from loopfuzz.ir.execute.patterns import POISON_BYTE
from loopfuzz.ir.semantics.steps import NO_SLOT, Call

if TYPE_CHECKING:
    from loopfuzz.ir.execute.interpreter import Machine

KEPT_SNAPSHOTS = 64
"""What memory a callee sees is compared for this many events."""


def make_call(step: Call, bits: list[int], poison: list[int], machine: Machine) -> None:
    world, number = machine.input.environment, len(machine.events)
    machine.unsure = machine.unsure or step.unsure
    if step.effects.observable:
        machine.events.append(_event(step, machine, with_memory=number < KEPT_SNAPSHOTS))
    elif any(lane.tag != NO_SLOT and machine.memory.is_local(bits[lane.tag]) for lane in step.arguments):
        machine.exact = False
    if ending := environment.ending(world, step, number):
        raise _stop(step, machine, ending)
    if world.clobbers:
        _clobber(step, machine, number)
    if world.clobbers or number < KEPT_SNAPSHOTS:  # so that fuel stays a measure of time
        machine.steps += 10 * sum(len(found.pages) for found in machine.memory.objects)
    given = tuple(None if poison[lane.slot] else bits[lane.slot] for lane in step.arguments)
    if not (step.effects.observable or step.effects.speculatable):
        machine.inquiries.setdefault((step.callee, given), step)
    if world.clobbers and step.effects.reads_arguments and not step.effects.observable:
        for _, found, address, _ in _pointees(step, machine, "writeonly"):
            (byte,), (mark,) = found.load(address, 1)
            given += (None if mark >= POISON_BYTE or machine.memory.is_local(mark) else byte,)
    usual = [None if poison[slot] else bits[slot] for slot in step.usual]
    for lane, value in zip(
        step.results, usual or environment.answer(world, step, number, given), strict=True
    ):
        bits[lane.slot] = (value or 0) % (1 << machine.program.widths[lane.slot])
        poison[lane.slot] = value is None


def _pointees(step: Call, machine: Machine, forbidden: str) -> Iterator[tuple[int, Object, int, int]]:
    """For each pointer that the callee may use so: its position, object, address, and how many bytes."""
    for position, lane in enumerate(step.arguments):
        if lane.tag == NO_SLOT:
            continue
        place = f"argument {position} " if len(step.arguments) == len(step.at.arguments) else ""
        if any(promise.endswith((place + forbidden, place + "readnone")) for promise in step.promises):
            continue
        if not machine.is_settled(lane.slot):
            if forbidden == "readonly":
                raise Stop(Ending.DOUBT, "a callee writes through a pointer that is not well defined")
            continue
        tag, address = machine.bits[lane.tag], machine.bits[lane.slot]
        origin = machine.memory.promised[tag]
        allowed = origin.writable if forbidden == "readonly" else origin.readable
        if allowed and (handed := machine.memory.handed(tag, address)):
            yield position, handed[0], address, handed[1]


def _event(step: Call, machine: Machine, with_memory: bool) -> Event:
    memory, effects = machine.memory, step.effects
    shared = memory.snapshot(memory.shared()) if with_memory and effects.reads_others else None
    readable = _pointees(step, machine, "writeonly") if with_memory and effects.reads_arguments else ()
    pointees = {position: found.load(address, size) for position, found, address, size in readable}
    return Event(step, tuple(map(machine.observe, step.arguments)), shared, pointees)


def _stop(step: Call, machine: Machine, ending: Ending) -> Stop:
    program = machine.program
    if ending is Ending.UB:
        return Stop(ending, "a noreturn call returns")
    if program.no_unwind if ending is Ending.UNWIND else program.will_return:
        return Stop(Ending.UB, f"{step.callee} does not come back")
    must_progress = program.must_progress or any(loop.must_progress for loop in program.loops)
    in_doubt = ending is Ending.ENDLESS and must_progress and not step.effects.observable
    return Stop(Ending.DOUBT if in_doubt else ending, f"{step.callee} does not return")


def _clobber(step: Call, machine: Machine, number: int) -> None:
    memory, effects = machine.memory, step.effects
    shared = [memory.objects[region] for region in memory.shared()]
    for found in shared if effects.reads_others and effects.writes_others else ():
        if found.region.writable:
            found.clobber()
    for _, found, address, _ in _pointees(step, machine, "readonly") if effects.writes_arguments else ():
        if found.region.writable and found not in shared:
            # One byte only: the two functions may hand over objects of different sizes.
            found.store(address, bytes([(0xA5 + number) % 256]), b"\0")
