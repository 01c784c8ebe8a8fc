"""A source and its target, lowered together so that they agree on origins and on vscale."""

from __future__ import annotations

from dataclasses import dataclass

from loopfuzz.ir.errors import Unsupported
from loopfuzz.ir.module import Function
from loopfuzz.ir.semantics.emitter import Guards
from loopfuzz.ir.semantics.lower import lower
from loopfuzz.ir.semantics.steps import Access, Allocate, Call, Choose, Program
from loopfuzz.ir.semantics.world import World


@dataclass(frozen=True, slots=True)
class Pair:
    source: Program
    target: Program
    vscale: int

    @property
    def scalable(self) -> bool:
        return self.source.scalable or self.target.scalable

    @property
    def has_fine_print(self) -> bool:
        """Whether there are calls, choices, locals or aliasing claims, on which only the interpreter is exact."""
        if [o.noalias for o in self.source.origins] != [o.noalias for o in self.target.origins]:
            return True
        steps = (
            step for program in (self.source, self.target) for node in program.nodes for step in node.steps
        )
        return any(
            isinstance(s, Call | Choose | Allocate) or (isinstance(s, Access) and s.claims) for s in steps
        )

    @property
    def bars_witness(self) -> str:
        """An annotation of the source that any run may break without our knowing, if there is one."""
        return min((item.what for item in self.source.unmodelled if item.may_hide_ub), default="")

    @property
    def bars_proof(self) -> str:
        """An annotation of the target that is an obligation which no step states, if there is one."""
        inherited = {item for item in self.source.unmodelled if item.inherited}
        return min((item.what for item in self.target.unmodelled - inherited), default="")


def _passing(function: Function) -> list[set[str]]:
    sets = function.result_attributes, *(argument.attributes for argument in function.arguments)
    return [attributes.keys() & {"signext", "zeroext", "inreg"} for attributes in sets]


def lower_pair(source: Function, target: Function, vscale: int = 1, guards: Guards = Guards.FREE) -> Pair:
    """Raises `Unsupported`. Both functions must be valid."""
    for function in source, target:
        if function.unsupported:
            raise function.unsupported
    if source.signature.text != target.signature.text:
        raise Unsupported(f"a change of signature, from {source.signature} to {target.signature}")
    if _passing(source) != _passing(target):
        raise Unsupported("a change to how arguments or the result are passed")
    world = World(source.module, target.module)
    programs = [lower(function, world, vscale, guards) for function in (source, target)]
    for program in programs:
        world.describe(program)
    return Pair(programs[0], programs[1], vscale)


def lower_alone(function: Function, vscale: int = 1) -> Program:
    return lower_pair(function, function, vscale).source
