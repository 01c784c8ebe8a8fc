"""What the steps of a cycle show by themselves."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cached_property

from loopfuzz.ir.semantics.steps import (
    NO_SLOT,
    Apply,
    Branch,
    Call,
    Choice,
    Choose,
    Copy,
    Fill,
    Lifetime,
    Load,
    Node,
    Store,
    reads,
    writes,
)
from loopfuzz.smt.symbolic.shape import Cycle, Shape
from loopfuzz.smt.terms.core import new_cache

_outlines: dict[Cycle, Outline] = new_cache()


def outline(shape: Shape, cycle: Cycle) -> Outline:
    if cycle not in _outlines:
        _outlines[cycle] = Outline(shape, cycle)
    return _outlines[cycle]


class Outline:
    def __init__(self, shape: Shape, cycle: Cycle) -> None:
        self.shape = shape
        self.cycle = cycle
        self.name = f"%{cycle.head.name}"
        self.nodes = sorted(cycle.nodes, key=shape.place.__getitem__)
        self.steps = [step for node in self.nodes for step in node.steps]
        edges = [edge for node in self.nodes for edge in node.edges]
        self.beyond = {edge.target for edge in edges} - cycle.nodes
        """Where its exits lead."""
        self.written = {slot for step in self.steps for slot in writes(step)}
        self.written.update(to for edge in edges if edge.target in cycle.nodes for to, _ in edge.moves)
        self.calls = [step for step in self.steps if isinstance(step, Call)]
        self.has_events = any(call.effects.observable for call in self.calls)
        self.has_inner_loops = any(node in shape.cycles for node in self.nodes[1:])

    def carried(self, cut: Node) -> list[int]:
        """The slots whose values at a node of the cycle may change from one round to the next."""
        return [slot for slot in self.shape.live[cut] if slot in self.written]

    @cached_property
    def may_go_round(self) -> bool:
        """False if branches on constants bar every way back to the head."""
        constants, seen, pending = self.shape.program.constants, set[Node](), [self.cycle.head]
        while pending:
            node = pending.pop()
            fixed = constants.get(node.exit.condition) if isinstance(node.exit, Branch) else None
            edges = node.edges if fixed is None else (node.edges[1 - fixed],)
            found = {edge.target for edge in edges} & self.cycle.nodes - seen
            seen |= found
            pending += found
        return self.cycle.head in seen

    @cached_property
    def may_stop(self) -> bool:
        """Whether a call in it may not come back."""
        effects = [call.effects for call in self.calls]
        return any(e.may_hang or e.may_unwind or e.never_returns for e in effects)

    @cached_property
    def is_quiet(self) -> bool:
        """Whether it does nothing but compute values."""
        return not (self.has_events or self.may_stop) and not any(
            isinstance(step, Store | Fill | Copy | Lifetime)
            or (isinstance(step, Choose) and step.choice is not Choice.UNDEF)
            for step in self.steps
        )

    @cached_property
    def must_progress(self) -> bool:
        """Whether staying in it for ever with no event is certainly UB."""
        program, around = self.shape.program, self.shape.around[self.cycle.head]
        marked = any(cycle.loop and cycle.loop.must_progress for cycle in around)
        return program.must_progress or program.will_return or marked

    @cached_property
    def may_have_to_progress(self) -> bool:
        """The same, erring the other way where control flow is irreducible."""
        irreducible = any(cycle.loop is None for cycle in self.shape.around[self.cycle.head])
        return self.must_progress or (irreducible and any(x.must_progress for x in self.shape.program.loops))

    @cached_property
    def spine(self) -> list[Node]:
        """The nodes outside inner cycles that every round passes, in order."""
        place, spine, farthest = self.shape.place, [], -1
        for node in self.nodes:
            if place[node] >= farthest and self.shape.around[node][-1] is self.cycle:
                spine.append(node)
            for edge in node.edges:
                if edge.target in self.cycle.nodes:
                    closes = edge.target is self.cycle.head
                    farthest = max(farthest, self.cycle.end + 1 if closes else place[edge.target])
        return spine

    def trailing(self, cut: Node) -> int:
        """How many steps a round that starts at `cut` takes after its last exit."""
        start, count = self.nodes.index(cut), 0
        for node in reversed(self.nodes[start:] + self.nodes[:start]):
            if node in self.cycle.exits:
                break
            count += len(node.steps)
        return count

    @cached_property
    def features(self) -> set[Hashable]:
        """What a transformed copy of the cycle is likely to share with it."""
        constants, found = self.shape.program.constants, set[Hashable]()
        for step in self.steps:
            if isinstance(step, Apply):
                found.add((step.formula.name, step.formula.parameters[:2]))
            elif isinstance(step, Load | Store):
                found.add((isinstance(step, Load), constants.get(step.tag, NO_SLOT)))
            elif isinstance(step, Call):
                found.add(step.callee)
            found.update(constants[slot] for slot in reads(step) if slot in constants)
        return found
