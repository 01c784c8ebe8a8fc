"""Programs so narrow that every input and every choice can be run, and the verdicts that this allows.

The oracle here shares only the interpreter's single runs with the checker: not its judge, sampler or solver.
"""

import random
from collections import Counter
from dataclasses import replace
from itertools import product

from loopfuzz.ir.execute.inputs import Choices, Input, Pointer, Region
from loopfuzz.ir.execute.interpreter import Interpreter, Machine
from loopfuzz.ir.execute.outcome import Ending, Vague
from loopfuzz.ir.semantics.pair import lower_alone, lower_pair
from loopfuzz.ir.semantics.steps import Choice
from loopfuzz.ir.text.parser import parse_module

START, CELLS = 0x1000, 2
_BINARY = [
    "add",
    "sub",
    "mul",
    "and",
    "or",
    "xor",
    "add",
    "sub",
    "shl",
    "lshr",
    "ashr",
    "udiv",
    "sdiv",
    "urem",
    "srem",
]
_FLAGS = {
    **dict.fromkeys(["add", "sub", "mul", "shl"], ("", "", "", "nuw", "nsw")),
    **dict.fromkeys(["udiv", "sdiv", "lshr", "ashr"], ("", "", "exact")),
    "or": ("", "", "disjoint"),
}
_PREDICATES = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge", "samesign ult"]


