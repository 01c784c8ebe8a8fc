"""Watches a run for accesses that break `noalias`, `!tbaa` or scope metadata."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from loopfuzz.ir.execute.memory import Memory
from loopfuzz.ir.execute.outcome import Ending, Stop
from loopfuzz.ir.semantics.origins import ANY
from loopfuzz.ir.semantics.steps import Access, Program

MAX_WATCHED = 1 << 16
"""Bytes in one access."""


@dataclass(frozen=True, slots=True)
class Lenience:
    """Claims whose breach only casts doubt on a run.

    A pass that speculates a load keeps the claims that the source made, and LLVM has not settled whether that is
    UB. So a target is held only to the kinds of claim that it introduced.
    """

    noalias: frozenset[int] = frozenset()
    types: bool = False
    scopes: bool = False


def lenience_after(source: Program, target: Program) -> Lenience:
    claims = [s.claims for s in source.steps() if isinstance(s, Access) and s.claims]
    nested = any(
        loop.parent for loop in target.loops
    )  # a run-time check vouches for one entry of a loop only
    return Lenience(
        frozenset(tag for tag, origin in enumerate(source.origins) if origin.noalias),
        any(claim.type for claim in claims),
        nested or any(claim.scopes or claim.apart_from for claim in claims),
    )


class AliasMonitor:
    def __init__(self, program: Program, lenience: Lenience) -> None:
        self._origins = program.origins
        self._lenience = lenience
        self._seen: defaultdict[int, set[tuple[Access, int]]] = defaultdict(set)
        self._cleared: set[tuple[Access, int, Access, int]] = set()

    @staticmethod
    def is_needed(program: Program, memory: Memory) -> bool:
        objects = [memory.by_tag[tag] for tag in range(len(program.origins))]
        noalias = [
            found for found, origin in zip(objects, program.origins, strict=True) if origin.noalias and found
        ]
        return any(objects.count(found) > 1 for found in noalias) or any(
            step.claims or (noalias and program.constants.get(step.operands[0], ANY) == ANY)
            for step in program.steps()
            if isinstance(step, Access)
        )

    def record(self, access: Access, tag: int, address: int, size: int) -> None:
        if size > MAX_WATCHED:
            raise Stop(Ending.DOUBT, "an access too large to check against aliasing claims")
        for byte in range(address, address + size):
            earlier = self._seen[byte]
            if (access, tag) not in earlier:
                for other, other_tag in earlier:
                    if (access.write or other.write) and (access, tag, other, other_tag) not in self._cleared:
                        self._judge(access, tag, other, other_tag)
                        self._cleared.add((access, tag, other, other_tag))
                earlier.add((access, tag))

    def _judge(self, access: Access, tag: int, other: Access, other_tag: int) -> None:
        for own, foreign in (tag, other_tag), (other_tag, tag):
            if own != foreign and self._origins[own].noalias:
                _breach(
                    f"noalias on %{self._origins[own].name}", foreign == ANY or own in self._lenience.noalias
                )
        if access.claims and other.claims:
            if access.claims.types_exclude(other.claims):
                _breach("!tbaa", self._lenience.types)
            if access.claims.scopes_exclude(other.claims):
                _breach("!noalias", self._lenience.scopes or access.claims.scopes_restart)


def _breach(claim: str, lenient: bool) -> None:
    raise Stop(Ending.DOUBT if lenient else Ending.UB, f"an access breaks {claim}")
