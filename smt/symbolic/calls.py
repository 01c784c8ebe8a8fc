"""What unknown functions do: the same uninterpreted functions for the source and the target.

What an event gives depends on its number. That is sound because the two runs must make the same events, and
the target must show each callee arguments and memory that refine the source's.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from loopfuzz.ir.instructions import Op
from loopfuzz.ir.semantics.origins import ANY
from loopfuzz.ir.semantics.steps import NO_SLOT, Call, Program
from loopfuzz.smt.symbolic.contents import Arbitrary, Cell
from loopfuzz.smt.symbolic.memory import Write, version
from loopfuzz.smt.symbolic.objects import Reach
from loopfuzz.smt.symbolic.trace import HANGS, UNWINDS, Ending, Event, Inquiry
from loopfuzz.smt.symbolic.world import COUNT_BITS
from loopfuzz.smt.terms import bitwise, compare, linear, logic, ranges
from loopfuzz.smt.terms.choice import ite
from loopfuzz.smt.terms.core import FALSE, FLEETING, LOADED, OPAQUE, TRUE, Term, apply, const, var

if TYPE_CHECKING:
    from loopfuzz.smt.symbolic.machine import Machine


def stopping_event() -> Term:
    """The number of the event that does not come back, if it may not."""
    return var("the event that does not come back", COUNT_BITS)


def stop_unwinds() -> Term:
    return var("that event unwinds", 1)


def weighty_promises(call: Call, source: Program) -> frozenset[str]:
    """Those that follow neither from the callee's others nor from what the source says of itself."""
    effects = call.effects
    reads = effects.reads_arguments or effects.reads_others or effects.reads_hidden
    implied = {
        "nounwind": source.no_unwind,
        "willreturn": source.will_return,
        "mustprogress": source.will_return or "willreturn" in call.promises,
        "nofree": not effects.observable,
        "nosync": not (effects.observable or reads),
    }
    return frozenset(promise for promise in call.promises if not implied.get(promise))


