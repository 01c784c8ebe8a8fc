"""Integer reductions: a phi, and a chain of one associative and commutative operation that only feeds it."""

from __future__ import annotations

from dataclasses import dataclass

from loopfuzz.ir.analysis.scev.ranges import full_span
from loopfuzz.ir.instructions import Instruction, Op
from loopfuzz.ir.types import IntType
from loopfuzz.ir.values import Constant, integer

_IDENTITIES = {"add": 0, "or": 0, "xor": 0, "umax": 0, "mul": 1, "and": -1, "umin": -1}


@dataclass(frozen=True, slots=True)
class Reduction:
    phi: Instruction
    operation: str
    """As in the name `llvm.vector.reduce.*`."""
    chain: list[Instruction]

    @property
    def identity(self) -> Constant:
        assert isinstance(self.phi.type, IntType)
        least, greatest = full_span(self.phi.type.bits, signed=True)
        return integer(self.phi.type, {"smax": least, "smin": greatest, **_IDENTITIES}[self.operation])


def _operation(link: Instruction, carried: Instruction) -> str:
    if link.op is Op.SUB and link.operands[0] is carried:
        return "add"
    name = link.intrinsic or link.op.value
    return name if name in _IDENTITIES or name in ("smax", "smin") else ""


def match_reduction(phi: Instruction) -> Reduction | None:
    """No partial result may be seen, in the loop or after it: the lanes hold other ones."""
    body, link = phi.block, phi
    last, chain, operations = phi.incoming(body), [], set()
    while link is not last:
        if len(link.users) != 1 or link.users[0].block is not body or link.users[0].op is Op.PHI:
            return None
        operations.add(_operation(link.users[0], link))
        link = link.users[0]
        chain.append(link)
        if len(operations) > 1:
            return None
    inside = [user for user in link.users if user.block is body]
    if not isinstance(phi.type, IntType) or inside != [phi] or not chain or "" in operations:
        return None
    return Reduction(phi, operations.pop(), chain)
