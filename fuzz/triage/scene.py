"""What `main.ll` has to set up and show: the two runs on a witness, and the memory that they touch."""

from __future__ import annotations

from dataclasses import dataclass, replace

from loopfuzz.fuzz.check.wording import Names
from loopfuzz.ir.errors import Unsupported
from loopfuzz.ir.execute.engine.assembler import Assembler
from loopfuzz.ir.execute.inputs import Choices, Input
from loopfuzz.ir.execute.interpreter import Interpreter, Machine
from loopfuzz.ir.execute.memory import discrepancies
from loopfuzz.ir.execute.outcome import Ending, Run
from loopfuzz.ir.execute.patterns import PAGE, POISON_BYTE
from loopfuzz.ir.execute.python_code import Action
from loopfuzz.ir.names import escape
from loopfuzz.ir.semantics.pair import Pair
from loopfuzz.ir.semantics.steps import Call, Choose, Program, Step
from loopfuzz.ir.types import DOUBLE, FLOAT, FloatType, IntType, Type

LOCALS = -1
"""Stands for a region in the spans that hold allocas."""
_FUEL = 5_000_000
_MAX_BYTES = 2 << 20
_SHOWN_CELLS = 4
_MAX_TAPE = 100_000


class _Recorder(Machine):
    """Notes each choice, and for each call that comes back a 1, then each result's bits and poison."""

    watches = True

    def __init__(self, program: Program, input: Input) -> None:
        super().__init__(Interpreter(program), input)
        self.tape: list[int] = []
        self.monitor = None

    def perform(self, step: Step, action: Action) -> None:
        super().perform(step, action)
        if isinstance(step, Choose):
            self.tape.append(self.bits[step.result])
        elif isinstance(step, Call):
            self.tape.append(1)
            for lane in step.results:
                self.tape += [self.bits[lane.slot], int(bool(self.poison[lane.slot]))]


@dataclass(frozen=True, slots=True)
class Side:
    name: str
    program: Program
    run: Run
    tape: list[int]


@dataclass(frozen=True, slots=True)
class Span:
    """Whole pages of one object, and where they lie in `@memory`."""

    region: int
    start: int
    end: int
    offset: int


def _side(name: str, program: Program, input: Input) -> Side:
    recorder = _Recorder(program, input)
    run = recorder.run(_FUEL)
    if run.ending in (Ending.DOUBT, Ending.FUEL) or len(recorder.tape) > _MAX_TAPE:
        raise Unsupported("a run that is too long")
    return Side(name, program, run, recorder.tape)