class Writer:
    """Writes a program. Each decision has a key, so a mutant differs only in the decisions that it `changes`."""

    def __init__(self, seed, changes=()):
        self.seed, self.changes, self.keys = seed, changes, []
        self.lines, self.block, self.count = [], "entry", 0
        shape = random.Random(seed)
        self.memory = shape.random() < 0.4
        self.type = "i2" if self.memory else shape.choice(["i2", "i3", "i3"])
        self.shape = shape

    def pick(self, what, options):
        key = f"{self.count} {what}"
        self.keys.append(key)
        index = random.Random(f"{self.seed} {key}").randrange(len(options))
        if key in self.changes:
            index += 1 + random.Random(f"{self.seed} {key} again").randrange(max(len(options) - 1, 1))
        return options[index % len(options)]

    def operand(self, what, values):
        return self.pick(what, [*values, *values[-3:], *values[-2:], "0", "1", "-1", "2"])

    def let(self, text):
        self.count += 1
        self.lines.append(f"  %v{self.count} = {text}")
        return f"%v{self.count}"

    def begin(self, label):
        self.lines.append(f"{label}:")
        self.block = label

    def condition(self, values):
        predicate = self.pick("predicate", _PREDICATES)
        return self.let(
            f"icmp {predicate} {self.type} {self.operand('a', values)}, {self.operand('b', values)}"
        )

    def address(self, values):
        low = self.let(f"trunc {self.type} {self.operand('index', values)} to i1")
        index = self.let(f"select i1 {low}, i64 {self.pick('far', [1, 1, 1, 0, -1])}, i64 0")
        flags, base = self.pick("flags", ["", "inbounds"]), self.pick("base", ["%p", "%p", "%q"])
        return self.let(f"getelementptr {flags} i8, ptr {base}, i64 {index}")

    def statement(self, values, depth):
        t, kinds = self.type, ["binary"] * 5 + ["select", "extremum", "vector", "freeze"]
        kind = self.shape.choice(
            kinds + ["load", "store", "store"] * self.memory + ["loop", "loop", "if"] * (depth < 2)
        )
        if kind in ("loop", "if"):
            return (self.loop if kind == "loop" else self.diamond)(values, depth + 1)
        if kind == "load":
            bit = self.let(f"trunc i8 {self.let(f'load i8, ptr {self.address(values)}')} to i1")
            return self.let(f"{self.pick('extend', ['zext', 'sext'])} i1 {bit} to {t}")
        if kind == "store":
            byte = self.let(f"zext {t} {self.operand('stored', values)} to i8")
            self.lines.append(f"  store i8 {byte}, ptr {self.address(values)}")
            return values[-1]
        condition = self.condition(values) if kind == "select" else ""
        a, b = self.operand("a", values), self.operand("b", values)
        if kind == "select":
            return self.let(f"select i1 {condition}, {t} {a}, {t} {b}")
        if kind == "freeze":
            return self.let(self.pick("frozen", [f"freeze {t} {a}", f"freeze {t} {a}", f"add {t} {a}, 0"]))
        if kind == "extremum":
            return self.let(
                f"call {t} @llvm.{self.pick('name', ['umin', 'umax', 'smin', 'smax'])}.{t}({t} {a}, {t} {b})"
            )
        if kind == "vector":
            base = self.pick("base", ["poison", "zeroinitializer", f"<{t} 1, {t} 2>"])
            vector = self.let(f"insertelement <2 x {t}> {base}, {t} {a}, i32 {self.pick('lane', [0, 1])}")
            return self.let(f"extractelement <2 x {t}> {vector}, {t} {self.pick('lane', [0, 1, 0, 1, b])}")
        op = self.pick("op", _BINARY)
        return self.let(f"{op} {self.pick('flags', _FLAGS.get(op, ('',)))} {t} {a}, {b}")

    def statements(self, values, depth, count):
        values = list(values)
        for _ in range(count):
            values.append(self.statement(values, depth))
        return values

    def diamond(self, values, depth):
        condition, before = self.condition(values), self.block
        name = f"if{self.count}"
        self.lines.append(f"  br i1 {condition}, label %{name}, label %{name}.end")
        self.begin(name)
        inner, last = self.statements(values, depth, self.shape.randint(1, 2))[-1], self.block
        self.lines.append(f"  br label %{name}.end")
        self.begin(f"{name}.end")
        return self.let(
            f"phi {self.type} [ {inner}, %{last} ], [ {self.operand('else', values)}, %{before} ]"
        )

    def loop(self, values, depth):
        self.count += 1
        t, name, before = self.type, f"loop{self.count}", self.block
        starts = self.pick("from", ["0", "0", "1", *values[:2]]), self.operand("initial", values)
        limit, step = self.operand("limit", values), self.pick("step", [1, 1, 1, -1, 2])
        test, flags = (
            self.pick("test", ["ne", "ne", "ult", "slt", "ule", "sgt"]),
            self.pick("flags", _FLAGS["add"]),
        )
        self.lines.append(f"  br label %{name}")
        self.begin(name)
        self.lines.append(
            f"  %{name}.i = phi {t} [ {starts[0]}, %{before} ], [ %{name}.next, %{name}.latch ]"
        )
        self.lines.append(f"  %{name}.x = phi {t} [ {starts[1]}, %{before} ], [ %{name}.new, %{name}.latch ]")
        inner = self.statements([*values, f"%{name}.i", f"%{name}.x"], depth, self.shape.randint(1, 3))
        early = self.shape.random() < 0.25
        leave = f"i1 {self.condition(inner)}, label %{name}.end, " if early else ""
        self.lines.append(f"  br {leave}label %{name}.latch")
        self.begin(f"{name}.latch")
        self.lines.append(
            f"  %{name}.new = xor {t} {inner[-1]}, {self.pick('mixed', ['0', '0', f'%{name}.x'])}"
        )
        self.lines.append(f"  %{name}.next = add {flags} {t} %{name}.i, {step}")
        more = self.let(f"icmp {test} {t} %{name}.{self.pick('tested', ['next', 'next', 'i'])}, {limit}")
        self.lines.append(f"  br i1 {more}, label %{name}, label %{name}.end")
        self.begin(f"{name}.end")
        return self.let(f"add {t} {self.pick('out', [inner[-1], inner[-1], f'%{name}.x', f'%{name}.i'])}, 0")

    def text(self):
        t = self.type
        parameters = [f"{t} {self.pick(name, ['', '', 'noundef'])} {name}" for name in ("%a", "%b")]
        if self.memory:
            parameters[1:] = ["ptr noundef %p", "ptr noundef %q"]
        progress = self.pick("progress", ["", "", "mustprogress"])
        values = self.statements(["%a"] if self.memory else ["%a", "%b"], 0, self.shape.randint(1, 2))
        values = self.statements([*values, self.loop(values, 1)], 1, self.shape.randint(0, 2))
        declarations = "".join(
            f"declare {t} @llvm.{s}{m}.{t}({t}, {t})\n" for s in "us" for m in ("min", "max")
        )
        body = "\n".join(self.lines)
        head = f"define {t} @f({', '.join(parameters)}) {progress}"
        return f"{head} {{\nentry:\n{body}\n  ret {t} {values[-1]}\n}}\n{declarations}"


