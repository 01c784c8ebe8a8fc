"""Writes the LLVM IR of one handler: access to its words and to slots, formulas, and ways to leave."""

from __future__ import annotations

from typing import Any, cast

from loopfuzz.ir.execute.engine import layout
from loopfuzz.ir.execute.engine.layout import Status
from loopfuzz.ir.semantics.formula import Expr, subexpressions, widened_overflow

_PARAMETERS = "ptr %frame, ptr %machine, ptr %memory, i64"
_FLOAT_INSTRUCTIONS = frozenset(("fadd", "fsub", "fmul", "fdiv", "frem"))


class Assembler:
    """Values are LLVM's text for them. A handler's words follow its own address, at `%pc`."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._words = 0
        self._stops: set[Status] = set()
        self._block = "entry"
        self.fuel = "%fuel"

    def text(self, name: str) -> str:
        for status in sorted(self._stops):
            self.begin(status.name)
            self.do(f"store ptr %pc, ptr {self.field(layout.STOPPED_AT)}")
            self.do(f"store i64 %fuel, ptr {self.field(layout.FUEL)}")
            self.do(f"ret i32 {status.value}")
        return "\n".join(
            [f"define i32 @{name}(ptr %pc, {_PARAMETERS} %fuel) nounwind {{", "entry:", *self._lines, "}"]
        )

    def do(self, instruction: str) -> None:
        self._lines.append(instruction)

    def let(self, instruction: str) -> str:
        self._lines.append(f"%v{len(self._lines)} = {instruction}")
        return f"%v{len(self._lines) - 1}"

    def label(self) -> str:
        self._lines.append("")
        return f"b{len(self._lines)}"

    def begin(self, label: str) -> None:
        self._lines.append(f"{label}:")
        self._block = label

    def field(self, word: int | str, base: str = "%machine") -> str:
        return self.let(f"getelementptr i64, ptr {base}, i64 {word}")

    def fetch(self, word: int | str, base: str = "%machine") -> str:
        return self.let(f"load i64, ptr {self.field(word, base)}")

    def word(self) -> str:
        """The handler's next word."""
        self._words += 1
        return self.fetch(self._words, "%pc")

    def slot(self) -> str:
        """The slot that the next word names."""
        return self.field(self.word(), "%frame")

    def resize(self, value: str, source: int, bits: int) -> str:
        return (
            value
            if source == bits
            else self.let(f"{'trunc' if bits < source else 'zext'} i{source} {value} to i{bits}")
        )

    def bits(self, slot: str, bits: int) -> str:
        low = self.resize(self.fetch(0, slot), 64, bits)
        if bits <= 64:
            return low
        high = self.resize(self.fetch(layout.HIGH, slot), 64, bits)
        return self.let(f"or i{bits} {low}, {self.let(f'shl i{bits} {high}, 64')}")

    def poison(self, slot: str) -> str:
        return self.resize(self.fetch(layout.POISON, slot), 64, 1)

    def assign(self, slot: str, bits: int, value: str, poison: str) -> None:
        self.do(f"store i64 {self.resize(value, bits, 64)}, ptr {slot}")
        self.do(f"store i64 {self.resize(poison, 1, 64)}, ptr {self.field(layout.POISON, slot)}")
        if bits > 64:
            high = self.resize(self.let(f"lshr i{bits} {value}, 64"), bits, 64)
            self.do(f"store i64 {high}, ptr {self.field(layout.HIGH, slot)}")

    def stop(self, status: Status, condition: str = "true") -> None:
        self._stops.add(status)
        rest = self.label()
        self.do(f"br i1 {condition}, label %{status.name}, label %{rest}, !prof !0")
        self.begin(rest)

    def skip_unless(self, condition: str, words: int) -> None:
        """Go on to the next handler, `words` after this one's address, if the condition is false."""
        skip, rest = self.label(), self.label()
        self.do(f"br i1 {condition}, label %{rest}, label %{skip}")
        self.begin(skip)
        self.go(str(words))
        self.begin(rest)

    def go(self, distance: str | None = None) -> None:
        """Continue at the handler that is `distance` words from this one; by default, at the next."""
        pc = self.field(distance or self._words + 1, "%pc")
        handler = self.let(f"load ptr, ptr {pc}")
        self.do(f"ret i32 {self.let(f'musttail call i32 {handler}(ptr {pc}, {_PARAMETERS} {self.fuel})')}")

    def evaluate(self, root: Expr, slots: list[str], known: dict[Expr, str]) -> str:
        """The value of an expression whose operands are in `slots`. `known` holds what is computed already."""
        for expr in subexpressions([root], set(known)):
            if expr.op == "overflow" and expr.args[0].bits not in (8, 16, 32, 64):
                known[expr] = self.evaluate(widened_overflow(expr), slots, known)
            elif expr not in known:
                known[expr] = self._node(expr, [known[arg] for arg in expr.args], slots)
        return known[root]

    def _node(self, expr: Expr, args: list[str], slots: list[str]) -> str:
        op, bits, detail = expr.op, expr.bits, cast("Any", expr.detail)
        width = expr.args[0].bits if args else 0
        match op:
            case "const":
                return str(detail)
            case "operand":
                return self.bits(slots[detail], bits)
            case "poison":
                return self.poison(slots[detail])
            case "eq" | "ult" | "slt":
                return self.let(f"icmp {op} i{width} {args[0]}, {args[1]}")
            case "trunc" | "zext" | "sext":
                return self.let(f"{op} i{width} {args[0]} to i{bits}")
            case "select":
                return self.let(f"select i1 {args[0]}, i{bits} {args[1]}, i{bits} {args[2]}")
            case "overflow":
                name, type = f"{'s' if detail[1] else 'u'}{detail[0]}.with.overflow", f"i{width}"
                both = self.let(
                    f"call {{{type}, i1}} @llvm.{name}.{type}({type} {args[0]}, {type} {args[1]})"
                )
                return self.let(f"extractvalue {{{type}, i1}} {both}, 1")
            case "float":
                return self._float(detail[0], detail[1], detail[2], args, width, bits)
            case "local":
                permitted = self.fetch(layout.PERMITTED, self._tag_row(args[0]))
                return self.let(f"icmp uge i64 {permitted}, {1 << len(layout.MODES)}")
            case "inside" | "accessible":
                address, *size = (self.resize(arg, expr.args[1].bits, 64) for arg in args[1:])
                return self._allows(
                    args[0], address, size[0] if size else None, layout.MODES.index(detail or op)
                )
            case "udiv" | "urem" | "sdiv" | "srem" if (
                bits > 64
            ):  # LLVM expands this width with no library call
                a, b = (self.let(f"{'s' if op[0] == 's' else 'z'}ext i{bits} {arg} to i256") for arg in args)
                return self.resize(self.let(f"{op} i256 {a}, {b}"), 256, bits)
        result = self.let(f"{op} i{bits} {args[0]}, {args[1]}")
        return self.let(f"freeze i{bits} {result}") if op in ("shl", "lshr", "ashr") else result

    def _float(self, name: str, source: Any, format: Any, args: list[str], width: int, bits: int) -> str:
        if source is None:
            result = self.let(f"{name} i{width} {args[0]} to {format}")
            return self.let(f"bitcast {format} {result} to i{bits}")
        args = [self.let(f"bitcast i{width} {arg} to {source}") for arg in args]
        if format is None:
            return self.let(f"freeze i{bits} {self.let(f'{name} {source} {args[0]} to i{bits}')}")
        if name == "convert":
            result = self.let(f"{'fpext' if bits > width else 'fptrunc'} {source} {args[0]} to {format}")
        elif name in _FLOAT_INSTRUCTIONS:
            result = self.let(f"{name} {format} {', '.join(args)}")
        else:
            result = self.let(
                f"call {format} @llvm.{name}.f{bits}({', '.join(f'{format} {arg}' for arg in args)})"
            )
        return self.let(f"bitcast {format} {result} to i{bits}")

    def _tag_row(self, tag: str) -> str:
        rows = self.field(layout.TAGS)
        return self.let(
            f"getelementptr [{layout.TAG_WORDS} x i64], ptr {rows}, i64 {self.resize(tag, 8, 64)}"
        )

    def _allows(self, tag: str, address: str, size: str | None, mode: int) -> str:
        row = self._tag_row(tag)
        offset = self.let(f"sub i64 {address}, {self.fetch(2 * mode, row)}")
        limit = self.fetch(2 * mode + 1, row)
        known = self.let(f"icmp ult i64 {offset}, {limit}")
        if size:
            fits = self.let(f"icmp ult i64 {size}, {self.let(f'sub i64 {limit}, {offset}')}")
            known = self.let(
                f"or i1 {self.let(f'and i1 {known}, {fits}')}, {self.let(f'icmp eq i64 {size}, 0')}"
            )
        before, ask, rest = self._block, self.label(), self.label()
        self.do(f"br i1 {self.let(f'xor i1 {known}, 1')}, label %{ask}, label %{rest}, !prof !0")
        self.begin(ask)
        arguments = f"ptr %machine, i64 {self.resize(tag, 8, 64)}, i64 {address}, i64 {size or 0}, i64 {mode}"
        answer = self.let(f"call preserve_mostcc i1 @touch({arguments})")
        self.do(f"br label %{rest}")
        self.begin(rest)
        return self.let(f"phi i1 [ 1, %{before} ], [ {answer}, %{ask} ]")


PRELUDE = """
declare preserve_mostcc i1 @touch(ptr, i64, i64, i64, i64) nounwind
!0 = !{!"branch_weights", i32 1, i32 10000}
"""
