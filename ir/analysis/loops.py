"""Natural loops: cycles that are entered only through a header, which dominates them."""

from __future__ import annotations

from loopfuzz.ir.analysis.dominators import Dominators
from loopfuzz.ir.instructions import Instruction
from loopfuzz.ir.module import Block, Function
from loopfuzz.ir.values import Value


class Loop:
    __slots__ = ("blocks", "children", "depth", "entering", "header", "latches", "parent")

    def __init__(self, header: Block, latches: list[Block], entering: list[Block]) -> None:
        self.header = header
        self.latches = latches
        self.entering = entering  # the header's predecessors outside the loop, unreachable ones included
        self.blocks: dict[Block, None] = {}  # a set in reverse post-order, with the blocks of inner loops
        self.parent: Loop | None = None
        self.children: list[Loop] = []
        self.depth = 1

    def __repr__(self) -> str:
        return f"loop {self.header}"

    @property
    def latch(self) -> Block | None:
        return self.latches[0] if len(self.latches) == 1 else None

    @property
    def preheader(self) -> Block | None:
        """The only block that enters the loop, if it goes nowhere else."""
        if len(self.entering) == 1 and len(self.entering[0].successors) == 1:
            return self.entering[0]
        return None

    @property
    def exit_edges(self) -> list[tuple[Block, Block]]:
        blocks = self.blocks
        return [(block, target) for block in blocks for target in block.successors if target not in blocks]

    def defines(self, value: Value) -> bool:
        """Whether `value` is an instruction of this loop."""
        return isinstance(value, Instruction) and value.block in self.blocks

    def contains(self, other: Loop | None) -> bool:
        """A loop contains itself."""
        return other is not None and other.header in self.blocks


class Loops:
    """The loops of a function. Siblings are in reverse post-order of their headers."""

    def __init__(self, function: Function, dominators: Dominators | None = None) -> None:
        self.dominators = dominators or Dominators(function)
        self.predecessors = function.predecessors()
        self.all: list[Loop] = []  # outermost first: a loop comes before those inside it
        self.innermost: dict[Block, Loop] = {}
        self.irreducible: list[tuple[Block, Block]] = []  # an edge of each cycle that is not a loop
        self._discover()
        self.all.reverse()
        self.top_level = [loop for loop in self.all if loop.parent is None]
        for loop in self.all:
            if loop.parent:
                loop.depth = loop.parent.depth + 1
                loop.parent.children.append(loop)
        for block in self.dominators.order:
            around = self.innermost.get(block)
            while around:
                around.blocks[block] = None
                around = around.parent

    def of(self, block: Block) -> Loop | None:
        """The innermost loop around a block."""
        return self.innermost.get(block)

    def _discover(self) -> None:
        dominators, unvisited = self.dominators, set(self.dominators.order)
        for header in reversed(dominators.order):
            sources, latches = dict.fromkeys(self.predecessors[header]), []
            for source in sources:
                if source is header or (source not in unvisited and source in dominators.idom):
                    if dominators.dominates(header, source):
                        latches.append(source)
                    else:
                        self.irreducible.append((source, header))
            unvisited.remove(header)
            if latches:
                inside = set(latches)
                self._fill(Loop(header, latches, [source for source in sources if source not in inside]))

    def _fill(self, loop: Loop) -> None:
        """Walk back from the latches, stepping over the inner loops, which are known already."""
        self.all.append(loop)
        self.innermost[loop.header] = loop
        work = list(loop.latches)
        while work:
            block = work.pop()
            inner = self.innermost.get(block)
            if inner is None:
                if block in self.dominators.idom:
                    self.innermost[block] = loop
                    work += self.predecessors[block]
                continue
            while inner.parent:
                inner = inner.parent
            if inner is not loop:
                inner.parent = loop
                work += inner.entering
