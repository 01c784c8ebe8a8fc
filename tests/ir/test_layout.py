"""Sizes and offsets agree with LLVM's."""

import llvmlite.binding as llvm
import pytest

from loopfuzz.ir.errors import InputError
from loopfuzz.ir.layout import data_layout
from loopfuzz.ir.text.parser import parse_module
from loopfuzz.ir.types import StructType

LAYOUTS = (
    "",
    "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128",
    "E-p:32:32-i64:32:64-f64:32:64-v128:64-a:32",
)
TYPES = (
    *(
        "i1",
        "i24",
        "i64",
        "i65",
        "i256",
        "half",
        "double",
        "x86_fp80",
        "ptr",
        "<3 x i32>",
        "<5 x i1>",
        "<2 x ptr>",
    ),
    *(
        "[3 x i24]",
        "{}",
        "{ i8 }",
        "{ i8, i64, i16 }",
        "<{ i8, i64, i16 }>",
        "{ i8, { i8, <4 x i32> }, [0 x double] }",
    ),
)


@pytest.mark.parametrize("text", LAYOUTS)
def test_sizes_alignments_and_offsets(text):
    ours, theirs = data_layout(text), llvm.create_target_data(text)
    for spelling in TYPES:
        declaration = f"@g = external global {spelling}"
        type = parse_module(declaration).variables["g"].value_type
        module = llvm.parse_assembly(declaration)
        twin = module.get_global_variable("g").global_value_type
        assert (ours.size(type), ours.alignment(type)) == (
            theirs.get_abi_size(twin),
            theirs.get_abi_alignment(twin),
        )
        if isinstance(type, StructType):
            assert ours.offsets(type)[:-1] == [
                theirs.get_element_offset(twin, n) for n in range(len(type.fields))
            ]


def test_a_malformed_layout_is_bad_input():
    with pytest.raises(InputError, match="i64:x"):
        data_layout("e-i64:x")
