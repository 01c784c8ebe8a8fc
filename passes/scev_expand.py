"""Replaces integers by the expansions of their expressions, and uses after a loop by their final values."""

from __future__ import annotations

from collections.abc import Iterator

from loopfuzz.ir.analysis.loops import Loop
from loopfuzz.ir.analysis.scev.compare import as_op
from loopfuzz.ir.analysis.scev.evolution import ScalarEvolution
from loopfuzz.ir.analysis.scev.expression import Expression, Kind
from loopfuzz.ir.analysis.scev.sequential import SequentialAlgebra
from loopfuzz.ir.instructions import Instruction, Op
from loopfuzz.ir.module import Block
from loopfuzz.ir.types import IntType
from loopfuzz.ir.values import Value, integer
from loopfuzz.passes.base import Pass
from loopfuzz.passes.editing import erase_dead, replace_uses, use_block
from loopfuzz.passes.expander import Expander, LiteralExpander
from loopfuzz.passes.remarks import Refusal, ScevExpand


def _tests_for_zero(instruction: Instruction) -> bool:
    compare = as_op(instruction.operands[0], Op.ICMP) if instruction.op is Op.SELECT else None
    if (
        not compare
        or compare.predicate not in ("eq", "ne")
        or compare.operands[0].type is not instruction.type
    ):
        return False
    return integer(instruction.type, 0) in compare.operands


