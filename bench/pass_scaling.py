"""How each pass's CPU time grows with the size of a function, on shapes chosen to be hard for it."""

import gc
import time
from collections.abc import Callable, Iterator

import typer

from loopfuzz.ir.text.parser import parse_function
from loopfuzz.ir.verify import require_valid
from loopfuzz.passes.pipeline import run_pass

HEAD = "define void @f(ptr noalias %p, ptr noalias %q, i64 %n, i64 %k, i1 %c) {\nentry:\n"
TAIL = """ret void
}
declare i64 @llvm.umin.i64(i64, i64)
declare void @llvm.experimental.guard(i1, ...)
"""


def loop(name: str, before: str, body: str, phis: str = "", limit: str = "%n") -> str:
    """A loop whose counter is `%NAME.i`, and whose exit block is `NAME.exit`."""
    return f"""br label %{name}
{name}:
%{name}.i = phi i64 [ 0, %{before} ], [ %{name}.next, %{name}.latch ]
{phis}{body}
%{name}.next = add nuw i64 %{name}.i, 1
%{name}.more = icmp ult i64 %{name}.next, {limit}
br i1 %{name}.more, label %{name}, label %{name}.exit
{name}.exit:
""".replace(f"%{name}.latch", f"%{last_label(body, name)}")


def last_label(text: str, default: str) -> str:
    return next((line[:-1] for line in reversed(text.splitlines()) if line.endswith(":")), default)


def store(name: str, array: str, index: str, value: str) -> str:
    return f"%{name} = getelementptr i64, ptr {array}, i64 {index}\nstore i64 {value}, ptr %{name}\n"


def guard(name: str, index: str) -> str:
    call = f'call void (i1, ...) @llvm.experimental.guard(i1 %{name}) [ "deopt"() ]'
    return f"%{name} = icmp ult i64 {index}, %k\n{call}\n"


def in_sequence(count: int, body: Callable[[str], str]) -> str:
    return "".join(loop(f"l{j}", f"l{j - 1}.exit" if j else "entry", body(f"l{j}")) for j in range(count))


def invariant_chain(count: int) -> str:
    lines = (f"%x{j + 1} = add i64 %x{j}, %k\n" for j in range(count))
    return loop(
        "l", "entry", "%x0 = add i64 %n, 1\n" + "".join(lines) + store("a", "%p", "%l.i", f"%x{count}")
    )


def insert_chain(count: int) -> str:
    lines = (
        f"%v{j + 1} = insertelement <4 x i64> {f'%v{j}' if j else 'zeroinitializer'}, "
        f"i64 {'%k' if j % 2 else '%l.i'}, i32 {j % 2}\n"
        for j in range(count)
    )
    return loop("l", "entry", "".join(lines) + f"store <4 x i64> %v{count}, ptr %p")


def many_loops(count: int) -> str:
    return in_sequence(
        count,
        lambda name: f"%{name}.x = mul i64 %k, 3\n" + store(f"{name}.a", "%p", f"%{name}.i", f"%{name}.x"),
    )


def many_nests(count: int) -> str:
    def body(name: str) -> str:
        inner = f"%{name}.a = getelementptr [4 x i64], ptr %p, i64 %{name}.i, i64 %{name}c.i\n"
        return loop(f"{name}c", name, inner + f"store i64 %k, ptr %{name}.a", limit="4")

    return in_sequence(count, body)


def two_long_loops(count: int) -> str:
    def body(name: str) -> str:
        sign = "" if name == "l0" else "-"
        return "".join(
            f"%{name}.x{j} = add i64 %{name}.i, {sign}{j}\n"
            + store(f"{name}.a{j}", "%p", f"%{name}.x{j}", "%k")
            for j in range(count)
        )

    return in_sequence(2, body)


def many_recurrences(count: int) -> str:
    phis = "".join(f"%r{j} = phi i64 [ %k, %entry ], [ %x{j}, %l ]\n" for j in range(count))
    users = "".join(f"%u{j} = mul i64 %r{j}, 3\n" for j in range(count))
    previous = "".join(f"%x{j} = xor i64 %l.i, {j}\n" for j in range(count))
    return loop(
        "l",
        "entry",
        users + previous + "".join(store(f"a{j}", "%p", "%l.i", f"%u{j}") for j in range(count)),
        phis,
    )


