"""Expressions that are built twice: by the prover's builders, which rewrite, and by Z3's, which do not."""

import random
from dataclasses import dataclass

import z3

from loopfuzz.smt.solving.smtlib import Detail, Script
from loopfuzz.smt.terms import bitwise, choice, compare, linear, logic
from loopfuzz.smt.terms.core import Term, const, node, var


@dataclass(frozen=True)
class Both:
    term: Term
    meaning: z3.BitVecRef

    @property
    def bits(self):
        return self.term.bits


def bit(condition):
    return z3.If(condition, z3.BitVecVal(1, 1), z3.BitVecVal(0, 1))


def variable(name, bits):
    return Both(var(f"{name}{bits}", bits), z3.BitVec(f"{name}{bits}", bits))


def number(bits, value):
    return Both(const(bits, value), z3.BitVecVal(value, bits))


def _overflow(op, signed):
    def meaning(a, b):
        extend = z3.SignExt if signed else z3.ZeroExt
        operation = BINARY[op][1]
        return bit(operation(extend(a.size(), a), extend(a.size(), b)) != extend(a.size(), operation(a, b)))

    return lambda a, b: compare.overflow(op, signed, a, b), meaning


def _extremum(op, less):
    return lambda a, b: choice.extremum(op, a.bits, (a, b)), lambda a, b: z3.If(less(a, b), a, b)


BINARY = {
    "add": (linear.add, lambda a, b: a + b),
    "sub": (linear.subtract, lambda a, b: a - b),
    "mul": (linear.multiply, lambda a, b: a * b),
    "and": (lambda a, b: bitwise.bitwise("and", a.bits, (a, b)), lambda a, b: a & b),
    "or": (lambda a, b: bitwise.bitwise("or", a.bits, (a, b)), lambda a, b: a | b),
    "xor": (lambda a, b: bitwise.bitwise("xor", a.bits, (a, b)), lambda a, b: a ^ b),
    "shl": (lambda a, b: bitwise.shift("shl", a, b), lambda a, b: a << b),
    "lshr": (lambda a, b: bitwise.shift("lshr", a, b), z3.LShR),
    "ashr": (lambda a, b: bitwise.shift("ashr", a, b), lambda a, b: a >> b),
    "udiv": (lambda a, b: bitwise.divide("udiv", a, b), z3.UDiv),
    "sdiv": (lambda a, b: bitwise.divide("sdiv", a, b), lambda a, b: a / b),
    "urem": (lambda a, b: bitwise.divide("urem", a, b), z3.URem),
    "srem": (lambda a, b: bitwise.divide("srem", a, b), z3.SRem),
    "umin": _extremum("umin", z3.ULT),
    "umax": _extremum("umax", z3.UGT),
    "smin": _extremum("smin", lambda a, b: a < b),
    "smax": _extremum("smax", lambda a, b: a > b),
}
TESTS = {
    "eq": (compare.equal, lambda a, b: bit(a == b)),
    "ult": (compare.less, lambda a, b: bit(z3.ULT(a, b))),
    "slt": (compare.signed_less, lambda a, b: bit(a < b)),
    **{
        f"{'us'[signed]}{op}o": _overflow(op, signed)
        for op in ("add", "sub", "mul")
        for signed in (False, True)
    },
}


def op(name, a, b):
    a, b = (
        (number(b.bits, a), b) if isinstance(a, int) else (a, number(a.bits, b) if isinstance(b, int) else b)
    )
    build, meaning = (BINARY | TESTS)[name]
    return Both(build(a.term, b.term), meaning(a.meaning, b.meaning))


def negation(c):
    return Both(logic.negate(c.term), ~c.meaning)


def select(c, a, b):
    return Both(choice.ite(c.term, a.term, b.term), z3.If(c.meaning == 1, a.meaning, b.meaning))


def zext(a, bits):
    return Both(bitwise.zero_extend(a.term, bits), z3.ZeroExt(bits - a.bits, a.meaning))


def sext(a, bits):
    return Both(bitwise.sign_extend(a.term, bits), z3.SignExt(bits - a.bits, a.meaning))


def extract(a, low, bits):
    return Both(bitwise.extract(a.term, low, bits), z3.Extract(low + bits - 1, low, a.meaning))


def inside(address, low, high):
    a, first, last = address.meaning, low.meaning, high.meaning
    holds = z3.And(first != 0, z3.ULE(first, a), z3.ULE(a, last), last - first >= 0)
    return Both(compare.inside(address.term, low.term, high.term), bit(holds))


def written(conditions):
    """What the prover's script says, over the variables of the meanings."""
    script = Script(conditions, Detail.FLOATS)
    renaming = [
        (z3.Bool(name), z3.BitVec(leaf.detail[0], 1) == 1)
        if leaf.bits == 1
        else (z3.BitVec(name, leaf.bits), z3.BitVec(leaf.detail[0], leaf.bits))
        for name, leaf in script.leaves.items()
    ]
    return z3.substitute(z3.And(*z3.parse_smt2_string(script.text)), *renaming)


def is_impossible(*conditions):
    solver = z3.SimpleSolver()
    solver.add(*conditions)
    return solver.check() == z3.unsat


def agree(term, meaning, *given):
    """Whether Z3 proves that a term has a meaning."""
    result = variable("result", term.bits)
    difference = node("xor", term.bits, (term, result.term))
    differs = difference if term.bits == 1 else logic.negate(node("within", 1, (difference,), ((0, 0),)))
    return is_impossible(written([differs]), result.meaning == meaning, *given)


class Generator:
    """Draws expressions that reuse their parts, as most rules need a part to occur twice."""

    def __init__(self, seed, widths=(1, 3, 5, 8)):
        self.random = random.Random(seed)
        self.widths = widths
        self.made = {bits: [variable(name, bits) for name in "xy"] for bits in widths}

    def constant(self, bits):
        power = 1 << self.random.randrange(bits)
        options = 0, 1, 2, -1, power, power - 1, -power, 1 << bits - 1, self.random.getrandbits(bits)
        return number(bits, self.random.choice(options))

    def value(self, bits, depth=3):
        pick = self.random
        if not depth or pick.random() < 0.15:
            return self.constant(bits) if pick.random() < 0.35 else pick.choice(self.made[bits])
        found = self.test(depth) if bits == 1 and pick.random() < 0.7 else self._compound(bits, depth - 1)
        self.made[bits].append(found)
        return found

    def test(self, depth=2):
        bits = self.random.choice(self.widths)
        name = self.random.choice([*TESTS, *["eq", "ult", "slt"] * 4])
        found = op(name, self.value(bits, depth - 1), self.value(bits, self.random.randrange(depth)))
        return negation(found) if self.random.random() < 0.5 else found

    def _compound(self, bits, depth):
        pick, other = self.random, self.random.choice(self.widths)
        kind = pick.random()
        if kind < 0.3 and other < bits:
            return pick.choice((zext, sext))(self.value(other, depth), bits)
        if kind < 0.3 and other > bits:
            return extract(
                self.value(other, depth), pick.choice((0, other - bits, pick.randint(0, other - bits))), bits
            )
        a, b = self.value(bits, depth), self.value(bits, pick.randint(0, depth))
        if kind < 0.35:
            return select(op(pick.choice(("ult", "slt")), *pick.sample((a, b), 2)), a, b)
        if kind < 0.5:
            return select(self.value(1, depth), *pick.sample((a, op(pick.choice(list(BINARY)), a, b), b), 2))
        return op(pick.choice([*BINARY, *["add", "sub", "mul", "and", "or"] * 3]), a, b)
