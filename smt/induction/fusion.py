"""Fuses two loops of the source, once it is shown that this keeps its meaning.

The fused loop runs the second body at iteration j before the first at each i > j. So those two must commute:
their accesses may not meet. The loops must also end, in the same iteration, and show nothing while they run.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from loopfuzz.ir.semantics.steps import (
    Allocate,
    Branch,
    Call,
    Choice,
    Choose,
    Edge,
    Exit,
    Jump,
    Lifetime,
    Loop,
    Node,
    Step,
    reads,
    writes,
)
from loopfuzz.smt.facts import Contradiction
from loopfuzz.smt.induction.following import terminates
from loopfuzz.smt.induction.loops import Outline, outline
from loopfuzz.smt.induction.oracle import Oracle, Unproved
from loopfuzz.smt.induction.rounds import Round, Skimming
from loopfuzz.smt.induction.runs import Recorder, Run, Stage, StagedChoices, Touch
from loopfuzz.smt.problem import Problem
from loopfuzz.smt.symbolic.footprint import Manner, Span
from loopfuzz.smt.symbolic.machine import Thread
from loopfuzz.smt.symbolic.shape import Cycle, Shape
from loopfuzz.smt.symbolic.trace import Failure
from loopfuzz.smt.terms import compare, logic
from loopfuzz.smt.terms.core import FLEETING, TRUE, Term


@dataclass(frozen=True, slots=True)
class Neighbours:
    """Two loops that each leave only from their latch, and a path from one to the other."""

    first: Outline
    path: tuple[Edge, ...]
    second: Outline

    @property
    def between(self) -> list[Node]:
        return [edge.target for edge in self.path[:-1]]

    @property
    def detours(self) -> set[Node]:
        """Where the branches on the path may lead instead."""
        steps = zip(self.between, self.path[1:], strict=True)
        return {
            e.target
            for node, taken in steps
            for e in node.edges
            if (e.target, e.moves) != (taken.target, taken.moves)
        }


def _latch(loop: Outline) -> tuple[Node, Edge, Edge] | None:
    """Its one latch, with the back edge and the only exit, if it has that form and just computes and stores."""
    cycle = loop.cycle
    latches = [node for node in loop.nodes if any(edge.target is cycle.head for edge in node.edges)]
    if cycle.loop is None or len(latches) != 1 or cycle.exits != latches or not _are_plain(loop.steps):
        return None
    back, out = sorted(latches[0].edges, key=lambda edge: edge.target is not cycle.head)
    return latches[0], back, out


def _are_plain(steps: list[Step]) -> bool:
    return not any(
        isinstance(step, Call | Lifetime | Allocate)
        or (isinstance(step, Choose) and step.choice is Choice.WIDENABLE)
        for step in steps
    )


def neighbours(shape: Shape) -> Iterator[Neighbours]:
    """Outer loops first."""
    for cycle in sorted(shape.cycles.values(), key=lambda cycle: len(shape.around[cycle.head])):
        latch = _latch(first := outline(shape, cycle))
        if latch and (path := _path_to_sibling(shape, latch[2], shape.around[cycle.head][:-1])):
            found = Neighbours(first, path, outline(shape, shape.cycles[path[-1].target]))
            if _latch(found.second) and found.detours.isdisjoint(edge.target for edge in path):
                yield found


def _path_to_sibling(shape: Shape, start: Edge, around: tuple[Cycle, ...]) -> tuple[Edge, ...] | None:
    """The path to the nearest loop in the order of nodes."""
    paths: dict[Node, tuple[Edge, ...]] = {start.target: (start,)}
    found = dict[Node, tuple[Edge, ...]]()
    pending = [start.target]
    for node in pending:
        if node in shape.cycles:
            found |= {node: paths[node]} if shape.around[node][:-1] == around else {}
        elif shape.around[node] == around and _are_plain(node.steps):
            for edge in node.edges:
                if edge.target not in paths:
                    paths[edge.target] = (*paths[node], edge)
                    pending.append(edge.target)
    return found[min(found, key=shape.place.__getitem__)] if found else None


class Fusion:
    """Each step between the loops moves before them, unless it uses what the first computes; then it moves after."""

    def __init__(self, shape: Shape, pair: Neighbours) -> None:
        """Raises `Unproved` if the second loop uses what the first computes."""
        self.shape, self.pair = shape, pair
        first, second = _latch(pair.first), _latch(pair.second)
        assert first and second
        self.first, self.second = first, second
        late = set(pair.first.written)
        self.moves: dict[bool, list[Step | list[tuple[int, int]]]] = {False: [], True: []}
        """The steps and moves that go before the loop, and those that go after it."""
        self._sort_moves(first[2], late)
        for node, edge in zip(pair.between, pair.path[1:], strict=True):
            for step in node.steps:
                sinks = not late.isdisjoint(reads(step))
                late.update(writes(step) if sinks else ())
                self.moves[sinks].append(step)
            self._sort_moves(edge, late)
        used = {slot for step in pair.second.steps for slot in reads(step)}
        used.update(node.exit.condition for node in pair.second.nodes if isinstance(node.exit, Branch))
        used.update(
            slot
            for node in pair.second.nodes
            for e in node.edges
            if e is not second[2]
            for _, slot in e.moves
        )
        if not late.isdisjoint(used) or not late.isdisjoint(pair.second.written):
            raise Unproved(f"the loop {pair.second.name} uses what {pair.first.name} computes")

    def _sort_moves(self, edge: Edge, late: set[int]) -> None:
        sinking = [(to, slot) for to, slot in edge.moves if slot in late]
        self.moves[False].append([move for move in edge.moves if move not in sinking])
        self.moves[True].append(sinking)
        late.update(to for to, _ in sinking)

    def resembles(self, target: Shape) -> bool:
        """Whether the target has a loop that is more like the two together than like either."""
        a, b = self.pair.first, self.pair.second
        for loop in (outline(target, cycle) for cycle in target.cycles.values()):
            sizes = [
                abs(len(loop.steps) - size)
                for size in (len(a.steps) + len(b.steps), len(a.steps), len(b.steps))
            ]
            shared = len(loop.features & (a.features | b.features))
            if sizes[0] <= min(sizes[1:]) and shared >= 0.6 * len(a.features | b.features):
                return True
        return False

    def fused(self) -> Shape:
        """The second loop also stays as it is, if other paths than that from the first lead to it."""
        program, pair = self.shape.program, self.pair
        head, other_head = pair.first.cycle.head, pair.second.cycle.head
        (latch, back, _), (other_latch, other_back, other_out) = self.first, self.second
        twins = {node: _copy(node) for node in sorted(program.nodes, key=self.shape.place.__getitem__)}
        joined = {node: _copy(node) for node in pair.second.nodes}
        joined[other_head].loop = None
        before = _chain(self.moves[False], head, Edge(twins[head]))
        after = _chain([*self.moves[True], other_out.moves], other_latch, Edge(twins[other_out.target]))
        for node, twin in twins.items():
            entering = {e: Edge(before[0], e.moves) for e in node.edges if e.target is head}
            leaving = dict.fromkeys(latch.edges, Edge(joined[other_head]))
            twin.exit = _redirected(node.exit, twins, entering | leaving)
        ends = {other_back: Edge(twins[head], [*back.moves, *other_back.moves]), other_out: Edge(after[0])}
        for node, twin in joined.items():
            twin.exit = _redirected(node.exit, joined, ends)
        order = list(twins.values())
        order[order.index(twins[latch]) + 1 : 0] = [*joined.values(), *after]
        order[order.index(twins[head]) : 0] = before
        nodes = _reachable(order)
        for index, node in enumerate(nodes):
            node.index = index
        return Shape(replace(program, nodes=nodes, loops=[node.loop for node in nodes if node.loop]))

    def justify(self, problem: Problem, stage: Stage) -> None:
        """Raises `GiveUp` unless the fused program refines this one."""
        facts = problem.world.facts()
        run = Run.start(Recorder(problem.world, self.shape, facts, True, StagedChoices(stage)))
        try:
            _Commutation(self, run, problem).show()
        except Contradiction:
            raise Unproved(f"the loop {self.pair.first.name} always has UB") from None


def _copy(node: Node) -> Node:
    """Only a header knows its loop, which is all that a `Shape` needs."""
    twin = Node(node.name, None, node.block)
    twin.steps = node.steps
    if node.loop and node.loop.header is node:
        twin.loop = Loop(node.loop.name, twin, None, node.loop.must_progress)
    return twin


def _redirected(exit: Exit, twins: dict[Node, Node], special: dict[Edge, Edge]) -> Exit:
    def moved(edge: Edge) -> Edge:
        return replace(special.get(edge) or Edge(twins[edge.target], edge.moves))

    if isinstance(exit, Branch):
        return replace(exit, if_true=moved(exit.if_true), if_false=moved(exit.if_false))
    return replace(exit, edge=moved(exit.edge)) if isinstance(exit, Jump) else exit


def _reachable(nodes: list[Node]) -> list[Node]:
    seen, pending = {nodes[0]}, [nodes[0]]
    while pending:
        found = {edge.target for edge in pending.pop().edges} - seen
        seen |= found
        pending += found
    return [node for node in nodes if node in seen]


def _chain(parts: list[Step | list[tuple[int, int]]], near: Node, last: Edge) -> list[Node]:
    """Nodes that perform steps and moves in order, and then take an edge."""
    nodes = [Node(near.name, None)]
    for part in parts:
        if not isinstance(part, list):
            nodes[-1].steps.append(part)
        elif part:
            nodes.append(Node(near.name, None))
            nodes[-2].exit = Jump(near.exit.at, Edge(nodes[-1], part))
    nodes[-1].exit = Jump(near.exit.at, last)
    return nodes


class _Commutation(Skimming):
    """Runs the program to the first loop, then takes an arbitrary iteration of each loop."""

    def __init__(self, fusion: Fusion, start: Run, problem: Problem) -> None:
        super().__init__(start, problem.clock)
        self._within = set()
        self.fusion, self.problem, self.start = fusion, problem, start
        self.place = f"for the fusion of {fusion.pair.first.name} and {fusion.pair.second.name}"
        self._must_end: set[Node] = set()

    @property
    def oracle(self) -> Oracle:
        return Oracle(
            self.problem, self.machine.facts, tuple(self.histories), tuple(self.machine.objects.axioms)
        )

    def study(self, thread: Thread, cycle: Cycle) -> Round:
        round = super().study(thread, cycle)
        if cycle.head in self._must_end and not terminates(
            round, self.oracle, self.machine.reached(thread.guard)
        ):
            raise Unproved(f"{self.place}, the loop {round.loop.name} is not shown to end")
        return round

    def show(self) -> None:
        pair, machine = self.fusion.pair, self.machine
        entry = self.run(self.start.thread, {pair.first.cycle.head}).get(pair.first.cycle.head)
        if entry is None:
            return
        if machine.reached(entry.guard).taint & FLEETING:
            raise Unproved(f"{self.place}, the source's path depends on undef")
        machine.facts.assume(machine.reached(entry.guard))
        machine.going, entry.guard, doubts = TRUE, TRUE, len(machine.trace.doubts)
        self._must_end = pair.first.cycle.nodes | pair.second.cycle.nodes
        earlier, i, first_goes_on, _ = self._iteration(entry, pair.first, "any")
        *_, onward = self._iteration(entry, pair.first, "last")
        start = len(machine.touches)
        if onward and onward.node is not pair.second.cycle.head:
            ends = self.run(onward, {pair.second.cycle.head, *pair.detours})
            onward = ends.pop(pair.second.cycle.head, None)
            self.oracle.rule_out(
                [Failure(end.guard, "only the first runs") for end in ends.values()], self.place
            )
        if onward is None:
            raise Unproved(f"{self.place}, the second loop is never reached")
        between, arrives = machine.touches[start:], machine.reached(onward.guard)
        later, j, second_goes_on, _ = self._iteration(onward, pair.second, "any")
        if len(machine.trace.doubts) > doubts:
            raise Unproved(f"{self.place}, there is {machine.trace.doubts[-1]}")
        apart = logic.parity((first_goes_on[0], second_goes_on[0]))
        at_once = logic.every((compare.equal(i, j), first_goes_on[1], second_goes_on[1], arrives))
        failures = [Failure(logic.both(at_once, apart), "their trip counts differ")]
        sunk = [touch for touch in between if touch.step in self.fusion.moves[True]]
        hoisted = [touch for touch in between if touch not in sunk]
        failures += self._conflicts(earlier, later, compare.less(j, i))
        failures += [*self._conflicts([*earlier, *sunk], hoisted, TRUE), *self._conflicts(sunk, later, TRUE)]
        self.oracle.rule_out(failures, self.place)

    def _iteration(
        self, entry: Thread, loop: Outline, label: str
    ) -> tuple[list[Touch], Term, tuple[Term, Term], Thread | None]:
        """Its accesses, its number, whether it goes round and whether it reaches the latch, and its way out."""
        machine, head = self.machine, loop.cycle.head
        self.label, start = label, len(machine.touches)
        machine.stage = f" {label}"
        ends = self.run(replace(entry, slots=entry.slots.copy()), {head, *loop.beyond})
        _, number = self.rounds[loop.cycle]
        back = ends.pop(head, None)
        out = next(iter(ends.values()), None)
        if back is None:
            raise Unproved(f"{self.place}, the loop {loop.name} never goes round")
        finishes = logic.either(back.guard, out.guard) if out else back.guard
        return machine.touches[start:], number, (back.guard, finishes), out

    def _conflicts(self, ours: list[Touch], theirs: list[Touch], when: Term) -> list[Failure]:
        objects = self.machine.objects
        return [
            Failure(
                logic.both(when, _span(a).meets(_span(b))), "accesses that change order may meet", b.step.at
            )
            for a, b in product(ours, theirs)
            if (a.write or b.write) and not objects.apart(a.reach, b.reach)
        ]


def _span(touch: Touch) -> Span:
    return Span(Manner(touch.reach, None, touch.write), touch.guard, touch.address, touch.size)
