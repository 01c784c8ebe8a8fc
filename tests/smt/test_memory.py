"""Random programs that store, copy and call, each against a mutant. What is proved must survive concrete runs."""

import random
from collections import Counter

from loopfuzz.fuzz.check.pair import check_pair
from loopfuzz.fuzz.check.result import Options, Verdict
from loopfuzz.ir.text.parser import parse_module

PRELUDE = """
@g = global [16 x i8] zeroinitializer, align 4
declare void @anything(ptr, i32)
declare void @own(ptr, i32) memory(argmem: readwrite, inaccessiblemem: readwrite) nounwind nofree
declare void @look(ptr, i32) memory(read, inaccessiblemem: readwrite) nofree
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
"""
POINTERS = "%p", "%p", "%q", "%q", "@g", "%local", "%either"
FIELDS = {
    "kind": ["store"] * 5 + ["load"] * 3 + ["set", "move", "call"],
    "base": POINTERS,
    "other": POINTERS,
    "offset": ["0", "0", "1", "2", "4", "%i"],
    "bytes": [1, 2, 4, 4],
    "value": ["1", "258", "%x", "sum"],
    "callee": ["anything", "own", "look"],
    "when": ["true", "true", "true", "%c", "%d"],
}


def statement(number, s, total):
    """Its lines, and the sum of all that has been loaded."""
    n, type = f"%s{number}", f"i{8 * s['bytes']}"
    value = total if s["value"] == "sum" else s["value"]
    resize = "bitcast" if s["bytes"] == 4 else "trunc"
    narrow = f"{n}.v = {resize} i32 {value} to {type}"
    body = {
        "store": [narrow, f"store {type} {n}.v, ptr {n}, align 1"],
        "load": [
            f"{n}.v = load {type}, ptr {n}, align 1",
            f"{n}.w = {resize.replace('trunc', 'zext')} {type} {n}.v to i32",
            f"{n}.t = add i32 {total}, {n}.w",
        ],
        "set": [
            f"{n}.v = trunc i32 {value} to i8",
            f"call void @llvm.memset.p0.i64(ptr {n}, i8 {n}.v, i64 {s['bytes']}, i1 0)",
        ],
        "move": [f"call void @llvm.memmove.p0.p0.i64(ptr {n}, ptr {s['other']}, i64 {s['bytes']}, i1 0)"],
        "call": [f"call void @{s['callee']}(ptr {n}, i32 0)"],
    }[s["kind"]]
    new = f"{n}.t" if s["kind"] == "load" else total
    return [
        f"br label {n}.if\n{n[1:]}.if:\nbr i1 {s['when']}, label {n}.then, label {n}.end\n{n[1:]}.then:",
        f"{n} = getelementptr i8, ptr {s['base']}, i64 {s['offset']}",
        *body,
        f"br label {n}.end\n{n[1:]}.end:\n{n}.sum = phi i32 [{total}, {n}.if], [{new}, {n}.then]",
    ], f"{n}.sum"


def program(statements, noalias, rounds):
    lines, total = [], "%total"
    for number, each in enumerate(statements):
        more, total = statement(number, each, total)
        lines += more
    body = "\n".join(lines)
    text = f"""{PRELUDE}
define i32 @f(ptr {noalias} %p, ptr %q, i32 %x, i1 noundef %c, i1 noundef %d) {{
entry:
  %local = alloca [16 x i8]
  call void @llvm.memset.p0.i64(ptr %local, i8 9, i64 16, i1 0)
  %either = select i1 %d, ptr %p, ptr %q
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %latch]
  %total = phi i32 [0, %entry], [{total}, %latch]
{body}
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, {rounds}
  br i1 %more, label %loop, label %exit
exit:
  ret i32 {total}
}}"""
    return parse_module(text).functions["f"]


def mutate(statements, pick):
    mutant = [dict(each) for each in statements]
    at, how = pick.randrange(len(mutant)), pick.randrange(4)
    if how == 0:
        del mutant[at]
    elif how == 1:
        field = pick.choice(list(FIELDS))
        mutant[at][field] = pick.choice(FIELDS[field])
    else:
        mutant.insert(pick.randrange(len(mutant)), mutant.pop(at) if how == 2 else mutant[at])
    return mutant


def verdict(seed, seconds=1):
    pick = random.Random(seed)
    statements = [
        {name: pick.choice(options) for name, options in FIELDS.items()} for _ in range(pick.randint(2, 5))
    ]
    noalias, rounds = pick.choice(["", "noalias"]), pick.choice([1, 1, 2])
    source = program(statements, noalias, rounds)
    target = program(
        mutate(statements, pick), noalias if pick.random() < 0.8 else pick.choice(["", "noalias"]), rounds
    )
    found = check_pair(source, target, Options(timeout=seconds, bound=2, inputs=0, polish=False)).verdict
    if found in (Verdict.PROVED, Verdict.VACUOUS):
        run = check_pair(source, target, Options(solver=False, long_runs=False, polish=False, inputs=300))
        assert run.verdict is not Verdict.REFUTED, f"seed {seed}: {run.witness}"
        assert found is Verdict.PROVED or not run.executions, f"seed {seed}"
    return found


def test_no_proof_is_contradicted_by_a_run():
    verdicts = Counter(verdict(seed) for seed in range(40))
    assert verdicts[Verdict.PROVED] >= 5
    assert verdicts[Verdict.REFUTED] >= 5
