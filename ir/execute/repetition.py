"""Shows that a run never ends, by finding a state that comes back.

Only the part of the state that matters need repeat. If what the branches of a cycle depend on repeats, the run
stays in the cycle; if what its checks depend on repeats too, it does so without UB.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from loopfuzz.ir.execute.environment import CONSTANT_SEEDS
from loopfuzz.ir.execute.outcome import Ending, Stop
from loopfuzz.ir.semantics.steps import (
    Apply,
    Branch,
    Call,
    Choose,
    Copy,
    Fill,
    Load,
    Node,
    Store,
    reads,
    writes,
)

if TYPE_CHECKING:
    from loopfuzz.ir.execute.interpreter import Machine


class _Slice:
    """The slots, and perhaps the memory, on which some slots depend while the run keeps to `nodes`."""

    def __init__(self, machine: Machine, nodes: set[Node], roots: Iterable[int]) -> None:
        self._machine = machine
        inputs: defaultdict[int, list[int]] = defaultdict(list)
        memory, answers, choices = -2, -3, -4  # parts of the state that are not slots
        for node in nodes:
            for step in node.steps:
                if isinstance(step, Store | Fill | Copy):
                    inputs[memory] += reads(step)
                for slot in writes(step):
                    inputs[slot] += reads(step)
                    inputs[slot] += [memory] if isinstance(step, Load) else []
                    inputs[slot] += [answers] if isinstance(step, Call) and not step.usual else []
                    inputs[slot] += [choices] if isinstance(step, Choose) else []
            for edge in node.edges:
                for slot, source in edge.moves if edge.target in nodes else ():
                    inputs[slot].append(source)
        found, pending = set(roots), list(roots)
        while pending:
            new = set(inputs[pending.pop()]) - found
            found |= new
            pending += new
        world, chosen = machine.input.environment, machine.input.choices
        steady_answers = world.seed < CONSTANT_SEEDS and len(machine.events) >= len(world.answers)
        steady_choices = (
            machine.choices_made >= len(chosen.listed) and machine.widenable_choices > chosen.refusal
        )
        self._steady = (steady_answers or answers not in found) and (steady_choices or choices not in found)
        self._slots = [slot for slot in found if slot >= 0]
        self._with_memory = memory in found
        self._start = machine.node, self._registers(), self._memory()

    def _registers(self) -> list[int | None]:
        bits, poison = self._machine.bits, self._machine.poison
        return [None if poison[slot] else bits[slot] for slot in self._slots]

    def _memory(self) -> object:
        return self._machine.memory.state() if self._with_memory else None

    def is_back(self) -> bool:
        node, registers, memory = self._start
        return (
            self._steady
            and self._machine.node is node
            and self._registers() == registers
            and self._memory() == memory
        )


def look_for_repetition(machine: Machine, window: int) -> None:
    """Run on for about three windows of steps, and stop the run if it is found never to end."""
    nodes, until = set(), machine.steps + window
    while machine.steps < until:
        nodes.add(machine.node)
        machine.advance(machine.steps + 1)
    conditions = [node.exit.condition for node in nodes if isinstance(node.exit, Branch)]
    checks = [
        step for node in nodes for step in node.steps if isinstance(step, Apply) and step.formula.checks
    ]
    control = _Slice(machine, nodes, conditions)
    whole = _Slice(machine, nodes, conditions + [slot for step in checks for slot in step.operands])
    events, until, cycle, trapped = len(machine.events), machine.steps + 2 * window, set(), False
    while machine.steps < until and machine.node in nodes:
        cycle.add(machine.node)
        machine.advance(machine.steps + 1)
        if machine.input.environment.stop_at >= events < len(machine.events):
            return
        if whole.is_back():
            raise _verdict(machine, cycle, events, Ending.ENDLESS)
        trapped = trapped or control.is_back()
    if trapped and window > 2000:  # a short window may miss a period of the whole slice
        raise _verdict(machine, cycle, events, Ending.TRAPPED)


def _verdict(machine: Machine, cycle: set[Node], events: int, ending: Ending) -> Stop:
    machine.more_events = len(machine.events) > events
    program, loop = machine.program, min(cycle, key=lambda node: node.index).loop
    if program.will_return or (
        not machine.more_events and (program.must_progress or (loop and loop.must_progress))
    ):
        return Stop(Ending.UB, "a loop that must make progress never ends", is_endless=True)
    return Stop(ending, f"the state at %{machine.node.name} repeats", is_endless=True)
