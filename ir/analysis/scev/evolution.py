"""Describes values by expressions. Each expression refines its value: equal to it, unless that is poison."""

from __future__ import annotations

from functools import cached_property

from loopfuzz.ir.analysis.loops import Loop, Loops
from loopfuzz.ir.analysis.poison import MIN_MAX, possibly_undef
from loopfuzz.ir.analysis.scev.compare import SWAPPED, as_op
from loopfuzz.ir.analysis.scev.counts import TripCounts
from loopfuzz.ir.analysis.scev.expression import Expression, Kind
from loopfuzz.ir.analysis.scev.ranges import Ranges
from loopfuzz.ir.analysis.scev.sequential import SequentialAlgebra
from loopfuzz.ir.instructions import Flag, Instruction, Op
from loopfuzz.ir.module import Block, Function
from loopfuzz.ir.types import PTR, IntType, StructType, Type
from loopfuzz.ir.values import FALSE, ConstInt, Value, member_type

# Past these limits a value is opaque, which keeps the analysis linear and its recursion shallow.
_MAX_SIZE, _MAX_DEPTH = 96, 80
_MAX_SIZES = {Kind.UMIN: 320, Kind.UMIN_SEQ: 320}
_MAX_LINKS, _MAX_LOOKTHROUGH = 64, 5

_ARITHMETIC = frozenset((Op.ADD, Op.SUB, Op.MUL, Op.SHL, Op.LSHR, Op.UDIV, Op.UREM, Op.AND, Op.OR, Op.XOR))
_DESCRIBED = _ARITHMETIC | {Op.TRUNC, Op.ZEXT, Op.SEXT, Op.SELECT, Op.GETELEMENTPTR}
_SELECTED_KINDS = {"ul": Kind.UMIN, "ug": Kind.UMAX, "sl": Kind.SMIN, "sg": Kind.SMAX}

_Link = tuple[Instruction, int]
"""One step from a header phi towards its latch value, and which operand comes from the phi."""


def _cannot_wrap(instruction: Instruction, signed: bool) -> bool:
    """Whether wrapping would make it poison."""
    flags = instruction.flags
    if instruction.op is Op.GETELEMENTPTR:
        constant = all(isinstance(index, ConstInt) for index in instruction.operands[1:])
        return constant and not signed and Flag.INBOUNDS in flags
    promised = (Flag.NSW if signed else Flag.NUW) in flags or Flag.DISJOINT in flags
    return promised and instruction.op in _ARITHMETIC