class Scene:
    def __init__(self, pair: Pair, input: Input, whole_objects: bool) -> None:
        """With `whole_objects`, the pages between those that a run touches are kept too."""
        self.input = input
        unchosen = replace(input, choices=Choices(default=input.choices.default))
        self.sides = _side("src", pair.source, unchosen), _side("tgt", pair.target, input)
        self.spans: list[Span] = []
        self.size = 0
        self._texts: dict[str, str] = {}
        for region in sorted(range(len(input.regions)), key=lambda region: input.regions[region].start):
            pages = {page for side in self.sides for page in side.run.memory.objects[region].pages}
            pages = pages or {input.regions[region].start // PAGE}
            if (max(pages) - min(pages) if whole_objects else len(pages)) * PAGE + self.size > _MAX_BYTES:
                raise Unsupported("a witness with too much memory")
            for page in range(min(pages), max(pages) + 1) if whole_objects else sorted(pages):
                self._add_page(region, page * PAGE)
        objects = (found for side in self.sides for found in side.run.memory.locals)
        for page in sorted({page for found in objects for page in found.pages}):
            self._add_page(LOCALS, page * PAGE)

    def _add_page(self, region: int, start: int) -> None:
        last = self.spans[-1] if self.spans else None
        if last and (last.region, last.end) == (region, start):
            self.spans[-1] = replace(last, end=start + PAGE)
        else:
            self.spans.append(Span(region, start, start + PAGE, self.size))
        self.size += PAGE

    def offset(self, region: int, address: int) -> int:
        spans = [span for span in self.spans if span.region == region]
        span = next((span for span in spans if span.start <= address < span.end), spans[0])
        return span.offset + address - span.start

    def text(self, words: str) -> str:
        """The global that holds a string."""
        return self._texts.setdefault(words, f"@text{len(self._texts)}")

    def show(self, a: Assembler, value: str, poison: str, type: Type, bits: int) -> None:
        """Print an integer of `bits` bits that holds a value of `type`."""
        if real := type in (FLOAT, DOUBLE):
            value = a.let(f"bitcast i{bits} {value} to {type}")
            value = a.let(
                f"bitcast double {value if type is DOUBLE else a.let(f'fpext float {value} to double')} to i64"
            )
        elif 1 < bits < 64:
            value = a.let(f"sext i{bits} {value} to i64")
        else:
            value = a.resize(value, bits, 64)
        a.do(f"call void @show(i64 {value}, i1 {poison}, i1 {int(real)})")

    def say(self, a: Assembler, words: str) -> None:
        a.do(f"call void @say(ptr {self.text(words)})")

    def is_shown(self, lane: int) -> bool:
        """Where the source gives poison the target may give anything, so that lane shows nothing."""
        results = self.sides[0].run.results
        return lane >= len(results) or isinstance(results[lane], int)

    def show_memory(self, a: Assembler, shadowed: bool) -> None:
        """Print the first few elements that end up different."""
        source, target = (side.run.memory for side in self.sides)
        if not all(side.run.ending in (Ending.RETURN, Ending.DEOPTIMIZE) for side in self.sides):
            return
        names, cells = Names(self.sides[0].program, self.input), {}
        for byte in discrepancies(source.snapshot(), target.snapshot(), source):
            index, address, type = names.element(byte.region, byte.address)
            cells[f"{names.name(byte.region)}[{index}] ="] = (
                self.offset(byte.region, byte.address) + address - byte.address,
                type,
            )
            if len(cells) == _SHOWN_CELLS:
                break
        for label, (offset, type) in cells.items():
            bits = type.bits if isinstance(type, IntType | FloatType) else 64
            self.say(a, label)
            value, poison = load(a, str(offset), bits, shadowed)
            self.show(a, value, poison, type, bits)

    def globals(self, shadowed: bool) -> list[str]:
        """Memory, the function that sets it up, and the strings."""
        objects = self.sides[0].run.memory.objects
        given = (span for span in self.spans if span.region != LOCALS)
        pages = [objects[s.region].pristine(n) for s in given for n in range(s.start // PAGE, s.end // PAGE)]
        size, lines, reset = self.size + PAGE, [], ["define void @reset() {"]
        for part, name in enumerate(("memory", "shadow")[: 1 + shadowed]):
            data = b"".join(page[part] for page in pages).rstrip(b"\0")
            lines.append(f"@{name} = global [{size} x i8] zeroinitializer, align {PAGE}")
            reset.append(f"  call void @llvm.memset.p0.i64(ptr @{name}, i8 0, i64 {size}, i1 false)")
            if content := data.lstrip(b"\0"):
                place = f"getelementptr (i8, ptr @{name}, i64 {len(data) - len(content)})"
                lines.append(f'@{name}.initial = constant [{len(content)} x i8] c"{escape(content)}"')
                arguments = f"ptr {place}, ptr @{name}.initial, i64 {len(content)}, i1 false"
                reset.append(f"  call void @llvm.memcpy.p0.p0.i64({arguments})")
        for words, name in self._texts.items():
            data = words.encode(errors="replace") + b"\0"
            lines.append(f'{name} = constant [{len(data)} x i8] c"{escape(data)}"')
        return ["\n".join(lines), "\n".join([*reset, "  ret void", "}"])]


def load(a: Assembler, offset: str, bits: int, shadowed: bool) -> tuple[str, str]:
    """A value in `@memory`, and whether it is poison."""
    value = a.let(f"load i{bits}, ptr {a.let(f'getelementptr i8, ptr @memory, i64 {offset}')}, align 1")
    if not shadowed:
        return value, "false"
    marks = a.let(f"load i{bits}, ptr {a.let(f'getelementptr i8, ptr @shadow, i64 {offset}')}, align 1")
    poisoned = a.let(f"and i{bits} {marks}, {(1 << bits) // 255 * POISON_BYTE}")
    return value, a.let(f"icmp ne i{bits} {poisoned}, 0")


class Writer(Assembler):
    """Writes an ordinary function, where the engine's assembler writes a handler."""

    def function(self, head: str) -> str:
        lines = (line if line.endswith(":") else f"  {line}" for line in self._lines if line)
        return "\n".join([f"define {head} noinline optnone {{", "entry:", *lines, "}"])