def program_and_mutant(seed):
    """Most programs that always have UB are passed over."""
    rng = random.Random(seed)
    while True:
        writer = Writer(rng.getrandbits(48))
        text = writer.text()
        program = lower_alone(parse_module(text).functions["f"])
        runs = (Interpreter(program).run(input, 1000) for input in rng.sample(all_inputs(program), 8))
        if rng.random() < 0.1 or any(run.ending is not Ending.UB for run in runs):
            break
    while (mutant := Writer(writer.seed, rng.sample(writer.keys, rng.choice([1, 1, 2]))).text()) == text:
        pass
    return text, mutant


def all_inputs(program):
    """Every value of each integer; with pointers, every placing of both in two cells, each 0, 1 or poison."""
    integers = [[*range(1 << program.widths[lane.slot]), None] for lane in program.arguments if lane.tag < 0]
    if len(integers) == len(program.arguments):
        return [Input(arguments) for arguments in product(*integers)]
    return [
        Input(
            (a, Pointer(START + p, 0), Pointer(START + q, 0)),
            (Region(START, CELLS, cells=dict(enumerate(cells, START))),),
        )
        for a, (p, q), cells in product(
            integers[0], [(0, 0), (0, 1), (1, 0)], product([0, 1, None], repeat=CELLS)
        )
    ]


class _Counting(Machine):
    """Notes the choices that it had to make, and the most iterations of one entry of a loop."""

    def __init__(self, interpreter, input):
        super().__init__(interpreter, input)
        self.real_choices, self.iterations, self.longest = [], Counter(), 0

    def choice(self, step):
        assert step.choice is Choice.FREEZE
        self.real_choices.append((self.choices_made, 1 << self.program.widths[step.result]))
        return super().choice(step)

    def follow(self, edge):
        if edge.target.loop and edge.target.loop.header is edge.target:
            back = edge.target.index <= self.node.index
            self.iterations[edge.target] = self.iterations[edge.target] * back + 1
            self.longest = max(self.longest, self.iterations[edge.target])
        super().follow(edge)


class TooMany(Exception):
    """The behaviours on this input cannot all be listed."""


def _behaviours(interpreter, input):
    """Each is "ub", "endless", or the values that the run shows. Also the most iterations in any."""
    found, longest, pending = set(), 0, [()]
    for _ in range(64):
        listed = pending.pop()
        machine = _Counting(interpreter, replace(input, choices=Choices(listed)))
        run = machine.run(6000)
        if run.ending not in (Ending.RETURN, Ending.UB, Ending.ENDLESS):
            raise TooMany
        longest = max(longest, machine.longest)
        pointers = [
            value for value in input.arguments if isinstance(value, Pointer) and value.region is not None
        ]
        cells = [zip(*run.memory.objects[p.region].load(p.address - 1, 3), strict=True) for p in pointers]
        shown = (*run.results, *(Vague.POISON if mark else byte for each in cells for byte, mark in each))
        found.add({Ending.UB: "ub", Ending.ENDLESS: "endless"}.get(run.ending, shown))
        for position, count in machine.real_choices:
            if position >= len(listed):
                pending += [(*listed, *[0] * (position - len(listed)), value) for value in range(1, count)]
        if not pending:
            return found, longest
    raise TooMany


def _allows(ours, theirs):
    if isinstance(ours, str) or isinstance(theirs, str):
        return ours in ("ub", theirs)
    return all(a is Vague.POISON or a == b for a, b in zip(ours, theirs, strict=True))


def contradiction(source, target, result):
    """What exhaustive runs have against a result, or None."""
    pair = lower_pair(source, target)
    interpreters = Interpreter(pair.source), Interpreter(pair.target)
    verdict = result.verdict
    if verdict not in ("proved", "bounded", "vacuous", "refuted"):
        return None
    for input in [result.witness.input] if verdict == "refuted" else all_inputs(pair.source):
        try:
            allowed, longest = _behaviours(interpreters[0], input)
            if verdict == "vacuous" and "ub" not in allowed:
                return f"the source is defined on {input}"
            made = set() if "ub" in allowed else _behaviours(interpreters[1], input)[0]
        except TooMany:
            continue
        refines = all(any(_allows(ours, theirs) for ours in allowed) for theirs in made)
        if verdict == "refuted" and refines:
            return f"the target refines the source on the witness {input}"
        if not refines and (verdict == "proved" or (verdict == "bounded" and longest <= result.bound)):
            return f"the source allows {allowed}, but the target makes {made}, on {input}"
    return None
