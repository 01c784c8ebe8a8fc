"""Canonical form: each loop has a preheader, one latch, and exit blocks reached only from the loop."""

from __future__ import annotations

from collections.abc import Iterable

from loopfuzz.ir.analysis.loops import Loops
from loopfuzz.ir.builder import Builder
from loopfuzz.ir.instructions import Instruction, Op
from loopfuzz.ir.module import Block, Function
from loopfuzz.passes.editing import erase_all, place_blocks, retarget


class Funnel:
    """A new block through which the edges from `sources` reach `target`. The caller places it."""

    def __init__(self, sources: Iterable[Block], target: Block, suffix: str) -> None:
        self.sources = dict.fromkeys(sources)
        self.target = target
        self.block = Block(target.function, f"{target.name}.{suffix}".lstrip(".0123456789"))
        self._phis = [(phi, phi.operands[:], phi.blocks) for phi in target.phis]
        for phi, values, blocks in self._phis:
            moved = [edge for edge in zip(values, blocks, strict=True) if edge[1] in self.sources]
            kept = [edge for edge in zip(values, blocks, strict=True) if edge[1] not in self.sources]
            merged = moved[0][0]
            if any(value != merged for value, _ in moved):
                merged = self.block.append(
                    Instruction(
                        Op.PHI, phi.type, (v for v, _ in moved), phi.name, blocks=(b for _, b in moved)
                    )
                )
            kept.insert(blocks.index(moved[0][1]), (merged, self.block))
            phi.set_operands(value for value, _ in kept)
            phi.blocks = [block for _, block in kept]
        Builder(self.block).jump(target)
        for source in self.sources:
            retarget(source.terminator, target, self.block)

    def undo(self) -> None:
        for source in self.sources:
            retarget(source.terminator, self.block, self.target)
        for phi, values, blocks in self._phis:
            phi.set_operands(values)
            phi.blocks = blocks
        erase_all(self.block.instructions)


class CanonicalForm:
    """Brings every loop of a function into canonical form, in a way that can be taken back exactly."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.loops = Loops(function)
        self._blocks = function.blocks
        self._funnels: list[Funnel] = []
        self._add(self._preheaders_and_latches())
        self._add(self._exit_blocks())

    def undo(self) -> None:
        for funnel in reversed(self._funnels):
            funnel.undo()
        self.function.blocks = self._blocks

    def _add(self, funnels: list[Funnel]) -> None:
        if funnels:
            self._funnels += funnels
            place_blocks(self.function, [(funnel.block, funnel.target) for funnel in funnels])
            self.loops = Loops(self.function)

    def _preheaders_and_latches(self) -> list[Funnel]:
        funnels = []
        for loop in self.loops.all:
            if loop.latch is None or loop.latch.successors.count(loop.header) > 1:
                funnels.append(Funnel(loop.latches, loop.header, "latch"))
            if loop.preheader is None:
                funnels.append(Funnel(loop.entering, loop.header, "preheader"))
        return funnels

    def _exit_blocks(self) -> list[Funnel]:
        """Inner loops go first; a block made for one joins the outer loops that hold its target."""
        funnels, predecessors = [], {block: set(found) for block, found in self.loops.predecessors.items()}
        for loop in reversed(self.loops.all):
            exits: dict[Block, dict[Block, None]] = {}
            for source, target in loop.exit_edges:
                exits.setdefault(target, {})[source] = None
            for target, sources in exits.items():
                if len(sources) < len(predecessors[target]):
                    funnel = Funnel(sources, target, "exit")
                    funnels.append(funnel)
                    predecessors[funnel.block] = set(sources)
                    predecessors[target].difference_update(sources)
                    predecessors[target].add(funnel.block)
                    around = loop.parent
                    while around:
                        if target in around.blocks:
                            around.blocks[funnel.block] = None
                        around = around.parent
        return funnels
