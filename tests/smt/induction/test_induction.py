"""Each file in `pairs` holds a right pair, and comments that say how to make it wrong."""

import re
from itertools import islice
from pathlib import Path

import cvc5
import pytest

from loopfuzz.fuzz.check.judge import FUEL, Judge, Ruling
from loopfuzz.fuzz.generate import generate
from loopfuzz.ir.clone import extract
from loopfuzz.ir.semantics.pair import lower_pair
from loopfuzz.ir.text.parser import parse_module
from loopfuzz.ir.verify import verify
from loopfuzz.passes.catalog import PASSES
from loopfuzz.passes.pipeline import run_pass
from loopfuzz.smt.answers import Limits, Proved, Refuted, Unknown
from loopfuzz.smt.induction.prove import prove_by_induction
from loopfuzz.smt.terms.core import forget
from tests.late import MOMENTS, late_pairs

TEXTS = {path.stem: path.read_text() for path in sorted(Path(__file__).with_name("pairs").glob("*.ll"))}
WRONG = [(name, *edit) for name, text in TEXTS.items() for edit in re.findall("; wrong: (.*) => (.*)", text)]


def pair_in(text):
    functions = parse_module(text).functions
    assert not verify(functions["src"]) + verify(functions["tgt"])
    return lower_pair(functions["src"], functions["tgt"])


def prove(pair, confirm=None, seconds=60, dump=None):
    try:
        return prove_by_induction(pair, Limits(seconds, dump=dump), confirm)
    finally:
        forget()


@pytest.mark.parametrize("name", TEXTS)
def test_a_right_pair_is_proved(name):
    answer = prove(pair_in(TEXTS[name]))
    assert isinstance(answer, Proved), answer


@pytest.mark.parametrize(("name", "old", "new"), WRONG)
def test_a_wrong_pair_is_not(name, old, new):
    assert TEXTS[name].count(old) > 1
    answer = prove(pair_in(TEXTS[name].replace(old, new)))
    assert isinstance(answer, Unknown)
    assert answer.reason.startswith("induction failed: ")


@pytest.mark.parametrize("name", PASSES)
def test_our_passes_are_mostly_proved(name):
    def answers():
        for seed in range(100):
            source = generate(seed, name)
            target = extract(source)
            if len(list(source.instructions())) < 35 and run_pass(target, name).changed:
                yield prove(lower_pair(source, target), seconds=5)

    assert sum(isinstance(answer, Proved) for answer in islice(answers(), 4)) >= 3


def test_no_pair_that_goes_wrong_late_is_proved():
    pairs = list(islice(late_pairs(0), 24))
    assert {pair.moment for pair in pairs} == set(MOMENTS)
    for pair in pairs[::2]:
        assert isinstance(prove(lower_pair(pair.source, pair.target), seconds=1), Unknown), pair.seed


@pytest.mark.parametrize("iteration", [300, 70_000])
def test_a_failed_induction_aims_a_long_run(iteration):
    late = f"%late = icmp eq i32 %i, {iteration}\n %r = select i1 %late, i32 0, i32 %sum.next\n"
    text = TEXTS["deleted"].replace("%i.next = add", f"{late} %i.next = add")
    pair = pair_in(text.replace("ret i32 %sum.next", "ret i32 %r"))
    judge = Judge(pair)
    answer = prove(pair, lambda input: judge.judge(input, 20 * FUEL).ruling is Ruling.REFUTED)
    assert isinstance(answer, Refuted)
    assert answer.input.arguments[0] == iteration + 1


def test_the_explanation_uses_the_programs_names():
    lines = [line.strip() for line in prove(pair_in(TEXTS["vectorised"])).explanation]
    assert "target loop %vector does 4 iterations of source loop %loop in each of its own" in lines
    assert "source %i = 4 * k" in lines
    assert "target %lasts[3] = source %last" in lines
    assert "source %sum = target %sums[0] + target %sums[1] + target %sums[2] + target %sums[3]" in lines


def cvc5_answer(script):
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", "60000")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "obligation")
    output = ""
    while not (command := parser.nextCommand()).isNull():
        output += command.invoke(solver, parser.getSymbolManager())
    return output.strip()


@pytest.mark.parametrize("name", ["vectorised", "fused", "predicated", "deleted"])
def test_cvc5_agrees_with_the_dumped_obligations(name, tmp_path):
    assert isinstance(prove(pair_in(TEXTS[name]), dump=tmp_path), Proved)
    scripts = [path.read_text() for path in tmp_path.glob("*.smt2")]
    obligations = [
        script.replace("(set-info :status unsat)", "") for script in scripts if ":status unsat" in script
    ]
    assert obligations
    assert {cvc5_answer(script) for script in obligations} == {"unsat"}
