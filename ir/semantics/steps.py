"""A function lowered to steps on scalar slots: what the interpreter, the JIT engine and the prover all run.

A slot holds bits, and whether they are poison. Each is written by one step, or by the edges into one node, or
is an argument, a constant or the address of a global. Vectors and aggregates are lists of slots.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from loopfuzz.ir.instructions import Instruction
from loopfuzz.ir.module import Block, Function
from loopfuzz.ir.semantics.aliasing import Claims
from loopfuzz.ir.semantics.formula import Formula
from loopfuzz.ir.semantics.origins import Origin
from loopfuzz.ir.types import Type
from loopfuzz.ir.values import Value

NO_SLOT = -1


@dataclass(slots=True, eq=False)
class Apply:
    at: Instruction
    formula: Formula
    operands: tuple[int, ...]
    result: int
    """`NO_SLOT` if the formula only checks."""


@dataclass(slots=True, eq=False)
class Access(Apply):
    """The check that comes before the steps that touch memory. The first operands are tag and address."""

    size: int
    """A slot."""
    write: bool
    claims: Claims | None


class Choice(Enum):
    FREEZE = auto()
    """The operand if it is well defined; otherwise any one value."""
    UNDEF = auto()
    """Any value, which each use of it, and of what is computed from it, may see differently."""
    WIDENABLE = auto()
    """True or false: a widenable condition, or whether a guard whose condition holds lets the run go on."""


@dataclass(slots=True, eq=False)
class Choose:
    at: Instruction
    choice: Choice
    operand: int
    result: int


@dataclass(slots=True, eq=False)
class Load:
    """Reads `size` bytes at `address + offset`, lowest first; poison if any is. Cannot fail.

    If `enabled` is a slot that holds false, nothing is read and the result is arbitrary.
    """

    at: Instruction
    tag: int
    address: int
    offset: int
    size: int
    enabled: int
    result: int
    result_tag: int
    """For a pointer, the slot that takes the tag of the first byte."""
    type: Type
    """What the function takes the bytes for: a hint for choosing inputs."""


@dataclass(slots=True, eq=False)
class Store:
    """The counterpart of `Load`. The bytes take the tag in `value_tag`, or `ANY` if that is `NO_SLOT`."""

    at: Instruction
    tag: int
    address: int
    offset: int
    size: int
    enabled: int
    value: int
    value_tag: int


@dataclass(slots=True, eq=False)
class Fill:
    """`memset`. All fields are slots."""

    at: Instruction
    tag: int
    address: int
    size: int
    byte: int


@dataclass(slots=True, eq=False)
class Copy:
    """`memmove`, tags and poison included. All fields are slots."""

    at: Instruction
    tag: int
    address: int
    size: int
    from_tag: int
    from_address: int


@dataclass(slots=True, eq=False)
class Allocate:
    """Makes the object of a local origin, filled as by `Lifetime`. Runs at most once."""

    at: Instruction
    origin: int
    size: int
    """A slot."""
    align: int
    alive: bool
    result: int


@dataclass(slots=True, eq=False)
class Lifetime:
    """Fills a local object with undef, or with poison if it is not alive: then it can be read, but not written."""

    at: Instruction
    origin: int
    alive: bool


@dataclass(frozen=True, slots=True)
class Lane:
    """A scalar that crosses the function's boundary."""

    slot: int
    type: Type
    tag: int = NO_SLOT


@dataclass(frozen=True, slots=True)
class Effects:
    """What a callee may do. It reaches globals, arguments' objects, and locals whose address has escaped."""

    observable: bool = True
    """It is an event: source and target must make the same ones, in order. A call that is not writes nothing:
    what it gives, and whether it comes back, depend on its arguments and on what it reads."""
    reads_arguments: bool = False
    writes_arguments: bool = False
    reads_others: bool = False
    writes_others: bool = False
    reads_hidden: bool = False
    """It reads state that only events change."""
    may_hang: bool = False
    may_unwind: bool = False
    never_returns: bool = False
    speculatable: bool = False
    """Otherwise it may have UB, so the target may make the call only where the source does."""


@dataclass(slots=True, eq=False)
class Call:
    """A call to an unknown function, or another event, such as a volatile access.

    Results are arbitrary, and may be poison; a pointer among them has the tag `ANY`.
    """

    at: Instruction
    callee: str
    effects: Effects
    arguments: tuple[Lane, ...]
    results: tuple[Lane, ...] = ()
    promises: frozenset[str] = frozenset()
    """Attributes that limit the callee. The target's must be among those of the source's matching call."""
    usual: tuple[int, ...] = ()
    """Slots with the results that a witness uses: for a volatile load, what memory holds."""
    unsure: str = ""
    """If set, LLVM may know more of this call than we do, so a run that makes it is no witness."""


Step = Apply | Choose | Load | Store | Fill | Copy | Allocate | Lifetime | Call