def chained_recurrences(count: int) -> str:
    phis = "".join(f"%r{j} = phi i64 [ %k, %entry ], [ %r{j + 1}, %l ]\n" for j in range(count))
    return loop("l", "entry", f"%r{count} = xor i64 %l.i, %k\n" + store("a", "%p", "%l.i", "%r0"), phis)


def long_sink(count: int) -> str:
    lines = "".join(f"%u{j + 1} = xor i64 %u{j}, %k\n" for j in range(count))
    body = lines + "%x = xor i64 %l.i, %k\n" + store("a", "%p", "%l.i", f"%u{count}")
    return loop("l", "entry", body, "%u0 = phi i64 [ %k, %entry ], [ %x, %l ]\n")


def long_sum(count: int) -> str:
    lines = (
        f"%y{j} = load i64, ptr %q\n%x{j + 1} = add i64 %x{j}, %y{j}\nstore i64 %x{j + 1}, ptr %p\n"
        for j in range(count)
    )
    return "%x0 = add i64 %n, 1\n" + "".join(lines)


def long_minimum(count: int) -> str:
    lines = (
        f"%y{j} = load i64, ptr %q\n%m{j} = call i64 @llvm.umin.i64(i64 %x{j}, i64 %y{j})\n"
        f"%z{j} = icmp eq i64 %y{j}, 0\n%x{j + 1} = select i1 %z{j}, i64 0, i64 %m{j}\n"
        for j in range(count)
    )
    return "%x0 = add i64 %n, 1\n" + "".join(lines) + f"store i64 %x{count}, ptr %p\n"


def exit_values(count: int) -> str:
    return "".join(
        loop(f"l{j}", f"l{j - 1}.exit" if j else "entry", "") + f"store i64 %l{j}.next, ptr %p\n"
        for j in range(count)
    )


def many_guards(count: int) -> str:
    return loop(
        "l", "entry", "".join(f"%x{j} = add i64 %l.i, {j}\n" + guard(f"g{j}", f"%x{j}") for j in range(count))
    )


def guarded_loops(count: int) -> str:
    return in_sequence(count, lambda name: guard(f"{name}.g", f"%{name}.i"))


SHAPES = {
    "licm": (invariant_chain, insert_chain, many_loops),
    "fuse": (two_long_loops, many_loops, many_nests),
    "vectorize": (long_sink, many_recurrences, chained_recurrences, many_loops),
    "scev-expand": (invariant_chain, long_sum, long_minimum, exit_values),
    "predicate": (many_guards, guarded_loops),
}


def size(text: str) -> int:
    return sum(1 for line in text.splitlines() if line and not line.endswith(":"))


def timings(name: str, shape: Callable[[int], str], sizes: list[int], repeats: int) -> Iterator[float]:
    """Microseconds an instruction."""
    per_unit = (size(shape(20)) - size(shape(10))) // 10
    for wanted in sizes:
        text, best = shape(wanted // per_unit), float("inf")
        for _ in range(repeats):
            function = parse_function(HEAD + text + TAIL)
            gc.collect()
            start = time.process_time()
            outcome = run_pass(function, name)
            best = min(best, time.process_time() - start)
        assert outcome.changed, outcome.remarks[:3]
        require_valid(function)
        yield 1e6 * best / size(text)


def main(largest: int = 10_000, repeats: int = 1, only: str = "") -> None:
    sizes = [largest // 10, largest // 3, largest]
    print(f"| Pass | Shape | {' | '.join(f'us at {n:,}' for n in sizes)} | Growth |\n|{'---|' * 6}")
    for name, shapes in SHAPES.items():
        for shape in shapes if only in ("", name) else ():
            times = list(timings(name, shape, sizes, repeats))
            cells = " | ".join(f"{each:.0f}" for each in times)
            print(
                f"| {name} | {shape.__name__.replace('_', ' ')} | {cells} | {times[-1] / times[0]:.1f}x |",
                flush=True,
            )


if __name__ == "__main__":
    typer.run(main)
