import pytest

from loopfuzz.ir.errors import Unsupported
from loopfuzz.ir.execute.inputs import Input
from loopfuzz.ir.execute.interpreter import Interpreter
from loopfuzz.ir.semantics.pair import lower_alone, lower_pair
from loopfuzz.ir.text.parser import parse_module


def function(text):
    return parse_module(text).functions["f"]


def results(text, *arguments, vscale=1):
    return Interpreter(lower_alone(function(text), vscale)).run(Input(arguments), 1000).results


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "define fp128 @f(fp128 %x) {\n %y = fadd fp128 %x, %x\n ret fp128 %y\n}",
            r"arithmetic on fp128 \(line 2\)",
        ),
        (
            "define void @f() {\n br label %a\na:\n %p = alloca i8\n br label %a\n}",
            r"alloca in a loop \(line 4\)",
        ),
        ("define void @f(ptr byval(i8) %p) {\n ret void\n}", "byval"),
        (
            "define void @f(ptr %p) {\n %x = load [99999 x i8], ptr %p\n ret void\n}",
            "more than 16384 scalars",
        ),
        (
            "declare i64 @llvm.readcyclecounter()\n"
            "define i64 @f() {\n %t = call i64 @llvm.readcyclecounter()\n ret i64 %t\n}",
            r"llvm.readcyclecounter \(line 3\)",
        ),
    ],
)
def test_what_is_not_modelled_is_named(text, message):
    with pytest.raises(Unsupported, match=message):
        lower_alone(function(text))


def test_a_private_global_that_a_module_pass_removed_is_not_compared():
    source = function("@g = internal global i8 0\ndefine void @f() {\n store i8 1, ptr @g\n ret void\n}")
    with pytest.raises(Unsupported, match="definition of @g"):
        lower_pair(source, function("define void @f() {\n ret void\n}"))


@pytest.mark.parametrize(("order", "lanes"), [("e", (0x34, 0x12)), ("E", (0x12, 0x34))])
def test_byte_order(order, lanes):
    head = f'target datalayout = "{order}"\ndefine <2 x i8> @f(i16 %x) {{\n'
    through_memory = " %p = alloca i16\n store i16 %x, ptr %p\n %r = load <2 x i8>, ptr %p\n"
    for body in through_memory, " %r = bitcast i16 %x to <2 x i8>\n":
        assert results(f"{head}{body} ret <2 x i8> %r\n}}", 0x1234) == lanes


@pytest.mark.parametrize(("vscale", "lanes"), [(1, (1, 0)), (2, (3, 2, 1, 0))])
def test_scalable_vectors_grow_with_vscale(vscale, lanes):
    type = "<vscale x 2 x i8>"
    text = f"""
        declare {type} @llvm.stepvector.nxv2i8()
        declare {type} @llvm.vector.reverse.nxv2i8({type})
        define {type} @f() {{
          %steps = call {type} @llvm.stepvector.nxv2i8()
          %r = call {type} @llvm.vector.reverse.nxv2i8({type} %steps)
          ret {type} %r
        }}"""
    assert results(text, vscale=vscale) == lanes


def test_phis_of_one_block_change_together():
    text = """
        define i8 @f(i8 %n) {
        entry:
          br label %loop
        loop:
          %a = phi i8 [ 1, %entry ], [ %b, %loop ]
          %b = phi i8 [ 2, %entry ], [ %a, %loop ]
          %i = phi i8 [ 0, %entry ], [ %next, %loop ]
          %next = add i8 %i, 1
          %more = icmp ult i8 %i, %n
          br i1 %more, label %loop, label %done
        done:
          ret i8 %a
        }"""
    assert [results(text, n) for n in range(4)] == [(1,), (2,), (1,), (2,)]
