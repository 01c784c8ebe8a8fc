"""Running commands, and small programs to run them on."""

import contextlib
import io
import json
from dataclasses import dataclass

import pytest

from loopfuzz.cli import main


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]


def loopfuzz(*arguments):
    """One command, in this process."""
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err), pytest.raises(SystemExit) as exit:
        main([str(argument) for argument in arguments])
    return Ran(exit.value.code or 0, out.buffer.getvalue().decode(), err.getvalue())


def straight(name, instruction):
    return f"define i8 @{name}(i8 %x) {{\n  %y = {instruction}\n  ret i8 %y\n}}\n"


DOUBLE, SHIFT, STRICT = "mul i8 %x, 2", "shl i8 %x, 1", "mul nsw i8 %x, 2"
UNDOMINATED = "add i8 %z, 1\n  %z = add i8 %x, 1"

SAME_LANE = """
define <2 x i8> @f(<2 x i8> %base, i8 %k, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %square = mul i8 %i, %i
  %mixed = xor i8 %square, %n
  %varying = insertelement <2 x i8> %base, i8 %mixed, i32 0
  %fixed = insertelement <2 x i8> %varying, i8 %k, i32 0
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret <2 x i8> %fixed
}
"""
"""The insert into lane 0 must not be hoisted past the other, which the planted bug I1 does."""
