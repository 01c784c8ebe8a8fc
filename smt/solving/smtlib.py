"""Writes terms as an SMT-LIB script. Conditions are `Bool`; the rest are bit vectors."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import groupby

from loopfuzz.ir.types import FloatType
from loopfuzz.smt.terms import ranges
from loopfuzz.smt.terms.core import OPEN, Term, below, signed


class Detail(IntEnum):
    """How much of the meaning the solver is told. What it is not told becomes an uninterpreted function."""

    OUTLINE = 0
    MEMORY = 1
    """Shorthands are spelt out."""
    ARITHMETIC = 2
    """Wide products and quotients."""
    FLOATS = 3


_HARD = frozenset(("mul", "udiv", "sdiv", "urem", "srem"))
_ROUNDINGS = {"floor": "RTN", "ceil": "RTP", "trunc": "RTZ", "round": "RNA", "roundeven": "RNE"}
_FLOAT_OPERATORS = {
    "fadd": "fp.add",
    "fsub": "fp.sub",
    "fmul": "fp.mul",
    "fdiv": "fp.div",
    "fma": "fp.fma",
    "sqrt": "fp.sqrt",
}
_COMPARISONS = {"umin": "bvult", "umax": "bvugt", "smin": "bvslt", "smax": "bvsgt"}


def detail_needed(term: Term) -> Detail:
    if term.op in _HARD or (term.op == "overflow" and term.detail[0] == "mul"):
        return Detail.ARITHMETIC if term.args[0].bits > 8 else Detail.OUTLINE
    return (
        Detail.FLOATS if term.op == "float" else Detail.MEMORY if term.op == "shorthand" else Detail.OUTLINE
    )


def _number(value: int, bits: int) -> str:
    return f"(_ bv{value & (1 << bits) - 1} {bits})"


def fold(operator: str, parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else f"({operator} {' '.join(parts)})"


def _format(format: FloatType) -> str:
    return f"(_ to_fp {format.bits - format.precision} {format.precision})"


class Script:
    """The conjunction of some conditions. With `universal`, they must hold for all open choices."""

    def __init__(self, conditions: Sequence[Term], detail: Detail, universal: bool = False) -> None:
        self.terms = below(conditions)
        self.leaves: dict[str, Term] = {}
        """The variables and applications, each by the constant that holds its value."""
        self._detail = detail
        self._names: dict[Term, str] = {}
        self._functions: dict[object, str] = {}
        self._declarations: list[str] = []
        self._definitions: list[str] = []
        self._bound: list[str] = []
        self._universal = universal
        bindings = sorted(
            [(term.depth, line) for term in self.terms if (line := self._bind(term))], key=lambda b: b[0]
        )
        lets = [
            f"(let ({' '.join(line for _, line in layer)})" for _, layer in groupby(bindings, lambda b: b[0])
        ]
        body = fold("and", [*(self._names[term] for term in conditions), *self._definitions] or ["true"])
        formula = "\n".join([*lets, body]) + ")" * len(lets)
        if self._bound:
            formula = f"(forall ({' '.join(self._bound)})\n{formula})"
        self.text = "\n".join([*self._declarations, f"(assert\n{formula})\n"])

    def _bind(self, term: Term) -> str:
        names = self._names
        if term.value is not None:
            names[term] = (
                self._constant(term.value, term.bits) if term.bits > 1 else ("false", "true")[term.value]
            )
            return ""
        quantified = self._universal and term.taint & OPEN
        if term.op == "var":
            name = names[term] = f"{re.sub('[^%@A-Za-z0-9.]', '_', term.detail[0])}!{len(names)}"
            name = names[term] = name if name[0].isalpha() or name[0] == "%" else f"_{name}"
            if quantified:
                self._bound.append(f"({name} {self._sort(term.bits)})")
            else:
                self._declare(name, term)
                self._unknown(name, term)
            return ""
        name = names[term] = f"t{len(names)}"
        if term.op not in ("apply", "shorthand", "float") and self._interprets(term):
            return f"({name} {self._spell(term)})"
        self._unknown(name, term)
        if term.op in ("apply", "shorthand") and not quantified:
            self._declare(f"value!{name}", term)
            self._definitions.append(f"(= value!{name} {name})")
        if term.op == "float" and self._detail >= Detail.FLOATS and (meaning := self._float(term)):
            self._definitions.append(meaning)
        return f"({name} ({self._function(term)} {' '.join(names[arg] for arg in term.args)}))"

    def _sort(self, bits: int) -> str:
        return "Bool" if bits == 1 else f"(_ BitVec {bits})"

    def _constant(self, value: int, bits: int) -> str:
        return _number(value, bits)

    def _interprets(self, term: Term) -> bool:
        return detail_needed(term) <= self._detail

    def _unknown(self, name: str, term: Term) -> None:
        """Says what its sort does not, of a term whose value the solver picks."""

    def _declare(self, name: str, term: Term) -> None:
        self.leaves[name] = term
        self._declarations.append(f"(declare-const {name} {self._sort(term.bits)})")

    def _function(self, term: Term) -> str:
        widths = [arg.bits for arg in term.args]
        key = term.op, term.detail, term.bits, *widths
        if key not in self._functions:
            label = (
                term.detail[0]
                if term.op in ("apply", "float")
                else term.detail
                if term.op == "shorthand"
                else term.op
            )
            name = self._functions[key] = (
                f"f{len(self._functions)}!{re.sub('[^A-Za-z0-9]+', '_', str(label))[:40]}"
            )
            self._declarations.append(
                f"(declare-fun {name} ({' '.join(map(self._sort, widths))}) {self._sort(term.bits)})"
            )
        return self._functions[key]

    def _vector(self, term: Term) -> str:
        return self._names[term] if term.bits > 1 else f"(ite {self._names[term]} #b1 #b0)"

    def _spell(self, term: Term) -> str:
        op, bits = term.op, term.bits
        args = [self._names[arg] for arg in term.args]
        if op in ("not", "ite", "all") or (op == "xor" and bits == 1):
            return f"({'and' if op == 'all' else op} {' '.join(args)})"
        return self._value(term)

    def _value(self, term: Term) -> str:
        op, bits = term.op, term.bits
        args = [self._names[arg] for arg in term.args]
        if op == "within":
            return self._within(term.args[0], term.detail)
        if op == "inside":
            address, low, high = args
            width = term.args[0].bits
            possible = (
                f"(distinct {low} {_number(0, width)}) (bvsge (bvsub {high} {low}) {_number(0, width)})"
            )
            return f"(and (bvule {low} {address}) (bvule {address} {high}) {possible})"
        if op == "ult":
            return f"(bvult {args[0]} {args[1]})"
        if op == "overflow":
            return self._overflow(term)
        text = self._arithmetic(term, [self._vector(arg) for arg in term.args])
        return text if bits > 1 else f"(= {text} #b1)"

    def _arithmetic(self, term: Term, args: list[str]) -> str:
        op, bits = term.op, term.bits
        if op == "plus":
            return f"(bvadd {args[0]} {_number(term.detail, bits)})"
        if op == "sum":
            added, taken = self._sides(term)
            return (
                f"(bvsub {fold('bvadd', added or [_number(0, bits)])} {fold('bvadd', taken)})"
                if taken
                else fold("bvadd", added)
            )
        if op == "extract":
            return f"((_ extract {term.detail + bits - 1} {term.detail}) {args[0]})"
        if op in ("zext", "sext"):
            return f"((_ {'zero' if op == 'zext' else 'sign'}_extend {bits - term.args[0].bits}) {args[0]})"
        if op in _COMPARISONS:
            steps = "".join(f"(let ((m (ite ({_COMPARISONS[op]} {arg} m) {arg} m))) " for arg in args[1:])
            return f"(let ((m {args[0]})) {steps}m{')' * len(args)}"
        return f"(bv{op} {' '.join(args)})"

    def _sides(self, term: Term) -> tuple[list[str], list[str]]:
        """What a sum adds, and what it takes away."""
        sides: tuple[list[str], list[str]] = [], []
        for atom, coefficient in zip(term.args, term.detail, strict=True):
            factor, name = signed(coefficient, term.bits), self._names[atom]
            if abs(factor).bit_count() > 1:
                name = f"(bvmul {_number(abs(factor), term.bits)} {name})"
            elif shift := abs(factor).bit_length() - 1:
                name = f"(concat ((_ extract {term.bits - 1 - shift} 0) {name}) {_number(0, shift)})"
            sides[factor < 0].append(name)
        return sides

    def _within(self, x: Term, allowed: ranges.Ranges) -> str:
        name, bits = self._names[x], x.bits
        others = ranges.complement(allowed, bits)
        if len(others) == 1 and others[0][0] == others[0][1]:
            return f"(not {self._equals(x, others[0][0])})"
        tests = []
        for low, high in allowed:
            if low == high:
                tests.append(self._equals(x, low))
            else:
                upper = f"(bvule {name} {_number(high, bits)})"
                tests.append(f"(and (bvule {_number(low, bits)} {name}) {upper})" if low else upper)
        return fold("or", tests)

    def _equals(self, x: Term, value: int) -> str:
        added, taken = self._sides(x) if x.op == "sum" else ([self._names[x]], [])
        if value or not taken:
            taken.append(_number(value, x.bits))
        return f"(= {fold('bvadd', added or [_number(0, x.bits)])} {fold('bvadd', taken)})"

    def _overflow(self, term: Term) -> str:
        (op, is_signed), bits = term.detail, term.args[0].bits
        extend = f"(_ {'sign' if is_signed else 'zero'}_extend {bits if op == 'mul' else 1})"
        a, b = map(self._vector, term.args)
        return f"(distinct (bv{op} ({extend} {a}) ({extend} {b})) ({extend} (bv{op} {a} {b})))"

    def _float(self, term: Term) -> str:
        """What the result of a `float` node satisfies; nothing for `frem`, which SMT-LIB lacks."""
        (name, source, format), result = term.detail, self._vector(term)
        args = [self._vector(arg) for arg in term.args]
        if source is None:
            convert = (
                _format(format) if name == "sitofp" else _format(format).replace("to_fp", "to_fp_unsigned")
            )
            return f"(= ({_format(format)} {result}) ({convert} RNE {args[0]}))"
        numbers = " ".join(f"({_format(source)} {arg})" for arg in args)
        if format is None:
            return f"(= {result} ((_ fp.to_{name[4]}bv {term.bits}) RTZ {numbers}))"
        if name in _ROUNDINGS:
            operation = f"fp.roundToIntegral {_ROUNDINGS[name]}"
        else:
            operation = f"{_format(format) if name == 'convert' else _FLOAT_OPERATORS.get(name)} RNE"
        return "" if name == "frem" else f"(= ({_format(format)} {result}) ({operation} {numbers}))"
