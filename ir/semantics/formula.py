"""The small language in which the meaning of each scalar operation is written.

A definition runs once for each set of parameters and leaves a `Formula`. The interpreter turns that into
Python, the JIT engine into LLVM IR and the prover into terms; none of them knows an opcode of LLVM.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Concatenate, ParamSpec, cast


@dataclass(frozen=True, eq=False, slots=True)
class Expr:
    """A bit vector; a condition is one bit wide. Equal expressions are identical.

    | `op` | `args` | `detail` | |
    |---|---|---|---|
    | `const` | | the value | |
    | `operand`, `poison` | | its position | an operand's bits; whether it is poison |
    | `add sub mul and or xor` | a, b | | wrapping |
    | `udiv sdiv urem srem` | a, b | | evaluated only once the formula's checks have passed |
    | `shl lshr ashr` | a, b | | any value if b is not below the width |
    | `eq ult slt` | a, b | | |
    | `trunc zext sext` | a | | |
    | `select` | c, a, b | | |
    | `overflow` | a, b | `(op, signed)` | whether `add`, `sub` or `mul` wraps; see `widened_overflow` |
    | `float` | ... | `(name, from, to)` | IEEE arithmetic on encodings; see `floats.py` |
    | `inside` | tag, address | | the address is in the tag's object, or one past its end |
    | `accessible` | tag, address, size | `exist`, `read`, `write` | the bytes allow that; true of 0 bytes |
    | `local` | tag | | the tag is that of an `alloca` |
    """

    op: str
    bits: int
    args: tuple[Expr, ...]
    detail: Hashable

    def constant(self, value: Expr | int) -> Expr:
        return const(self.bits, value) if isinstance(value, int) else value

    def binary(self, op: str, other: Expr | int) -> Expr:
        other = self.constant(other)
        assert other.bits == self.bits
        if op in ("and", "or"):
            neutral = const(self.bits, -1 if op == "and" else 0)
            if neutral in (self, other):
                return self if other is neutral else other
        return node(op, self.bits, (self, other))

    def __add__(self, other: Expr | int) -> Expr:
        return self.binary("add", other)

    def __sub__(self, other: Expr | int) -> Expr:
        return self.binary("sub", other)

    def __mul__(self, other: Expr | int) -> Expr:
        return self.binary("mul", other)

    def __and__(self, other: Expr | int) -> Expr:
        return self.binary("and", other)

    def __or__(self, other: Expr | int) -> Expr:
        return self.binary("or", other)

    def __xor__(self, other: Expr | int) -> Expr:
        return self.binary("xor", other)

    def __lshift__(self, other: Expr | int) -> Expr:
        return self.binary("shl", other)

    def __rshift__(self, other: Expr | int) -> Expr:
        return self.binary("lshr", other)

    def __invert__(self) -> Expr:
        return self ^ -1

    def eq(self, other: Expr | int) -> Expr:
        return node("eq", 1, (self, self.constant(other)))

    def ne(self, other: Expr | int) -> Expr:
        return ~self.eq(other)

    def ult(self, other: Expr | int) -> Expr:
        return node("ult", 1, (self, self.constant(other)))

    def ugt(self, other: Expr | int) -> Expr:
        return self.constant(other).ult(self)

    def slt(self, other: Expr | int) -> Expr:
        return node("slt", 1, (self, self.constant(other)))

    @property
    def negative(self) -> Expr:
        return self.slt(0)

    def resize(self, bits: int, signed: bool = False) -> Expr:
        if bits == self.bits:
            return self
        return node("trunc" if bits < self.bits else "sext" if signed else "zext", bits, (self,))

    def fits(self, bits: int, signed: bool) -> Expr:
        """Whether narrowing to `bits` keeps the number."""
        return self.resize(bits).resize(self.bits, signed).eq(self)

    def overflows(self, op: str, other: Expr | int, signed: bool) -> Expr:
        return node("overflow", 1, (self, self.constant(other)), (op, signed))

    def select(self, a: Expr, b: Expr | int) -> Expr:
        return node("select", a.bits, (self, a, a.constant(b)))


@cache
def _interned(op: str, bits: int, args: tuple[Expr, ...], detail: Hashable, /) -> Expr:
    return Expr(op, bits, args, detail)


def node(op: str, bits: int, args: tuple[Expr, ...] = (), detail: Hashable = None) -> Expr:
    return _interned(op, bits, args, detail)


def const(bits: int, value: int) -> Expr:
    return node("const", bits, (), value & ((1 << bits) - 1))


NEVER, ALWAYS = const(1, 0), const(1, 1)


def widened_overflow(expr: Expr) -> Expr:
    """An `overflow` node spelt with the other operators."""
    op, signed = cast("tuple[str, bool]", expr.detail)
    bits = expr.args[0].bits
    a, b = (arg.resize(2 * bits if op == "mul" else bits + 1, signed) for arg in expr.args)
    return ~a.binary(op, b).fits(bits, signed)


def subexpressions(roots: Iterable[Expr], seen: set[Expr] | None = None) -> list[Expr]:
    """Everything below `roots` that is not in `seen`, arguments first; adds it to `seen`."""
    seen = set() if seen is None else seen
    order: list[Expr] = []
    stack = [(root, False) for root in reversed(list(roots))]
    while stack:
        expr, ready = stack.pop()
        if ready:
            order.append(expr)
        elif expr not in seen:
            seen.add(expr)
            stack.append((expr, True))
            stack.extend((arg, False) for arg in reversed(expr.args))
    return order


@dataclass(frozen=True, slots=True)
class Check:
    """If the condition holds, the run ends: in UB if `certain`, else because its meaning is in doubt."""

    condition: Expr
    reason: str
    certain: bool


class Formula:
    """One scalar operation. Evaluate the checks in order, then the rest.

    The bits of a poison operand or result are arbitrary. They reach nothing but the bits of other poison.
    """

    def __init__(self, name: str, parameters: tuple[object, ...]) -> None:
        self.name = name
        self.parameters = parameters
        self.widths: list[int] = []
        self.checks: list[Check] = []
        self.value: Expr | None = None
        self.poison = NEVER
        self.loose = NEVER
        """When this holds, `value` is but one of the results allowed, and `poison` may go either way if
        `relaxed`. Two operations with one formula and equal operands are allowed the same results."""
        self.relaxed = False
        self.settled = NEVER
        """When this holds, all the results that `loose` allows are the same after all."""
        self.placed = NEVER
        """When this holds, the result depends on where objects happen to lie, so a witness cannot rely on it."""
        self.forbids_undef = False
        self.is_floating = False

    def __repr__(self) -> str:
        return f"{self.name}{self.parameters}"

    def lazy_operand(self, bits: int) -> Expr:
        """The next operand, whose poison does not spread by itself."""
        self.widths.append(bits)
        return node("operand", bits, (), len(self.widths) - 1)

    def operand(self, bits: int) -> Expr:
        """The next operand. If it is poison, so is the result."""
        operand = self.lazy_operand(bits)
        self.poison_if(is_poison(operand))
        return operand

    def poison_if(self, condition: Expr) -> None:
        self.poison |= condition

    def loose_if(self, condition: Expr) -> None:
        self.loose |= condition

    def undefined_if(self, condition: Expr, reason: str) -> None:
        self.checks.append(Check(condition, reason, True))

    def doubt_if(self, condition: Expr, reason: str) -> None:
        self.checks.append(Check(condition, reason, False))


def is_poison(operand: Expr) -> Expr:
    assert operand.op == "operand"
    return node("poison", 1, (), operand.detail)


P = ParamSpec("P")


def primitive(define: Callable[Concatenate[Formula, P], Expr | None]) -> Callable[P, Formula]:
    """Make a definition into a function from its parameters to its formula, which is built once."""

    def build(*args: P.args, **kwargs: P.kwargs) -> Formula:
        formula = Formula(define.__name__, args)
        formula.is_floating = define.__module__.endswith(".floats")
        formula.value = define(formula, *args, **kwargs)
        return formula

    return cast("Callable[P, Formula]", cache(build))
