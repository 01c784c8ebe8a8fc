"""Turns a formula, once, into a Python function that builds its terms."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cache, partial
from typing import TYPE_CHECKING, Any, cast

from loopfuzz.ir.semantics.formula import ALWAYS, NEVER, Check, Expr, Formula, subexpressions
from loopfuzz.smt.symbolic.loose import Loose, Reassociated, Value
from loopfuzz.smt.terms import bitwise, choice, compare, linear, logic
from loopfuzz.smt.terms.core import FALSE, Term, lasting, new_cache
from loopfuzz.smt.terms.rewrite import floating

if TYPE_CHECKING:
    from loopfuzz.smt.symbolic.objects import Objects

__all__ = ["Value", "compiled"]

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
_QUESTIONS = "inside", "accessible", "local"
_RESIZES = {"trunc": bitwise.resize, "zext": bitwise.zero_extend, "sext": bitwise.sign_extend}


def _spelt(expr: Expr, args: list[str]) -> tuple[object, str]:
    """A helper, and the Python for a node, in which `{}` stands for the helper."""
    op, listed = expr.op, ", ".join(args)
    detail = cast("Any", expr.detail)
    if op == "const":
        return lasting(expr.bits, detail), "{}"
    if op in ("operand", "poison"):
        return None, f"o{detail}[{int(op == 'poison')}]"
    if op in _QUESTIONS:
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


Built = tuple[list[tuple[Check, Term]], Value | None]
"""The checks that may fail, each with its condition, and the result."""

_built: dict[Hashable, Built] = new_cache()


class Compiled:
    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self.loose: Loose | None = None
        value = formula.value
        if value and formula.loose is not NEVER:
            kind = Reassociated if Reassociated.suits(formula) else Loose
            self.loose = kind(formula, _builder([value, formula.loose], len(formula.widths)))
        roots = [check.condition for check in formula.checks]
        roots += [] if value is None else [formula.poison] if self.loose else [formula.poison, value]
        self._build = _builder(roots, len(formula.widths))
        self._asks = any(expr.op in _QUESTIONS for expr in subexpressions(roots))
        placed = subexpressions([formula.placed]) if value and value.bits > 1 else []
        self.exposes = tuple(cast("int", expr.args[0].detail) for expr in placed if expr.op == "local")
        """The operands that are tags of pointers whose address becomes a number."""

    def build(self, objects: Objects, operands: list[Value]) -> Built:
        key = self, objects.state() if self._asks else None, *operands
        found = _built.get(key)
        if found is None:
            terms, checks = self._build(objects, *operands), self.formula.checks
            open = [(check, term) for check, term in zip(checks, terms, strict=False) if term is not FALSE]
            found = _built[key] = open, self._result(terms[len(checks) :], operands)
        return found

    def _result(self, terms: tuple[Term, ...], operands: list[Value]) -> Value | None:
        if self.formula.value is None:
            return None
        if self.loose is None:
            return terms[1], terms[0]
        return self.loose.result(operands, terms[0])


compiled = cache(Compiled)
