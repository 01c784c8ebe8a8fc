"""A program under construction: its features, its position, and the values at hand."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from loopfuzz.fuzz.generate.choices import Choices, Source, Table
from loopfuzz.fuzz.generate.config import Config
from loopfuzz.fuzz.generate.constants import Constants
from loopfuzz.fuzz.generate.scope import Edge, Loop, Scope, Variable
from loopfuzz.ir.builder import Builder
from loopfuzz.ir.instructions import NO_FLAGS, Flag, Op
from loopfuzz.ir.metadata import Node
from loopfuzz.ir.module import Block, Function
from loopfuzz.ir.types import DOUBLE, FLOAT, I1, FloatType, IntType, Type, VectorType, int_type, vector_type
from loopfuzz.ir.values import NO_ATTRIBUTES, Argument, Attributes, Value

if TYPE_CHECKING:
    from loopfuzz.fuzz.generate.arrays import Array
    from loopfuzz.fuzz.generate.shapes import Shape

Maker = Callable[["Program", Type], Value]
Statement = Callable[["Program"], object]

# The flags that each opcode can have, with the first release of LLVM that reads them there.
_NO_WRAP = ((Flag.NSW, 0), (Flag.NUW, 0))
POISON_FLAGS: dict[Op, tuple[tuple[Flag, int], ...]] = {
    **dict.fromkeys((Op.ADD, Op.SUB, Op.MUL, Op.SHL), _NO_WRAP),
    **dict.fromkeys((Op.UDIV, Op.SDIV, Op.LSHR, Op.ASHR), ((Flag.EXACT, 0),)),
    Op.OR: ((Flag.DISJOINT, 18),),
    Op.ZEXT: ((Flag.NNEG, 18),),
    Op.UITOFP: ((Flag.NNEG, 19),),
    Op.TRUNC: ((Flag.NSW, 19), (Flag.NUW, 19)),
    Op.ICMP: ((Flag.SAMESIGN, 20),),
}
_NOUNDEF: Attributes = {"noundef": ""}


class Grammar(NamedTuple):
    """What one program is made from."""

    statements: Table[Statement]
    leaves: Table[Maker]
    integers: Table[Maker]
    conditions: Table[Maker]
    floats: Table[Maker]
    vectors: Table[Maker]


class Program(Choices):
    grammar: Grammar

    def __init__(
        self, source: Source, on: Config, release: int, function: Function, builder: Builder
    ) -> None:
        super().__init__(source)
        self.on = on
        self.release = release
        self.function = function
        self.build = builder
        self.scope = Scope()
        self.constants = Constants(self, on)
        self.constant = self.constants.of
        self.depth = 0  # of the expression being built
        self.branch_depth = 0
        self.loop_count = 0
        self.expression_count = 0
        self.hidden: set[Value] = set()  # values that the expression being built must not use
        self.arguments: dict[tuple[str, Type], list[Argument]] = {}  # by role and type
        self.arrays: list[Array] = []
        self.result_cells: Array | None = None
        self.tbaa: dict[Type, Node] = {}
        self.shapes: dict[int, Shape] = {}  # of the latest loop at each depth
        self.reductions: list[tuple[Variable, Callable[[Program, Value], Value]]] = []
        self.group_size = self.pick(on.group_sizes) if on.group else 1
        self._choose_types()

    def _choose_types(self) -> None:
        on = self.on
        count = 1 + self.repeats(on.more_widths, 2)
        self.integers: list[IntType] = [int_type(self.pick(on.widths)) for _ in range(count)]
        if self.chance(on.odd_width):
            self.integers.append(int_type(self.pick((3, 4, 7, 12, 24, 33, 48))))
        self.floats: list[FloatType] = [self.pick((FLOAT, DOUBLE))] if on.floats else []
        self.vectors: list[VectorType] = []
        if on.vectors:
            self.vectors.append(vector_type(self.integers[0], self.pick(on.lanes)))
        self.types: list[Type] = [*self.integers, *self.floats, *self.vectors * 2]

    @property
    def loop(self) -> Loop:
        assert self.scope.loop
        return self.scope.loop

    # Values.

    def fresh(self, type: Type) -> Value:
        """A new expression."""
        self.expression_count += 1
        if self.expression_count > self.on.expressions and self.depth:
            return self.argument(type)
        grammar = self.grammar
        if isinstance(type, IntType):
            makers = grammar.conditions if type is I1 else grammar.integers
        else:
            makers = grammar.floats if isinstance(type, FloatType) else grammar.vectors
        self.depth += 1
        value = self.weighted(makers)(self, type)
        self.depth -= 1
        return self.define(value)

    def value(self, type: Type) -> Value:
        """A new expression or a leaf."""
        if self.depth < self.on.depth and self.chance(self.on.compound):
            return self.fresh(type)
        return self.leaf(type)

    def operand(self, type: Type) -> Value:
        """A value or a constant."""
        return self.constant(type) if self.chance(self.on.constant) else self.value(type)

    def operands(self, type: Type) -> tuple[Value, Value]:
        """A value and an operand. They are seldom the same, since most such pairs fold away."""
        a, b = self.value(type), self.operand(type)
        if a is b and self.chance(0.9):
            b = self.weighted(self.grammar.leaves)(self, type)
        return a, b

    def leaf(self, type: Type) -> Value:
        scope = self.scope
        for value in scope.unused:
            if value.type is type and value not in self.hidden and self.chance(0.7):
                scope.unused.remove(value)
                return value
        if type in scope.values and self.chance(self.on.reuse):
            value = self.recent(scope.values[type])
            if value not in self.hidden:
                return value
        return self.weighted(self.grammar.leaves)(self, type)

    def condition(self) -> Value:
        known = self.scope.values.get(I1)
        if known and self.chance(0.25) and (value := self.recent(known)) not in self.hidden:
            return value
        return self.fresh(I1)

    def invariant(self, type: Type, loop: Loop | None = None) -> Value:
        """A value from before a loop, by default the current one."""
        loop = loop or self.scope.loop
        known = (loop.outside if loop else self.scope).values.get(type)
        if known and self.chance(0.4):
            return self.recent(known)
        return self.constant(type) if self.chance(self.on.constant) else self.argument(type)

    def define(self, value: Value) -> Value:
        """Offer a value to the code that follows."""
        values = self.scope.values
        values[value.type] = (*values.get(value.type, ()), value)
        return value

    def argument(self, type: Type, first: int = 0, last: int | None = None) -> Argument:
        """A data argument: any of its type, or one in a range of positions."""
        return self._argument(type, "x", self.on.arguments if last is None else last + 1, first)

    def size(self, type: Type, role: str = "n") -> Argument:
        """An argument that decides how long loops run. One in two roles would often leave them no iteration."""
        return self._argument(type, role, 2)

    def _argument(self, type: Type, name: str, most: int, first: int = 0) -> Argument:
        known = self.arguments.setdefault((name, type), [])
        choice = self.between(min(first, len(known)), min(len(known), most - 1))
        if choice == len(known):
            known.append(
                self.add_argument(type, name, _NOUNDEF if self.chance(self.on.noundef) else NO_ATTRIBUTES)
            )
        return known[choice]

    def add_argument(self, type: Type, name: str, attributes: Attributes) -> Argument:
        arguments = self.function.arguments
        if any(argument.name == name for argument in arguments):
            name += str(len(arguments))
        arguments.append(Argument(type, name, attributes))
        return arguments[-1]

    def flags(self, op: Op, rate: float | None = None) -> frozenset[Flag]:
        rate = self.on.flags if rate is None else rate
        if not rate or op not in POISON_FLAGS:
            return NO_FLAGS
        return frozenset([f for f, since in POISON_FLAGS[op] if since <= self.release and self.chance(rate)])

    def binary(self, op: Op, a: Value, b: Value) -> Value:
        return self.build.binary(op, a, b, "", self.flags(op))

    # Control flow.

    def block(self, name: str) -> Block:
        """A block that takes its place in the function when it is entered."""
        return Block(self.function, name)

    def enter(self, block: Block) -> None:
        self.function.blocks.append(block)
        self.build.move_to(block)

    def edge(self) -> Edge:
        """The present point, as the source of a branch."""
        return Edge(self.build.block, self.scope.fork())

    def at_end_of(self, block: Block) -> Builder:
        """A builder for the present block, or for one that dominates it."""
        return self.build if block is self.build.block else Builder(block.terminator)

    def merge(
        self, edges: Sequence[Edge], values: Sequence[Value], name: str = "", always: bool = False
    ) -> Value:
        """In the block that the edges reach, the value that came along each."""
        if not always and all(value is values[0] for value in values):
            return values[0]
        return self.build.phi(values[0].type, zip(values, [edge.block for edge in edges], strict=True), name)

    def merge_variables(
        self, edges: Sequence[Edge], variables: Iterable[Variable], always: bool = False
    ) -> None:
        for variable in variables:
            values = [edge.scope.read(variable) for edge in edges]
            self.scope.assigned[variable] = self.merge(edges, values, variable.name, always)

    def join(self, block: Block, edges: Sequence[Edge], scope: Scope) -> None:
        """Go on in a block of the same loop, reached by these edges, with the values of `scope`."""
        self.enter(block)
        self.scope = scope
        self.merge_variables(edges, {v: None for edge in edges for v in edge.scope.assigned})

    def current(self, variable: Variable) -> Value:
        """The value of a variable that the caller goes on to assign."""
        self.loop.carry(variable)
        return self.scope.read(variable)

    def statement(self) -> None:
        self.weighted(self.grammar.statements)(self)