@dataclass(slots=True, eq=False)
class Edge:
    target: Node
    moves: list[tuple[int, int]] = field(default_factory=list)
    """Pairs of slots, to and from. All are read before any is written."""


@dataclass(slots=True, eq=False)
class Jump:
    at: Instruction
    edge: Edge


@dataclass(slots=True, eq=False)
class Branch:
    """UB if the condition is poison or undef."""

    at: Instruction
    condition: int
    if_true: Edge
    if_false: Edge


@dataclass(slots=True, eq=False)
class Return:
    """The end of a run: its lanes and the memory outside locals are what it shows."""

    at: Instruction
    lanes: tuple[Lane, ...]
    deoptimizes: bool = False
    """It matches only another that does, with lanes of the same types."""


@dataclass(slots=True, eq=False)
class Undefined:
    at: Instruction
    reason: str


Exit = Jump | Branch | Return | Undefined


@dataclass(slots=True, eq=False)
class Loop:
    """A natural loop. Irreducible cycles are not loops; `Edge.target.index` still shows them."""

    name: str
    header: Node
    parent: Loop | None
    must_progress: bool
    """Staying in it for ever with no event is UB."""


class Node:
    """Steps that run one after another. A block of the function becomes one node or several."""

    __slots__ = ("block", "exit", "index", "loop", "name", "steps")
    exit: Exit
    index: int
    """Its place in `Program.nodes`. An edge that does not lead to a higher index closes a cycle."""

    def __init__(self, name: str, loop: Loop | None, block: Block | None = None) -> None:
        self.name = name
        self.block = block  # set if the node starts one
        self.loop = loop  # the innermost one that holds its block
        self.steps: list[Step] = []

    @property
    def edges(self) -> tuple[Edge, ...]:
        exit = self.exit
        if isinstance(exit, Branch):
            return exit.if_true, exit.if_false
        return (exit.edge,) if isinstance(exit, Jump) else ()


@dataclass(frozen=True, slots=True)
class Unmodelled:
    """An annotation whose meaning no step carries."""

    what: str
    may_hide_ub: bool
    """A run that we find defined may break it, so with it in the source there is no witness."""
    inherited: bool
    """It speaks of the function as a whole, so the target may repeat it if the source has it."""
    binding: bool
    """It does more than take behaviours away, so a target that drops it is not thereby right."""


@dataclass(slots=True, eq=False)
class Program:
    function: Function
    origins: list[Origin]
    pointer_bits: int
    nodes: list[Node] = field(default_factory=list)
    """The reachable ones, the entry first."""
    loops: list[Loop] = field(default_factory=list)
    """Outermost first."""
    widths: list[int] = field(default_factory=list)
    """Of each slot, in bits."""
    constants: dict[int, int | None] = field(default_factory=dict)
    """By slot; None is poison."""
    addresses: dict[int, int] = field(default_factory=dict)
    """The slots that hold the address of a global, each with its origin."""
    arguments: list[Lane] = field(default_factory=list)
    """The tag of a pointer among them is a constant."""
    values: dict[Value, list[int]] = field(default_factory=dict)
    """The slots of each argument and instruction, to name them by."""
    tags: dict[int, int] = field(default_factory=dict)
    """For each slot that holds the address of a pointer, the slot of its tag."""
    must_progress: bool = False
    """Running for ever with no event is UB."""
    will_return: bool = False
    """Running for ever is UB, and so is a call that hangs."""
    no_unwind: bool = False
    """A call that unwinds is UB."""
    scalable: bool = False
    """The steps hold for one value of vscale only."""
    unmodelled: set[Unmodelled] = field(default_factory=set)

    def steps(self) -> Iterator[Step]:
        """Those of every node, in order."""
        return (step for node in self.nodes for step in node.steps)


def reads(step: Step) -> tuple[int, ...]:
    """The slots that a step reads."""
    slots: tuple[int, ...]
    match step:
        case Apply():
            return step.operands
        case Choose():
            slots = (step.operand,)
        case Load():
            slots = step.tag, step.address, step.enabled
        case Store():
            slots = step.tag, step.address, step.enabled, step.value, step.value_tag
        case Fill():
            slots = step.tag, step.address, step.size, step.byte
        case Copy():
            slots = step.tag, step.address, step.size, step.from_tag, step.from_address
        case Allocate():
            slots = (step.size,)
        case Lifetime():
            slots = ()
        case Call():
            slots = (*(slot for lane in step.arguments for slot in (lane.slot, lane.tag)), *step.usual)
    return tuple(slot for slot in slots if slot != NO_SLOT)


def writes(step: Step) -> tuple[int, ...]:
    """The slots that a step writes."""
    if isinstance(step, Apply | Choose | Allocate):
        return () if step.result == NO_SLOT else (step.result,)
    if isinstance(step, Load):
        return (step.result,) if step.result_tag == NO_SLOT else (step.result, step.result_tag)
    return tuple(lane.slot for lane in step.results) if isinstance(step, Call) else ()
