"""Vectorises the innermost loops. The option is the width."""

from __future__ import annotations

from loopfuzz.ir.analysis.scev.evolution import ScalarEvolution
from loopfuzz.ir.instructions import Instruction
from loopfuzz.ir.values import Value
from loopfuzz.passes.base import Pass
from loopfuzz.passes.editing import erase_dead, place_blocks
from loopfuzz.passes.expander import Expander
from loopfuzz.passes.remarks import Refusal, Vectorize
from loopfuzz.passes.vectorize.legality import Plan, plan_loop
from loopfuzz.passes.vectorize.rewrite import VectorLoop
from loopfuzz.passes.vectorize.schedule import Schedule

DEFAULT_WIDTH = 4


class LoopVectorizer(Pass):
    def run(self) -> bool:
        """All loops are planned, and their counts expanded, while the analyses still hold."""
        evolution, plans = ScalarEvolution(self.function, self.loops), []
        for loop in self.loops.all:
            if not loop.children:
                try:
                    plans.append(plan_loop(loop, evolution, self.parts[Schedule]))
                except Refusal as refusal:
                    self.remark(refusal.subject, refusal.reason)
        if not plans:
            return False
        expander = Expander(evolution)
        vector_loops = [self.prepare(plan, expander) for plan in plans]
        expander.builder.commit()
        # Later loops go first. Their new uses of an earlier loop's values are then redirected with the rest.
        for vector_loop in reversed(vector_loops):
            vector_loop.build()
        place_blocks(self.function, [(block, made.scalar) for made in vector_loops for block in made.blocks])
        erase_dead(i for made in vector_loops for block in made.blocks for i in block.instructions)
        return True

    def prepare(self, plan: Plan, expander: Expander) -> VectorLoop:
        self.report(plan)
        point = plan.loop.entering[0].terminator
        steps: dict[Instruction, Value] = {}
        for phi, step in plan.steps.items():
            steps[phi] = expander.expand(step, point)
            if step.may_be_poison:  # the first iteration does not depend on it, and nor may the first lane
                steps[phi] = expander.frozen(steps[phi])
        width = int(self.option or DEFAULT_WIDTH)
        algebra, backedges = expander.evolution.algebra, plan.backedges
        trips = algebra.offset(algebra.resize(backedges, 8) if width >> backedges.bits else backedges, 1)
        return self.parts[VectorLoop](plan, width, expander.expand(trips, point), steps)

    def report(self, plan: Plan) -> None:
        self.remark(plan.loop.header, Vectorize.VECTORIZED)
        for phi, path in plan.schedule.paths:
            self.remark(phi, path)
        for phi in plan.schedule.splices:
            if any(user.block is not phi.block for user in phi.users):
                self.remark(phi, Vectorize.USED_AFTER)
        for reduction in plan.reductions:
            self.remark(reduction.phi, Vectorize.REDUCTION)