class ScalarEvolution:
    """Works on demand. A value that is used outside its loop is opaque there."""

    def __init__(
        self, function: Function, loops: Loops, algebra: type[SequentialAlgebra] = SequentialAlgebra
    ) -> None:
        self.function = function
        self.loops = loops
        self.layout = function.module.layout
        self.counts = TripCounts(self)
        self.ranges = Ranges(self.counts.max_backedges)
        self.algebra = algebra(self.ranges)
        self.holders: dict[Expression, list[Instruction]] = {}  # the instructions described so far
        self.rely_on_flags: set[Instruction] = set()  # their expressions are wrong once flags are dropped
        self._known: dict[Value, Expression] = {}
        self._in_progress: set[Instruction] = set()
        self._links: dict[Instruction, list[_Link] | None] = {}
        for argument in function.arguments:
            if self.describes(argument.type):
                self.of(argument)

    @cached_property
    def possibly_undef(self) -> set[Value]:
        """These stay opaque, and must not be given more uses."""
        return possibly_undef(self.function)

    def describes(self, type: Type) -> bool:
        return isinstance(type, IntType) or (
            type is PTR and self.layout.bits(PTR) == self.layout.index_bits()
        )

    def of(self, value: Value) -> Expression:
        known = self._known
        if value in known:
            return known[value]
        work, opened = [value], set()
        while work:
            top = work[-1]
            if top in known:
                work.pop()
            elif not isinstance(top, Instruction):
                is_number = isinstance(top, ConstInt)
                known[top] = self._constant(top) if is_number else self.opaque(top)
            elif top not in opened:
                opened.add(top)
                work += [v for v in reversed(self._inputs(top)) if v not in opened and self.describes(v.type)]
            else:
                self._record(top)
        return known[value]

    def at(self, value: Value, block: Block) -> Expression:
        """The expression of a value as a user in `block` sees it."""
        return self.of(value) if self._is_in_scope(value, block) else self.opaque(value)

    def opaque(self, value: Value) -> Expression:
        loop = self.loops.of(value.block) if isinstance(value, Instruction) else None
        return self.algebra.opaque(value, self.layout.bits(value.type), loop)

    def extended(
        self, value: Value, block: Block, bits: int, signed: bool, depth: int = _MAX_LOOKTHROUGH
    ) -> Expression:
        """The expression of a value's extension, which is pushed into operations that would be poison on wrapping."""
        plain = self.at(value, block)
        if bits > plain.bits and depth and plain.kind is not Kind.OPAQUE and isinstance(value, Instruction):
            pushed = self._pushed_extension(value, bits, signed, depth - 1)
            if pushed:
                return pushed
        return self.algebra.resize(plain, bits, signed)

    def _pushed_extension(self, value: Instruction, bits: int, signed: bool, depth: int) -> Expression | None:
        def widen(operand: Value, block: Block = value.block) -> Expression:
            return self.extended(operand, block, bits, signed, depth)

        def apply(instruction: Instruction, carried: int = -1) -> Expression | None:
            """Operand number `carried` counts as zero."""
            zero, block = self.algebra.constant(bits, 0), instruction.block
            operands = [zero if n == carried else widen(v, block) for n, v in enumerate(instruction.operands)]
            if instruction.op is Op.GETELEMENTPTR:
                offset = self._offset(instruction)
                return offset and self.algebra.add(operands[0], self.algebra.resize(offset, bits, True))
            return self._arithmetic(instruction, *operands)

        if value.op is Op.ZEXT or (value.op is Op.SEXT and signed):
            return self.extended(value.operands[0], value.block, bits, value.op is Op.SEXT, depth)
        if _cannot_wrap(value, signed):
            return apply(value)
        links, loop = self._links.get(value), self.loops.of(value.block)
        if links and loop and all(_cannot_wrap(link, signed) for link, _ in links):
            steps = [apply(*link) for link in links]
            if all(step and step.is_invariant(loop) for step in steps):
                step = self.algebra.add(*filter(None, steps))
                return self.algebra.recurrence(widen(value.incoming(loop.entering[0])), step, loop)
        return None

    def _constant(self, value: Value) -> Expression:
        assert isinstance(value, ConstInt)
        return self.algebra.constant(value.type.bits, value.value)

    def _is_in_scope(self, value: Value, block: Block) -> bool:
        loop = self.loops.of(value.block) if isinstance(value, Instruction) else None
        return loop is None or block in loop.blocks

    def _is_analysed(self, instruction: Instruction) -> bool:
        return instruction.block in self.loops.dominators.idom and instruction not in self.possibly_undef

    def _inputs(self, instruction: Instruction) -> list[Value]:
        """The values to describe first, so that long chains need no recursion."""
        op, inputs = instruction.op, instruction.operands
        if not self._is_analysed(instruction):
            return []
        if op is Op.PHI:
            loop = self.loops.of(instruction.block)
            if loop and loop.header is instruction.block:
                inputs = [value for value in inputs if not loop.defines(value)]
            elif len(set(inputs)) > 1:
                return []
        elif op is Op.SELECT and (compare := as_op(inputs[0], Op.ICMP)):
            inputs = compare.operands + inputs
        elif op not in _DESCRIBED and instruction.intrinsic not in MIN_MAX:
            return []
        return [value for value in inputs if self._is_in_scope(value, instruction.block)]

    def _record(self, instruction: Instruction) -> None:
        """While it is being described, an instruction is opaque to whatever leads back to it."""
        if loop := self.loops.of(instruction.block):
            self.counts.backedges(loop)  # first, so that the loop's conditions meet nothing half described
            if instruction in self._known:
                return
        found = None
        if instruction not in self._in_progress and self._is_analysed(instruction):
            self._in_progress.add(instruction)
            found = self._describe(instruction)
            self._in_progress.remove(instruction)
        if found and found.depth <= _MAX_DEPTH and found.size <= _MAX_SIZES.get(found.kind, _MAX_SIZE):
            self._known[instruction] = found
            self.holders.setdefault(found, []).append(instruction)
        else:
            self._known[instruction] = self.opaque(instruction)

    def _describe(self, instruction: Instruction) -> Expression | None:
        op, block, algebra = instruction.op, instruction.block, self.algebra
        if op is Op.PHI:
            return self._phi(instruction)
        if op is Op.SELECT:
            return self._select(instruction)
        if op in (Op.TRUNC, Op.ZEXT, Op.SEXT):
            return self._cast(instruction)
        if op is Op.GETELEMENTPTR:
            offset = self._offset(instruction)
            return offset and algebra.add(self.at(instruction.operands[0], block), offset)
        if op in _ARITHMETIC:
            if op is Op.OR:
                self.rely_on_flags.add(instruction)
            return self._arithmetic(instruction, *(self.at(value, block) for value in instruction.operands))
        if instruction.intrinsic in MIN_MAX and not instruction.bundles:
            operands = [self.at(value, block) for value in instruction.arguments]
            return algebra.extremum(Kind[instruction.intrinsic.upper()], *operands)
        return None

    def _arithmetic(self, instruction: Instruction, a: Expression, b: Expression) -> Expression | None:
        op, algebra, right = instruction.op, self.algebra, instruction.operands[1]
        if op is Op.ADD or Flag.DISJOINT in instruction.flags:
            return algebra.add(a, b)
        if op is Op.MUL:
            return algebra.mul(a, b)
        if build := {Op.SUB: algebra.sub, Op.UDIV: algebra.udiv, Op.UREM: algebra.urem}.get(op):
            return build(a, b)
        if not isinstance(right, ConstInt):
            return None
        number = right.value
        if op in (Op.SHL, Op.LSHR) and number < right.type.bits:
            return (algebra.mul if op is Op.SHL else algebra.udiv)(a, algebra.constant(a.bits, 1 << number))
        if op is Op.XOR and right.signed == -1:
            return algebra.sub(b, a)
        if op is Op.AND and number and (number + 1).bit_count() == 1:
            return algebra.low_bits(a, number.bit_length())
        return None

    def _cast(self, cast: Instruction) -> Expression:
        operand, block, bits = cast.operands[0], cast.block, self.layout.bits(cast.type)
        plain = self.algebra.resize(self.at(operand, block), bits, cast.op is Op.SEXT)
        found = self.extended(operand, block, bits, cast.op is Op.SEXT)
        if found.kind is not Kind.RECURRENCE and Flag.NNEG in cast.flags:
            signed = self.extended(operand, block, bits, signed=True)
            found = signed if signed.kind is Kind.RECURRENCE else found
        if found is not plain:
            self.rely_on_flags.add(cast)
        return found

    def _offset(self, address: Instruction) -> Expression | None:
        """How many bytes a `getelementptr` adds."""
        algebra, bits, type = self.algebra, self.layout.index_bits(), address.element_type
        assert type
        if "vscale" in type.text:
            return None
        terms = [algebra.constant(bits, 0)]
        for position, index in enumerate(address.operands[1:]):
            if position and isinstance(type, StructType):
                assert isinstance(index, ConstInt)
                terms.append(algebra.constant(bits, self.layout.offsets(type)[index.value]))
                type = type.fields[index.value]
            else:
                type = member_type(type, 0) if position else type
                terms.append(
                    algebra.scale(self.extended(index, address.block, bits, True), self.layout.size(type))
                )
        return algebra.add(*terms)

    def _select(self, select: Instruction) -> Expression | None:
        (condition, if_true, if_false), block = select.operands, select.block
        if not isinstance(select.type, IntType):
            return None
        yes, no = self.at(if_true, block), self.at(if_false, block)
        if if_false == FALSE:
            return self.algebra.umin_seq(self.at(condition, block), yes)
        compare = as_op(condition, Op.ICMP)
        if not compare or compare.operands[0].type is not select.type:
            return None
        predicate, (left, right) = compare.predicate, (self.at(value, block) for value in compare.operands)
        if predicate in ("eq", "ne"):
            if not left.is_constant(0) and not right.is_constant(0):
                return None
            arms = (yes, no) if predicate == "eq" else (no, yes)
            return self.algebra.zero_test(left if right.is_constant(0) else right, *arms)
        if (left, right) == (no, yes):
            predicate = SWAPPED[predicate]
        elif (left, right) != (yes, no):
            return None
        return self.algebra.extremum(_SELECTED_KINDS[predicate[:2]], left, right)

    def _phi(self, phi: Instruction) -> Expression | None:
        loop, algebra = self.loops.of(phi.block), self.algebra
        if not loop or loop.header is not phi.block:
            return self.at(phi.operands[0], phi.block) if len(set(phi.operands)) == 1 else None
        links = self._chain_to_latch(phi, loop)
        if not links:
            return None
        steps = []
        for link, carried in links:
            step = self._offset(link) if link.type is PTR else self.at(link.operands[1 - carried], link.block)
            if not step or not step.is_invariant(loop):
                return None
            steps.append(algebra.scale(step, -1) if link.op is Op.SUB else step)
        self._links[phi] = links
        return algebra.recurrence(
            self.at(phi.incoming(loop.entering[0]), phi.block), algebra.add(*steps), loop
        )

    def increments(self, phi: Instruction) -> list[Instruction]:
        """The instructions that take an induction phi to its next value."""
        self.of(phi)
        return [link for link, _ in self._links.get(phi) or ()]

    def _chain_to_latch(self, phi: Instruction, loop: Loop) -> list[_Link] | None:
        """The additions of fixed amounts that lead from a header phi to its latch value, if that is all."""
        if len(loop.entering) != 1 or not loop.latch:
            return None
        links: list[_Link] = []
        value = phi.incoming(loop.latch)
        while value is not phi:
            if not isinstance(value, Instruction) or value.op not in (Op.ADD, Op.SUB, Op.GETELEMENTPTR):
                return None
            varying = [n for n, operand in enumerate(value.operands) if not self._is_fixed(operand, loop)]
            if len(varying) != 1 or (varying[0] and value.op is not Op.ADD) or len(links) == _MAX_LINKS:
                return None
            links.append((value, varying[0]))
            value = value.operands[varying[0]]
        return links

    def _is_fixed(self, value: Value, loop: Loop, depth: int = _MAX_LOOKTHROUGH) -> bool:
        if not isinstance(value, Instruction) or value.block not in loop.blocks:
            return True
        computed = value.op in _DESCRIBED or value.intrinsic in MIN_MAX
        return computed and depth > 0 and all(self._is_fixed(v, loop, depth - 1) for v in value.operands)
