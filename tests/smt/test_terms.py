"""The rewrite rules are trusted code, so Z3 proves each, and proves what they make of random expressions."""

import pytest
import z3

from loopfuzz.smt.solving import z3_bridge
from loopfuzz.smt.solving.integers import IntegerScript, is_linear
from loopfuzz.smt.solving.model import Model
from loopfuzz.smt.terms import logic, ranges
from loopfuzz.smt.terms.core import below, node, variables
from loopfuzz.smt.terms.rewrite import multiply_out
from tests.smt.expressions import (
    Generator,
    agree,
    extract,
    negation,
    number,
    op,
    select,
    sext,
    variable,
    zext,
)


def rules(bits):
    """Pairs that must come out as one term."""
    x, y, z, c, d = (*(variable(name, bits) for name in "xyz"), variable("c", 1), variable("d", 1))
    half, top = bits // 2, 1 << bits - 1
    a, b, zero = variable("a", half), variable("b", half), number(bits, 0)
    joined = op("or", zext(a, bits), op("shl", zext(b, bits), half))
    yield op("add", op("add", x, 3), op("sub", y, x)), op("sub", y, -3)
    yield op("shl", op("add", x, 1), 2), op("add", op("mul", x, 4), 4)
    yield op("mul", op("mul", x, 3), y), op("mul", x, op("mul", y, 3))
    yield op("xor", x, -1), op("sub", -1, x)
    yield op("xor", x, top), op("add", x, top)
    yield op("xor", op("xor", x, y), x), y
    yield op("and", op("and", x, y), z), op("and", x, op("and", z, y))
    yield op("or", op("shl", x, 2), 1), op("add", op("mul", x, 4), 1)
    yield op("and", op("shl", x, 2), 3), zero
    yield op("urem", x, 8), op("and", x, 7)
    yield op("udiv", x, 8), op("lshr", x, 3)
    yield op("and", x, -4), op("shl", op("lshr", x, 2), 2)
    yield op("ashr", op("ashr", x, 1), 2), op("ashr", x, 3)
    yield extract(op("add", zext(a, bits), sext(b, bits)), 0, half), op("add", a, b)
    yield extract(joined, half, half), b
    yield extract(op("xor", joined, y), 0, half), op("xor", a, extract(y, 0, half))
    yield sext(zext(a, half + 1), bits), zext(a, bits)
    yield zext(c, bits), select(c, number(bits, 1), zero)
    yield op("eq", op("add", x, 2), op("add", y, 1)), op("eq", op("sub", y, x), 1)
    yield op("slt", x, 5), negation(op("slt", 4, x))
    yield op("ult", zext(a, bits), 3), op("ult", a, 3)
    yield op("slt", sext(a, bits), sext(b, bits)), op("slt", a, b)
    yield op("slt", zext(a, bits), zext(b, bits)), op("ult", a, b)
    yield op("eq", op("mul", sext(a, bits), 4), 12), op("eq", a, 3)
    yield op("eq", op("lshr", x, 2), 0), op("ult", x, 4)
    yield op("ult", op("add", x, 1), x), op("eq", x, -1)
    yield op("eq", op("smax", x, 1), 1), op("slt", x, 2)
    yield op("saddo", x, 1), op("eq", x, top - 1)
    yield op("umulo", x, 2), op("slt", x, 0)
    yield op("usubo", x, y), op("ult", x, y)
    yield op("uaddo", zext(a, bits), zext(b, bits)), number(1, 0)
    yield select(op("slt", x, y), x, y), op("smin", y, x)
    yield select(op("ult", x, 9), number(bits, 9), x), op("umax", x, 9)
    yield op("umin", op("umin", x, y), z), op("umin", op("umin", z, x), op("umin", y, -1))
    yield select(c, op("add", x, y), x), op("add", x, select(c, y, zero))
    yield select(c, op("xor", x, y), x), op("xor", x, select(c, y, zero))
    yield select(negation(c), x, select(c, y, z)), select(c, y, x)
    yield select(c, op("or", d, op("eq", x, y)), d), op("or", d, op("and", c, op("eq", x, y)))
    yield select(op("eq", x, 0), zero, op("umin", x, y)), op("umin", y, x)
    yield op("and", c, op("and", d, negation(c))), number(1, 0)


@pytest.mark.parametrize("bits", [8, 64])
def test_each_rule_applies_and_is_proved(bits):
    for index, (left, right) in enumerate(rules(bits)):
        assert left.term is right.term, f"rule {index}: {left.term} and {right.term}"
        assert agree(left.term, z3.simplify(left.meaning)), f"rule {index}"


def check_normal_form(seed):
    generator = Generator(seed, (1, 2, 3, 5))
    for bits in generator.widths:
        both = generator.value(bits)
        assert agree(both.term, both.meaning), f"seed {seed}: {both.meaning} became {both.term}"
        allowed = ranges.possible(both.term)
        outside = z3.And(
            *(z3.Or(z3.ULT(both.meaning, low), z3.UGT(both.meaning, high)) for low, high in allowed)
        )
        assert agree(multiply_out(both.term), z3.If(outside, ~both.meaning, both.meaning)), f"seed {seed}"


@pytest.mark.parametrize("first", range(0, 120, 40))
def test_random_expressions_keep_their_meaning_and_their_ranges(first):
    for seed in range(first, first + 40):
        check_normal_form(seed)


def check_values(seed):
    generator = Generator(seed, (1, 5, 32, 64))
    both = generator.value(generator.random.choice(generator.widths), 4)
    values = {leaf: generator.constant(leaf.bits).term.value for leaf in variables([both.term])}
    known = [
        (each.meaning, z3.BitVecVal(values.get(each.term, 0), bits))
        for bits in generator.widths
        for each in generator.made[bits][:2]
    ]
    expected = z3.simplify(z3.substitute(both.meaning, *known)).as_long()
    assert Model(values, {})[both.term] == expected, f"seed {seed}"

    def holds(term, value):
        bare = node("within", 1, (term,), ((value, value),))
        return bare if term.bits > 1 else term if value else logic.negate(term)

    def is_possible(condition):
        script = IntegerScript([condition, *(holds(leaf, value) for leaf, value in values.items())])
        return z3_bridge.check(script.text, "core", 20) is not None

    assert is_possible(holds(both.term, expected)), f"seed {seed}"
    if all(map(is_linear, below([both.term]))):
        assert not is_possible(logic.negate(holds(both.term, expected))), f"seed {seed}"


def test_models_and_the_integer_encoding_give_the_values_that_z3_gives():
    for seed in range(300):
        check_values(seed)
