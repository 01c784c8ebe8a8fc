import random
import re
from pathlib import Path

import pytest

from loopfuzz.ir.clone import extract
from loopfuzz.ir.errors import InputError, Unsupported
from loopfuzz.ir.text.files import read_module
from loopfuzz.ir.text.parser import parse_module
from loopfuzz.ir.text.printer import print_module
from loopfuzz.ir.verify import verify

SYNTAX = Path(__file__).with_name("syntax.ll").read_text("utf-8")


def in_function(lines):
    return f"define i8 @f(i8 %x, ptr %p) {{\nentry:\n{lines}\nret i8 0\n}}\ndefine void @g() {{\nret void\n}}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (in_function("%y = add i8 %x, %z"), "3: undefined value %z"),
        (in_function("%y = add i16 %x, 1"), "3: %x has type i8, but is used as i16"),
        (in_function("%x = add i8 1, 1"), "3: %x is defined twice"),
        (in_function("%y = frob i8 %x"), "3: expected an instruction, found 'frob'"),
        (in_function("br label %nowhere"), "3: undefined label %nowhere"),
        (in_function("next:"), "3: block %entry has no terminator"),
        (in_function("%y = store i8 1, ptr %p"), "3: this 'store' has no result to name"),
        (
            in_function("%y = load i8, ptr %p, align 3"),
            "3: expected an alignment that is a power of two, found '3'",
        ),
        (in_function("%y = load i8, ptr %p, !range !7"), "3: undefined metadata !7"),
        (
            in_function("%y = fadd float 0x3FB999999999999A, 1.0"),
            "3: '0x3FB999999999999A' is not a constant of type float",
        ),
        (in_function("%y = add <2 x i8> <i8 1>, poison"), "3: the elements do not make a <2 x i8>"),
        (in_function("call void @h()"), "3: undefined global @h"),
        ("\ndefine void @f() {\n  ret void\n", "2: this function's brackets are never closed"),
        ("\n\nint main() {}", "3: expected a definition or a declaration, found 'int'"),
        ("%t = type { %t }\n@g = external global %t", "1: type %t contains itself"),
        ("@g = external global " + "[1 x " * 5000 + "i8" + "]" * 5000, "1: nested more than 64 deep"),
        (
            "".join(f"%t{n} = type {{ %t{n + 1} }}\n" for n in range(5000)) + "@g = external global %t0",
            "65: nested more than 64 deep",
        ),
        ('\ntarget datalayout = "i64:x"', "2: malformed data layout entry 'i64:x'"),
    ],
    ids=lambda text: text[:30],
)
def test_one_message_with_file_and_line(text, message):
    with pytest.raises(InputError) as error:
        parse_module(text, "a.ll")
    assert str(error.value) == f"a.ll:{message}"


@pytest.mark.parametrize(
    ("line", "construct"),
    [
        ("%y = atomicrmw add ptr %p, i8 1 seq_cst", "atomicrmw"),
        ("%y = load atomic i8, ptr %p acquire, align 1", "atomic load"),
        ('call void asm "nop", ""()', "inline asm"),
        ("%y = freeze <1000000000 x i8> zeroinitializer", "a vector of more than 4096 lanes"),
        ("%y = freeze i100000 0", "an integer of more than 8192 bits"),
    ],
)
def test_a_construct_that_we_lack_is_named_and_harms_no_other_function(line, construct):
    module = parse_module(in_function(line))
    assert str(module.functions["f"].unsupported) == f"{construct} (line 3)"
    assert module.functions["g"].blocks
    assert line in print_module(module)


def test_a_long_chain_of_metadata():
    chain = "".join(f"!{n} = !{{!{n + 1}}}\n" for n in range(3000))
    assert print_module(parse_module(f"!a = !{{!0}}\n{chain}!3000 = !{{}}")).count("\n") == 3002


@pytest.mark.parametrize(
    ("content", "message"), [(None, "No such file"), (b"BC\xc0\xde1234", "unreadable bitcode")]
)
def test_bad_files(tmp_path, content, message):
    if content:
        (tmp_path / "a").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_module(tmp_path / "a")


def damage(text, rng):
    tokens = re.findall(r"[-\w.]+|\s+|.", text)
    for _ in range(rng.choice((1, 1, 2, 4))):
        at = rng.randrange(len(tokens))
        other = rng.choice(
            [rng.choice(tokens), rng.choice(tokens), chr(rng.randrange(300)), "9" * rng.choice((3, 30, 5000))]
        )
        tokens[at : at + rng.choice((0, 1, 1, 1, 5))] = rng.choice(([], [other], [other]))
    return "".join(tokens[: rng.randrange(len(tokens)) if rng.random() < 0.05 else None])


def survives(text):
    """Whether the text is read. Anything that is read can be verified and, if valid, copied and printed."""
    try:
        module = parse_module(text, "a.ll")
    except InputError as error:
        assert error.file == "a.ll"
        assert 1 <= error.line <= text.count("\n") + text.count("\r") + 1
        str(error).encode(errors="surrogateescape")
        return False
    if not any(map(verify, module.definitions)):
        try:
            for printed in (module, *(extract(function).module for function in module.definitions)):
                print_module(printed).encode(errors="surrogateescape")
        except Unsupported:
            pass
    return True


def test_damaged_text_never_gives_a_traceback():
    rng = random.Random(0)
    read = [survives(damage(SYNTAX, rng)) for _ in range(300)]
    assert 15 < sum(read) < 285
