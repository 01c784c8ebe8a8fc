"""The handler of each kind of step. Each function here writes one, and says which words follow it."""

from __future__ import annotations

from loopfuzz.ir.execute.engine import layout
from loopfuzz.ir.execute.engine.assembler import Assembler
from loopfuzz.ir.execute.engine.layout import Status
from loopfuzz.ir.execute.patterns import POISON_BYTE
from loopfuzz.ir.semantics.formula import Expr, Formula
from loopfuzz.ir.semantics.steps import Choice


def apply(a: Assembler, formula: Formula) -> None:
    """The operands, then the result."""
    slots = [a.slot() for _ in formula.widths]
    result = a.slot()
    known: dict[Expr, str] = {}
    for check in formula.checks:
        a.stop(Status.UB if check.certain else Status.DOUBT, a.evaluate(check.condition, slots, known))
    if formula.value:
        value, poison = (a.evaluate(expr, slots, known) for expr in (formula.value, formula.poison))
        a.assign(result, formula.value.bits, value, poison)
    a.go()


def choose(a: Assembler, choice: Choice, bits: int) -> None:
    """The operand, then the result."""
    operand, result = a.slot(), a.slot()
    if choice is Choice.WIDENABLE:
        made = a.fetch(layout.WIDENABLE_CHOICES)
        value = a.let(f"icmp ne i64 {made}, {a.fetch(layout.REFUSAL)}")
        a.do(f"store i64 {a.let(f'add i64 {made}, 1')}, ptr {a.field(layout.WIDENABLE_CHOICES)}")
    else:
        value = a.resize(a.let(f"sext i64 {a.fetch(layout.DEFAULT_CHOICE)} to i128"), 128, bits)
    if choice is Choice.FREEZE:
        value = a.let(f"select i1 {a.poison(operand)}, i{bits} {value}, i{bits} {a.bits(operand, bits)}")
    a.assign(result, bits, value, "0")
    a.go()


def _places(a: Assembler, address: str) -> tuple[str, str]:
    data = a.let(f"getelementptr i8, ptr %memory, i64 {address}")
    return data, a.let(f"getelementptr i8, ptr {data}, i64 {layout.ARENA}")


def _cell(a: Assembler, masked: bool) -> tuple[str, str, str, str]:
    """Reads the words of a load or store: address, offset, mask, value, tag."""
    address = a.let(f"add i64 {a.bits(a.slot(), 64)}, {a.word()}")
    mask, value, tag = a.slot(), a.slot(), a.slot()
    if masked:
        a.skip_unless(a.bits(mask, 1), 6)
    return *_places(a, address), value, tag


def _every_byte(a: Assembler, byte: str, size: int) -> str:
    return a.let(f"mul i{8 * size} {a.resize(byte, 8, 8 * size)}, {(1 << 8 * size) // 255}")


def load(a: Assembler, size: int, masked: bool, pointer: bool) -> None:
    data, shadow, result, tag = _cell(a, masked)
    type = f"i{8 * size}"
    marks = a.let(f"load {type}, ptr {shadow}, align 1")
    poison = a.let(
        f"icmp ne {type} {a.let(f'and {type} {marks}, {_every_byte(a, str(POISON_BYTE), size)}')}, 0"
    )
    a.assign(result, 8 * size, a.let(f"load {type}, ptr {data}, align 1"), poison)
    if pointer:
        first = a.resize(marks, 8 * size, 8)
        whole = a.let(f"icmp eq {type} {marks}, {_every_byte(a, first, size)}")
        a.assign(tag, 8, a.let(f"select i1 {whole}, i8 {first}, i8 0"), "0")
    a.go()


def store(a: Assembler, size: int, masked: bool, pointer: bool) -> None:
    data, shadow, value, tag = _cell(a, masked)
    mark = a.let(f"select i1 {a.poison(value)}, i8 {POISON_BYTE}, i8 {a.bits(tag, 8) if pointer else 0}")
    a.do(f"store i{8 * size} {a.bits(value, 8 * size)}, ptr {data}, align 1")
    a.do(f"store i{8 * size} {_every_byte(a, mark, size)}, ptr {shadow}, align 1")
    a.go()


def block(a: Assembler, copies: bool) -> None:
    """The address, the size, and the byte or the address to copy from."""
    places, size, content = _places(a, a.bits(a.slot(), 64)), a.bits(a.slot(), 64), a.slot()
    a.skip_unless(a.let(f"icmp ne i64 {size}, 0"), 4)
    if copies:
        name, contents = "memmove.p0.p0", [f"ptr {place}" for place in _places(a, a.bits(content, 64))]
    else:
        mark = a.let(f"select i1 {a.poison(content)}, i8 {POISON_BYTE}, i8 0")
        name, contents = "memset.p0", [f"i8 {a.bits(content, 8)}", f"i8 {mark}"]
    for place, argument in zip(places, contents, strict=True):
        a.do(f"call void @llvm.{name}.i64(ptr {place}, {argument}, i64 {size}, i1 false)")
    a.fuel = a.let(f"sub i64 %fuel, {a.let(f'lshr i64 {size}, 6')}")
    a.go()


def branch(a: Assembler) -> None:
    """The condition, and the distance to go if it is false."""
    condition, distance = a.slot(), a.word()
    a.stop(Status.UB, a.poison(condition))
    taken, otherwise = a.label(), a.label()
    a.do(f"br i1 {a.bits(condition, 1)}, label %{taken}, label %{otherwise}")
    for label, goal in (taken, None), (otherwise, distance):
        a.begin(label)
        a.go(goal)


def jump(a: Assembler, moves: int, wide: bool) -> None:
    """The distance, the cost in fuel, a word that is set once the jump is taken, then each move: to, from."""
    distance, cost, _ = a.word(), a.word(), a.word()
    a.do(f"store i64 1, ptr {a.field(3, '%pc')}")
    a.fuel = a.let(f"sub i64 %fuel, {cost}")
    a.stop(Status.FUEL, a.let(f"icmp slt i64 {a.fuel}, 0"))
    parts = (0, layout.POISON, layout.HIGH) if wide else (0, layout.POISON)
    slots = [(a.slot(), a.slot()) for _ in range(moves)]
    for place, value in [(a.field(part, to), a.fetch(part, slot)) for to, slot in slots for part in parts]:
        a.do(f"store i64 {value}, ptr {place}")
    a.go(distance)


def stop(a: Assembler, status: Status) -> None:
    a.stop(status)
    a.do("unreachable")
