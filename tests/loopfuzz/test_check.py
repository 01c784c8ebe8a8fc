import io
import sys
import time
from pathlib import Path

import pytest

from loopfuzz import checking
from loopfuzz.fuzz.check.result import Options, Result, Verdict
from tests.loopfuzz.support import DOUBLE, SAME_LANE, SHIFT, STRICT, UNDOMINATED, loopfuzz, straight

KEYS = ["case", "function", "verdict", "bound", "unreached", "kind", "reason", "witness", "seconds"]


def pair(source, target, suffix=""):
    return straight("src" + suffix, source) + straight("tgt" + suffix, target)


def verdicts(ran):
    return [(line["case"], line["function"], line["verdict"]) for line in ran.objects]


@pytest.fixture
def answer(monkeypatch):
    """Replaces the checker, in the workers too."""
    return lambda function: monkeypatch.setattr(checking, "check_pair", function)


def test_a_refutation_shows_both_results_side_by_side(write):
    ran = loopfuzz("check", write("a.ll", straight("f", DOUBLE)), write("b.ll", straight("g", STRICT)))
    assert ran.status == 1
    assert "a.ll: @f: refuted (poison)" in ran.out
    assert any(
        "returns" in left and "poison" in right
        for left, _, right in (s.partition("|") for s in ran.out.splitlines())
    )


def test_a_folder_has_three_kinds_of_pair_and_a_bad_file_stops_nothing(write):
    write("d/a.ll", "define i8 @src( {")
    write("d/b/src.ll", straight("f", DOUBLE))
    write("d/b/tgt.ll", straight("f", SHIFT))
    write("d/c.src.ll", straight("f", DOUBLE))
    write("d/c.tgt.ll", straight("f", UNDOMINATED))
    write("d/é.ll", pair(DOUBLE, SHIFT, "_1"), pair(DOUBLE, DOUBLE, "2"))
    write("d/unrelated.ll", straight("f", DOUBLE))
    ran = loopfuzz("check", "d", "--json", "--jobs", 1, "--out", "out")
    assert verdicts(ran) == [
        ("d/b", "f", "proved"),
        ("d/c.src.ll", "f", "refuted"),
        ("d/é.ll", "src_1", "proved"),
        ("d/é.ll", "src2", "proved"),
    ]
    assert list(ran.objects[0]) == KEYS and ran.objects[1]["kind"] == "dominance"
    assert "d/a.ll:1: " in ran.err and ran.status == 1
    assert [line["kind"] for line in loopfuzz("check", "out", "--json").objects] == ["dominance"]
    assert "still failing: refuted (dominance)" in loopfuzz("replay", "out").out


@pytest.mark.parametrize(
    ("given", "flags", "status"),
    [
        (["proved", "bounded", "tested"], [], 0),
        (["proved", "bounded"], ["--require", "bounded"], 0),
        (["proved", "bounded"], ["--require", "proved"], 3),
        (["tested"], ["--require", "bounded"], 3),
        (["proved", "vacuous"], [], 3),
        (["proved", "unsupported"], [], 3),
        (["unchanged", "proved"], ["--require", "proved"], 0),
        (["unchanged"], [], 3),
        (["unknown", "bad"], [], 2),
        (["unknown", "bad", "refuted"], [], 1),
    ],
)
def test_exit_status(write, answer, given, flags, status):
    answer(lambda source, target, options: Result(Verdict(source.name.removeprefix("src_"))))
    write("a.ll", *(pair(UNDOMINATED if name == "bad" else DOUBLE, DOUBLE, f"_{name}") for name in given))
    assert loopfuzz("check", "a.ll", "-j1", *flags).status == status


@pytest.mark.parametrize("dashes", ["-", "--"])
def test_the_flags_of_alive_tv(write, answer, dashes):
    answer(lambda source, target, options: Result(Verdict.PROVED, reason=f"{target.name} {options}"))
    write(
        "a.ll",
        straight("before", DOUBLE),
        straight("after", SHIFT),
        straight("before2", DOUBLE),
        straight("after2", SHIFT),
    )
    flags = "src-fn=before tgt-fn=after func=before src-unroll=4 tgt-unroll=2 smt-to=2500"
    flags += " disable-undef-input disable-poison-input"
    ran = loopfuzz("check", "a.ll", "--json", "--inputs", 7, *(dashes + flag for flag in flags.split()))
    expected = Options(timeout=2.5, bound=4, inputs=7, poison_inputs=False)
    assert [line["reason"] for line in ran.objects] == [f"after {expected}"]


def test_a_check_that_overruns_or_crashes_is_unknown_and_the_next_goes_on(write, answer):
    def check(source, target, options):
        if source.name == "src_slow":
            time.sleep(600)
        if source.name == "src_big":
            ballast = b"x" * (100 << 20)
            time.sleep(len(ballast))
        return Result(Verdict.PROVED, reason=str(1 / (source.name != "src_faulty")))

    answer(check)
    write("a.ll", *(pair(DOUBLE, DOUBLE, suffix) for suffix in ("_slow", "_big", "_faulty", "_fine")))
    ran = loopfuzz("check", "a.ll", "--json", "-j1", "--timeout", 0.5, "--memory", 64)
    assert [line["verdict"] for line in ran.objects] == ["unknown", "unknown", "unknown", "proved"]
    for line, cause in zip(ran.objects, ("out of time", "out of memory", "fault in loopfuzz"), strict=False):
        assert cause in line["reason"]
    assert ran.status == 3


def test_standard_input_against_a_target(write, monkeypatch):
    monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BytesIO((SAME_LANE + straight("g", DOUBLE)).encode()))
    )
    ran = loopfuzz("check", "-", "--plant", "I1", "--json", "-j1")
    assert verdicts(ran) == [("<stdin>", "f", "refuted"), ("<stdin>", "g", "unchanged")]


def test_a_function_that_the_target_lacks_is_not_passed_over(write):
    write("a.ll", straight("f", DOUBLE), straight("g", DOUBLE))
    ran = loopfuzz("check", "a.ll", write("b.ll", straight("f", DOUBLE)), "--json", "-j1", "--no-solver")
    assert [line["verdict"] for line in ran.objects] == ["tested", "unknown"] and ran.status == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.ll"], "missing.ll: No such file"),
        (["one.ll"], "one.ll: does not define both @src and @tgt"),
        (["one.ll", "one.ll", "--func", "nope"], "nothing to check for @nope"),
        (["invalid.ll", "one.ll"], "invalid.ll:2: "),
        (["lonely"], "tgt.ll: No such file"),
        (["empty"], "empty: holds no pair"),
        (["one.ll", "--builtin", "nope"], "unknown pass 'nope'"),
        (["one.ll", "--timeout", "soon"], "not a duration"),
    ],
)
def test_bad_input_gets_one_message(write, arguments, message):
    write("one.ll", straight("f", DOUBLE))
    write("invalid.ll", straight("f", UNDOMINATED))
    write("lonely/src.ll", straight("f", DOUBLE))
    Path("empty").mkdir()
    ran = loopfuzz("check", *arguments)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err
