"""Writes a function's steps as IR in which poison is a bit beside each value, and UB is a printed message."""

from __future__ import annotations

from loopfuzz.fuzz.triage.scene import LOCALS, Scene, Side, Writer, load
from loopfuzz.ir.execute.inputs import Pointer, Region
from loopfuzz.ir.execute.memory import region_numbers
from loopfuzz.ir.execute.patterns import POISON_BYTE
from loopfuzz.ir.instructions import Instruction
from loopfuzz.ir.semantics.formula import Expr
from loopfuzz.ir.semantics.origins import ANY
from loopfuzz.ir.semantics.steps import (
    NO_SLOT,
    Allocate,
    Apply,
    Branch,
    Call,
    Choice,
    Choose,
    Copy,
    Edge,
    Exit,
    Fill,
    Jump,
    Lane,
    Load,
    Node,
    Return,
    Step,
    Store,
    Undefined,
)
from loopfuzz.ir.text.function_writer import FunctionWriter


class ExplicitFunction(Writer):
    """Slots become SSA values. The engine's assembler knows a slot by a string, which here is its number."""

    def __init__(self, scene: Scene, side: Side) -> None:
        super().__init__()
        self.scene, self.side, self.program = scene, side, side.program
        self.names = FunctionWriter()
        self.names.name_locals(self.program.function)
        given = dict(self.program.constants)
        for lane, value in zip(self.program.arguments, scene.input.arguments, strict=True):
            given[lane.slot] = value.address if isinstance(value, Pointer) else value
        for slot, origin in self.program.addresses.items():
            given[slot] = scene.input.regions[scene.input.globals[self.program.origins[origin].name]].start
        self.slots = {slot: (str(value or 0), str(value is None).lower()) for slot, value in given.items()}
        self.incoming: dict[int, list[tuple[str, tuple[str, str]]]] = {}
        self.phis: list[tuple[int, int]] = []

    def write(self) -> str:
        side = self.side
        self.do(f"store ptr @tape.{side.name}, ptr @tape")
        self.do(f"store i64 {max(other.run.steps for other in self.scene.sides) + 10}, ptr @fuel")
        self.do("br label %n0")
        moved = {node: dict[int, None]() for node in self.program.nodes}
        for edge in (edge for node in self.program.nodes for edge in node.edges):
            moved[edge.target].update(dict.fromkeys(slot for slot, _ in edge.moves))
        for node in self.program.nodes:
            self.begin(f"n{node.index}")
            for slot in moved[node]:
                self.phis.append((slot, len(self._lines)))
                self.slots[slot] = self.let(f"phi i{self.program.widths[slot]}"), self.let("phi i1")
            self._steps(node)
        for slot, line in self.phis:
            for part in (0, 1):
                self._lines[line + part] += ",".join(
                    f" [ {pair[part]}, %{block} ]" for block, pair in self.incoming[slot]
                )
        tape = ", ".join(f"i64 {value % (1 << 64)}" for value in (*side.tape, 0))
        return f"@tape.{side.name} = constant [{len(side.tape) + 1} x i64] [{tape}]\n\n" + self.function(
            f"void @run.{side.name}()"
        )

    def bits(self, slot: str, bits: int) -> str:
        return self.resize(self.slots[int(slot)][0], self.program.widths[int(slot)], bits)

    def poison(self, slot: str) -> str:
        return self.slots[int(slot)][1]

    def _word(self, slot: int, bits: int = 64) -> str:
        return self.bits(str(slot), bits)

    def _quote(self, instruction: Instruction) -> str:
        return (
            " ".join(self.names.instruction(instruction).split())
            if hasattr(instruction, "block")
            else "the entry"
        )

    def _stop_if(self, condition: str, words: str) -> None:
        self.do(f"call void @stop.if(i1 {condition}, ptr {self.scene.text(words)})")

    def _node(self, expr: Expr, args: list[str], slots: list[str]) -> str:
        memory = self.side.run.memory
        locals = {tag: found for tag, found in enumerate(memory.by_tag) if found and memory.is_local(tag)}
        if expr.op == "local":
            return self._is_among(args[0], list(locals))
        if expr.op not in ("inside", "accessible"):
            return super()._node(expr, args, slots)
        address, size = ([self.resize(arg, expr.args[1].bits, 64) for arg in args[1:]] + ["0"])[:2]
        allowed = self.let(f"icmp eq i64 {size}, 0") if expr.op == "accessible" else "false"
        reached = region_numbers(self.program, self.scene.input)
        for number, region in enumerate(self.scene.input.regions):
            origins = (tag for tag, found in enumerate(reached) if found == number)
            permitted = {"write": "writable", "read": "readable"}.get(str(expr.detail))
            tags = [
                ANY,
                *(tag for tag in origins if not permitted or getattr(self.program.origins[tag], permitted)),
            ]
            if permitted != "writable" or region.writable:
                allowed = self.let(
                    f"or i1 {allowed}, {self._within(args[0], tags, address, size, region.start, region.size)}"
                )
        for tag, found in locals.items():
            inside = self._within(args[0], [ANY, tag], address, size, found.start, found.region.size)
            allowed = self.let(f"or i1 {allowed}, {inside}")
        return allowed

    def _is_among(self, tag: str, tags: list[int]) -> str:
        tagged = "false"
        for number in tags:
            tagged = self.let(f"or i1 {tagged}, {self.let(f'icmp eq i8 {tag}, {number}')}")
        return tagged

    def _within(self, tag: str, tags: list[int], address: str, size: str, start: int, length: int) -> str:
        tagged = self._is_among(tag, tags)
        offset = self.let(f"sub i64 {address}, {start}")
        begins = self.let(f"icmp ule i64 {offset}, {length}")
        ends = self.let(f"icmp ule i64 {size}, {self.let(f'sub i64 {length}, {offset}')}")
        return self.let(f"and i1 {tagged}, {self.let(f'and i1 {begins}, {ends}')}")

    def _steps(self, node: Node) -> None:
        at = None
        steps: list[Step | Exit] = [*node.steps, node.exit]
        for step in steps:
            if step.at is not at:
                self.do(f"; {self._quote(at := step.at)} ")
            if isinstance(step, Jump):
                self._edge(node, step.edge)
            elif isinstance(step, Branch):
                self._branch(node, step)
            elif isinstance(step, Return):
                self._return(step)
            elif isinstance(step, Undefined):
                self._stop_if("true", f"has UB at `{self._quote(step.at)}`")
                self.do("unreachable")
            else:
                self._step(step)

    def _step(self, step: Step) -> None:
        if isinstance(step, Apply):
            self._apply(step)
        elif isinstance(step, Choose):
            bits = self.program.widths[step.result]
            value = self.resize(self.let("call i64 @next()"), 64, bits)
            if step.choice is Choice.FREEZE:
                value = self.let(
                    f"select i1 {self.slots[step.operand][1]}, i{bits} {value}, i{bits} {self.slots[step.operand][0]}"
                )
            self.slots[step.result] = value, "false"
        elif isinstance(step, Load | Store):
            self._access(step)
        elif isinstance(step, Fill):
            mark = self.let(f"select i1 {self.slots[step.byte][1]}, i8 {POISON_BYTE}, i8 {ANY}")
            self.do(f"call void @fill({self._block_of(step)}, i8 {self._word(step.byte, 8)}, i8 {mark})")
        elif isinstance(step, Copy):
            self.do(f"call void @copy({self._block_of(step)}, i64 {self._word(step.from_address)})")
        elif isinstance(step, Call):
            self._call(step)
        elif isinstance(step, Allocate):
            found = self.side.run.memory.by_tag[step.origin]
            self.slots[step.result] = str(found.start if found else 0), "false"

    def _block_of(self, step: Fill | Copy) -> str:
        return f"i64 {self._word(step.address)}, i64 {self._word(step.size)}"

    def _apply(self, step: Apply) -> None:
        formula, slots, known = step.formula, list(map(str, step.operands)), dict[Expr, str]()
        for check in formula.checks:
            self._stop_if(self.evaluate(check.condition, slots, known), f"has UB at `{self._quote(step.at)}`")
        if formula.value:
            self.slots[step.result] = (
                self.evaluate(formula.value, slots, known),
                self.evaluate(formula.poison, slots, known),
            )

    def _access(self, step: Load | Store) -> None:
        """An access that is masked off goes to the spare page at the end."""
        address = self.let(f"add i64 {self._word(step.address)}, {step.offset}")
        offset, bits = self.let(f"call i64 @locate(i64 {address})"), 8 * step.size
        if step.enabled != NO_SLOT:
            offset = self.let(f"select i1 {self._word(step.enabled, 1)}, i64 {offset}, i64 {self.scene.size}")
        marks = self.let(f"getelementptr i8, ptr @shadow, i64 {offset}")
        if isinstance(step, Load):
            value, poison = load(self, offset, bits, shadowed=True)
            self.slots[step.result] = self.resize(value, bits, self.program.widths[step.result]), poison
            if step.result_tag != NO_SLOT:
                self.slots[step.result_tag] = (
                    self.let(f"and i8 {self.let(f'load i8, ptr {marks}')}, 127"),
                    "false",
                )
            return
        tag = ANY if step.value_tag == NO_SLOT else self._word(step.value_tag, 8)
        mark = self.let(f"select i1 {self.slots[step.value][1]}, i8 {POISON_BYTE}, i8 {tag}")
        data = self.let(f"getelementptr i8, ptr @memory, i64 {offset}")
        self.do(f"store i{bits} {self._word(step.value, bits)}, ptr {data}, align 1")
        self.do(f"call void @llvm.memset.p0.i64(ptr {marks}, i8 {mark}, i64 {step.size}, i1 false)")

    def _show(self, lane: Lane) -> None:
        self.scene.show(self, *self.slots[lane.slot], lane.type, self.program.widths[lane.slot])

    def _call(self, step: Call) -> None:
        if step.effects.observable:
            self.scene.say(self, f"calls {step.callee}")
            for lane in step.arguments:
                self._show(lane)
        self._stop_if(self.let(f"icmp eq i64 {self.let('call i64 @next()')}, 0"), "which does not return")
        for lane in step.results:
            value = self.resize(self.let("call i64 @next()"), 64, self.program.widths[lane.slot])
            self.slots[lane.slot] = value, self.resize(self.let("call i64 @next()"), 64, 1)

    def _edge(self, node: Node, edge: Edge) -> None:
        if edge.target.index <= node.index:
            self.do("call void @tick()")
        for slot, source in edge.moves:
            self.incoming.setdefault(slot, []).append((self._block, self.slots[source]))
        self.do(f"br label %n{edge.target.index}")

    def _branch(self, node: Node, branch: Branch) -> None:
        condition, poison = self.slots[branch.condition]
        self._stop_if(poison, f"has UB at `{self._quote(branch.at)}`: a branch on poison")
        self.do(f"br i1 {condition}, label %n{node.index}.true, label %n{node.index}.false")
        for name, edge in (("true", branch.if_true), ("false", branch.if_false)):
            self.begin(f"n{node.index}.{name}")
            self._edge(node, edge)

    def _return(self, exit: Return) -> None:
        self.scene.say(self, "deoptimises" if exit.deoptimizes else "returns")
        for index, lane in enumerate(exit.lanes):
            if self.scene.is_shown(index):
                self._show(lane)
        self.scene.show_memory(self, shadowed=True)
        self.do("call void @finish()")
        self.do("unreachable")


def locate_function(scene: Scene) -> str:
    """From one of the witness's addresses to its place in `@memory`."""
    writer, offset = Writer(), str(scene.size)
    for span in reversed(scene.spans):
        region = (
            Region(span.start, span.end - span.start)
            if span.region == LOCALS
            else scene.input.regions[span.region]
        )
        start, end = max(span.start, region.start), min(span.end, region.start + region.size)
        distance = writer.let(f"sub i64 %address, {start}")
        inside = writer.let(f"icmp ult i64 {distance}, {max(end - start, 0)}")
        place = writer.let(f"add i64 {distance}, {span.offset + start - span.start}")
        offset = writer.let(f"select i1 {inside}, i64 {place}, i64 {offset}")
    writer.do(f"ret i64 {offset}")
    return writer.function("i64 @locate(i64 %address)")
