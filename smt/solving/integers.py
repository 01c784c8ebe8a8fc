"""Writes terms in linear integer arithmetic, in which Z3 compares addresses and counters far sooner than in bits.

A term is its unsigned value. What is not linear is an uninterpreted function, so `unsat` carries over.
"""

from __future__ import annotations

from collections.abc import Sequence

from loopfuzz.smt.solving.smtlib import Detail, Script, fold
from loopfuzz.smt.terms import ranges
from loopfuzz.smt.terms.core import Term, signed

_DIVISIONS = frozenset(("udiv", "urem", "sdiv", "srem"))
_BITWISE = frozenset(("and", "or", "xor", "shl", "lshr", "ashr"))


def is_linear(term: Term) -> bool:
    if term.op in _DIVISIONS:
        return bool(term.args[1].value) and term.bits > 1
    if term.op == "overflow":
        return bool(term.detail[0] != "mul")
    return term.op != "mul" and (term.op not in _BITWISE or (term.op == "xor" and term.bits == 1))


def _integer(value: int) -> str:
    return str(value) if value >= 0 else f"(- {-value})"


def _wrapped(text: str, low: int, high: int, bits: int) -> str:
    """A number that lies from `low` to `high`, modulo a power of two."""
    size, first, last = 1 << bits, low >> bits, high >> bits
    if last - first > 3:
        return f"(mod {text} {size})"
    result = f"(- s {_integer(last * size)})"
    for turn in reversed(range(first, last)):
        result = f"(ite (< s {_integer((turn + 1) * size)}) (- s {_integer(turn * size)}) {result})"
    return f"(let ((s {text})) {result})" if first or last else text


class IntegerScript(Script):
    def __init__(self, conditions: Sequence[Term]) -> None:
        super().__init__(conditions, Detail.OUTLINE)

    def _sort(self, bits: int) -> str:
        return "Bool" if bits == 1 else "Int"

    def _constant(self, value: int, bits: int) -> str:
        return str(value)

    def _interprets(self, term: Term) -> bool:
        return is_linear(term)

    def _unknown(self, name: str, term: Term) -> None:
        if term.bits > 1:
            values = ranges.possible(term)
            self._definitions.append(f"(<= {values[0][0]} {name} {values[-1][1]})")

    def _signed(self, term: Term) -> str:
        name, half = self._names[term], 1 << term.bits - 1
        return f"(ite (< {name} {half}) {name} (- {name} {2 * half}))"

    def _value(self, term: Term) -> str:
        op, bits = term.op, term.bits
        args = [self._names[arg] for arg in term.args]
        if op in ("plus", "sum"):
            return self._sum(term)
        if op == "within":
            tests = [
                f"(<= {low} {args[0]} {high})" if low < high else f"(= {args[0]} {low})"
                for low, high in term.detail
            ]
            return fold("or", tests)
        if op == "ult":
            return f"(< {args[0]} {args[1]})"
        if op == "inside":
            address, low, high = args
            return f"(and (<= 1 {low} {address} {high}) (< (- {high} {low}) {1 << term.args[0].bits - 1}))"
        if op == "overflow":
            a, b = map(self._signed, term.args) if term.detail[1] else args
            lowest = -(1 << term.args[0].bits - 1) * term.detail[1]
            exact = f"({'+' if term.detail[0] == 'add' else '-'} {a} {b})"
            return f"(not (<= {_integer(lowest)} {exact} {lowest + (1 << term.args[0].bits) - 1}))"
        if op == "zext":
            return args[0]
        if op == "sext":
            narrow = term.args[0].bits
            return (
                f"(ite (< {args[0]} {1 << narrow - 1}) {args[0]} (+ {args[0]} {(1 << bits) - (1 << narrow)}))"
            )
        if op == "extract":
            shifted = f"(div {args[0]} {1 << term.detail})" if term.detail else args[0]
            field = _wrapped(shifted, 0, ranges.possible(term.args[0])[-1][1] >> term.detail, bits)
            return field if bits > 1 else f"(= {field} 1)"
        return self._division(term) if op in _DIVISIONS else self._extremum(term)

    def _sum(self, term: Term) -> str:
        bits = term.bits
        low = high = signed(term.detail, bits) if term.op == "plus" else 0
        parts = [_integer(low)] if low else []
        for atom, coefficient in zip(term.args, term.detail if term.op == "sum" else (1,), strict=True):
            factor, values = signed(coefficient, bits), ranges.possible(atom)
            ends = ranges.hull(values, bits)
            name = self._signed(atom) if ends[0] < 0 else self._names[atom]
            parts.append(name if factor == 1 else f"(* {_integer(factor)} {name})")
            low, high = low + min(end * factor for end in ends), high + max(end * factor for end in ends)
        return _wrapped(fold("+", parts), low, high, bits)

    def _division(self, term: Term) -> str:
        (a, b), operator = term.args, "div" if term.op.endswith("div") else "mod"
        if term.op[0] == "u":
            return f"({operator} {self._names[a]} {b.value})"
        divisor, half = signed(b.value or 0, b.bits), 1 << term.bits - 1
        forward, backward = f"({operator} m {abs(divisor)})", f"(- ({operator} m {abs(divisor)}))"
        if operator == "div" and divisor < 0:
            forward, backward = backward, forward
        result = f"(let ((m (abs {self._signed(a)}))) (ite (< {self._names[a]} {half}) {forward} {backward}))"
        return _wrapped(result, -half, half, term.bits)

    def _extremum(self, term: Term) -> str:
        first, *rest = [self._signed(arg) if term.op[0] == "s" else self._names[arg] for arg in term.args]
        test = "<" if term.op.endswith("min") else ">"
        steps = "".join(f"(let ((m (ite ({test} {arg} m) {arg} m))) " for arg in rest)
        result = f"(let ((m {first})) {steps}m{')' * (len(rest) + 1)}"
        return _wrapped(result, -1, 0, term.bits) if term.op[0] == "s" else result
