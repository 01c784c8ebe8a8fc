"""The instructions of a vector loop's body."""

from __future__ import annotations

from collections.abc import Iterable

from loopfuzz.ir.builder import Builder
from loopfuzz.ir.instructions import INTEGER_BINARY, NO_FLAGS, NO_METADATA, Instruction, Op
from loopfuzz.ir.module import Block
from loopfuzz.ir.types import I8, I32, VOID, Type, vector_type
from loopfuzz.ir.values import Constant, ConstInt, Poison, Value, const_int, splat
from loopfuzz.passes.editing import replace_uses
from loopfuzz.passes.vectorize.legality import Plan
from loopfuzz.passes.vectorize.schedule import Node

_ADDRESS_OPS = INTEGER_BINARY | {Op.GETELEMENTPTR, Op.TRUNC, Op.ZEXT, Op.SEXT}
_WITH_FLAG_ARGUMENT = frozenset(("abs", "ctlz", "cttz"))
_OVERLOADED_ON_ARGUMENT = frozenset(("scmp", "ucmp", "fptosi.sat", "fptoui.sat"))


class VectorBody:
    """Gives each node a vector, and those that addresses are made of a scalar for the first lane as well."""

    def __init__(self, plan: Plan, width: int, preheader: Block, block: Block) -> None:
        self.plan = plan
        self.width = width
        self.setup = Builder(preheader)
        self.builder = Builder(block)
        self.vectors: dict[Node | Value, Value] = {}
        self.first_lanes: dict[Node, Value] = {}
        self._awaited: dict[Node, Instruction] = {}

    def vector_type(self, type: Type) -> Type:
        return vector_type(type, self.width)

    def vector(self, operand: Node | Value) -> Value:
        """A node that has not been emitted yet gets a stand-in, so the schedule's order is kept as it is."""
        if operand not in self.vectors:
            if isinstance(operand, Node):
                stand_in = Instruction(Op.PHI, self.vector_type(operand.instruction.type))
                self.vectors[operand] = self._awaited[operand] = stand_in
            elif isinstance(operand, Constant):
                self.vectors[operand] = splat(self.vector_type(operand.type), operand)
            else:
                self.vectors[operand] = self.setup.broadcast(operand, self.width, "splat")
        return self.vectors[operand]

    def first_lane(self, operand: Node | Value) -> Value:
        if not isinstance(operand, Node):
            return operand
        if operand not in self.first_lanes:
            self.first_lanes[operand] = self.builder.extract_element(self.vector(operand), 0)
        return self.first_lanes[operand]

    def emit(self, roots: Iterable[Node]) -> None:
        """Emit the stores and whatever they and the roots need. The phis have their values already."""
        order = [node for node in self.plan.order if not node.is_phi]
        widened, scalar = self._demands(
            [*roots, *(node for node in order if node.instruction.op is Op.STORE)]
        )
        reassociated = {link for reduction in self.plan.reductions for link in reduction.chain}
        for node in order:
            if node in scalar:
                twin = node.instruction.copy([self.first_lane(operand) for operand in node.operands])
                self.first_lanes[node] = self.builder.add(twin)
            if node in widened:
                made = self.vectors[node] = self._widen(node)
                if node.instruction in reassociated:
                    made.flags = NO_FLAGS
                if node in self._awaited:
                    replace_uses(self._awaited.pop(node), made)

    def _demands(self, roots: list[Node]) -> tuple[set[Node], set[Node]]:
        """Which nodes are needed as vectors, and which as scalars."""
        widened: set[Node] = set()
        scalar: set[Node] = set()
        work: list[tuple[Node | Value, bool]] = [(root, False) for root in roots]
        while work:
            node, is_address = work.pop()
            if not isinstance(node, Node) or node.is_phi:
                continue
            op = node.instruction.op
            as_scalar = is_address and op in _ADDRESS_OPS
            needed = scalar if as_scalar else widened
            if node not in needed:
                needed.add(node)
                address = len(node.operands) - 1 if op in (Op.LOAD, Op.STORE) else -1
                work += [(operand, as_scalar or n == address) for n, operand in enumerate(node.operands)]
        return widened, scalar

    def _widen(self, node: Node) -> Instruction:
        instruction = node.instruction
        if node.is_splice:
            old, new = map(self.vector, node.operands)
            lanes = range(self.width - 1, 2 * self.width - 1)
            return self.builder.shuffle(old, new, lanes, f"{instruction.name}.splice".lstrip(".0123456789"))
        if instruction.op in (Op.LOAD, Op.STORE):
            return self._access(node)
        if instruction.op is Op.CALL:
            return self._call(node)
        operands = [
            operand
            if n and instruction.op is Op.GETELEMENTPTR and isinstance(operand, ConstInt)
            else self.vector(operand)
            for n, operand in enumerate(node.operands)
        ]
        twin = instruction.copy(operands, self.vector_type(instruction.type))
        twin.metadata = NO_METADATA
        return self.builder.add(twin)

    def _call(self, node: Node) -> Instruction:
        call, name = node.instruction, node.instruction.intrinsic
        type, arguments = (
            self.vector_type(call.type),
            [self.vector(operand) for operand in node.operands[:-1]],
        )
        if name in _WITH_FLAG_ARGUMENT:
            arguments[1] = call.operands[1]
        overloads = (type, arguments[0].type) if name in _OVERLOADED_ON_ARGUMENT else (type,)
        twin = self.builder.intrinsic(name, type, arguments, overloads, call.name)
        twin.flags = call.flags
        return twin

    def _access(self, node: Node) -> Instruction:
        access, builder = node.instruction, self.builder
        stored = None if access.type is not VOID else self.vector(node.operands[0])
        lane_type = stored.type.scalar if stored else access.type
        layout = builder.block.function.module.layout
        pointer, align = self.first_lane(node.operands[-1]), access.align or layout.alignment(lane_type)
        descending = access in self.plan.descending
        if descending:
            pointer = builder.gep(
                I8, pointer, [const_int(I32, (1 - self.width) * layout.store_size(lane_type))]
            )
        if stored:
            return builder.store(self._reversed(stored) if descending else stored, pointer, align)
        loaded = builder.load(self.vector_type(lane_type), pointer, align, access.name)
        return self._reversed(loaded) if descending else loaded

    def _reversed(self, vector: Value) -> Instruction:
        return self.builder.shuffle(vector, Poison(vector.type), reversed(range(self.width)), "reversed")