class Callees:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.count = const(COUNT_BITS, 0)
        """Of the events so far."""
        self.touches_memory = False
        self.reached: Reach = frozenset()
        self._passed: ranges.Ranges = ()
        """Numbers of events that were certainly made, and came back."""

    def call(self, step: Call, guard: Term, arguments: tuple[Cell, ...]) -> tuple[Cell, ...]:
        effects = step.effects
        given, everything = self._reaches(step, arguments)
        reads = everything if effects.reads_others else given if effects.reads_arguments else frozenset()
        writes = everything if effects.writes_others else given if effects.writes_arguments else frozenset()
        self.touches_memory |= bool(reads or writes)
        self.reached |= reads | writes
        if effects.observable:
            return self._event(step, guard, arguments, reads, writes)
        return self._inquiry(step, guard, arguments, reads)

    def _reaches(self, step: Call, arguments: tuple[Cell, ...]) -> tuple[Reach, Reach]:
        """What the callee reaches through its arguments, and in all."""
        objects, given = self.machine.objects, frozenset[int]()
        scalars = len(step.arguments) == len(step.at.arguments) if step.promises else False
        for position, (lane, cell) in enumerate(zip(step.arguments, arguments, strict=True)):
            if lane.tag != NO_SLOT:
                given |= objects.reach_of(cell.tag)
                if not (scalars and f"argument {position} captures(none)" in step.promises):
                    objects.escape(cell.tag)
        return given, (given & objects.guarded) | objects.reach(ANY)

    def _results(self, step: Call, name: str, key: tuple[Term, ...], taint: int) -> tuple[Cell, ...]:
        widths = [self.machine.program.widths[lane.slot] for lane in step.results]
        return tuple(
            Cell(
                apply(f"result {n} of {name}", bits, key, taint),
                apply(f"poison {n} of {name}", 1, key, taint),
            )
            for n, bits in enumerate(widths)
        )

    def _event(
        self, step: Call, guard: Term, arguments: tuple[Cell, ...], reads: Reach, writes: Reach
    ) -> tuple[Cell, ...]:
        machine, effects = self.machine, step.effects
        number = machine.facts.simplify(self.count)
        self.count = linear.add(number, bitwise.zero_extend(guard, COUNT_BITS))
        stops = TRUE if effects.never_returns else compare.equal(stopping_event(), number)
        unwinding = (
            stop_unwinds() if effects.may_hang and effects.may_unwind else compare.truth(effects.may_unwind)
        )
        unwinds, hangs = logic.both(stops, unwinding), logic.both(stops, logic.negate(unwinding))
        results = self._results(step, "an event", (number,), LOADED)
        alive = tuple(entry for entry in machine.objects.alive.items() if entry[0] in reads | writes)
        moment = len(machine.memory.writes)
        machine.trace.events.append(
            Event(
                machine.reached(guard),
                number,
                step,
                arguments,
                results,
                moment,
                reads,
                unwinds,
                guard is TRUE,
                alive,
            )
        )
        self._stop(step, guard, hangs if effects.may_hang else FALSE, unwinds)
        if effects.may_hang or effects.may_unwind:
            self._come_back(guard, stops, number)
        if step.at.op is Op.CALL and "nofree" not in step.promises and not step.at.intrinsic:
            machine.objects.freeing = ite(guard, linear.offset(number, 1), machine.objects.freeing)
        if writes:
            # Bytes that it leaves alone may pass for new ones only if both runs showed it the same.
            which = None if effects.reads_others and effects.writes_others else number
            content = Arbitrary("memory after an event", moment=(number,))
            machine.memory.write(Write(guard, writes, None, None, which, content))
        return results

    def _come_back(self, guard: Term, stops: Term, number: Term) -> None:
        machine = self.machine
        if guard is not TRUE or number.value is None or stops is TRUE:
            machine.going = logic.both(machine.going, logic.negate(logic.both(guard, stops)))
            return
        old = logic.negate(compare.within(stopping_event(), self._passed))
        self._passed = ranges.union((*self._passed, (number.value, number.value)))
        new = logic.negate(compare.within(stopping_event(), self._passed))
        machine.going = logic.every(
            (new, *(part for part in logic.conjuncts(machine.going) if part is not old))
        )

    def _stop(self, step: Call, guard: Term, hangs: Term, unwinds: Term) -> None:
        machine, program = self.machine, self.machine.program
        if program.will_return:
            machine.undefined_if(guard, hangs, f"{step.callee} does not come back", step.at)
        if program.no_unwind:
            machine.undefined_if(guard, unwinds, f"{step.callee} unwinds", step.at)
        if step.effects.never_returns and not (step.effects.may_hang or step.effects.may_unwind):
            machine.undefined_if(guard, TRUE, "a noreturn call returns", step.at)

    def _inquiry(
        self, step: Call, guard: Term, arguments: tuple[Cell, ...], reads: Reach
    ) -> tuple[Cell, ...]:
        machine, effects = self.machine, step.effects
        name, key = (
            f"{step.callee} {version(weighty_promises(step, machine.world.pair.source))}",
            list[Term](),
        )
        for lane, (bits, poison, tag) in zip(step.arguments, arguments, strict=True):
            key += [ite(poison, const(bits.bits, 0), bits), poison]
            key += [ite(poison, const(tag.bits, 0), tag)] if lane.tag != NO_SLOT else []
        taint = LOADED | (OPAQUE if reads else 0)
        if reads:
            seen, hidden = machine.memory.seen_through(reads)
            name = f"{name} on memory {seen}"
            key.append(machine.facts.simplify(machine.objects.freeing))
            if hidden & FLEETING:
                machine.doubt_if(guard, TRUE, f"{step.callee} may read memory that depends on undef", step.at)
        if effects.reads_hidden:
            key.append(machine.facts.simplify(self.count))
        if not effects.speculatable:
            has_ub = apply(f"{name} has UB", 1, tuple(key), taint)
            machine.undefined_if(
                guard, has_ub, f"a call to {step.callee} that the source does not make", step.at
            )
        results = self._results(step, name, tuple(key), taint)
        machine.trace.inquiries.append(Inquiry(machine.reached(guard), step, arguments, results))
        machine.trace.exact = False
        if effects.may_hang or effects.may_unwind or effects.never_returns:
            stops = TRUE if effects.never_returns else apply(f"{name} stops", 1, tuple(key), taint)
            unwinding = apply(f"{name} unwinds", 1, tuple(key), taint) if effects.may_hang else TRUE
            unwinds = logic.both(stops, unwinding) if effects.may_unwind else FALSE
            hangs = logic.both(stops, logic.negate(unwinds)) if effects.may_hang else FALSE
            self._stop(step, guard, hangs, unwinds)
            for kind, condition, moment in (
                (HANGS, hangs, None),
                (UNWINDS, unwinds, len(machine.memory.writes)),
            ):
                if condition is not FALSE:
                    when = machine.reached(logic.both(guard, condition))
                    machine.trace.endings.append(Ending(when, kind, step.at, moment=moment))
            machine.going = logic.both(machine.going, logic.negate(logic.both(guard, stops)))
        return results
