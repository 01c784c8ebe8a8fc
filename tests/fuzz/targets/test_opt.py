import pickle
import shlex
from pathlib import Path
from random import Random

import pytest

from loopfuzz.fuzz.targets.choose import choose_target, target_from_json
from loopfuzz.fuzz.targets.opt import normalize_arguments
from loopfuzz.fuzz.targets.pipeline import parse_pipeline, print_pipeline
from loopfuzz.fuzz.targets.target import Status
from loopfuzz.ir.errors import InputError
from loopfuzz.ir.text.parser import parse_function
from loopfuzz.ir.text.printer import print_function, print_module
from tests.fuzz.targets.support import fake_opt, loop, needs


@pytest.fixture
def fake(tmp_path):
    return choose_target(opt=fake_opt(tmp_path), extra=["-passes=x"])


def test_a_batch_is_one_run(fake):
    runs = Path(f"{fake.binary}.runs")
    runs.unlink()
    outcomes = fake.transform([loop(number) for number in range(20)])
    assert [outcome.status for outcome in outcomes] == [Status.UNCHANGED] * 20
    assert [print_module(o.function.module) for o in outcomes] == [
        print_module(o.source.module) for o in outcomes
    ]
    assert runs.read_text() == "run\n"


@pytest.mark.parametrize(
    ("number", "status", "reason"),
    [
        (666, Status.CRASH, """assertion `x && "bad"' failed in llvm::Loop::check"""),
        (777, Status.HANG, "it does not finish"),
        (888, Status.UNKNOWN, "the target was ended by signal 9"),
        (
            999,
            Status.UNSUPPORTED,
            "we cannot read the target's output: line 9: expected an instruction, found 'frob'",
        ),
    ],
)
def test_a_failure_is_pinned_to_one_program(fake, number, status, reason):
    sources = [loop(1), loop(number)] if status is Status.HANG else [loop(1), loop(number), loop(2), loop(3)]
    first, failed, *rest = fake.transform(sources, seconds=0.5)
    assert (failed.status, failed.reason) == (status, reason)
    assert {outcome.status for outcome in (first, *rest)} == {Status.UNCHANGED}


def test_programs_that_only_fail_together_are_kept_together(fake):
    outcomes = fake.transform([loop(111), loop(222), loop(1), loop(2)])
    (failed,) = [outcome for outcome in outcomes if outcome.status is Status.CRASH]
    assert failed.batch.count("define") == 2


def test_programs_with_clashing_declarations_and_types(fake):
    text = "%t = type {{ {0} }}\ndeclare {0} @g(%t)\ndefine {0} @f(%t %x) {{\n%y = call {0} @g(%t %x)\nret {0} %y\n}}"
    outcomes = fake.transform([parse_function(text.format(type)) for type in ("i8", "i16", "i8")])
    assert [outcome.status for outcome in outcomes] == [Status.UNCHANGED] * 3


def test_arguments():
    given = shlex.split("-S -p loop-vectorize -o out.ll -mtriple x86_64 -unroll-runtime")
    expected = (
        "-passes=loop-vectorize",
        "-mtriple=x86_64",
        "-unroll-runtime",
        "-hints-allow-reordering=false",
    )
    assert normalize_arguments(given) == expected


def test_a_pipeline_can_be_cut_anywhere():
    steps = parse_pipeline("a,function<x;y>(b<c,d>,loop(e),loop(f,g)),h")
    assert print_pipeline(steps) == "a,function<x;y>(b<c,d>,loop(e),loop(f,g)),h"
    assert print_pipeline(steps[3:4]) == "function<x;y>(loop(f))"


@pytest.mark.parametrize(
    "flags",
    [
        {"opt": "/no/such/opt"},
        {"opt": "true -O2"},
        {"llvm": "frob"},
        {"llvm": "O2", "extra": ["-frob"]},
        {"builtin": "frob"},
        {"plant": "Z1"},
        {"python": "os:frob"},
        {"builtin": "licm", "llvm": "O2"},
    ],
)
def test_a_target_that_cannot_run_is_bad_input(flags):
    with pytest.raises(InputError):
        choose_target(**flags)


@pytest.mark.parametrize("flags", [{"plant": "I2,F3"}, {"llvm": "O3"}, {"python": "copy:copy"}])
def test_descriptions_can_be_stored(flags):
    target = choose_target(**flags)
    assert target_from_json(target.to_json()) == pickle.loads(pickle.dumps(target)) == target


@needs("opt-22")
def test_a_batch_gives_what_each_program_gives_alone():
    target = choose_target(opt="opt-22 -O2 -mtriple=x86_64-unknown-linux-gnu")
    together = target.transform([loop(number) for number in (2, 3, 4)], remarks=True)
    for number, outcome in zip((2, 3, 4), together, strict=True):
        (alone,) = target.transform([loop(number)])
        assert print_function(outcome.function) == print_function(alone.function)
        assert "load i32, ptr @g" in print_function(outcome.function)
        assert "loop-vectorize.Vectorized" in [remark.key for remark in outcome.remarks if remark.applied]


@pytest.mark.parametrize("binary", [pytest.param(name, marks=needs(name)) for name in ("opt-16", "opt-22")])
def test_the_binary_takes_what_is_drawn_for_it(binary):
    target, random = choose_target(opt=binary), Random(0)
    for family in dict.fromkeys(target.families):
        target.draw(random, family).check()
