import pytest

from bench.verifier import compare
from loopfuzz.fuzz.targets.llvm_verifier import llvm_complaint
from loopfuzz.fuzz.targets.process import run_forked
from loopfuzz.ir.errors import InputError
from loopfuzz.ir.text.parser import parse_function
from loopfuzz.ir.verify import require_valid, verify


def function_of(lines):
    head = "define i8 @f(i8 %x, i1 %c, ptr %p, <2 x i8> %v) {\nentry:\n"
    return parse_function(head + lines.replace("; ", "\n") + "\nret i8 0\n}", "a.ll")


def test_we_agree_with_llvm_on_generated_programs_and_on_moved_instructions():
    answers, _ = compare(range(120))
    assert answers["generated", True, True] == 120
    assert answers["moved", True, True] + answers["moved", False, False] == 120
    assert min(answers["moved", True, True], answers["moved", False, False]) > 15


@pytest.mark.parametrize(
    "lines",
    [
        "%y = add float 1.0, 2.0",
        "%y = fadd i8 %x, %x",
        "%y = udiv nsw i8 %x, %x",
        "%y = trunc i8 %x to i8",
        "%y = zext <2 x i8> %v to i16",
        "%y = bitcast ptr %p to i64",
        "%y = select i8 %x, i8 %x, i8 %x",
        "%y = select nnan i1 %c, i8 %x, i8 %x",
        "%y = insertelement <2 x i8> %v, i1 %c, i8 0",
        "%y = shufflevector <2 x i8> %v, <2 x i8> %v, <1 x i32> <i32 4>",
        "%y = getelementptr { i8 }, ptr %p, i8 0, i8 %x",
        "%y = load i8, i8 %x",
        "%y = load i8, ptr %p, !range !{i16 0, i16 1}",
        "%y = call i8 @llvm.abs.i8(i8 %x, i1 %c)",
        "%y = call i8 @llvm.umin.i8(i8 %x, i1 %c)",
        "%y = call i8 @llvm.bswap.i8(i8 %x)",
        "call void @f(i8 nonnull %x)",
        "call void (i1, ...) @llvm.experimental.guard(i1 %c)",
        "%y = add i8 %y, 1",
        "br label %entry; next:",
        "br i8 %x, label %a, label %a; a:",
        "ret void; next:",
        "switch i8 %x, label %a [ i8 1, label %a i8 1, label %a ]; a:",
        "br label %a; a:; %y = add i8 1, 1; %z = phi i8 [ 0, %entry ]",
        "br i1 %c, label %a, label %a; a:; %y = phi i8 [ 0, %entry ]",
        "br i1 %c, label %a, label %a; a:; %y = phi i8 [ 0, %entry ], [ 1, %entry ]",
        "br label %a; dead:; %y = add i8 1, 1; br label %a; a:; %z = add i8 %y, 1",
    ],
)
def test_both_verifiers_reject(lines):
    function = function_of(lines)
    assert verify(function)
    run = run_forked(lambda: llvm_complaint([function]), 10)  # LLVM's parser can abort as it gives up
    assert run.output or run.status < 0


def test_anything_dominates_a_use_that_is_never_reached():
    function = function_of("ret i8 0; dead:; %a = add i8 %b, 1; %b = add i8 %b, 1")
    assert not verify(function)
    assert not llvm_complaint([function])


def test_a_dominance_error_names_the_definition_and_the_use():
    function = function_of(
        "br i1 %c, label %a, label %b; a:; %y = add i8 %x, 1; br label %b; b:; %z = mul i8 %y, 2"
    )
    (problem,) = verify(function)
    assert problem.dominance
    assert (problem.definition.name, problem.use.name) == ("y", "z")
    with pytest.raises(InputError) as error:
        require_valid(function)
    assert (
        str(error.value)
        == "a.ll:8: `%y = add i8 %x, 1` in %a does not dominate its use `%z = mul i8 %y, 2` in %b"
    )


def test_a_use_of_an_erased_instruction():
    function = function_of("%y = add i8 %x, 1; %z = mul i8 %y, 2")
    function.entry.instructions[0].erase()
    assert "no value of this function" in verify(function)[0].message


def test_a_call_to_a_function_that_the_module_lacks():
    function = function_of("%y = call i8 @llvm.ctpop.i8(i8 %x)")
    del function.module.functions["llvm.ctpop.i8"]
    assert "is not in the module" in verify(function)[0].message
