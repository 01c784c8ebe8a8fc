"""The input as variables: arguments, and the objects that exist before the call."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from loopfuzz.ir.semantics.formula import NEVER, Formula
from loopfuzz.ir.semantics.origins import Origin, Source
from loopfuzz.ir.semantics.pair import Pair
from loopfuzz.ir.semantics.steps import NO_SLOT, Allocate, Apply
from loopfuzz.smt.facts import Facts
from loopfuzz.smt.symbolic.loose import Value, strictest_kin
from loopfuzz.smt.terms import bitwise, compare, linear, logic
from loopfuzz.smt.terms.core import FALSE, TRUE, Term, const, var

COUNT_BITS = 32
"""Of the number of an event."""

_SPACING = 1 << 24
"""Between the addresses that objects have unless something says otherwise."""


@dataclass(frozen=True, slots=True)
class Object:
    """The bytes from `low` up to, and not including, `high`. Bounds that no object can have stand for none."""

    low: Term
    high: Term
    writable: Term
    certain_size: int = -1
    """If not negative, it exists and has at least this many bytes."""
    outlives: Term | None = None
    """If a callee may free it: the number of events that it survives."""

    @property
    def exists(self) -> Term:
        return TRUE if self.certain_size >= 0 else compare.inside(self.low, self.low, self.high)

    def holds(self, address: Term, size: Term) -> Term:
        """Whether it holds all of `size` bytes; for none, whether the address is inside or one past the end."""
        low, high, least = self.low, self.high, self.certain_size
        if size.value is not None and least >= 0:
            fits = compare.within(
                linear.subtract(address, low), ((0, least - size.value),) * (size.value <= least)
            )
            if fits is TRUE or high is linear.offset(low, least):
                return fits
        ends = compare.inside(address, low, high), compare.inside(linear.add(address, size), low, high)
        return logic.every((*ends, compare.within(size, ((0, (1 << size.bits - 1) - 1),))))

    def placement(self, align: int) -> Term:
        """What is true of an object that surely exists."""
        low, bits = self.low, self.low.bits
        aligned = (
            compare.within(bitwise.extract(low, 0, align.bit_length() - 1), ((0, 0),)) if align > 1 else TRUE
        )
        if self.high is linear.offset(low, self.certain_size):
            return logic.both(aligned, compare.within(low, ((1, (1 << bits) - 1 - self.certain_size),)))
        ends = low, linear.offset(low, max(self.certain_size, 0))
        return logic.every((aligned, *(compare.inside(end, low, self.high) for end in ends)))

    def apart_from(self, other: Object) -> Term:
        meet = compare.less(self.low, other.high), compare.less(other.low, self.high)
        return logic.negate(logic.every((self.exists, other.exists, *meet)))

    def same_as(self, other: Object) -> Term:
        pairs = (self.low, other.low), (self.high, other.high), (self.writable, other.writable)
        lives = [(self.outlives, other.outlives)] if self.outlives and other.outlives else []
        return logic.every(compare.equal(a, b) for a, b in (*pairs, *lives))


class World:
    """Shared by all runs of a pair."""

    def __init__(self, pair: Pair, poison_inputs: bool) -> None:
        self.pair = pair
        self.poison_inputs = poison_inputs
        self.bits = pair.source.pointer_bits
        self.objects: dict[int, Object] = {}
        """By origin, for globals and pointer arguments."""
        self.usual: dict[Term, int] = {}
        """Values for variables that nothing constrains."""
        self._placements: list[Term] = []
        self._identities: dict[Hashable, object] = {}
        self.arguments: list[Value] = self._make_arguments()
        for number, origin in enumerate(pair.source.origins):
            if origin.source in (Source.ARGUMENT, Source.GLOBAL):
                self.objects[number] = self._make_object(number)

    @cached_property
    def kin(self) -> dict[Formula, Formula]:
        """For each loose formula of the source, one of the target whose results it may copy."""
        ours, theirs = (
            dict.fromkeys(step.formula for step in program.steps() if isinstance(step, Apply))
            for program in (self.pair.source, self.pair.target)
        )
        return {formula: strictest_kin(formula, theirs) for formula in ours if formula.loose is not NEVER}

    @cached_property
    def target_alignments(self) -> dict[int, int]:
        """By local origin. A source may align its own as well, and so have the same address."""
        steps = self.pair.target.steps()
        return {step.origin: step.align for step in steps if isinstance(step, Allocate)}

    def _make_arguments(self) -> list[Value]:
        program = self.pair.source
        names = {
            slot: f"%{argument.name}" + (f".{lane}" if len(program.values[argument]) > 1 else "")
            for argument in program.function.arguments
            for lane, slot in enumerate(program.values.get(argument, ()))
        }
        values = []
        for position, lane in enumerate(program.arguments):
            name = f"{names.get(lane.slot, 'argument')} {position}"
            bits = var(name, program.widths[lane.slot])
            values.append((bits, var(f"{name} is poison", 1) if self.poison_inputs else FALSE))
            if lane.tag != NO_SLOT:
                self.usual[bits] = (program.constants[lane.tag] or 0) * _SPACING + _SPACING // 4
        return values

    def _make_object(self, number: int) -> Object:
        origin = self.pair.source.origins[number]
        name = f"{'@' if origin.source is Source.GLOBAL else '%'}{origin.name} {number}"
        low, high = var(f"start of {name}", self.bits), var(f"end of {name}", self.bits)
        writable = var(f"{name} is writable", 1)
        start = number * _SPACING
        self.usual |= {low: start, high: start + max(_SPACING // 2, origin.size), writable: 1}
        if origin.source is Source.ARGUMENT:
            outlives = var(f"events that {name} outlives", COUNT_BITS)
            self.usual[outlives] = -1
            return Object(low, high, TRUE if origin.known_writable else writable, outlives=outlives)
        if origin.size_is_exact:
            high = linear.offset(low, origin.size)
        made = Object(low, high, compare.truth(not origin.constant), origin.size)
        self._placements.append(made.placement(origin.align))
        return made

    def facts(self) -> Facts:
        """What holds of every input."""
        facts = Facts()
        for placement in self._placements:
            facts.assume(placement)
        return facts

    def axioms(self) -> list[Term]:
        """The rest of what holds of every input. A query seldom needs any of it."""
        origins = self.pair.source.origins
        return [
            logic.either(
                a.apart_from(b),
                FALSE if origins[i].source is origins[j].source is Source.GLOBAL else a.same_as(b),
            )
            for (i, a), (j, b) in combinations(self.objects.items(), 2)
        ]

    def identity(self, origins: list[Origin]) -> object:
        """A token that two runs share if they have the same rights."""
        rights = tuple((origin.readable, origin.writable, origin.noalias) for origin in origins)
        return self._identities.setdefault(rights, object())

    def size(self, count: int) -> Term:
        return const(self.bits, count)
