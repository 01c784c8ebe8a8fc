"""Z3 proves that what `Facts` concludes follows from what it was told."""

import pytest

from loopfuzz.smt.facts import Contradiction, Facts
from loopfuzz.smt.terms.core import FALSE, TRUE
from tests.smt.expressions import (
    Generator,
    agree,
    extract,
    inside,
    is_impossible,
    negation,
    number,
    op,
    sext,
    variable,
    written,
    zext,
)


def knowing(given):
    facts = Facts()
    for condition in given:
        facts.assume(condition.term)
    facts.refresh()
    return facts


def inferences(bits):
    """What is given, a term, and what it must simplify to."""
    x, y, low, high = (variable(name, bits) for name in ("x", "y", "low", "high"))
    a, b, true, false = variable("a", bits // 2), variable("b", bits // 2), number(1, 1), number(1, 0)

    def object_holds(base, *offsets):
        return [inside(op("add", base, offset), low, high) for offset in offsets]

    overlap = op("and", op("ult", x, op("add", y, 16)), op("ult", y, op("add", x, 16)))
    yield [op("slt", 2, x), op("slt", x, 4)], op("mul", x, y), op("mul", y, 3)
    yield [op("eq", op("add", x, 4), y)], op("sub", y, x), number(bits, 4)
    yield (
        [op("ult", op("add", x, 1), y), negation(op("ult", op("add", x, 2), y))],
        op("sub", y, x),
        number(bits, 2),
    )
    yield [op("ult", x, y)], op("umin", x, y), x
    yield [op("ult", x, y)], op("ult", y, x), false
    yield [op("ult", x, 8), op("ult", 3, x)], extract(x, 2, 1), true
    yield [op("eq", op("and", x, 7), 0)], op("and", op("add", x, 5), 3), number(bits, 1)
    yield [op("slt", 0, a)], sext(a, bits), zext(a, bits)
    yield [op("ult", a, 5)], zext(op("add", a, 2), bits), op("add", zext(a, bits), 2)
    yield [negation(op("saddo", a, b))], sext(op("add", a, b), bits), op("add", sext(a, bits), sext(b, bits))
    yield [op("ult", x, 9)], zext(extract(x, 0, bits // 2), bits), x
    yield [op("ult", x, 9), op("ult", y, 9)], op("smulo", x, y), false
    yield object_holds(x, -4, 12), object_holds(x, 7)[0], true
    yield object_holds(x, 0, 12), op("uaddo", x, 12), false
    yield (
        [*object_holds(x, 0, 16), *object_holds(y, 0, 16), negation(overlap)],
        op("eq", op("add", x, 4), y),
        false,
    )


@pytest.mark.parametrize("bits", [8, 16])
def test_each_inference_is_made_and_is_proved(bits):
    for index, (given, before, after) in enumerate(inferences(bits)):
        assert knowing(given).simplify(before.term) is after.term, f"inference {index}"
        assert agree(after.term, before.meaning, *(each.meaning == 1 for each in given)), f"inference {index}"


def test_a_clause_yields_its_last_part():
    guard, x = variable("guard", 1), variable("x", 8)
    facts = knowing([op("or", negation(guard), op("ult", x, 4))])
    assert facts.refutes(op("and", guard, op("eq", x, 9)).term)
    assert not facts.refutes(op("eq", x, 9).term)


def check_conclusions(seed):
    generator = Generator(seed, (1, 3, 5))
    pick = generator.random
    low, high, (x, y) = variable("low", 5), variable("high", 5), generator.made[5][:2]

    def address():
        return op("add", pick.choice((x, y)), pick.randint(-9, 9))

    def condition():
        kind = pick.random() if seed % 2 else 1
        if kind < 0.7:
            found = (
                inside(address(), low, high)
                if kind < 0.4
                else op(pick.choice(("ult", "slt", "eq")), address(), address())
            )
            return negation(found) if pick.random() < 0.25 else found
        return (
            generator.test()
            if pick.random() < 0.8
            else op(pick.choice(("and", "or")), condition(), condition())
        )

    given = [condition() for _ in range(pick.randint(1, 5))]
    meanings = [each.meaning == 1 for each in given]
    try:
        facts = knowing(given)
    except Contradiction:
        assert is_impossible(*meanings), f"seed {seed}"
        return
    told = written([TRUE, *facts.constraints()])
    assert is_impossible(*meanings, ~told), f"seed {seed}: the constraints say too much"
    assert all(is_impossible(told, ~meaning) for meaning in meanings), f"seed {seed}: they say too little"
    for both in condition(), generator.value(5), pick.choice((zext, sext))(pick.choice(generator.made[3]), 5):
        assert agree(facts.simplify(both.term), both.meaning, *meanings), f"seed {seed}"
    doubtful = op("and", condition(), condition())
    if doubtful.term is not FALSE and facts.refutes(doubtful.term):
        assert is_impossible(*meanings, doubtful.meaning == 1), f"seed {seed}"


@pytest.mark.parametrize("first", range(0, 120, 40))
def test_conclusions_from_random_facts_follow(first):
    for seed in range(first, first + 40):
        check_conclusions(seed)
