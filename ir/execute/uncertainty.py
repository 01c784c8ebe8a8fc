"""Runs a source on all of its choices at once, by tracking which values depend on one.

A narrow choice is enumerated. What depends on any other is marked, and a run that would branch on a marked
value ends in doubt. So each behaviour of the source is covered by one of the runs, or the answer is doubt.
"""

from __future__ import annotations

import time
from collections.abc import Iterator
from enum import IntEnum
from functools import cache

from loopfuzz.ir.execute.inputs import Input
from loopfuzz.ir.execute.interpreter import Interpreter, Machine
from loopfuzz.ir.execute.outcome import Ending, Observed, Run, Stop, Vague
from loopfuzz.ir.execute.patterns import POISON_BYTE
from loopfuzz.ir.execute.python_code import Action
from loopfuzz.ir.semantics.formula import Formula, subexpressions
from loopfuzz.ir.semantics.steps import (
    NO_SLOT,
    Apply,
    Branch,
    Call,
    Choice,
    Choose,
    Edge,
    Fill,
    Lane,
    Load,
    Step,
    Store,
    reads,
)


class Level(IntEnum):
    EXACT = 0
    ARBITRARY = 1
    """One value, unknown."""
    VARYING = 2
    """It draws on undef, so it may differ at each use."""
    MAYBE_POISON = 3
    UNDEF = 4
    """Undef itself."""


@cache
def _dependences(formula: Formula) -> tuple[set[object], set[object], set[object]]:
    """The operands whose bits the checks read, whose poison they read, and whose bits may make poison."""
    checked = subexpressions(check.condition for check in formula.checks)
    return (
        {expr.detail for expr in checked if expr.op == "operand"},
        {expr.detail for expr in checked if expr.op == "poison"},
        {expr.detail for expr in subexpressions([formula.poison]) if expr.op == "operand"},
    )


def _combined(levels: list[int]) -> int:
    return max((Level.VARYING if level == Level.UNDEF else level for level in levels), default=Level.EXACT)


class UndefMachine(Machine):
    """A target's run, which knows undef when it merely moves about, so as to see the UB of branching on it."""

    watches = True

    def __init__(self, interpreter: Interpreter, input: Input) -> None:
        super().__init__(interpreter, input)
        self.levels = [0] * len(self.bits)

    def perform(self, step: Step, action: Action) -> None:
        if isinstance(step, Apply) and step.formula.forbids_undef and self._is_undef(step.operands[-1]):
            raise Stop(Ending.UB, "a value that must be well defined is undef")
        super().perform(step, action)
        if isinstance(step, Choose):
            self.levels[step.result] = Level.UNDEF * (step.choice is Choice.UNDEF)
        elif isinstance(step, Apply) and step.formula.name == "select":
            self.levels[step.result] = self.levels[step.operands[1 if self.bits[step.operands[0]] else 2]]

    def _is_undef(self, slot: int) -> bool:
        return self.levels[slot] == Level.UNDEF

    def leave(self) -> Edge:
        if isinstance(self.node.exit, Branch) and self._is_undef(self.node.exit.condition):
            raise Stop(Ending.UB, "branch on undef")
        return super().leave()

    def follow(self, edge: Edge) -> None:
        for slot, level in [(to, self.levels[slot]) for to, slot in edge.moves]:
            self.levels[slot] = level
        super().follow(edge)


