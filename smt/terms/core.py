"""The term itself, its table, and the terms that have no structure: constants, variables, applications."""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterable, Iterator
from itertools import count
from operator import attrgetter
from typing import Any

# What a term depends on, as bits of `Term.taint`.
LOADED = 1
"""Memory or the result of a call."""
UNDEF = 2
"""A variable that each use of the term may see differently."""
OPEN = 4
"""A choice that the source is free to make once the input and the target's choices are fixed."""
FROZEN = 8
"""An open choice that is made once, unlike undef."""
FLEETING = 16
"""A variable whose name may stand for something else in the next run, so that no fact may mention it."""
SHORTHAND = 32
"""A `shorthand` term."""
OPAQUE = 64
"""The log of memory, whose terms are not among the arguments, so that substitution misses them."""


class Term:
    """A bit vector; a condition is one bit wide. Terms of equal structure are identical.

    Only the builders of this package make terms, as they keep the normal form.

    | `op` | `args` | `detail` | |
    |---|---|---|---|
    | `const` | | | `value` is set |
    | `var` | | name, taint | |
    | `apply` | any | name, taint | an uninterpreted function |
    | `shorthand` | any | a `Definition` | stands for a larger term, which is built only if needed |
    | `plus` | x | c | x + c; x is no `plus` |
    | `sum` | atoms | coefficients | |
    | `mul and or xor umin umax smin smax` | two or more | | sorted by `id`; a constant comes first |
    | `udiv sdiv urem srem shl lshr ashr` | a, b | | as in SMT-LIB |
    | `extract` | x | the lowest bit | |
    | `zext sext` | x | | |
    | `not` | c | | |
    | `all` | conditions | | a conjunction; a disjunction is the `not` of one |
    | `ite` | c, a, b | | |
    | `within` | x | `Ranges` | |
    | `ult` | a, b | | |
    | `overflow` | a, b | op, signed | |
    | `inside` | address, low, high | | low <= address <= high, and the two bound a possible object |
    | `float` | operands | name, from, to | as in formulas |
    """

    __slots__ = ("args", "bits", "depth", "detail", "id", "negation", "op", "taint", "value")

    def __init__(self, op: str, bits: int, args: tuple[Term, ...], detail: Any, taint: int = 0) -> None:
        self.op = op
        self.bits = bits
        self.args = args
        self.detail = detail
        self.value: int | None = None
        self.negation: Term | None = None
        self.id = next(_ids)
        depth = 0
        for arg in args:
            taint |= arg.taint
            if arg.depth > depth:
                depth = arg.depth
        self.taint: int = taint
        self.depth: int = depth + 1

    def __repr__(self) -> str:
        return self.sketch(5)

    def sketch(self, depth: int) -> str:
        if self.value is not None:
            return str(signed(self.value, self.bits) if self.bits > 1 else bool(self.value))
        if self.op == "var":
            return str(self.detail[0])
        if not depth:
            return f"#{self.id}"
        detail = self.detail[0] if self.op == "apply" else self.detail
        parts = [arg.sketch(depth - 1) for arg in self.args] + ([] if detail is None else [f"[{detail}]"])
        return f"({self.op} {' '.join(parts)})"


class Definition:
    """What a `shorthand` stands for. Shorthands with equal definitions and arguments are one term."""

    taint = 0

    def over(self, bits: int, args: tuple[Term, ...]) -> Term:
        return node("shorthand", bits, args, self, self.taint | SHORTHAND)

    def expand(self, term: Term, knowledge: Any) -> Term:
        """The term spelt out, by one level. It may rely on `knowledge`, the `Facts` of the moment."""
        raise NotImplementedError


_ids = count()
_terms: dict[Hashable, Term] = {}
_constants: dict[tuple[int, int], Term] = {}
_lasting: dict[tuple[int, int], Term] = {}
_caches: list[dict[Any, Any]] = [_terms]

by_id = attrgetter("id")


def new_cache() -> dict[Any, Any]:
    """A table that `forget` empties."""
    _caches.append({})
    return _caches[-1]


def forget() -> None:
    """Drop all terms but lasting constants. None made before may be used again."""
    for cache in _caches:
        cache.clear()
    _constants.clear()
    _constants.update(_lasting)


def population() -> int:
    return len(_terms)


def node(op: str, bits: int, args: tuple[Term, ...], detail: Hashable = None, taint: int = 0) -> Term:
    key = op, bits, args, detail
    term = _terms.get(key)
    if term is None:
        term = _terms[key] = Term(op, bits, args, detail, taint)
    return term


def const(bits: int, value: int) -> Term:
    key = bits, value & (1 << bits) - 1
    term = _constants.get(key)
    if term is None:
        term = _constants[key] = Term("const", bits, (), None)
        term.value = key[1]
    return term


def lasting(bits: int, value: int) -> Term:
    """A constant that outlives `forget`."""
    term = _lasting[bits, value & (1 << bits) - 1] = const(bits, value)
    return term


def var(name: str, bits: int, taint: int = 0) -> Term:
    return node("var", bits, (), (name, taint), taint)


def apply(name: str, bits: int, args: tuple[Term, ...], taint: int = 0) -> Term:
    return node("apply", bits, args, (name, taint), taint) if args else var(name, bits, taint)


FALSE, TRUE = lasting(1, 0), lasting(1, 1)
FALSE.negation, TRUE.negation = TRUE, FALSE


def signed(value: int, bits: int) -> int:
    return value - (value >> bits - 1 << bits)


def below(roots: Iterable[Term], done: Container[Term] = (), taint: int = 0) -> list[Term]:
    """The roots and all under them, arguments first, short of terms that are `done` or lack all of `taint`."""
    found: set[Term] = set()
    stack = list(roots)
    while stack:
        term = stack.pop()
        if term not in found and term not in done and (not taint or term.taint & taint):
            found.add(term)
            stack += term.args
    return sorted(found, key=by_id)


def variables(roots: Iterable[Term], taint: int = 0) -> Iterator[Term]:
    return (term for term in below(roots, taint=taint) if term.op == "var")
