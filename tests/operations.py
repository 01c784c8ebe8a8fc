"""One small function for each opcode, flag and intrinsic, to hold our meaning of it against outside oracles."""

from dataclasses import dataclass
from itertools import combinations, product

from loopfuzz.ir.execute.numerics import encode
from loopfuzz.ir.execute.patterns import edge_values
from loopfuzz.ir.text.parser import parse_module
from loopfuzz.ir.types import FloatType, VectorType


@dataclass(frozen=True)
class Operation:
    """`body` computes `%r` from `%a`, `%b`, ..."""

    result: str
    operands: tuple
    body: str
    declaration: str = ""

    def text(self, name="f"):
        parameters = ", ".join(
            f"{type} %{letter}" for type, letter in zip(self.operands, "abcd", strict=False)
        )
        return f"define {self.result} @{name}({parameters}) {{\n  {self.body}\n  ret {self.result} %r\n}}\n"

    def function(self):
        return parse_module(self.text() + self.declaration).functions["f"]

    def __str__(self):
        return " ".join(self.body.split())


def _subsets(flags):
    return [" ".join(subset) for size in range(len(flags) + 1) for subset in combinations(flags, size)]


def _mangled(type):
    names = {"float": "f32", "double": "f64", "half": "f16", "bfloat": "bf16"}
    count, _, element = type.strip("<>").rpartition(" x ")
    return f"{count and 'v' + count}{names.get(element, element)}"


def call(name, result, operands, overloads=None, constants=(), flags=""):
    callee = ".".join(["@llvm", name, *map(_mangled, overloads or [result])])
    arguments = [f"{type} %{letter}" for type, letter in zip(operands, "abcd", strict=False)] + list(
        constants
    )
    types = [*operands, *(constant.split()[0] for constant in constants)]
    body = f"%r = call {flags} {result} {callee}({', '.join(arguments)})"
    return Operation(result, tuple(operands), body, f"declare {result} {callee}({', '.join(types)})\n")


def integer_operations(bits):
    t, wide = f"i{bits}", f"i{bits + 3}"
    wrapping = _subsets(["nuw", "nsw"])
    binary = {"add sub mul shl": wrapping, "udiv sdiv lshr ashr": ["", "exact"], "urem srem and xor": [""]}
    for names, variants in [*binary.items(), ("or", ["", "disjoint"])]:
        for name, flags in product(names.split(), variants):
            yield Operation(t, (t, t), f"%r = {name} {flags} {t} %a, %b")
    for predicate, flags in product("eq ne ult ule ugt uge slt sle sgt sge".split(), ["", "samesign"]):
        yield Operation("i1", (t, t), f"%r = icmp {flags} {predicate} {t} %a, %b")
    for flags in wrapping:
        yield Operation(t, (wide,), f"%r = trunc {flags} {wide} %a to {t}")
    for name in "zext", "zext nneg", "sext":
        yield Operation(wide, (t,), f"%r = {name} {t} %a to {wide}")
    yield Operation(t, ("i1", t, t), f"%r = select i1 %a, {t} %b, {t} %c")
    for name in "umin umax smin smax sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat".split():
        yield call(name, t, [t, t])
    for name, flag in product(["abs", "ctlz", "cttz"], ["i1 false", "i1 true"]):
        yield call(name, t, [t], constants=[flag])
    for name in ["ctpop", "bitreverse"] + ["bswap"] * (bits % 16 == 0):
        yield call(name, t, [t])
    for name in "fshl", "fshr":
        yield call(name, t, [t, t, t])
    for name in "scmp", "ucmp":
        yield call(name, "i2", [t, t], ["i2", t])
    for sign, name, field in product("su", ["add", "sub", "mul"], [0, 1]):
        pair = call(f"{sign}{name}.with.overflow", f"{{{t}, i1}}", [t, t], [t])
        body = f"{pair.body.replace('%r', '%p')}\n  %r = extractvalue {pair.result} %p, {field}"
        yield Operation([t, "i1"][field], (t, t), body, pair.declaration)


