"""Performs steps on terms. All threads of a run share one machine; each step happens under its thread's guard."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, cast

from loopfuzz.ir.instructions import Instruction, Op
from loopfuzz.ir.semantics.aliasing import Claims
from loopfuzz.ir.semantics.origins import TAG_BITS, Image, Source
from loopfuzz.ir.semantics.steps import (
    NO_SLOT,
    Access,
    Allocate,
    Apply,
    Branch,
    Call,
    Choice,
    Choose,
    Copy,
    Fill,
    Lane,
    Lifetime,
    Load,
    Node,
    Program,
    Store,
)
from loopfuzz.smt.facts import Facts
from loopfuzz.smt.symbolic.calls import Callees
from loopfuzz.smt.symbolic.choices import Choices, instance
from loopfuzz.smt.symbolic.contents import (
    NO_TAG,
    Arbitrary,
    Cell,
    Constant,
    Contents,
    Filled,
    Uninitialised,
    selected,
)
from loopfuzz.smt.symbolic.footprint import Footprint, Manner
from loopfuzz.smt.symbolic.formulas import Value, compiled
from loopfuzz.smt.symbolic.loose import Loose
from loopfuzz.smt.symbolic.memory import Memory, Read, Write
from loopfuzz.smt.symbolic.objects import Objects, Reach, cases_of
from loopfuzz.smt.symbolic.shape import Shape
from loopfuzz.smt.symbolic.trace import Failure, Trace
from loopfuzz.smt.symbolic.world import World
from loopfuzz.smt.terms import compare, linear, logic
from loopfuzz.smt.terms.choice import ite
from loopfuzz.smt.terms.core import FALSE, FLEETING, TRUE, UNDEF, Term, const

_MOST_CAUSES = 12

_UNDEF_SAMPLES = 0, -1, 1
"""A source has UB if it does for some value of an undef. These are tried besides its guess."""


@dataclass(slots=True)
class Thread:
    """The paths that are at the start of one node, in one iteration."""

    node: Node
    guard: Term
    slots: list[Value]
    rounds: tuple[int, ...] = ()
    """For each cycle around the node, outermost first, how often it has been closed since it was entered."""


def initial_memory(world: World) -> Arbitrary:
    return Arbitrary("memory", world.poison_inputs)


class Machine:
    """A source's machine adds to `facts` that there is no UB; a target's lists when there is."""

    def __init__(
        self,
        world: World,
        shape: Shape,
        facts: Facts,
        is_source: bool,
        choices: Choices | None = None,
        contents: Contents | None = None,
    ) -> None:
        self.world = world
        self.shape = shape
        self.program: Program = shape.program
        self.facts = facts
        self.is_source = is_source
        self.choices = choices or Choices()
        self.trace = Trace()
        self.objects = Objects(world, self.program.origins)
        self.memory = Memory(self.objects, contents or initial_memory(world), self._constants(), self.choices)
        self.footprint = Footprint(self.objects)
        self.callees = Callees(self)
        self.going = TRUE
        """No call has failed to come back, and nothing doubtful has happened."""
        self.stage = ""
        """Part of the name of each choice. Change it before running the same iterations again."""
        self.restate: Callable[[Write], Write] | None = None
        """May put in place of a write one that it refines."""
        self.passes: dict[str, Term] = {}
        """By the name of a widenable choice, the condition of the branch that it feeds."""
        self._widenable: dict[Choose, str] = {}
        self._noalias = any(origin.noalias for origin in self.program.origins)
        self._claims: dict[int, Claims | None] = {}

    def _constants(self) -> dict[Reach, Contents]:
        origins, found = self.program.origins, dict[Reach, Contents]()
        for number, origin in enumerate(origins):
            if origin.constant and origin.initial:
                start = self.world.objects[number].low
                content = Constant(origin.initial, start, self._pointers(origin.initial), self.choices.undef)
                found[frozenset((number,))] = content
            elif origin.constant:
                found[frozenset((number,))] = initial_memory(self.world)
        return found

    def _pointers(self, image: Image) -> dict[int, Cell]:
        numbers = {o.name: n for n, o in enumerate(self.program.origins) if o.source is Source.GLOBAL}
        return {
            at: Cell(
                linear.offset(self.world.objects[numbers[name]].low, addend),
                FALSE,
                const(TAG_BITS, numbers[name]),
            )
            for at, name, addend in image.pointers
        }

    def entry(self) -> Thread:
        """The state at the call. Slots that are not yet written hold poison."""
        program, simplify = self.program, self.facts.simplify
        blank = {bits: (const(bits, 0), TRUE) for bits in set(program.widths)}
        slots = [blank[bits] for bits in program.widths]
        for slot, number in program.constants.items():
            if number is not None:
                slots[slot] = const(program.widths[slot], number), FALSE
        for slot, origin in program.addresses.items():
            slots[slot] = self.world.objects[origin].low, FALSE
        for lane, (bits, poison) in zip(program.arguments, self.world.arguments, strict=True):
            slots[lane.slot] = simplify(bits), simplify(poison)
        return Thread(program.nodes[0], TRUE, slots, (0,) * len(self.shape.around[program.nodes[0]]))

    def reached(self, guard: Term) -> Term:
        return logic.both(guard, self.going)

    def undefined_if(self, guard: Term, condition: Term, reason: str, at: Instruction | None) -> None:
        """For a source, raises `Contradiction` if that leaves no input."""
        if condition.taint & UNDEF and self.is_source:
            for sample in _UNDEF_SAMPLES:
                self.undefined_if(guard, instance([condition], sample)[0], reason, at)
        condition, reached = self.facts.decide(condition), self.reached(guard)
        # Under a guard, each cause is a clause of its own, as the other run may have only some of them.
        causes = [condition] if reached is TRUE else logic.disjuncts(condition)
        for cause in causes if len(causes) <= _MOST_CAUSES else [condition]:
            cause = logic.both(reached, cause)
            if self.is_source and not cause.taint & FLEETING:
                self.facts.assume_in_passing(logic.negate(cause))
            elif (cause := self.facts.decide(cause)) is not FALSE:
                self.trace.undefined.append(Failure(cause, reason, at))

    def doubt_if(self, guard: Term, condition: Term, reason: str, at: Instruction) -> None:
        condition = self.facts.decide(logic.both(guard, condition))
        if condition is not FALSE:
            self.trace.doubts.append(Failure(self.reached(condition), reason, at, certain=False))
            if self.is_source:  # UB that comes later excuses nothing
                self.going = logic.both(self.going, logic.negate(condition))

    def well_defined(self, guard: Term, value: Value, reason: str, at: Instruction) -> Value:
        """UB unless all uses of a value agree."""
        if not (value[0].taint | value[1].taint) & UNDEF:
            return value
        bits, poison = instance(value, 0)
        self.undefined_if(guard, logic.either(value[1], compare.differ(bits, value[0])), reason, at)
        return bits, poison

    def cells(self, thread: Thread, lanes: Sequence[Lane]) -> tuple[Cell, ...]:
        slots, decide = thread.slots, self.facts.decide
        found = [
            (
                slots[lane.slot][0],
                decide(slots[lane.slot][1]),
                NO_TAG if lane.tag == NO_SLOT else slots[lane.tag][0],
            )
            for lane in lanes
        ]
        return tuple([Cell(*terms) for terms in self.choices.apart(found)])

    def perform(self, thread: Thread) -> None:
        """The steps of the thread's node."""
        on_entry = self.is_source and not thread.node.index
        for step in thread.node.steps:
            if on_entry:  # the steps of parameters' attributes come first, and belong to no real instruction
                on_entry = self.objects.for_good = step.at.op is Op.CALL and not step.at.operands
            _METHODS[type(step)](self, step, thread)
        self.objects.for_good = False
        if self._widenable and isinstance(exit := thread.node.exit, Branch):
            choice = self.shape.widenable.get(exit.condition)
            if choice and choice in self._widenable:
                self.passes[self._widenable.pop(choice)] = thread.slots[exit.condition][0]

    def _apply(self, step: Apply, thread: Thread) -> list[Value]:
        slots, code = thread.slots, compiled(step.formula)
        operands = [slots[slot] for slot in step.operands]
        for bits, poison in operands:
            if (bits.taint | poison.taint) & UNDEF:
                operands = self._uses(step, thread, operands)
                break
        checks, result = code.build(self.objects, operands)
        for check, condition in checks:
            judge = self.undefined_if if check.certain else self.doubt_if
            judge(thread.guard, condition, check.reason, step.at)
        if result and step.result != NO_SLOT:
            if code.loose:
                result = self._loosely(code.loose, operands, result)
            simplify = self.facts.simplify
            slots[step.result] = simplify(result[0]), simplify(result[1])
            for position in code.exposes:
                self.objects.escape(operands[position][0])
        return operands

    def _loosely(self, loose: Loose, operands: list[Value], result: Value) -> Value:
        """A source may do as the target's operation does, if that has only fewer flags; or choose for itself."""
        self.trace.exact, self.choices.is_loose = False, True
        if self.program.function is self.world.pair.target.function:
            return result
        if (kin := self.world.kin.get(loose.formula, loose.formula)) is not loose.formula:
            _, theirs = compiled(kin).build(self.objects, operands)
            assert theirs
            result = theirs[0], theirs[1] if loose.formula.relaxed else result[1]
        if self.choices.open:
            name = f"loose result {self.choices.count}"
            follows, own = self.choices.pick(f"{name} is shared", 1), self.choices.pick(name, result[0].bits)
            result = loose.chosen(operands, result[0], follows, own), result[1]
        return result

    def _uses(self, step: Apply, thread: Thread, operands: list[Value]) -> list[Value]:
        """Operands that draw on undef, as one step sees them."""
        if isinstance(step, Access) or step.formula.forbids_undef:
            position, guard = len(operands) - 1, thread.guard
            if isinstance(step, Access):
                position, guard = (
                    1,
                    logic.both(guard, compare.differ(thread.slots[step.size][0], self.world.size(0))),
                )
            reason = "a value that must be well defined is undef"
            operands[position] = self.well_defined(guard, operands[position], reason, step.at)
        if self.is_source and any(self.shape.makers.get(slot) is step.at for slot in step.operands):
            self.trace.exact = False  # the steps of one instruction must not see one operand in several ways
            return operands
        return [(bits, poison) for bits, poison in self.choices.apart(operands)]

    def _access(self, step: Access, thread: Thread) -> None:
        (tag, _), (address, poison), *_ = self._apply(step, thread)
        slot = step.operands[1]
        self._claims[slot] = step.claims
        if poison.value is None and thread.slots[slot] == (address, poison):  # beyond here, it is no poison
            thread.slots[slot] = (
                address,
                FALSE if thread.slots[step.size][0].value else self.facts.decide(poison),
            )
        if step.claims or self._noalias:
            size = thread.slots[step.size][0]
            for case, origin in cases_of(tag, len(self.program.origins)):
                manner = Manner(self.objects.reach(origin), step.claims, step.write)
                self.footprint.record(manner, self.reached(logic.both(thread.guard, case)), address, size)

    def _place(self, thread: Thread, tag: int, address: int) -> tuple[list[tuple[Term, int]], Term]:
        """The origins and the address of an access that has been checked, and so is well defined."""
        terms: Sequence[Term] = thread.slots[tag][0], thread.slots[address][0]
        if (terms[0].taint | terms[1].taint) & UNDEF:
            terms = instance(terms, 0)
        return cases_of(terms[0], len(self.program.origins)), terms[1]

    def _enabled(self, step: Load | Store, thread: Thread) -> Term:
        if step.enabled == NO_SLOT:
            return thread.guard
        mask = thread.slots[step.enabled][0]
        if mask.taint & UNDEF:
            self.doubt_if(thread.guard, TRUE, "a memory access under a mask that may be undef", step.at)
        return logic.both(thread.guard, mask)

    def _load(self, step: Load, thread: Thread) -> None:
        cases, address = self._place(thread, step.tag, step.address)
        address, guard = linear.offset(address, step.offset), self._enabled(step, thread)
        cell = None
        for case, origin in cases:
            read = Read(
                address, step.size, self.objects.reach(origin), guard, self._claims.get(step.address), True
            )
            found = self.memory.read(read, self.facts)
            cell = selected(case, found, cell) if cell else found
        assert cell
        simplify = self.facts.simplify
        thread.slots[step.result] = simplify(cell.bits), simplify(cell.poison)
        if step.result_tag != NO_SLOT:
            thread.slots[step.result_tag] = simplify(cell.tag), FALSE

    def _write(self, step: Store | Fill | Copy, thread: Thread, size: Term, content: Cell | Contents) -> None:
        cases, address = self._place(thread, step.tag, step.address)
        guard = thread.guard
        if isinstance(step, Store):
            address, guard = linear.offset(address, step.offset), self._enabled(step, thread)
        for case, origin in cases:
            when, claims = logic.both(guard, case), self._claims.get(step.address)
            if when is not FALSE and size.value != 0:
                write = Write(when, self.objects.reach(origin), claims, address, size, content)
                self.memory.write(self.restate(write) if self.restate else write)

    def _store(self, step: Store, thread: Thread) -> None:
        bits, poison = thread.slots[step.value]
        self.trace.exact &= not (bits.taint | poison.taint) & UNDEF
        tag = NO_TAG if step.value_tag == NO_SLOT else thread.slots[step.value_tag][0]
        self._write(step, thread, self.world.size(step.size), Cell(bits, poison, tag))
        if tag is not NO_TAG:
            self.objects.escape(tag)

    def _block_size(self, step: Fill | Copy, thread: Thread) -> Term:
        size = thread.slots[step.size][0]
        if size.taint & UNDEF:
            self.doubt_if(thread.guard, TRUE, "a block of memory whose length may be undef", step.at)
        return size

    def _fill(self, step: Fill, thread: Thread) -> None:
        byte = Cell(*thread.slots[step.byte])
        self.trace.exact &= not (byte.bits.taint | byte.poison.taint) & UNDEF
        if (byte.bits.taint | byte.poison.taint) & UNDEF and not self.is_source:
            self._write(step, thread, self._block_size(step, thread), Uninitialised(self.choices.undef))
            self.doubt_if(
                thread.guard, byte.poison, "a fill with a byte that may be poison or undef", step.at
            )
        else:
            self._write(step, thread, self._block_size(step, thread), Filled(byte))

    def _copy(self, step: Copy, thread: Thread) -> None:
        cases, start = self._place(thread, step.from_tag, step.from_address)
        distance = linear.subtract(start, self._place(thread, step.tag, step.address)[1])
        sources = [(case, self.memory.copied(self.objects.reach(origin), distance)) for case, origin in cases]
        size = self._block_size(step, thread)
        for case, content in sources:
            self._write(
                step, Thread(thread.node, logic.both(thread.guard, case), thread.slots), size, content
            )

    def _allocate(self, step: Allocate, thread: Thread) -> None:
        size = thread.slots[step.size][0]
        if size.taint & FLEETING:
            self.doubt_if(thread.guard, TRUE, "an alloca whose size depends on a choice", step.at)
            size = self.world.size(0)
        align = max(step.align, self.world.target_alignments.get(step.origin, 1))
        guard = TRUE if thread.guard.taint & FLEETING else thread.guard
        address, placement = self.objects.allocate(step.origin, size, align, guard)
        self.facts.assume(placement)
        self.objects.alive[step.origin] = compare.truth(step.alive)
        thread.slots[step.result] = address, FALSE
        self.trace.exact = False
        self._clear(step, TRUE)

    def _lifetime(self, step: Lifetime, thread: Thread) -> None:
        alive = self.objects.alive
        alive[step.origin] = ite(thread.guard, compare.truth(step.alive), alive[step.origin])
        self._clear(step, thread.guard)

    def _clear(self, step: Allocate | Lifetime, guard: Term) -> None:
        local, reach = self.objects.locals[step.origin], self.objects.reach(step.origin)
        content = Uninitialised(self.choices.undef) if step.alive else Filled(Cell(const(8, 0), TRUE))
        size = linear.subtract(local.high, local.low)
        self.memory.write(Write(guard, reach, None, local.low, size, content))

    def _choose(self, step: Choose, thread: Thread) -> None:
        bits, name = self.program.widths[step.result], self.shape.choice_names[step]
        if step.choice is Choice.UNDEF:
            value = self.choices.undef(bits, name)
        else:
            name = f"{name}{self.stage} {list(thread.rounds)}"
            if step.choice is Choice.WIDENABLE:
                value = self.choices.widenable(name)
                self._widenable[step] = name
            else:
                operand, poison = thread.slots[step.operand]
                value = self.choices.freeze(name, (operand, self.facts.decide(poison)))
        self.choices.made.append((self.reached(thread.guard), value))
        thread.slots[step.result] = self.facts.simplify(value), FALSE

    def _call(self, step: Call, thread: Thread) -> None:
        arguments = self.cells(thread, step.arguments)
        for lane, cell in zip(step.results, self.callees.call(step, thread.guard, arguments), strict=True):
            thread.slots[lane.slot] = self.facts.simplify(cell.bits), self.facts.simplify(cell.poison)


_METHODS = cast(
    "dict[type, Callable[[Machine, Any, Thread], object]]",
    {
        Apply: Machine._apply,
        Access: Machine._access,
        Choose: Machine._choose,
        Load: Machine._load,
        Store: Machine._store,
        Fill: Machine._fill,
        Copy: Machine._copy,
        Allocate: Machine._allocate,
        Lifetime: Machine._lifetime,
        Call: Machine._call,
    },
)
