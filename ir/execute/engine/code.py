"""Lays a program out as the array of words that handlers run."""

from __future__ import annotations

from array import array
from functools import cache

from loopfuzz.ir.errors import Unsupported
from loopfuzz.ir.execute.engine import handlers, layout
from loopfuzz.ir.execute.engine.jit import Handler, Jit
from loopfuzz.ir.execute.engine.layout import Status
from loopfuzz.ir.semantics.formula import Formula, subexpressions
from loopfuzz.ir.semantics.steps import (
    NO_SLOT,
    Apply,
    Branch,
    Choose,
    Copy,
    Edge,
    Exit,
    Fill,
    Jump,
    Load,
    Node,
    Program,
    Return,
    Step,
    Store,
)

MAX_MOVES = 512


class Code:
    """Raises `Unsupported` for what only the interpreter can run."""

    def __init__(self, program: Program, jit: Jit) -> None:
        if len(program.widths) > layout.FRAME_SLOTS or max(program.widths, default=0) > layout.MAX_BITS:
            raise Unsupported("a function too large or too wide for the JIT engine")
        self._widths = program.widths
        self._words: list[int] = []
        self._handlers: list[tuple[int, Handler]] = []
        self._jumps: list[tuple[int, Node]] = []
        self.stops: dict[int, Step | Exit] = {}  # by word: where the run comes back to Python
        self.marks: list[
            tuple[int, Node, bool]
        ] = []  # the word that a jump sets, its target, if it goes back
        starts = {}
        for node in program.nodes:
            starts[node] = len(self._words)
            self._node(node)
        words = self._words
        for position, target in self._jumps:
            words[position + 1] = starts[target] - position
        addresses = jit.addresses
        missing = [handler for _, handler in self._handlers if handler not in addresses]
        if any(isinstance(part, Formula) and not _is_native(part) for handler in missing for part in handler):
            raise Unsupported("arithmetic that the JIT engine leaves to the interpreter")
        jit.compile(missing)
        for position, handler in self._handlers:
            words[position] = addresses[handler]
        self.words = array("q", words)
        self.address = self.words.buffer_info()[0]

    def _emit(self, handler: Handler, *words: int) -> None:
        self._handlers.append((len(self._words), handler))
        self._words += (0, *words)

    def _node(self, node: Node) -> None:
        emit = self._emit
        for step in node.steps:
            if isinstance(step, Apply):
                emit((handlers.apply, step.formula), *step.operands, step.result)
            elif isinstance(step, Load):
                shape = step.size, step.enabled != NO_SLOT, step.result_tag != NO_SLOT
                emit(
                    (handlers.load, *shape),
                    step.address,
                    step.offset,
                    step.enabled,
                    step.result,
                    step.result_tag,
                )
            elif isinstance(step, Store):
                shape = step.size, step.enabled != NO_SLOT, step.value_tag != NO_SLOT
                emit(
                    (handlers.store, *shape),
                    step.address,
                    step.offset,
                    step.enabled,
                    step.value,
                    step.value_tag,
                )
            elif isinstance(step, Choose):
                emit((handlers.choose, step.choice, self._widths[step.result]), step.operand, step.result)
            elif isinstance(step, Fill):
                emit((handlers.block, False), step.address, step.size, step.byte)
            elif isinstance(step, Copy):
                emit((handlers.block, True), step.address, step.size, step.from_address)
            else:
                self._stop(step, Status.ASSISTED)
        exit = node.exit
        if isinstance(exit, Branch):
            position = len(self._words)
            emit((handlers.branch,), exit.condition, 0)
            self._edge(node, exit.if_true)
            self._words[position + 2] = len(self._words) - position
            self._edge(node, exit.if_false)
        elif isinstance(exit, Jump):
            self._edge(node, exit.edge)
        else:
            self._stop(exit, Status.RETURN if isinstance(exit, Return) else Status.UB)

    def _stop(self, at: Step | Exit, status: Status) -> None:
        self.stops[len(self._words)] = at
        self._emit((handlers.stop, status))

    def _edge(self, node: Node, edge: Edge) -> None:
        moves, target, position = edge.moves, edge.target, len(self._words)
        if len(moves) > MAX_MOVES:
            raise Unsupported("too many phis for the JIT engine")
        self._jumps.append((position, target))
        back = target.index <= node.index
        if back or (target.loop and target.loop.header is target):
            self.marks.append((position + 3, target, back))
        wide = any(self._widths[slot] > 64 for slot, _ in moves)
        slots = [slot for move in moves for slot in move]
        self._emit((handlers.jump, len(moves), wide), 0, len(target.steps) + 1, 0, *slots)


@cache
def _is_native(formula: Formula) -> bool:
    """Whether its code needs no routine that the process may lack."""
    roots = [formula.poison, *filter(None, [formula.value])]
    return all(
        {expr.bits, expr.args[0].bits} <= {*range(1, 65)}
        and all(getattr(part, "bits", 32) >= 32 for part in expr.detail)
        for expr in subexpressions(roots)
        if expr.op == "float" and isinstance(expr.detail, tuple)
    )
