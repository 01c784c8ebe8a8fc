"""Integer reductions: a phi, and a chain of one associative and commutative operation that only feeds it."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import permutations

from loopfuzz.ir.analysis.scev.compare import SWAPPED
from loopfuzz.ir.analysis.scev.ranges import full_span
from loopfuzz.ir.instructions import Instruction, Op
from loopfuzz.ir.types import IntType
from loopfuzz.ir.values import Constant, integer

_IDENTITIES = {"add": 0, "or": 0, "xor": 0, "umax": 0, "mul": 1, "and": -1, "umin": -1}
_SELECTED = {"ul": "umin", "ug": "umax", "sl": "smin", "sg": "smax"}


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


def _next_link(carried: Instruction) -> tuple[str, list[Instruction]]:
    """The operation that takes a partial result on, and its instructions, the last of which gives the next."""
    users = carried.users
    if len(users) == 1:
        link = users[0]
        is_sum = link.op is Op.SUB and link.operands[0] is carried
        return "add" if is_sum else link.intrinsic or link.op.value, users
    for compare, select in permutations(users) if len(users) == 2 else ():
        if compare.op is Op.ICMP and select.op is Op.SELECT and compare.users == [select]:
            for arms, predicate in ((1, compare.predicate), (-1, SWAPPED[compare.predicate])):
                if select.operands == [compare, *compare.operands[::arms]]:
                    return _SELECTED.get(predicate[:2], ""), [compare, select]
    return "", []


def match_reduction(phi: Instruction) -> Reduction | None:
    """No partial result may be seen, in the loop or after it: the lanes hold other ones."""
    body, last = phi.block, phi.incoming(phi.block)
    operation, _ = _next_link(phi)
    if not isinstance(phi.type, IntType) or operation not in {*_IDENTITIES, *_SELECTED.values()}:
        return None
    chain = [phi]
    while chain[-1] is not last:
        following, links = _next_link(chain[-1])
        if following != operation or any(link.block is not body for link in links):
            return None
        chain += links
    inside = [user for user in chain[-1].users if user.block is body]
    return Reduction(phi, operation, chain[1:]) if inside == [phi] and len(chain) > 1 else None
