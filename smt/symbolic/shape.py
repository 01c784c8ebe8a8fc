"""A program's cycles, irreducible ones too, and an order of nodes that finishes each cycle before its exits."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from loopfuzz.ir.instructions import Instruction
from loopfuzz.ir.semantics.steps import (
    NO_SLOT,
    Apply,
    Branch,
    Choice,
    Choose,
    Edge,
    Loop,
    Node,
    Program,
    Return,
    reads,
    writes,
)


@dataclass(eq=False, slots=True)
class Cycle:
    """A strongly connected set of nodes. Without `head`, what remains of it are the cycles within it."""

    head: Node
    nodes: set[Node]
    loop: Loop | None
    """None if it is irreducible."""
    end: int = 0
    """The place of its last node."""
    exits: list[Node] = field(default_factory=list)
    """Its nodes that have an edge out of it."""
    first: int = 0
    """The number of the iteration that the first visit to the head counts as: 0 if a test may come first."""


@dataclass(frozen=True, slots=True)
class Crossing:
    """What following an edge does."""

    kept: int
    """How many of the cycles around its start are around its end too."""
    leaves: int
    enters: int
    closes: bool
    """It goes back to the head of the innermost kept cycle."""
    turn: tuple[int, int]
    """Arrivals are taken up in this order."""


class Shape:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.place: dict[Node, int] = {}
        self.around: dict[Node, tuple[Cycle, ...]] = {}
        """Outermost first."""
        self.cycles: dict[Node, Cycle] = {}
        """By head, outermost first."""
        self._predecessors: dict[Node, list[Node]] = {node: [] for node in program.nodes}
        for node in program.nodes:
            for edge in node.edges:
                self._predecessors[edge.target].append(node)
        self._arrange(program.nodes, ())
        self.crossings = {edge: self._crossing(node, edge) for node in program.nodes for edge in node.edges}

    def _arrange(self, nodes: list[Node], around: tuple[Cycle, ...]) -> None:
        for component in self._components(nodes):
            head = min(component, key=lambda node: node.index)
            self.place[head], self.around[head] = len(self.place), around
            if len(component) == 1 and head not in self._predecessors[head]:
                continue
            loop = head.loop if head.loop and head.loop.header is head else None
            if any(
                other not in component for node in component - {head} for other in self._predecessors[node]
            ):
                loop = None
            cycle = self.cycles[head] = Cycle(head, component, loop)
            self.around[head] = (*around, cycle)
            self._arrange(
                [node for node in nodes if node in component and node is not head], self.around[head]
            )
            cycle.end = len(self.place) - 1
            cycle.exits = [
                n for n in nodes if n in component and any(e.target not in component for e in n.edges)
            ]
            cycle.first = int(bool(loop) and all(node in self._predecessors[head] for node in cycle.exits))

    def _components(self, nodes: list[Node]) -> Iterator[set[Node]]:
        """The strongly connected components among some nodes, each before those it leads to."""
        unseen, finished = set(nodes), []
        for root in nodes:
            stack = [(root, iter(root.edges))] if root in unseen else []
            unseen.discard(root)
            while stack:
                following = next((edge.target for edge in stack[-1][1] if edge.target in unseen), None)
                if following:
                    unseen.remove(following)
                    stack.append((following, iter(following.edges)))
                else:
                    finished.append(stack.pop()[0])
        left = set(nodes)
        for root in reversed(finished):
            if root in left:
                left.remove(root)
                members = [root]
                for member in members:
                    found = left.intersection(self._predecessors[member])
                    left -= found
                    members += found
                yield set(members)

    def _crossing(self, node: Node, edge: Edge) -> Crossing:
        here, there = self.around[node], self.around[edge.target]
        kept = sum(cycle in there for cycle in here)
        closes = kept > 0 and there[kept - 1].head is edge.target
        turn = (there[-1].end, len(self.place) + 1 - kept) if closes else (self.place[edge.target], 0)
        return Crossing(kept, len(here) - kept, len(there) - kept, closes, turn)

    @cached_property
    def live(self) -> dict[Node, list[int]]:
        """The slots that may be read, from the start of each node on, before they are written.

        Constants and the addresses of globals are left out.
        """
        program = self.program
        fixed = {NO_SLOT, *program.constants, *program.addresses}
        used, written = {}, {}
        for node in program.nodes:
            exit = node.exit
            written[node] = {slot for step in node.steps for slot in writes(step)}
            slots = {slot for step in node.steps for slot in reads(step)}
            if isinstance(exit, Return):
                slots.update(slot for lane in exit.lanes for slot in (lane.slot, lane.tag))
            elif isinstance(exit, Branch):
                slots.add(exit.condition)
            used[node] = slots - written[node] - fixed
        pending = dict.fromkeys(program.nodes)
        while pending:
            node, _ = pending.popitem()
            before = len(used[node])
            for edge in node.edges:
                moved = dict(edge.moves)
                used[node] |= {moved.get(slot, slot) for slot in used[edge.target]} - written[node] - fixed
            if len(used[node]) > before:
                pending.update(dict.fromkeys(self._predecessors[node]))
        return {node: sorted(slots) for node, slots in used.items()}

    @cached_property
    def makers(self) -> dict[int, Instruction]:
        """For the result of each formula, the instruction that it is a step of."""
        return {step.result: step.at for step in self.program.steps() if isinstance(step, Apply)}

    @cached_property
    def widenable(self) -> dict[int, Choose]:
        """For each condition that is computed from a widenable choice, the choice."""
        found: dict[int, Choose] = {}
        for step in self.program.steps():
            if isinstance(step, Choose) and step.choice is Choice.WIDENABLE:
                found[step.result] = step
            elif isinstance(step, Apply) and step.result != NO_SLOT and self.program.widths[step.result] == 1:
                found.update((step.result, found[slot]) for slot in found.keys() & step.operands)
        return found

    @cached_property
    def choice_names(self) -> dict[Choose, str]:
        """A different name for each, which the same step of a transformed function is likely to have too."""
        counts: Counter[str] = Counter()
        names = {}
        for step in (step for step in self.program.steps() if isinstance(step, Choose)):
            name = f"{step.choice.name.lower()} %{'' if step.at.name.isdigit() else step.at.name}"
            counts[name] += 1
            names[step] = f"{name} {counts[name]}"
        return names
