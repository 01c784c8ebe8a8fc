"""Random functions of a kind that the generator avoids: any control flow, narrow widths, flags everywhere."""

import random

from loopfuzz.ir.builder import Builder
from loopfuzz.ir.instructions import Flag, Instruction, Op
from loopfuzz.ir.module import Function, Module
from loopfuzz.ir.types import I8, PTR, VOID, int_type
from loopfuzz.ir.values import FALSE, TRUE, Argument, integer
from loopfuzz.passes.editing import replace_uses

PREDICATES = ["eq", "ne", *(sign + test for sign in "us" for test in ("lt", "le", "gt", "ge"))]
WRAPPING = [Flag.NSW, Flag.NUW]
FLAGS = dict.fromkeys((Op.ADD, Op.SUB, Op.MUL, Op.SHL), WRAPPING) | {
    Op.OR: [Flag.DISJOINT],
    Op.UDIV: [Flag.EXACT],
    Op.LSHR: [Flag.EXACT],
    Op.ZEXT: [Flag.NNEG],
}
VARIABLES = 3


class Tangle:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.type = int_type(rng.choice((2, 3, 4, 4, 5, 8)))
        attributes = ({"noundef": ""} if rng.random() < 0.5 else {} for _ in range(3))
        self.inputs = [
            Argument(self.type, name, given) for name, given in zip("abc", attributes, strict=True)
        ]
        self.arrays = [Argument(PTR, name, {"noalias": ""} if rng.random() < 0.7 else {}) for name in "pq"]
        self.function = Module().add_function(Function("f", self.type, self.inputs + self.arrays))

    def constant(self):
        return integer(self.type, self.rng.choice((0, 1, 1, 1, -1, -1, 2, 3, -2, self.rng.getrandbits(8))))

    def operand(self, values):
        return self.rng.choice(
            (self.constant(), self.rng.choice(self.inputs), *self.rng.choices(values, k=2))
        )

    def flags(self, op):
        return frozenset(flag for flag in FLAGS.get(op, ()) if self.rng.random() < 0.3)

    def condition(self, b, values, depth=1):
        rng = self.rng
        if depth and rng.random() < 0.25:
            x, y = (self.condition(b, values, 0) for _ in range(2))
            if rng.random() < 0.5:
                return b.binary(rng.choice((Op.AND, Op.OR)), x, y)
            return b.select(x, *rng.choice(((y, FALSE), (TRUE, y))))
        sides = [values[0] if rng.random() < 0.7 else rng.choice(values), self.operand(self.inputs)]
        rng.shuffle(sides)
        return b.compare(rng.choice(PREDICATES), *sides)

    def value(self, b, values):
        rng, x, y = self.rng, self.rng.choice(values), self.operand(values)
        match rng.randrange(9):
            case 0:
                return b.intrinsic(
                    rng.choice(("umin", "umin", "umax", "smin", "smax")), x.type, (x, y), (x.type,)
                )
            case 1:
                zero = integer(self.type, 0)
                return b.select(
                    b.compare("eq", x, zero), zero, b.intrinsic("umin", x.type, (x, y), (x.type,))
                )
            case 2:
                op = rng.choice((Op.ZEXT, Op.SEXT))
                wide = b.cast(op, x, int_type(16), flags=self.flags(op))
                return b.cast(Op.TRUNC, b.binary(Op.LSHR, wide, integer(wide.type, rng.randrange(4))), x.type)
            case 3:
                index = b.cast(rng.choice((Op.ZEXT, Op.SEXT)), values[0], int_type(64))
                address = b.gep(
                    I8,
                    rng.choice(self.arrays),
                    [b.binary(Op.ADD, index, integer(index.type, rng.randrange(3)))],
                )
                if rng.random() < 0.5:
                    b.store(x if x.type is I8 else b.cast(Op.ZEXT, x, I8), address, 1)
                    return x
                loaded = b.load(I8, address, 1)
                return loaded if x.type is I8 else b.cast(Op.TRUNC, loaded, x.type)
        op = rng.choice((Op.ADD, Op.ADD, Op.SUB, Op.MUL, Op.SHL, Op.OR, Op.AND, Op.XOR, Op.UDIV, Op.UREM))
        return b.binary(op, x, y, flags=self.flags(op))

    def fill(self, block, values, targets):
        rng, b = self.rng, Builder(block)
        for _ in range(rng.randrange(4)):
            values[rng.randrange(1, VARIABLES)] = self.value(b, values)
        if rng.random() < 0.6:
            op = rng.choice((Op.ADD, Op.ADD, Op.SUB))
            values[0] = b.binary(
                op,
                values[0],
                self.operand(self.inputs[:1]) if rng.random() < 0.3 else self.constant(),
                flags=self.flags(op),
            )
        if not targets:
            b.ret(rng.choice(values))
        elif len(targets) == 1:
            b.jump(targets[0])
        elif len(targets) == 2:
            b.branch(self.condition(b, values), *targets)
        else:
            b.add(
                Instruction(
                    Op.SWITCH, VOID, (values[0], *(integer(self.type, n) for n in (1, 2))), blocks=targets
                )
            )
        return values

    def build(self):
        rng, function = self.rng, self.function
        blocks = [function.add_block(f"b{n}") for n in range(rng.randint(3, 7))]
        phis = {block: [Builder(block).phi(self.type) for _ in range(VARIABLES)] for block in blocks[1:]}
        for n, block in enumerate(blocks):
            others = [
                rng.choice((block, rng.choice(blocks[1:]))) for _ in range(rng.choice((0, 1, 1, 1, 1, 2)))
            ]
            targets = [*blocks[n + 1 : n + 2], *others] if 0 < n < len(blocks) - 1 else blocks[n + 1 : n + 2]
            if len(targets) > 1 and rng.random() < 0.05:
                del targets[0]
            rng.shuffle(targets)
            values = self.fill(
                block, list(phis.get(block) or [self.operand(self.inputs) for _ in range(VARIABLES)]), targets
            )
            for target in targets:
                for phi, value in zip(phis[target], values, strict=True):
                    phi.add_incoming(value, block)
        for _ in range(3):
            for phi in [phi for block in blocks for phi in block.phis]:
                distinct = set(phi.operands) - {phi}
                if not distinct or (len(distinct) == 1 and rng.random() < 0.7):
                    replace_uses(phi, distinct.pop() if distinct else self.inputs[0])
                    phi.erase()
        return function


def tangled(seed):
    return Tangle(seed).build()
