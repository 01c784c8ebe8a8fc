"""Mistakes in vectorising fixed-order recurrences."""

from __future__ import annotations

from loopfuzz.ir.instructions import Op
from loopfuzz.ir.values import Value
from loopfuzz.passes.vectorize.rewrite import VectorLoop
from loopfuzz.passes.vectorize.schedule import Node, Schedule


class R1(Schedule):
    def may_sink(self, user: Node) -> bool:
        return user.instruction.op is Op.STORE or super().may_sink(user)


class R2(Schedule):
    def may_hoist(self, entry: Node, previous: Node) -> bool:
        return entry is not previous or super().may_hoist(entry, previous)


class R3(Schedule):
    def dragged_by(self, user: Node) -> list[Node]:
        return []


class R4(Schedule):
    def in_order(self, nodes: list[Node]) -> list[Node]:
        return nodes


class R5(Schedule):
    def hoist_point(self, phi: Node) -> Node:
        return next(user for user in phi.users if not user.is_phi)


class R6(Schedule):
    def closes_cycle(self, reached: Node, origin: Node) -> bool:
        return False


class R7(Schedule):
    def spliced_with(self, phi: Node, previous: Node) -> Node | Value:
        return previous


class R8(VectorLoop):
    def exit_lane(self) -> int:
        return self.width - 1


class R9(VectorLoop):
    def start_lane(self) -> int:
        return 0
