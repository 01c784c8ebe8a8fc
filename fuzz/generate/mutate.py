"""Small changes to a user's function that keep it valid, for exploring round the tests of a patch."""

from __future__ import annotations

from collections.abc import Callable
from random import Random

from loopfuzz.fuzz.generate import NEWEST_RELEASE
from loopfuzz.fuzz.generate.addresses import beside
from loopfuzz.fuzz.generate.choices import Choices, Table
from loopfuzz.fuzz.generate.config import Config, Setting
from loopfuzz.fuzz.generate.grammar import grammar
from loopfuzz.fuzz.generate.groups import reflagged
from loopfuzz.fuzz.generate.program import POISON_FLAGS, Program
from loopfuzz.fuzz.generate.results import observe
from loopfuzz.fuzz.generate.scalars import PREDICATES, resize
from loopfuzz.fuzz.generate.scope import Scope
from loopfuzz.ir.analysis.dominators import Dominators
from loopfuzz.ir.builder import Builder
from loopfuzz.ir.clone import extract
from loopfuzz.ir.instructions import INTEGER_BINARY, Instruction, Op
from loopfuzz.ir.module import Block, Function
from loopfuzz.ir.types import DOUBLE, FLOAT, I8, I16, I32, I64, PTR, VOID, IntType, Type, VectorType
from loopfuzz.ir.values import Constant, ConstInt, Local, Value, const_int

# New expressions are made of the function's own values, and stay small.
_SETTING = Setting(Config(load=0.0, vectors=0.0, floats=0.0, group=0.0, depth=2, reuse=0.9, spread=0.0))
_MORE_CHANGES, _MOST_CHANGES = 0.55, 5
_ATTEMPTS = 50
_FAMILIES = (
    (Op.ADD, Op.SUB, Op.MUL, Op.AND, Op.OR, Op.XOR),
    (Op.SHL, Op.LSHR, Op.ASHR),
    (Op.UDIV, Op.SDIV, Op.UREM, Op.SREM),
    (Op.FADD, Op.FSUB, Op.FMUL),
    (Op.ZEXT, Op.SEXT),
    (Op.SITOFP, Op.UITOFP),
)
_RELATIVES = {op: family for family in _FAMILIES for op in family}


def _is_data(type: Type) -> bool:
    """Whether the generator can make constants of this type."""
    fixed = not (isinstance(type, VectorType) and type.scalable)
    return fixed and (isinstance(type.scalar, IntType) or type.scalar in (FLOAT, DOUBLE))


def _free_operands(instruction: Instruction) -> list[int]:
    """Those that may be any value of their type."""
    operands = instruction.operands
    match instruction.op:
        case Op.ALLOCA:
            return []
        case Op.SWITCH:
            return [0]
        case Op.CALL:  # a constant may be an `immarg`
            return [i for i, v in enumerate(operands) if isinstance(v, Local) and _is_data(v.type)]
        case Op.GETELEMENTPTR:  # a later constant may name a field
            return [i for i, v in enumerate(operands) if i < 2 or isinstance(v, Local)]
        case Op.PHI:  # edges from one block must agree
            return [i for i, block in enumerate(instruction.blocks) if instruction.blocks.count(block) == 1]
    return list(range(len(operands)))