class ScevExpansion(Pass):
    """Expands everything against the source as it stands, and redirects the uses only then."""

    def run(self) -> bool:
        self.evolution = ScalarEvolution(self.function, self.loops, self.parts[SequentialAlgebra])
        self.expander = self.parts[LiteralExpander if self.option == "literal" else Expander](self.evolution)
        self.replacements: dict[Instruction, Value] = {}
        self.exit_uses: list[tuple[Instruction, int, Value]] = []
        blocks = self.loops.dominators.order
        integers = [i for block in blocks for i in block.instructions if isinstance(i.type, IntType)]
        for instruction in integers:
            self.describe(instruction)
        for loop in self.loops.all:
            if count := self.evolution.counts.backedges(loop):
                self.remark(loop.header, ScevExpand.COUNTED, count)
        for block in blocks:
            self.expand_exit_values(block)
        for instruction in self.worth_expanding(integers):
            expression = self.evolution.of(instruction)
            self.replacements[instruction] = self.expand(instruction, expression, instruction)
            self.remark(instruction, ScevExpand.EXPANDED, expression)
        for holder in dict.fromkeys(self.expander.reused):
            self.remark(holder, ScevExpand.REUSED)
        self.redirect_uses(integers)
        return bool(self.replacements or self.exit_uses)

    def describe(self, instruction: Instruction) -> None:
        algebra = self.evolution.algebra
        repeats, weakenings = algebra.repeats_removed, algebra.weakenings
        expression = self.evolution.of(instruction)
        if _tests_for_zero(instruction) and expression is self.evolution.opaque(instruction):
            self.remark(instruction, ScevExpand.NOT_MATCHED)
        if algebra.repeats_removed > repeats:
            self.remark(instruction, ScevExpand.REPEAT_REMOVED)
        if algebra.weakenings > weakenings:
            self.remark(instruction, ScevExpand.WEAKENED)

    def expand(self, subject: Instruction, expression: Expression, point: Instruction) -> Value:
        guarded = self.expander.guarded_divisors
        value = self.expander.expand(expression, point)
        kinds = {node.kind for node in expression.nodes()}
        for happened, path in (
            (Kind.UMIN_SEQ in kinds, ScevExpand.SEQUENTIAL),
            (Kind.RECURRENCE in kinds, ScevExpand.RECURRENCE),
            (self.expander.guarded_divisors > guarded, ScevExpand.DIVISOR_GUARDED),
        ):
            if happened:
                self.remark(subject, path)
        return value

    def worth_expanding(self, integers: list[Instruction]) -> list[Instruction]:
        """Values that the analysis sees differently from how they are written, and that will still have a user."""
        evolution = self.evolution
        counters = {link for phi in integers if phi.op is Op.PHI for link in evolution.increments(phi)}
        chosen = []
        doomed: set[Instruction] = set()
        for instruction in reversed(integers):
            expression = evolution.of(instruction)
            is_opaque = expression.kind is Kind.OPAQUE and expression.value is instruction
            if (
                instruction.op is Op.PHI
                or instruction in counters
                or (is_opaque and instruction.op is not Op.ICMP)
            ):
                continue
            if doomed.issuperset(instruction.users):
                doomed.add(instruction)
            elif not is_opaque and not self.spells(instruction, expression):
                if self.expander.can_expand(expression):
                    doomed.add(instruction)
                    chosen.append(instruction)
                else:
                    self.remark(instruction, ScevExpand.UNSAFE)
        return chosen[::-1]

    def spells(self, instruction: Instruction, expression: Expression) -> bool:
        """Whether expanding would only write the instruction again."""
        evolution = self.evolution
        if instruction.op is Op.SELECT or self.expander.reusable(expression, instruction):
            return False
        inputs = instruction.arguments if instruction.site else instruction.operands
        parts = [evolution.at(value, instruction.block) for value in inputs]
        if instruction.op is Op.SUB:
            parts[1] = evolution.algebra.scale(parts[1], -1)
        return expression.kind is not Kind.RECURRENCE and set(parts) == set(expression.operands)

    def expand_exit_values(self, block: Block) -> None:
        point: Instruction | None = None
        for user in block.instructions:
            finals = dict(self.final_operands(user))
            if user.op is Op.PHI and len(finals) == len(user.operands) and len(set(finals.values())) == 1:
                point = point or block.instructions[len(block.phis)]
                self.replacements[user] = self.expand(user, finals[0], point)
                self.remark(user, ScevExpand.EXIT_VALUE, finals[0])
                continue
            for index, final in finals.items():
                self.expand_exit_use(user, index, final)

    def expand_exit_use(self, user: Instruction, index: int, final: Expression) -> None:
        value = user.operands[index]
        assert isinstance(value, Instruction)
        point = user.blocks[index].terminator if user.op is Op.PHI else user
        loop = self.loops.of(value.block)
        if final.may_trap and loop and loop.defines(point):
            self.remark(value, ScevExpand.UNSAFE)
        else:
            self.exit_uses.append((user, index, self.expand(value, final, point)))
            self.remark(value, ScevExpand.EXIT_VALUE, final)

    def final_operands(self, user: Instruction) -> Iterator[tuple[int, Expression]]:
        """The operands that come from a loop which the user is not in, and whose last values are known."""
        for index, value in enumerate(user.operands):
            if (
                isinstance(value, Instruction)
                and value.block is not user.block
                and isinstance(value.type, IntType)
            ):
                loop = self.loops.of(value.block)
                if loop and not loop.defines(user) and use_block(user, index) in self.loops.dominators.idom:
                    try:
                        yield index, self.final_value(value, loop)
                    except Refusal as refusal:
                        self.remark(refusal.subject, refusal.reason)

    def final_value(self, value: Instruction, loop: Loop) -> Expression:
        algebra, expression = self.evolution.algebra, self.evolution.of(value)
        count = self.evolution.counts.backedges(loop)
        if count is None:
            raise Refusal(value, ScevExpand.TRIP_COUNT)

        def at_exit(node: Expression) -> Expression:
            if node.is_invariant(loop):
                return node
            if node.kind is Kind.OPAQUE:
                raise Refusal(value, ScevExpand.NO_FINAL_VALUE)
            if not node.is_recurrence(loop):
                return algebra.rebuild(node, [at_exit(operand) for operand in node.operands])
            start, step = node.operands
            # A loop that never goes round never looks at the step, but a product with zero would.
            if (step.may_be_poison or step.may_trap) and not self.evolution.ranges.is_non_zero(count):
                raise Refusal(value, ScevExpand.NO_FINAL_VALUE)
            return algebra.add(start, algebra.mul(step, algebra.resize(count, step.bits)))

        final = at_exit(expression)
        if final is expression:
            raise Refusal(value, ScevExpand.NO_FINAL_VALUE)
        if not self.expander.can_expand(final):
            raise Refusal(value, ScevExpand.UNSAFE)
        return final

    def redirect_uses(self, integers: list[Instruction]) -> None:
        """Later values go first, since what replaces one may be an earlier one that is replaced in its turn."""
        self.expander.builder.commit()
        unused = [user.operands[index] for user, index, _ in self.exit_uses]
        for user, index, value in self.exit_uses:
            user.set_operand(index, value)
        for instruction in reversed(integers):
            if instruction in self.replacements:
                replace_uses(instruction, self.replacements[instruction])
        erase_dead([*self.replacements, *unused])
