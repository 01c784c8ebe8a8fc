"""Fuses consecutive sibling loops, outer levels first."""

from __future__ import annotations

from loopfuzz.ir.analysis.loops import Loop, Loops
from loopfuzz.ir.analysis.scev.evolution import ScalarEvolution
from loopfuzz.ir.module import Block
from loopfuzz.passes.base import Pass
from loopfuzz.passes.editing import detach, erase_dead, insert_all
from loopfuzz.passes.fuse.dependence import DependenceTest
from loopfuzz.passes.fuse.legality import Legality
from loopfuzz.passes.fuse.pairs import Pair, latch_of, pair_from
from loopfuzz.passes.fuse.rewrite import Rewrite
from loopfuzz.passes.mover import Mover
from loopfuzz.passes.remarks import Fuse, Refusal

# Each round analyses the function afresh. Up to this many siblings fuse strictly from left to right, a pair
# in each round. More fuse two by two, so that the number of rounds is logarithmic.
_MAX_ONE_BY_ONE = 8


class LoopFusion(Pass):
    def run(self) -> bool:
        self.fused: set[Block] = set()  # headers of fused loops
        self.refused: set[Block] = set()  # headers of loops that cannot take in the next one
        self.mover = self.parts[Mover](ScalarEvolution(self.function, self.loops))
        depth = 1
        while families := self.families(depth):
            pairs = [pair for siblings in families for pair in self.legal_pairs(siblings)]
            if pairs:
                self.fuse(pairs)
            else:
                depth += 1
        return bool(self.fused)

    def families(self, depth: int) -> list[list[Loop]]:
        """The lists of siblings at one depth."""
        if depth == 1:
            return [self.loops.top_level] if self.loops.top_level else []
        return [loop.children for loop in self.loops.all if loop.depth == depth - 1 and loop.children]

    def legal_pairs(self, siblings: list[Loop]) -> list[Pair]:
        """Pairs that share no loop."""
        pairs, taken = [], set()
        for loop in siblings[:-1]:
            if loop in taken or loop.header in self.refused:
                continue
            try:
                pair = pair_from(loop, self.loops)
                self.parts[Legality](pair, self.mover, self.parts[DependenceTest]).check()
            except Refusal as refusal:
                self.refused.add(loop.header)
                self.remark(refusal.subject, refusal.reason)
                continue
            pairs.append(pair)
            taken.add(pair.second)
            if len(siblings) <= _MAX_ONE_BY_ONE:
                break
        return pairs

    def fuse(self, pairs: list[Pair]) -> None:
        rewrites = [self.parts[Rewrite](pair) for pair in pairs]
        for rewrite in rewrites:
            self.report(rewrite.pair)
            rewrite.join_loops()
        self.drop({block for rewrite in rewrites for block in rewrite.emptied})
        erase_dead(value for rewrite in rewrites for value in rewrite.unused)
        # With a one-block second loop, merging the blocks leaves everything where moving it would.
        if apart := [pair for pair in pairs if len(pair.second.blocks) > 1]:
            self.analyse()
            for pair in apart:
                self.move_latch_code(pair)
        self.drop({rewrite.merge_blocks() for rewrite in rewrites})
        self.analyse()

    def move_latch_code(self, pair: Pair) -> None:
        """Clear the way between the two bodies, so that inner loops become adjacent."""
        old, new = latch_of(pair.first), latch_of(pair.second)
        code, position = old.instructions[len(old.phis) : -1], len(new.phis)
        moved = dict.fromkeys(self.mover.movable_down(code, new.instructions[position]))
        for instruction in code:
            self.remark(instruction, Fuse.MOVED_DOWN if instruction in moved else Fuse.STAYED)
        detach(moved)
        insert_all(list(moved), new, position)

    def report(self, pair: Pair) -> None:
        header, parent = pair.first.header, pair.first.parent
        self.remark(header, Fuse.FUSED)
        if parent and parent.header in self.fused:
            self.remark(header, Fuse.INNER_FUSED)
        if pair.tests:
            self.remark(header, Fuse.GUARDED_FUSED)
        for instruction in pair.code:
            self.remark(instruction, Fuse.MOVED_UP)
        self.fused.add(header)

    def drop(self, blocks: set[Block]) -> None:
        self.function.blocks = [block for block in self.function.blocks if block not in blocks]

    def analyse(self) -> None:
        """Cached expressions go too: the two counters now belong to one loop."""
        self.loops = Loops(self.function)
        self.mover = self.parts[Mover](ScalarEvolution(self.function, self.loops))
