from loopfuzz.ir.clone import clone_module, extract
from loopfuzz.ir.text.parser import parse_module
from loopfuzz.ir.text.printer import print_module

TEXT = """@unused = global i8 0
@cell = global i8 1
@table = global [1 x ptr] [ptr getelementptr (i8, ptr @cell, i64 1)]

define internal i8 @helper() {
  ret i8 1
}

define i8 @f(i8 %x) {
  %p = load ptr, ptr @table
  %y = call i8 @helper()
  %z = add i8 %x, %y
  ret i8 %z
}
"""


def test_a_clone_shares_nothing_that_can_change():
    module = parse_module(TEXT)
    clone = clone_module(module)
    clone.variables["cell"].name = "renamed"
    argument = clone.functions["f"].arguments[0]
    argument.replace_uses_with(clone.functions["f"].entry.instructions[1])
    assert print_module(module) == TEXT
    assert print_module(clone) == TEXT.replace("@cell", "@renamed").replace("i8 %x, %y", "i8 %y, %y")


def test_extract_takes_only_what_is_needed():
    function = extract(parse_module(TEXT).functions["f"])
    assert list(function.module.variables) == ["table", "cell"]
    assert function.module.definitions == [function]
    assert "declare i8 @helper()" in print_module(function.module)


def test_a_numbered_global_keeps_its_name_when_those_before_it_are_left_behind():
    module = parse_module("@0 = global i8 0\n@1 = global i8 1\ndefine ptr @f() {\nret ptr @1\n}")
    text = print_module(extract(module.functions["f"]).module)
    assert '@"1" = global i8 1' in text
    assert list(parse_module(text).variables) == ["1"]
