"""Programs, and a stand-in for `opt` that misbehaves on request."""

import shutil

import pytest

from loopfuzz.ir.text.parser import parse_function

LOOP = """
@g = internal global i32 7
define internal i32 @f(ptr %p, i64 %n, i32 %k) {{
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %invariant = mul i32 %k, {number}
  %cell = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 %invariant, ptr %cell, align 4
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %r = load i32, ptr @g, align 4
  ret i32 %r
}}
"""

FAKE_OPT = r"""#!/bin/sh
case "$*" in *--version*) echo "LLVM version 22.0.0git, with assertions"; exit;; esac
text=$(cat)
echo run >> "$0.runs"
case "$text" in
  *", 666"*) echo "L.cpp:1: void llvm::Loop::check(int): Assertion \`x && \"bad\"' failed." >&2; kill -ABRT $$;;
  *"%k, 777"*) while :; do :; done;;
  *"%k, 888"*) kill -KILL $$;;
  *"%k, 999"*) echo "$text" | sed 's/mul i32 %k, 999/frob i32 %k/'; exit;;
  *"%k, 111"*"%k, 222"*) kill -SEGV $$;;
esac
echo "$text"
"""


def loop(number=3):
    return parse_function(LOOP.format(number=number))


def fake_opt(folder):
    path = folder / "opt"
    path.write_text(FAKE_OPT)
    path.chmod(0o755)
    return str(path)


def needs(*programs):
    return pytest.mark.skipif(not all(map(shutil.which, programs)), reason=f"needs {', '.join(programs)}")
