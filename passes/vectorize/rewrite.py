"""Puts a vector loop in front of a scalar one, which is kept for the remainder.

preheader -> vector.ph -> vector.body -> middle -> exit
     `----------> scalar.ph <-----------'          ^
                      `-> the original loop -------'
"""

from __future__ import annotations

from loopfuzz.ir.builder import Builder
from loopfuzz.ir.instructions import Instruction, Op
from loopfuzz.ir.module import Block
from loopfuzz.ir.types import I8, PTR
from loopfuzz.ir.values import Aggregate, Poison, Value, integer, splat
from loopfuzz.passes.editing import insert_all, replace_uses, retarget, use_block
from loopfuzz.passes.vectorize.body import VectorBody
from loopfuzz.passes.vectorize.legality import Plan


def _advance(builder: Builder, start: Value, distance: Value, name: str = "") -> Value:
    if start.type.scalar is PTR:
        return builder.gep(I8, start, [distance], name)
    return builder.binary(Op.ADD, start, distance, name)


def _times(builder: Builder, value: Value, factor: Value) -> Value:
    return factor if value == integer(value.type, 1) else builder.binary(Op.MUL, value, factor)


class VectorLoop:
    def __init__(self, plan: Plan, width: int, trips: Value, steps: dict[Instruction, Value]) -> None:
        self.plan, self.width, self.trips, self.steps = plan, width, trips, steps
        self.scalar = plan.loop.header
        (self.preheader,) = plan.loop.entering
        (self.exit,) = {block for block in self.scalar.successors if block is not self.scalar}
        names = ("vector.ph", "vector.body", "middle", "scalar.ph")
        self.blocks = [Block(self.scalar.function, name) for name in names]
        self.setup, self.block, self.middle, self.resume = self.blocks
        self.body = VectorBody(plan, width, self.setup, self.block)
        self.after = Builder(self.middle)
        self.phis: list[Instruction] = []
        self.finals: dict[Instruction, Value] = {}  # each value of the loop as the vector loop leaves it
        self.resumed: dict[Instruction, Value] = {}

    def build(self) -> None:
        plan, nodes, scalar = self.plan, self.plan.schedule.nodes, self.scalar
        used_after = [i for i in scalar.instructions if any(user.block is not scalar for user in i.users)]
        trips, vector_trips = self.trips, self.enter()
        index = self.phi(integer(trips.type, 0), "index")
        for phi, step in self.steps.items():
            self.start_induction(phi, step)
        carried = self.start_carried_phis()
        roots = [nodes[i] for i in used_after] + [nodes[phi].operands[0] for phi in carried]
        self.body.emit(
            [root for root in roots if not isinstance(root, Value)] + [*plan.schedule.splices.values()]
        )
        for phi, vector_phi in carried.items():
            vector_phi.add_incoming(self.body.vector(nodes[phi].operands[0]), self.block)
        self.close_loop(index, vector_trips)
        self.finish_carried_phis(carried)
        self.join_exit(used_after)
        self.after.branch(self.after.compare("eq", trips, vector_trips, "done"), self.exit, self.resume)
        self.resume_scalar_loop()

    def enter(self) -> Value:
        """Return how many iterations the vector loop covers. A trip count that wrapped to 0 skips it."""
        self.preheader.instructions.pop()
        builder, trips = Builder(self.preheader), self.trips
        width = integer(trips.type, self.width)
        builder.branch(builder.compare("ult", trips, width, "short"), self.resume, self.setup)
        setup = self.body.setup
        return setup.binary(Op.SUB, trips, setup.binary(Op.UREM, trips, width, "rest"), "vector.trips")

    def phi(self, start: Value, name: str) -> Instruction:
        self.phis.append(Instruction(Op.PHI, start.type, (start,), name, blocks=(self.setup,)))
        return self.phis[-1]

    def start_induction(self, phi: Instruction, step: Value) -> None:
        body, node = self.body, self.plan.schedule.nodes[phi]
        first = body.first_lanes[node] = self.phi(phi.incoming(self.preheader), phi.name)
        lanes = Aggregate(
            body.vector_type(step.type), tuple(integer(step.type, n) for n in range(self.width))
        )
        offsets = _times(body.setup, body.vector(step), lanes)
        body.vectors[node] = _advance(
            body.builder, body.builder.broadcast(first, self.width), offsets, phi.name
        )

    def start_carried_phis(self) -> dict[Instruction, Instruction]:
        starts: dict[Instruction, tuple[Value, int]] = {}
        for phi in self.plan.schedule.splices:
            starts[phi] = Poison(self.body.vector_type(phi.type)), self.start_lane()
        for reduction in self.plan.reductions:
            starts[reduction.phi] = splat(self.body.vector_type(reduction.phi.type), reduction.identity), 0
        carried = {}
        for phi, (base, lane) in starts.items():
            start = self.body.setup.insert_element(base, phi.incoming(self.preheader), lane)
            carried[phi] = self.body.vectors[self.plan.schedule.nodes[phi]] = self.phi(start, phi.name)
        return carried

    def start_lane(self) -> int:
        """The first splice takes its first lane from here."""
        return self.width - 1

    def exit_lane(self) -> int:
        """In the last iteration, a recurrence holds its latch value of the iteration before."""
        return self.width - 2

    def close_loop(self, index: Instruction, vector_trips: Value) -> None:
        body, builder = self.body, self.body.builder
        for phi, step in self.steps.items():
            first = body.first_lanes[self.plan.schedule.nodes[phi]]
            assert isinstance(first, Instruction)
            self.resumed[phi] = _advance(
                builder, first, _times(body.setup, step, integer(step.type, self.width))
            )
            first.add_incoming(self.resumed[phi], self.block)
        following = builder.binary(Op.ADD, index, integer(index.type, self.width), "index.next")
        index.add_incoming(following, self.block)
        builder.branch(builder.compare("eq", following, vector_trips), self.middle, self.block)
        insert_all(self.phis, self.block, 0)
        body.setup.jump(self.block)

    def finish_carried_phis(self, carried: dict[Instruction, Instruction]) -> None:
        for phi in self.plan.schedule.splices:
            last = carried[phi].incoming(self.block)
            self.resumed[phi] = self.after.extract_element(last, self.width - 1)
            self.finals[phi] = self.after.extract_element(last, self.exit_lane())
        for reduction in self.plan.reductions:
            phi, last = reduction.phi, carried[reduction.phi].incoming(self.block)
            total = self.after.intrinsic(
                f"vector.reduce.{reduction.operation}", phi.type, [last], [last.type]
            )
            self.resumed[phi] = self.finals[reduction.chain[-1]] = total

    def final(self, value: Value) -> Value:
        if not isinstance(value, Instruction) or value.block is not self.scalar:
            return value
        if value not in self.finals:
            vector = self.body.vector(self.plan.schedule.nodes[value])
            self.finals[value] = self.after.extract_element(vector, self.width - 1)
        return self.finals[value]

    def join_exit(self, used_after: list[Instruction]) -> None:
        """Every use after the loop goes through a phi of the exit block, which gains an edge from the middle."""

        def is_beyond_exit(user: Instruction, index: int) -> bool:
            return use_block(user, index) is not self.scalar

        merges = []
        for value in used_after:
            merge = Instruction(Op.PHI, value.type, (), value.name)
            replace_uses(value, merge, is_beyond_exit)
            if merge.users:
                merge.add_incoming(value, self.scalar)
                merges.append(merge)
        insert_all(merges, self.exit, 0)
        for phi in self.exit.phis:
            phi.add_incoming(self.final(phi.incoming(self.scalar)), self.middle)

    def resume_scalar_loop(self) -> None:
        for phi in self.scalar.phis:
            edges = (phi.incoming(self.preheader), self.resumed[phi]), (self.preheader, self.middle)
            start = self.resume.append(Instruction(Op.PHI, phi.type, edges[0], "resume", blocks=edges[1]))
            phi.set_operand(phi.blocks.index(self.preheader), start)
            retarget(phi, self.preheader, self.resume)
        Builder(self.resume).jump(self.scalar)
