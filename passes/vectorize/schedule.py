"""Reorders a copy of a loop's body until each recurrence's Previous comes before all its users."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from operator import attrgetter

from loopfuzz.ir.analysis.effects import has_side_effects, reads_memory
from loopfuzz.ir.instructions import Instruction, Op
from loopfuzz.ir.module import Block
from loopfuzz.ir.values import Value
from loopfuzz.passes.remarks import Refusal, Vectorize

by_place = attrgetter("place")
_ROOM_BITS = 512


class Node:
    """Stands for an instruction of the body, or for the splice of the phi `instruction`."""

    __slots__ = ("instruction", "is_phi", "is_splice", "next", "operands", "place", "prior", "users")
    prior: Node
    next: Node

    def __init__(self, instruction: Instruction, is_splice: bool = False) -> None:
        self.instruction = instruction
        self.is_splice = is_splice
        self.is_phi = instruction.op is Op.PHI and not is_splice
        self.operands: list[Node | Value] = []  # a phi has only its latch value
        self.users: list[Node] = []
        self.place = 0  # grows in program order
        self.prior = self.next = self

    def use(self, operands: Iterable[Node | Value]) -> None:
        self.operands = list(operands)
        for operand in self.operands:
            if isinstance(operand, Node):
                operand.users.append(self)


class Order:
    """A ring of nodes whose places leave room in between, so that a move costs only the nodes that move."""

    def __init__(self, nodes: list[Node]) -> None:
        self.first = nodes[0]
        for prior, node in zip([nodes[-1], *nodes], nodes, strict=False):
            prior.next, node.prior = node, prior
        self._renumber()

    def __iter__(self) -> Iterator[Node]:
        yield (node := self.first)
        while (node := node.next) is not self.first:
            yield node

    def _renumber(self) -> None:
        for n, node in enumerate(self):
            node.place = n << _ROOM_BITS

    def put(self, nodes: list[Node], anchor: Node, after: bool) -> None:
        """Directly beside `anchor`. Phis and the terminator never move, so there is a node on either side."""
        nodes = [node for node in nodes if node is not anchor]
        for node in nodes:
            node.prior.next, node.next.prior = node.next, node.prior
        prior, end = (anchor, anchor.next) if after else (anchor.prior, anchor)
        spacing = (end.place - prior.place) // (len(nodes) + 1)
        for node in nodes:
            node.place, node.prior, prior.next = prior.place + spacing, prior, node
            prior = node
        prior.next, end.prior = end, prior
        if not spacing:
            self._renumber()


class Schedule:
    def __init__(self, body: Block, recurrences: list[Instruction]) -> None:
        self.nodes = {instruction: Node(instruction) for instruction in body.instructions}
        self.order = Order(list(self.nodes.values()))
        for instruction, node in reversed(self.nodes.items()):
            operands = [instruction.incoming(body)] if node.is_phi else instruction.operands
            node.use(self.nodes.get(v, v) if isinstance(v, Instruction) else v for v in operands)
        self.recurrences = dict.fromkeys(self.nodes[phi] for phi in recurrences)
        self.splices: dict[Instruction, Node] = {}
        self.paths: list[tuple[Instruction, Vectorize]] = []
        self._chain_ends: dict[Node, Node | Value] = {}

    def arrange(self) -> list[Node]:
        """The body's nodes, splices included, in their final order."""
        for phi in self.recurrences:
            previous = self.previous(phi)
            if previous is not phi.operands[0] or previous.is_splice:
                self.paths.append((phi.instruction, Vectorize.CHAINED))
            self.paths.append((phi.instruction, self.order_around(previous, phi)))
            self.splice(phi, previous)
        return list(self.order)

    def previous(self, phi: Node) -> Node:
        value, seen = phi.operands[0], {phi}
        while isinstance(value, Node) and value in self.recurrences and value not in seen:
            seen.add(value)
            value = self._chain_ends.get(value, value.operands[0])
        self._chain_ends.update(dict.fromkeys(seen, value))
        if not isinstance(value, Node) or value.is_phi:
            raise Refusal(phi.instruction, Vectorize.NO_PREVIOUS)
        return value

    def order_around(self, previous: Node, phi: Node) -> Vectorize:
        try:
            users = self.users_to_sink(phi, previous)
        except Refusal as failed_sink:
            point = self.hoist_point(phi)
            self.order.put(
                self.in_order(self.operands_to_hoist(phi, previous, point, failed_sink)), point, after=False
            )
            return Vectorize.HOISTED
        self.order.put(self.in_order(users), previous, after=True)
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

    def splice(self, phi: Node, previous: Node) -> None:
        splice = self.splices[phi.instruction] = Node(phi.instruction, is_splice=True)
        splice.users, phi.users = phi.users, []
        for user in splice.users:
            user.operands = [splice if operand is phi else operand for operand in user.operands]
        splice.use((phi, self.spliced_with(phi, previous)))
        self.order.put([splice], previous, after=True)
        older = list(splice.users)  # their chains now end at the splice
        for user in older:
            if self._chain_ends.pop(user, None):
                older += user.users

    def spliced_with(self, phi: Node, previous: Node) -> Node | Value:
        return phi.operands[0]
