"""Turns a formula, once, into a Python function that builds its terms."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, cast

from loopfuzz.ir.semantics.formula import ALWAYS, NEVER, Expr, Formula, subexpressions
from loopfuzz.smt.terms import bitwise, choice, compare, linear, logic
from loopfuzz.smt.terms.core import FALSE, Definition, Term, apply, lasting, var
from loopfuzz.smt.terms.rewrite import commuted, floating

Value = tuple[Term, Term]
"""What a slot holds: bits, and whether they are poison."""

Builder = Callable[..., tuple[Term, ...]]
"""Takes the objects, then a `Value` for each operand."""

_CALLS: dict[str, Callable[..., Term]] = {
    "add": linear.add,
    "sub": linear.subtract,
    "mul": linear.multiply,
    "eq": compare.equal,
    "ult": compare.less,
    "slt": compare.signed_less,
    "select": choice.ite,
    **{op: partial(bitwise.divide, op) for op in ("udiv", "sdiv", "urem", "srem")},
    **{op: partial(bitwise.shift, op) for op in ("shl", "lshr", "ashr")},
}
_CONDITIONS: dict[str, Callable[..., Term]] = {"and": logic.both, "or": logic.either}
_RESIZES = {"trunc": bitwise.resize, "zext": bitwise.zero_extend, "sext": bitwise.sign_extend}


def _spelt(expr: Expr, args: list[str]) -> tuple[object, str]:
    """A helper, and the Python for a node, in which `{}` stands for the helper."""
    op, listed = expr.op, ", ".join(args)
    detail = cast("Any", expr.detail)
    if op == "const":
        return lasting(expr.bits, detail), "{}"
    if op in ("operand", "poison"):
        return None, f"o{detail}[{int(op == 'poison')}]"
    if op in ("inside", "accessible", "local"):
        return detail, f"objects.{op}({listed}{', {}' if detail else ''})"
    if op in _RESIZES:
        return _RESIZES[op], f"{{}}({listed}, {expr.bits})"
    if op == "overflow":
        return partial(compare.overflow, *detail), f"{{}}({listed})"
    if op == "float":
        return partial(floating, detail, expr.bits), f"{{}}({listed})"
    if op == "xor" and expr.args[1] is ALWAYS:
        return logic.negate, f"{{}}({args[0]})"
    if op in ("and", "or", "xor") and (expr.bits > 1 or op == "xor"):
        return partial(bitwise.bitwise, op, expr.bits), f"{{}}(({listed}))"
    return _CONDITIONS.get(op) or _CALLS[op], f"{{}}({listed})"


def _builder(roots: list[Expr], operands: int) -> Builder:
    names: dict[Expr, str] = {}
    helpers: dict[str, Any] = {}
    lines = [f"def build(objects{''.join(f', o{position}' for position in range(operands))}):"]
    for number, expr in enumerate(subexpressions(roots)):
        helpers[f"h{number}"], text = _spelt(expr, [names[arg] for arg in expr.args])
        names[expr] = f"t{number}" if expr.args else text.format(f"h{number}")
        if expr.args:
            lines.append(f" t{number} = {text.format(f'h{number}')}")
    lines.append(f" return ({''.join(names[root] + ', ' for root in roots)})")
    exec("\n".join(lines), helpers)
    return cast("Builder", helpers["build"])


def laxity() -> Term:
    """Unless it holds, every loose formula gives its usual value, as in the interpreter."""
    return var("loose results differ", 1)


class Loose(Definition):
    """The result of a loose formula: one function of the operands, for source and target alike."""

    def __init__(self, formula: Formula) -> None:
        assert formula.value
        self.formula = formula
        self._build = _builder([formula.value, formula.loose], len(formula.widths))
        self._commutes = len(formula.widths) > 1 and self._is_symmetric()

    def __repr__(self) -> str:
        return repr(self.formula)

    def _is_symmetric(self) -> bool:
        a, b, *rest = [(var(f"operand {n}", bits), FALSE) for n, bits in enumerate(self.formula.widths)]
        return a[0].bits == b[0].bits and self._build(None, a, b, *rest) == self._build(None, b, a, *rest)

    def _ordered(self, args: tuple[Term, ...]) -> tuple[Term, ...]:
        return (*commuted(args[0], args[1]), *args[2:]) if self._commutes else args

    def over(self, bits: int, args: tuple[Term, ...]) -> Term:
        if self.formula.is_floating and any(arg.value is None for arg in args):
            return super().over(bits, self._ordered(args))
        return self._in_full(self._ordered(args))

    def expand(self, term: Term, knowledge: Any) -> Term:
        return self._in_full(term.args)

    def _in_full(self, args: tuple[Term, ...]) -> Term:
        value, loose = self._build(None, *[(arg, FALSE) for arg in args])
        return choice.ite(logic.both(loose, laxity()), apply(repr(self), value.bits, args), value)

    def poison(self, usual: Term, operands: list[Value]) -> Term:
        """For a relaxed formula."""
        free = apply(f"{self} is poison", 1, self._ordered(tuple(bits for bits, _ in operands)))
        return logic.some((*(poison for _, poison in operands), choice.ite(laxity(), free, usual)))


@dataclass(frozen=True, slots=True)
class Compiled:
    checks: Builder | None
    """Gives a condition for each of the formula's checks."""
    result: Builder | None
    """Gives the bits and the poison; just the poison if the formula is loose."""
    loose: Loose | None
    exposes: tuple[int, ...]
    """The operands that are tags of pointers whose address becomes a number."""


@cache
def compiled(formula: Formula) -> Compiled:
    count, value = len(formula.widths), formula.value
    loose = Loose(formula) if formula.loose is not NEVER else None
    placed = subexpressions([formula.placed]) if value and value.bits > 1 else []
    return Compiled(
        _builder([check.condition for check in formula.checks], count) if formula.checks else None,
        _builder([formula.poison] if loose else [value, formula.poison], count) if value else None,
        loose,
        tuple(cast("int", expr.args[0].detail) for expr in placed if expr.op == "local"),
    )
