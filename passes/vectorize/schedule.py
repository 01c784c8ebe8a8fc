"""Reorders a copy of a loop's body until each recurrence's Previous comes before all its users."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count
from operator import attrgetter

from loopfuzz.ir.analysis.effects import has_side_effects, reads_memory
from loopfuzz.ir.instructions import Instruction, Op
from loopfuzz.ir.module import Block
from loopfuzz.ir.values import Value
from loopfuzz.passes.remarks import Refusal, Vectorize

by_place = attrgetter("place")


class Node:
    """Stands for an instruction of the body, or for the splice of the phi `instruction`."""

    __slots__ = ("instruction", "is_phi", "is_splice", "operands", "place", "users")

    def __init__(self, instruction: Instruction, place: tuple[int, ...], is_splice: bool = False) -> None:
        self.instruction = instruction
        self.is_splice = is_splice
        self.is_phi = instruction.op is Op.PHI and not is_splice
        self.operands: list[Node | Value] = []  # a phi has only its latch value
        self.users: list[Node] = []
        # Places sort in program order. Each ends in 0, so there is always room directly before and after.
        self.place = place

    def use(self, operands: Iterable[Node | Value]) -> None:
        self.operands = list(operands)
        for operand in self.operands:
            if isinstance(operand, Node):
                operand.users.append(self)


class Schedule:
    def __init__(self, body: Block, recurrences: list[Instruction]) -> None:
        self.nodes = {
            instruction: Node(instruction, (n, 0)) for n, instruction in enumerate(body.instructions)
        }
        for instruction, node in reversed(self.nodes.items()):
            operands = [instruction.incoming(body)] if node.is_phi else instruction.operands
            node.use(self.nodes.get(v, v) if isinstance(v, Instruction) else v for v in operands)
        self.recurrences = dict.fromkeys(self.nodes[phi] for phi in recurrences)
        self.splices: dict[Instruction, Node] = {}
        self.paths: list[tuple[Instruction, Vectorize]] = []
        self._clock = count()

    def arrange(self) -> list[Node]:
        """The body's nodes, splices included, in their final order."""
        for phi in self.recurrences:
            previous = self.previous(phi)
            if previous is not phi.operands[0] or previous.is_splice:
                self.paths.append((phi.instruction, Vectorize.CHAINED))
            self.paths.append((phi.instruction, self.order_around(previous, phi)))
            self.splice(phi, previous)
        return sorted([*self.nodes.values(), *self.splices.values()], key=by_place)

    def previous(self, phi: Node) -> Node:
        value, seen = phi.operands[0], {phi}
        while isinstance(value, Node) and value in self.recurrences and value not in seen:
            seen.add(value)
            value = value.operands[0]
        if not isinstance(value, Node) or value.is_phi:
            raise Refusal(phi.instruction, Vectorize.NO_PREVIOUS)
        return value

    def order_around(self, previous: Node, phi: Node) -> Vectorize:
        try:
            users = self.users_to_sink(phi, previous)
        except Refusal as failed_sink:
            point = self.hoist_point(phi)
            self.put(
                self.in_order(self.operands_to_hoist(phi, previous, point, failed_sink)), point, after=False
            )
            return Vectorize.HOISTED
        self.put(self.in_order(users), previous, after=True)
        return Vectorize.SUNK if users else Vectorize.IN_ORDER

    def users_to_sink(self, phi: Node, previous: Node) -> list[Node]:
        recorded: dict[Node, None] = {}
        work = list(phi.users)
        for user in work:
            if self.closes_cycle(user, previous):
                raise Refusal(phi.instruction, Vectorize.CYCLE)
            if user.is_phi or user in recorded or user.place > previous.place:
                continue
            if not self.may_sink(user):
                raise Refusal(phi.instruction, Vectorize.IMMOVABLE)
            recorded[user] = None
            work += self.dragged_by(user)
        return list(recorded)

    def operands_to_hoist(self, phi: Node, previous: Node, point: Node, failed_sink: Refusal) -> list[Node]:
        entries, listed = [previous], {previous}
        for entry in entries:
            if not self.may_hoist(entry, previous):
                raise failed_sink
            for operand in entry.operands:
                if not isinstance(operand, Node):
                    continue
                if self.closes_cycle(operand, phi):
                    raise Refusal(phi.instruction, Vectorize.CYCLE)
                if not operand.is_phi and operand not in listed and operand.place >= point.place:
                    entries.append(operand)
                    listed.add(operand)
        return entries

    def closes_cycle(self, reached: Node, origin: Node) -> bool:
        return reached is origin

    def may_sink(self, user: Node) -> bool:
        return not has_side_effects(user.instruction) and not reads_memory(user.instruction)

    def may_hoist(self, entry: Node, previous: Node) -> bool:
        return not has_side_effects(entry.instruction) and not reads_memory(entry.instruction)

    def dragged_by(self, user: Node) -> list[Node]:
        return user.users

    def hoist_point(self, phi: Node) -> Node:
        return min((user for user in phi.users if not user.is_phi), key=by_place)

    def in_order(self, nodes: list[Node]) -> list[Node]:
        return sorted(nodes, key=by_place)

    def put(self, nodes: list[Node], anchor: Node, after: bool) -> None:
        """Directly beside `anchor`: nearer to it than whatever was put there before."""
        side = 1 if after else -1
        prefix = (*anchor.place[:-1], side, -side * next(self._clock))
        for n, node in enumerate(nodes):
            node.place = (*prefix, n, 0)

    def splice(self, phi: Node, previous: Node) -> None:
        splice = self.splices[phi.instruction] = Node(phi.instruction, (), is_splice=True)
        splice.users, phi.users = phi.users, []
        for user in splice.users:
            user.operands = [splice if operand is phi else operand for operand in user.operands]
        splice.use((phi, self.spliced_with(phi, previous)))
        self.put([splice], previous, after=True)

    def spliced_with(self, phi: Node, previous: Node) -> Node | Value:
        return phi.operands[0]