class _Mutator:
    """Each change is tried on one instruction, and says whether it applied."""

    def __init__(self, p: Program) -> None:
        self.p = p
        self.dominators = Dominators(p.function)

    def sites(self) -> list[Instruction]:
        """Nothing may come between a call and the `ret` after it, which could be tied to it."""
        return [
            instruction
            for block in self.dominators.order
            for before, instruction in zip([None, *block.instructions], block.instructions, strict=False)
            if not (instruction.op is Op.RET and before and before.op is Op.CALL)
        ]

    def stand_before(self, instruction: Instruction) -> None:
        """Build here, from the values that dominate this point."""
        own = instruction.block.instructions
        earlier: list[Value] = list(own[: own.index(instruction)])
        block: Block | None = instruction.block
        while block and (block := self.dominators.idom[block]):
            earlier[:0] = block.instructions
        known: dict[Type, list[Value]] = {}
        for value in (*self.p.function.arguments, *earlier):
            known.setdefault(value.type, []).append(value)
        self.p.scope = Scope(values={type: tuple(values) for type, values in known.items()})
        self.p.build.move_to(instruction)

    def at_operand(self, instruction: Instruction) -> int | None:
        """Choose an operand, and stand where it is used."""
        if not (free := _free_operands(instruction)):
            return None
        index = self.p.pick(free)
        self.stand_before(instruction.blocks[index].terminator if instruction.op is Op.PHI else instruction)
        return index

    def change_constant(self, instruction: Instruction) -> bool:
        p, operands = self.p, instruction.operands
        free = [i for i in _free_operands(instruction) if isinstance(operands[i], Constant)]
        if not free or not _is_data((old := operands[index := p.pick(free)]).type):
            return False
        if isinstance(old, ConstInt) and (instruction.op is Op.GETELEMENTPTR or p.chance(0.5)):
            instruction.set_operand(index, const_int(old.type, old.value + p.pick((1, -1, 2, -2, 3))))
        else:
            instruction.set_operand(index, p.constant(old.type))
        return operands[index] != old

    def change_flags(self, instruction: Instruction) -> bool:
        if instruction.op not in POISON_FLAGS:
            return False
        old, instruction.flags = instruction.flags, self.p.flags(instruction.op, 0.5)
        return instruction.flags != old

    def change_operation(self, instruction: Instruction) -> bool:
        p = self.p
        if instruction.op is Op.ICMP:
            instruction.predicate = p.pick([other for other in PREDICATES if other != instruction.predicate])
        elif instruction.op in _RELATIVES:
            instruction.op = p.pick([op for op in _RELATIVES[instruction.op] if op is not instruction.op])
            instruction.flags = p.flags(instruction.op)
        else:
            return False
        return True

    def swap_operands(self, instruction: Instruction) -> bool:
        if instruction.op not in INTEGER_BINARY | {Op.ICMP, Op.FCMP, Op.SELECT, Op.SHUFFLEVECTOR}:
            return False
        *first, a, b = instruction.operands
        instruction.set_operands((*first, b, a))
        return a != b

    def use_other_value(self, instruction: Instruction) -> bool:
        if (index := self.at_operand(instruction)) is None:
            return False
        old = instruction.operands[index]
        if others := [value for value in self.p.scope.values.get(old.type, ()) if value is not old]:
            instruction.set_operand(index, self.p.recent(others))
        return bool(others)

    def wrap_operand(self, instruction: Instruction) -> bool:
        """Put a new expression, or a twin, between an operand and its use."""
        p, index = self.p, self.at_operand(instruction)
        if index is None or not isinstance((old := instruction.operands[index]).type, IntType):
            return False
        if isinstance(old, Instruction) and old.op in POISON_FLAGS and p.chance(0.25):
            instruction.set_operand(index, reflagged(p, old))
        else:
            p.scope.unused.append(old)
            instruction.set_operand(index, p.fresh(old.type))
        return True

    def move(self, instruction: Instruction) -> bool:
        """To another place in its block, between its operands and its users."""
        own = instruction.block.instructions
        if instruction.op is Op.PHI or instruction is own[-1] or own[-1].op is Op.RET:
            return False
        here = own.index(instruction)
        above = [i for i in range(here) if own[i].op is Op.PHI or own[i] in instruction.operands]
        below = [i for i in range(here + 1, len(own)) if own[i] in instruction.users]
        place = self.p.between(max(above, default=-1) + 1, min(below, default=len(own) - 1))
        if place not in (here, here + 1):
            instruction.move_before(own[place])
        return place not in (here, here + 1)

    def add_access(self, instruction: Instruction) -> bool:
        """Another load or store, at or next to the address of this one."""
        if instruction.op not in (Op.LOAD, Op.STORE):
            return False
        p, pointer = self.p, instruction.operands[-1]
        type = instruction.type if instruction.op is Op.LOAD else instruction.operands[0].type
        if not isinstance(type, IntType):
            return False
        own = instruction.block.instructions
        self.stand_before(own[own.index(instruction) + p.between(0, 1)])
        pointer = beside(p, type, pointer, p.pick((0, 0, 1, -1, 2)))
        other = p.pick((I8, I16, I32, I64)) if p.chance(0.2) else type
        if instruction.op is Op.STORE and p.chance(0.5):
            loaded = resize(p, p.build.load(other, pointer, 1), type)
            changed = p.build.binary(Op.ADD, loaded, p.leaf(type))
            p.build.store(changed, instruction.operands[-1], 1)
        else:
            p.build.store(resize(p, p.value(type), other), pointer, 1)
        return True

    def use_later(self, instruction: Instruction) -> bool:
        """Show a value at the end of a block below its own, which is often after its loop."""
        below = [
            site
            for site in self.sites()
            if site is site.block.terminator and self.dominators.dominates(instruction.block, site.block)
        ]
        if not below or instruction.type is VOID or not _is_data(instruction.type):
            return False
        self.stand_before(self.p.recent(below))
        observe(self.p, instruction)
        return True

    def change_attribute(self, _: Instruction) -> bool:
        if not self.p.function.arguments:
            return False
        argument = self.p.pick(self.p.function.arguments)
        name = "noalias" if argument.type is PTR else "noundef"
        attributes = dict(argument.attributes)
        if attributes.pop(name, None) is None:
            attributes[name] = ""
        argument.attributes = attributes
        return True


_CHANGES: Table[Callable[[_Mutator, Instruction], bool]] = Table(
    [
        # The first four apply to few instructions, so they are tried more often.
        (_Mutator.change_constant, 5),
        (_Mutator.change_flags, 4),
        (_Mutator.change_operation, 4),
        (_Mutator.add_access, 4),
        (_Mutator.swap_operands, 1),
        (_Mutator.use_other_value, 2),
        (_Mutator.wrap_operand, 3),
        (_Mutator.move, 2),
        (_Mutator.use_later, 1.5),
        (_Mutator.change_attribute, 0.4),
    ]
)


def mutate(function: Function, seed: int, release: int = NEWEST_RELEASE) -> Function:
    """A copy of a valid function, alone in a new module, with a few changes. It may gain arguments."""
    source, copy = Random(seed).random, extract(function)
    p = Program(source, _SETTING.draw(Choices(source)), release, copy, Builder(copy.entry))
    p.grammar = grammar(p.on)
    integers = {i.type: None for i in copy.instructions() if isinstance(i.type, IntType) and i.type.bits > 1}
    p.integers = list(integers) or p.integers
    p.constants.seen += [v.signed for i in copy.instructions() for v in i.operands if isinstance(v, ConstInt)]
    mutator, wanted = _Mutator(p), 1 + p.repeats(_MORE_CHANGES, _MOST_CHANGES - 1)
    sites = mutator.sites()
    for _ in range(_ATTEMPTS if sites else 0):
        wanted -= p.weighted(_CHANGES)(mutator, p.pick(sites))
        if not wanted:
            break
    return copy
