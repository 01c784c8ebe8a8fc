"""Decides whether a loop can be vectorised, and how."""

from __future__ import annotations

from dataclasses import dataclass

from loopfuzz.ir.analysis.effects import LANEWISE_INTRINSICS, is_pure_intrinsic
from loopfuzz.ir.analysis.loops import Loop
from loopfuzz.ir.analysis.memory import Accesses, accessed_type, footprint
from loopfuzz.ir.analysis.scev.evolution import ScalarEvolution
from loopfuzz.ir.analysis.scev.expression import Expression
from loopfuzz.ir.instructions import Flag, Instruction, Op
from loopfuzz.ir.types import VOID, FloatType, IntType, PointerType, Type
from loopfuzz.passes.expander import Expander
from loopfuzz.passes.remarks import Refusal, Vectorize
from loopfuzz.passes.vectorize.reductions import Reduction, match_reduction
from loopfuzz.passes.vectorize.schedule import Node, Schedule


@dataclass(frozen=True, slots=True)
class Plan:
    loop: Loop
    backedges: Expression
    steps: dict[Instruction, Expression]
    """The induction phis."""
    reductions: list[Reduction]
    schedule: Schedule
    order: list[Node]
    descending: set[Instruction]
    """The accesses whose addresses fall."""


def _is_lane_type(type: Type) -> bool:
    return isinstance(type, IntType | FloatType | PointerType)


def _has_vector_form(instruction: Instruction) -> bool:
    op = instruction.op
    if op in (Op.ALLOCA, Op.FENCE) or Flag.VOLATILE in instruction.flags:
        return False
    if op is Op.CALL and not (
        instruction.intrinsic in LANEWISE_INTRINSICS and is_pure_intrinsic(instruction)
    ):
        return False
    gives_lane = instruction.type is VOID or _is_lane_type(instruction.type)
    return gives_lane and all(_is_lane_type(operand.type) for operand in instruction.operands)


def _descending_accesses(loop: Loop, evolution: ScalarEvolution) -> set[Instruction]:
    """Check that lanes are adjacent in memory, and that no iteration touches what another one writes."""
    earlier, descending, layout = Accesses(), set(), evolution.layout
    for instruction in loop.header.instructions:
        if instruction.op not in (Op.LOAD, Op.STORE):
            continue
        access, type = footprint(instruction, loop, evolution), accessed_type(instruction)
        stride = access.origin.constant_step(loop) if access.origin else None
        if not stride or 8 * abs(stride) != layout.bits(type):
            raise Refusal(instruction, Vectorize.STRIDE)
        rivals = earlier.rivals(access)
        if rivals is None or any((r.lows, r.highs) != ([access.low], [access.high]) for r in rivals):
            raise Refusal(instruction, Vectorize.DEPENDENCE)
        earlier.add(access)
        if stride < 0:
            descending.add(instruction)
    return descending


def plan_loop(loop: Loop, evolution: ScalarEvolution, schedule_class: type[Schedule]) -> Plan:
    body = loop.header
    if len(loop.blocks) > 1:
        raise Refusal(body, Vectorize.MANY_BLOCKS)
    backedges = evolution.counts.backedges(loop)
    if backedges is None or not Expander.can_expand(backedges):
        raise Refusal(body, Vectorize.TRIP_COUNT)
    for instruction in body.instructions:
        if not _has_vector_form(instruction):
            raise Refusal(instruction, Vectorize.NO_VECTOR_FORM)
    descending = _descending_accesses(loop, evolution)
    steps, reductions, recurrences = {}, [], []
    for phi in body.phis:
        counter = evolution.of(phi) if evolution.describes(phi.type) else None
        if counter and counter.is_recurrence(loop) and Expander.can_expand(counter.operands[1]):
            steps[phi] = counter.operands[1]
        elif reduction := match_reduction(phi):
            reductions.append(reduction)
        else:
            recurrences.append(phi)
    schedule = schedule_class(body, recurrences)
    return Plan(loop, backedges, steps, reductions, schedule, schedule.arrange(), descending)
