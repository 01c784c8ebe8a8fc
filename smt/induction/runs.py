"""Symbolic runs that stop at a node, and are taken up again any number of times under other facts."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from loopfuzz.ir.semantics.aliasing import Claims
from loopfuzz.ir.semantics.steps import (
    NO_SLOT,
    Copy,
    Fill,
    Load,
    Step,
    Store,
    Undefined,
)
from loopfuzz.smt.facts import Facts
from loopfuzz.smt.symbolic.choices import Choices
from loopfuzz.smt.symbolic.contents import Arbitrary, Cell, Uninitialised, joined
from loopfuzz.smt.symbolic.formulas import Value
from loopfuzz.smt.symbolic.machine import Machine, Thread
from loopfuzz.smt.symbolic.memory import Write
from loopfuzz.smt.symbolic.objects import Reach
from loopfuzz.smt.terms import linear, logic
from loopfuzz.smt.terms.choice import ite
from loopfuzz.smt.terms.core import FALSE, LOADED, TRUE, UNDEF, Term, apply, new_cache, var

_FIRST_MARK = 1 << 16
_marks: dict[str, int] = new_cache()


@dataclass(frozen=True, slots=True)
class Stage:
    """A stretch of execution. Its variables have its label in their names, and its taint."""

    label: str
    taint: int = 0

    def inner(self, label: str) -> Stage:
        label = f"{self.label}/{label}"
        return Stage(label, self.taint | _marks.setdefault(label, _FIRST_MARK << len(_marks)))

    @property
    def mark(self) -> int:
        """The taint of just those terms that depend on this stage, or on one within it."""
        return _marks[self.label]

    def var(self, name: str, bits: int) -> Term:
        return var(f"{name} | {self.label}", bits, self.taint)


class StagedChoices(Choices):
    """A source follows a target's freezes by `model`, and passes a guard just if `passes` has it so."""

    def __init__(
        self,
        stage: Stage,
        model: Mapping[Value, Sequence[Term]] | None = None,
        passes: Mapping[str, Term] | None = None,
    ) -> None:
        super().__init__(model=model)
        self.stage = stage
        self._passes = passes
        self.widened: dict[str, Term] = {}
        """A target's widenable choices."""
        self.last_passes = FALSE
        """What the latest widenable choice was made, until its branch is taken."""

    def pick(self, name: str, bits: int) -> Term:
        self.count += 1
        return self.stage.var(name, bits)

    def widenable(self, name: str) -> Term:
        if self._passes is None:
            return self.widened.setdefault(name, self.pick(name, 1))
        passes = self._passes.get(name, TRUE)
        self.count += 1
        self.last_passes = TRUE if passes.taint & UNDEF else passes
        return self.last_passes

    def undef(self, bits: int, kin: Hashable) -> Term:
        return super().undef(bits, (self.stage.label, kin))


@dataclass(frozen=True, slots=True)
class PartlyWritten:
    """Arbitrary contents in which any byte may be undef."""

    written: Arbitrary
    rest: Uninitialised
    taint = UNDEF

    def read(self, address: Term, size: int, facts: Facts) -> Cell:
        parts = []
        for place in (linear.offset(address, byte) for byte in range(size)):
            byte = self.written.read(place, 1, facts)
            unwritten = apply("a byte is undef", 1, (*self.written.moment, place), LOADED)
            parts.append(byte._replace(bits=ite(unwritten, self.rest.read(place, 1, facts).bits, byte.bits)))
        return joined(parts)


class Touch(NamedTuple):
    """One access to memory."""

    step: Step
    guard: Term
    reach: Reach
    address: Term
    size: Term
    write: bool
    claims: Claims | None


class Recorder(Machine):
    """A machine that notes what it touches."""

    choices: StagedChoices

    def begin(self) -> None:
        self.touches: list[Touch] = []
        self.met_unreachable = False
        self.inherited = 0
        """How much of memory's log is from before the run was resumed."""

    def perform(self, thread: Thread) -> None:
        super().perform(thread)
        for step in thread.node.steps:
            if isinstance(step, Load | Store | Fill | Copy):
                self._note(step, thread)
        self.met_unreachable |= isinstance(thread.node.exit, Undefined)

    def _note(self, step: Load | Store | Fill | Copy, thread: Thread) -> None:
        slots, guard = thread.slots, self.reached(thread.guard)
        address = slots[step.address][0]
        if isinstance(step, Load | Store):
            address, size = linear.offset(address, step.offset), self.world.size(step.size)
            guard = guard if step.enabled == NO_SLOT else logic.both(guard, slots[step.enabled][0])
        else:
            size = slots[step.size][0]
        reach, claims = self.objects.reach_of(slots[step.tag][0]), self._claims.get(step.address)
        self.touches.append(Touch(step, guard, reach, address, size, not isinstance(step, Load), claims))
        if isinstance(step, Copy):
            reach = self.objects.reach_of(slots[step.from_tag][0])
            self.touches.append(Touch(step, guard, reach, slots[step.from_address][0], size, False, claims))


@dataclass(slots=True)
class Run:
    machine: Recorder
    thread: Thread

    @staticmethod
    def start(machine: Recorder) -> Run:
        machine.begin()
        return Run(machine, machine.entry())

    def resume(
        self,
        facts: Facts,
        choices: StagedChoices,
        log: Iterable[Write] | None = None,
        *,
        assume_defined: bool = False,
    ) -> Run:
        """A copy with an empty trace. The facts must say that the run got here."""
        old = self.machine
        new = Recorder(old.world, old.shape, facts, old.is_source, choices)
        new.begin()
        new.is_source |= assume_defined
        new.stage = f" {choices.stage.label}"
        new.objects.locals, new.objects.alive = old.objects.locals.copy(), old.objects.alive.copy()
        new.objects.axioms, new.objects.anywhere = old.objects.axioms.copy(), old.objects.anywhere
        new.objects.freeing, new.callees.count = old.objects.freeing, old.callees.count
        for write in old.memory.writes if log is None else log:
            new.memory.write(_adopted(write, choices))
        new.inherited = len(new.memory.writes)
        slots, simplify = self.thread.slots.copy(), facts.simplify
        for slot in old.shape.live[self.thread.node]:
            slots[slot] = simplify(slots[slot][0]), facts.decide(slots[slot][1])
        return Run(new, Thread(self.thread.node, TRUE, slots, (0,) * len(self.thread.rounds)))


def _adopted(write: Write, choices: Choices) -> Write:
    """A copy whose undef bytes are named by the run that reads them."""
    content = write.content
    if isinstance(content, Uninitialised):
        content = Uninitialised(choices.undef)
    elif isinstance(content, PartlyWritten):
        content = PartlyWritten(content.written, Uninitialised(choices.undef))
    return Write(write.guard, write.reach, write.claims, write.address, write.size, content)