def vector_operations(bits):
    t, v, whole = f"i{bits}", f"<3 x i{bits}>", f"i{3 * bits}"
    yield Operation(t, (v, "i2"), f"%r = extractelement {v} %a, i2 %b")
    yield Operation(v, (v, t, "i2"), f"%r = insertelement {v} %a, {t} %b, i2 %c")
    for lane in 1, 3:
        yield Operation(t, (v,), f"%r = extractelement {v} %a, i8 {lane}")
        yield Operation(v, (v, t), f"%r = insertelement {v} %a, {t} %b, i8 {lane}")
    yield Operation(v, (v, v), f"%r = shufflevector {v} %a, {v} %b, <3 x i32> <i32 5, i32 poison, i32 1>")
    yield Operation(v, ("<3 x i1>", v, v), f"%r = select <3 x i1> %a, {v} %b, {v} %c")
    yield Operation(v, ("i1", v, v), f"%r = select i1 %a, {v} %b, {v} %c")
    yield Operation(v, (v, v), f"%r = sdiv {v} %a, %b")
    yield Operation(whole, (v,), f"%r = bitcast {v} %a to {whole}")
    yield Operation(v, (whole,), f"%r = bitcast {whole} %a to {v}")
    if bits % 2 == 0:
        halves = f"<2 x i{3 * bits // 2}>"
        yield Operation(halves, (v,), f"%r = bitcast {v} %a to {halves}")
    for name in "add mul and or xor umin umax smin smax".split():
        yield call(f"vector.reduce.{name}", t, [v], [v])


def float_operations(t):
    flag_sets = ["", "nnan", "ninf"]
    for name, flags in product(["fadd", "fsub", "fmul", "fdiv", "frem"], flag_sets):
        yield Operation(t, (t, t), f"%r = {name} {flags} {t} %a, %b")
    predicates = "false true ord uno".split() + [o + p for o in "ou" for p in "eq ne lt le gt ge".split()]
    for predicate in [*predicates, "nnan olt", "ninf ueq"]:
        yield Operation("i1", (t, t), f"%r = fcmp {predicate} {t} %a, %b")
    for flags in flag_sets:
        yield Operation(t, (t,), f"%r = fneg {flags} {t} %a")
    for integer in "i1", "i8", "i32", "i64":
        for name in "fptosi", "fptoui":
            yield Operation(integer, (t,), f"%r = {name} {t} %a to {integer}")
            yield call(f"{name}.sat", integer, [t], [integer, t])
        for name in "sitofp", "uitofp", "uitofp nneg":
            yield Operation(t, (integer,), f"%r = {name} {integer} %a to {t}")
    if t != "double":
        yield Operation("double", (t,), f"%r = fpext {t} %a to double")
        yield Operation(t, ("double",), f"%r = fptrunc double %a to {t}")
    for name in "sqrt fabs floor ceil trunc round roundeven rint nearbyint".split():
        yield call(name, t, [t])
    for name in "copysign minnum maxnum minimum maximum minimumnum maximumnum".split():
        yield call(name, t, [t, t])
    yield call("fma", t, [t, t, t])
    for bit in range(10):
        yield call("is.fpclass", "i1", [t], [t], [f"i32 {1 << bit}"])


def values(type, bits):
    """Those worth trying for one lane: all of them, if there are few."""
    if isinstance(type, FloatType):
        numbers = [0.0, 0.5, 1.0, 1.5, 2.5, 0.1, 127.9, 128.0, 128.5, 255.5, 256.0, 2.0**31, 2.0**63, 2.0**64]
        encoded = [encode(number, type) for number in [*numbers, float("inf"), float("nan")]]
        encoded += [1, encoded[-2] - 1, encoded[-2] + 1]
        return encoded + [value | 1 << bits - 1 for value in encoded]
    if bits <= 4:
        return list(range(1 << bits))
    return sorted(
        {*edge_values(bits), 3, 7, bits - 1, bits, 0x5DEECE66D1234567_89ABCDEF02468ACF % (1 << bits)}
    )


def inputs(program, rng, count, poison):
    """Up to `count` tuples of arguments."""
    choices = [values(lane.type, program.widths[lane.slot]) + [None] * poison for lane in program.arguments]
    if (
        any(isinstance(argument.type, VectorType) for argument in program.function.arguments)
        or len(choices) > 2
    ):
        return list(dict.fromkeys(tuple(map(rng.choice, choices)) for _ in range(count)))
    every = list(product(*choices))
    return every if len(every) <= count else rng.sample(every, count)
