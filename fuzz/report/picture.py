"""Where the boxes and arrows of a control-flow picture go.

Blocks stand in one column in reverse post-order. An edge to the next block is straight; other forward edges
pass on the right and back edges on the left, the shorter ones innermost.
"""

from __future__ import annotations

from dataclasses import dataclass

from loopfuzz.ir.analysis.dominators import Dominators
from loopfuzz.ir.module import Function
from loopfuzz.ir.verify import verify

_WIDTH, _HEIGHT, _PITCH, _LANE, _MARGIN = 150, 26, 48, 12, 8


@dataclass(frozen=True, slots=True)
class Box:
    x: int
    y: int
    name: str
    marked: bool
    width: int = _WIDTH
    height: int = _HEIGHT


@dataclass(frozen=True, slots=True)
class Arrow:
    path: str
    broken: bool = False
    """It leads from a definition to a use that it does not dominate."""


@dataclass(frozen=True, slots=True)
class Picture:
    left: int
    width: int
    height: int
    boxes: list[Box]
    arrows: list[Arrow]


def draw(function: Function) -> Picture:
    blocks = list(dict.fromkeys([*Dominators(function).order, *function.blocks]))
    row = {block: index for index, block in enumerate(blocks)}
    edges = sorted({(row[block], row[successor]) for block in blocks for successor in block.successors})
    broken = [
        (row[p.definition.block], row[p.use.block]) for p in verify(function) if p.definition and p.use
    ][:1]
    back = _lanes([(start, end) for start, end in edges if end <= start])
    forward = _lanes([(start, end) for start, end in edges if end > start + 1])
    outermost = max(forward.values(), default=0) + 2 * len(broken)
    arrows = [Arrow(f"M{_WIDTH // 2} {_top(a) + _HEIGHT} V{_top(b)}") for a, b in edges if b == a + 1]
    arrows += [Arrow(_detour(edge, 0, -lane * _LANE)) for edge, lane in back.items()]
    arrows += [Arrow(_detour(edge, _WIDTH, lane * _LANE)) for edge, lane in forward.items()]
    arrows += [Arrow(_detour(edge, _WIDTH, outermost * _LANE, 10), broken=True) for edge in broken]
    boxes = [Box(0, _top(index), block.name, any(index in e for e in broken)) for block, index in row.items()]
    left = -(max(back.values(), default=0) + 1) * _LANE - _MARGIN
    width = _WIDTH + (outermost + 1) * _LANE + _MARGIN - left
    return Picture(left, width, _top(len(blocks) - 1) + _HEIGHT + _MARGIN, boxes, arrows)


def _top(row: int) -> int:
    return _MARGIN + row * _PITCH


def _lanes(edges: list[tuple[int, int]]) -> dict[tuple[int, int], int]:
    """For each edge, the innermost lane that no shorter edge beside it has taken."""
    lanes: dict[tuple[int, int], int] = {}
    for edge in sorted(edges, key=lambda edge: abs(edge[0] - edge[1])):
        taken = {lane for other, lane in lanes.items() if min(other) <= max(edge) and min(edge) <= max(other)}
        lanes[edge] = min(set(range(1, len(taken) + 2)) - taken)
    return lanes


def _detour(edge: tuple[int, int], side: int, reach: int, spread: int = 5) -> str:
    start, end = (_top(row) + _HEIGHT // 2 for row in edge)
    return (
        f"M{side} {start + spread} h{reach + (_LANE if reach > 0 else -_LANE) // 2} V{end - spread} H{side}"
    )
