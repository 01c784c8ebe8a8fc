"""Dominator and post-dominator trees, by the Semi-NCA algorithm, without recursion."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from operator import attrgetter

from loopfuzz.ir.module import Block, Function

_Edges = Callable[[Block], Iterable[Block]]


class _Search:
    """A depth-first search from any number of roots. Number 0 is a virtual node above them all."""

    def __init__(self, edges: _Edges) -> None:
        self.edges = edges
        self.number: dict[Block, int] = {}
        self.parent = [0]
        self.sources: list[list[int]] = [[]]
        self.postorder: list[Block] = []

    def run(self, root: Block) -> None:
        number, parent, sources, edges = self.number, self.parent, self.sources, self.edges
        number[root] = len(parent)
        stack = [(root, len(parent), iter(edges(root)))]
        parent.append(0)
        sources.append([0])
        while stack:
            block, here, targets = stack[-1]
            for target in targets:
                if target in number:
                    sources[number[target]].append(here)
                    continue
                number[target] = len(parent)
                stack.append((target, len(parent), iter(edges(target))))
                parent.append(here)
                sources.append([here])
                break
            else:
                self.postorder.append(block)
                stack.pop()

    def immediate_dominators(self) -> list[int]:
        count = len(self.parent)
        ancestor, semi, least = self.parent[:], list(range(count)), list(range(count))
        for node in range(count - 1, 0, -1):
            for source in self.sources[node]:
                path, top = [], source
                while top > node and ancestor[top] > node:
                    path.append(top)
                    top = ancestor[top]
                for step in reversed(path):
                    least[step] = min(least[step], least[top])
                    ancestor[step] = ancestor[top]
                    top = step
                if least[source] < semi[node]:
                    semi[node] = least[source]
            least[node] = semi[node]
        idom = self.parent[:]
        for node in range(1, count):
            while idom[node] > semi[node]:
                idom[node] = idom[idom[node]]
        return idom


class _Tree:
    idom: dict[Block, Block | None]
    """Has an entry for each block of `order`; None for a root."""
    order: list[Block]
    """Reverse post-order, in which a block follows all that dominate it."""

    def __init__(self, search: _Search) -> None:
        idom = search.immediate_dominators()
        count = len(idom)
        nodes: list[Block | None] = [None, *search.number]
        self.order = search.postorder[::-1]
        self.idom = {block: nodes[idom[number]] for block, number in search.number.items()}
        size, start, free = [1] * count, [0] * count, [1] * count
        for node in range(count - 1, 0, -1):
            size[idom[node]] += size[node]
        for node in range(1, count):
            start[node] = free[idom[node]]
            free[idom[node]] += size[node]
            free[node] = start[node] + 1
        self._span = {block: (start[n], start[n] + size[n]) for block, n in search.number.items()}

    def dominates(self, a: Block, b: Block) -> bool:
        """A block dominates itself. As in LLVM, every block dominates one that cannot be reached."""
        inner = self._span.get(b)
        if inner is None:
            return True
        outer = self._span.get(a)
        return outer is not None and outer[0] <= inner[0] < outer[1]


class Dominators(_Tree):
    def __init__(self, function: Function) -> None:
        search = _Search(attrgetter("successors"))
        search.run(function.entry)
        super().__init__(search)


class PostDominators(_Tree):
    """Blocks without successors are roots, and so is one block of each region that cannot reach them."""

    def __init__(self, function: Function) -> None:
        search = _Search(function.predecessors().__getitem__)
        for block in function.blocks:
            if not block.successors:
                search.run(block)
        if len(search.number) < len(function.blocks):
            forward = _Search(attrgetter("successors"))
            for block in function.blocks:
                if block not in forward.number:
                    forward.run(block)
            for block in forward.postorder:
                if block not in search.number:
                    search.run(block)
        super().__init__(search)