class WaryMachine(UndefMachine):
    """A source's run. `path` gives its first enumerated choices; later ones take 0, and are appended."""

    def __init__(self, interpreter: Interpreter, input: Input, path: list[list[int]], widest: int) -> None:
        super().__init__(interpreter, input)
        self._path = path
        self._taken = 0
        self._widest = widest

    def choice(self, step: Choose) -> int:
        width = self.program.widths[step.result]
        if step.choice is Choice.UNDEF or width > self._widest:
            self.levels[step.result] = Level.UNDEF if step.choice is Choice.UNDEF else Level.ARBITRARY
            return 0
        if self._taken == len(self._path):
            self._path.append([0, 1 << width])
        self._taken += 1
        return self._path[self._taken - 1][0]

    def perform(self, step: Step, action: Action) -> None:
        levels = self.levels
        if isinstance(step, Apply):
            self._apply(step, action)
        elif isinstance(step, Choose):
            uncertain = step.choice is Choice.FREEZE and levels[step.operand]
            levels[step.result] = Level.ARBITRARY if uncertain else Level.EXACT
            Machine.perform(self, step, action)
        elif isinstance(step, Call):
            Machine.perform(self, step, action)
            vague = not step.effects.observable and any(map(self._is_vague, step.arguments))
            for position, lane in enumerate(step.results):
                levels[lane.slot] = levels[step.usual[position]] if step.usual else Level.MAYBE_POISON * vague
        else:
            content = (
                step.value if isinstance(step, Store) else step.byte if isinstance(step, Fill) else NO_SLOT
            )
            exempt = (content, step.value_tag) if isinstance(step, Store) else (content,)
            if any(levels[slot] for slot in reads(step) if slot not in exempt):
                raise Stop(Ending.DOUBT, "which memory is touched depends on a choice")
            Machine.perform(self, step, action)
            if isinstance(step, Load | Store | Fill):
                self._transfer(step, content)

    def _apply(self, step: Apply, action: Action) -> None:
        formula, given = step.formula, [self.levels[slot] for slot in step.operands]
        bits_checked, poison_checked, make_poison = _dependences(formula)
        for position, level in enumerate(given):
            ill_defined = level == Level.MAYBE_POISON or (formula.forbids_undef and level >= Level.VARYING)
            if (level and position in bits_checked) or (ill_defined and position in poison_checked):
                raise Stop(Ending.DOUBT, "whether there is UB depends on a choice")
        was_exact, self.exact = self.exact, True
        Machine.perform(self, step, action)
        loose, self.exact = not self.exact, was_exact and self.exact
        if step.result == NO_SLOT:
            return
        if formula.name == "select" and not given[0]:
            level = given[1 if self.bits[step.operands[0]] else 2]
        elif formula.name == "select" and not any(self.poison[slot] for slot in step.operands):
            level = _combined(given)
        elif (loose and formula.relaxed) or any(
            level and position in make_poison for position, level in enumerate(given)
        ):
            level = Level.MAYBE_POISON
        else:
            level = _combined([*given, loose])
        self.levels[step.result] = level

    def _transfer(self, step: Load | Store | Fill, content: int) -> None:
        """Carry levels to and from memory."""
        bits = self.bits
        if isinstance(step, Fill):
            address, size = bits[step.address], bits[step.size]
        else:
            address, size = bits[step.address] + step.offset, step.size
            size *= step.enabled == NO_SLOT or bits[step.enabled]
        if not size:
            return
        found = self.object_at(bits[step.tag], address, size)
        data, shadow = found.load(address, size)
        if isinstance(step, Load):
            levels = [max(mark - POISON_BYTE, 0) for mark in shadow]
            placed = step.result_tag == NO_SLOT and any(map(self.memory.is_local, shadow))
            whole = set(levels) == {Level.UNDEF}
            self.levels[step.result] = Level.UNDEF if whole else _combined([*levels, placed])
        elif self.levels[content] and not self.poison[content]:
            found.store(address, data, bytes((POISON_BYTE + self.levels[content],)) * size)

    def is_settled(self, slot: int) -> bool:
        return not (self.poison[slot] or self.levels[slot])

    def _is_vague(self, lane: Lane) -> bool:
        return bool(self.levels[lane.slot]) or (
            lane.tag != NO_SLOT and self.memory.is_local(self.bits[lane.tag])
        )

    def leave(self) -> Edge:
        exit = self.node.exit
        if isinstance(exit, Branch) and self.levels[exit.condition] and not self._is_undef(exit.condition):
            raise Stop(Ending.DOUBT, "a branch depends on a choice")
        return super().leave()

    def observe(self, lane: Lane) -> Observed:
        if self.poison[lane.slot] or self.levels[lane.slot] == Level.MAYBE_POISON:
            return Vague.POISON
        return Vague.ARBITRARY if self._is_vague(lane) else int(self.bits[lane.slot])


def behaviours(interpreter: Interpreter, input: Input, fuel: int, widest: int) -> Iterator[Run]:
    """Runs that together cover all that the source may do, enumerating choices of up to `widest` bits.

    They share the fuel. If it runs out, the last of them says so.
    """
    path: list[list[int]] = []
    while True:
        machine = WaryMachine(interpreter, input, path, widest)
        run = machine.run(fuel)
        if run.ending in (Ending.ENDLESS, Ending.TRAPPED) and not run.exact and machine.step is None:
            run.ending, run.reason = Ending.DOUBT, "whether it ends depends on its choices"
        yield run
        fuel = fuel - run.steps - 50 if time.monotonic() < interpreter.deadline else 0
        while path and path[-1][0] + 1 == path[-1][1]:
            path.pop()
        if not path or run.ending is Ending.FUEL:
            return
        path[-1][0] += 1
