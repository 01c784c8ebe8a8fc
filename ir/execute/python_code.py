"""Turns a formula into Python, once; each step that applies it is then a closure over slot numbers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Any, cast

from loopfuzz.ir.execute import numerics
from loopfuzz.ir.execute.outcome import Ending, Stop
from loopfuzz.ir.semantics.formula import NEVER, Expr, Formula, subexpressions

Action = Callable[[list[int], list[int], Any], None]
"""A step, given the bits of the slots, whether each is poison, and the machine."""

# `a`, `b` and `c` are the arguments; `sa` and `sb` are the first two read as signed numbers.
_TEMPLATES = {
    "add": "{a} + {b} & {mask}",
    "sub": "{a} - {b} & {mask}",
    "mul": "{a} * {b} & {mask}",
    "and": "{a} & {b}",
    "or": "{a} | {b}",
    "xor": "{a} ^ {b}",
    "udiv": "{a} // {b}",
    "urem": "{a} % {b}",
    "sdiv": "quotient({sa}, {sb}) & {mask}",
    "srem": "{a} - quotient({sa}, {sb}) * {b} & {mask}",
    "shl": "{a} << {b} % {bits} & {mask}",
    "lshr": "{a} >> {b} % {bits}",
    "ashr": "{sa} >> {b} % {bits} & {mask}",
    "eq": "{a} == {b}",
    "ult": "{a} < {b}",
    "slt": "{a} ^ {sign} < {b} ^ {sign}",
    "trunc": "{a} & {mask}",
    "zext": "{a}",
    "sext": "{sa} & {mask}",
    "select": "{b} if {a} else {c}",
    "inside": "machine.memory.inside({a}, {b})",
    "accessible": "machine.memory.accessible({a}, {b}, {c}, {detail!r})",
    "local": "machine.memory.is_local({a})",
}


class _Writer:
    def __init__(self, roots: list[Expr]) -> None:
        self.lines: list[str] = []
        self.text: dict[Expr, str] = {}
        self.namespace: dict[str, Any] = {"quotient": numerics.quotient, "Stop": Stop, "Ending": Ending}
        self._uses = Counter([*roots, *(arg for expr in subexpressions(roots) for arg in expr.args)])
        self._seen: set[Expr] = set()

    def value(self, root: Expr) -> str:
        for expr in subexpressions([root], self._seen):
            text = self._spell(expr)
            if expr.op != "const" and (self._uses[expr] > 1 or len(text) > 200):
                self.lines.append(f"t{len(self.lines)} = {text}")
                text = f"t{len(self.lines) - 1}"
            self.text[expr] = f"({text})"
        return self.text[root]

    def _spell(self, expr: Expr) -> str:
        args = [self.text[arg] for arg in expr.args]
        if not args:
            return {"const": "{}", "operand": "bits[s{}]", "poison": "poison[s{}]"}[expr.op].format(
                expr.detail
            )
        width = expr.args[0].bits
        if expr.op == "float":
            name = f"float{len(self.namespace)}"
            operation, source, format = cast("tuple[Any, ...]", expr.detail)
            self.namespace[name] = numerics.float_operation(operation, source, format, width, expr.bits)
            return f"{name}({', '.join(args)})"
        sign = 1 << width - 1
        signed = [f"(({arg} ^ {sign}) - {sign})" for arg in args]
        if expr.op == "overflow":
            op, is_signed = cast("tuple[str, bool]", expr.detail)
            exact = {"add": " + ", "sub": " - ", "mul": " * "}[op].join(signed if is_signed else args)
            return f"not {-sign * is_signed} <= {exact} < {sign if is_signed else 2 * sign}"
        names = dict(zip(("a", "b", "c"), args, strict=False)) | dict(zip(("sa", "sb"), signed, strict=False))
        mask = (1 << expr.bits) - 1
        return _TEMPLATES[expr.op].format(**names, bits=expr.bits, mask=mask, sign=sign, detail=expr.detail)


@cache
def action_maker(formula: Formula) -> Callable[..., Action]:
    """A function of the result's slot and the operands' that gives the step."""
    loose = (formula.loose if formula.settled is NEVER else formula.loose & ~formula.settled) | formula.placed
    results = [formula.value, formula.poison] if formula.value else []
    writer = _Writer([*(check.condition for check in formula.checks), *results, loose])
    for check in formula.checks:
        if check.condition is not NEVER:
            ending = "UB" if check.certain else "DOUBT"
            line = f"if {writer.value(check.condition)}: raise Stop(Ending.{ending}, {check.reason!r})"
            writer.lines.append(line)
    if loose is not NEVER:
        line = f"if {writer.value(loose)}: machine.exact = False"
        writer.lines.append(line)
    for slots, result in zip(("bits", "poison"), results, strict=False):
        line = f"{slots}[result] = {writer.value(result)}"
        writer.lines.append(line)
    parameters = "".join(f", s{position}" for position in range(len(formula.widths)))
    body = "\n  ".join(writer.lines or ["pass"])
    exec(
        f"def make(result{parameters}):\n def act(bits, poison, machine):\n  {body}\n return act",
        writer.namespace,
    )
    return cast("Callable[..., Action]", writer.namespace["make"])
