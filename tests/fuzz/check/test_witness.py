"""A refutation reads well, and `run` shows poison and UB."""

import pytest

from loopfuzz.fuzz.check.native import check_native
from loopfuzz.fuzz.check.pair import check_pair
from loopfuzz.fuzz.check.result import Options
from loopfuzz.fuzz.check.run import run_function
from loopfuzz.ir.errors import InputError
from loopfuzz.ir.execute import native
from loopfuzz.ir.text.parser import parse_module

LOOP = """define i8 @f(ptr %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i8 %i
  %old = load i8, ptr %at
  %new = ?
  store i8 %new, ptr %at
  %next = add i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %i
}"""


def loop(computation):
    return parse_module(LOOP.replace("?", computation)).functions["f"]


def test_a_wrong_value_gets_the_smallest_input_and_shows_natively():
    witness = check_pair(loop("mul i8 %i, %i"), loop("and i8 %i, 1")).witness
    assert witness.arguments[0] == "i8 %n = 3"
    assert witness.arguments[1].startswith("i8 %p[0..2] = 0, 0, 0")
    assert (witness.source, witness.target) == ("returns 2; %p[2] = 4", "returns 2; %p[2] = 0")
    assert "`%new = and i8 %i, 1` (line 8)" in witness.notes[0]
    assert "execution 3" in witness.notes[0]
    assert witness.native is True


def test_poison_is_traced_to_where_it_arose_and_does_not_show_natively():
    witness = check_pair(loop("mul i8 %i, 50"), loop("mul nsw i8 %i, 50")).witness
    assert witness.target == "returns 3; %p[3] = poison"
    assert witness.notes[-1] == "The poison arises at `%new = mul nsw i8 %i, 50` (line 8), from 3 and 50."
    assert witness.native is False


def test_a_use_above_its_definition_is_a_dominance_failure():
    result = check_pair(loop("add i8 %i, 1"), loop("add i8 %next, 0"))
    assert (result.verdict, result.kind) == ("refuted", "dominance")
    assert "%next" in result.reason


def test_tested_lists_the_loops_that_it_never_entered():
    text = "define void @f(i64 noundef %x) {\n %y = mul i64 %x, 77\n %c = icmp eq i64 %y, 1\n"
    text += " br i1 %c, label %rare, label %done\nrare:\n br i1 false, label %rare, label %done\ndone:\n ret void\n}"
    result = check_pair(*(parse_module(text).functions["f"] for _ in range(2)), Options(solver=False))
    assert (result.verdict, result.unreached) == ("tested", ("rare",))


def test_the_native_oracle_notices_wrong_code(monkeypatch):
    pair = loop("shl i8 %i, 1"), loop("add i8 %i, %i")
    assert check_native([pair], seed=0) == [None]
    print_module = native.print_module
    monkeypatch.setattr(
        native, "print_module", lambda module: print_module(module).replace("= shl", "= lshr")
    )
    (result,) = check_native([pair], seed=0)
    assert result.kind == "codegen"
    assert result.reason.startswith("the source")


@pytest.mark.parametrize(
    ("arguments", "lines"),
    [
        (["[1,2]", "2"], ["%p[0] = 101", "%p[1] = 102", "returns 1"]),
        (["[100]", "1"], ["%p[0] = poison", "returns 0"]),
        (["[1]", "poison"], ["has UB at the function's entry (line 1): a noundef value is poison"]),
    ],
)
def test_run(arguments, lines):
    assert list(run_function(loop("add nsw i8 %old, 100"), arguments, trace=False)) == lines


def test_run_traces_up_to_an_access_out_of_bounds():
    lines = list(run_function(loop("add i8 %old, 1"), ["[5]", "2"], trace=True))
    assert "`%new = add i8 %old, 1` (line 8) gives 6" in lines
    assert "(line 7): read out of bounds" in lines[-1]


@pytest.mark.parametrize("arguments", [[], ["zeros", "300"], ["5", "1"], ["[x]", "1"], ["zeros", "1", "2"]])
def test_run_turns_bad_arguments_away(arguments):
    with pytest.raises(InputError):
        list(run_function(loop("add i8 %old, 1"), arguments, trace=False))
