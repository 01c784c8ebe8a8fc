"""What one run may do with each object: the questions that formulas ask about tags."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from loopfuzz.ir.semantics.origins import ANY, NOTHING, TAG_BITS, Origin, Source
from loopfuzz.smt.symbolic.loose import laxity
from loopfuzz.smt.symbolic.world import COUNT_BITS, Object, World
from loopfuzz.smt.terms import compare, linear, logic
from loopfuzz.smt.terms.choice import ite
from loopfuzz.smt.terms.core import FALSE, TRUE, Definition, Term, apply, const

Reach = frozenset[int]
"""The origins through whose objects an access may go."""

MAPPED, MAPPED_WRITABLE = "in another object", "in another writable object"
"""Predicates on addresses, for the objects that no origin names."""

_MOST_SPELT_BYTES = 512


def cases_of(tag: Term, count: int) -> list[tuple[Term, int]]:
    """The origins that a tag may be, each with its condition."""
    if tag.value is not None:
        return [(TRUE, tag.value)]
    leaves, seen, stack = set(), set(), [tag]
    while stack:
        part = stack.pop()
        if part not in seen:
            seen.add(part)
            if part.op == "ite":
                stack += part.args[1:]
            else:
                leaves.add(part.value)
    origins = [origin for origin in range(count) if None in leaves or origin in leaves]
    return [(compare.equal(tag, const(TAG_BITS, origin)), origin) for origin in origins]


@dataclass(frozen=True, eq=True)
class _Somewhere(Definition):
    """Whether some object from before the call holds a byte, and perhaps may be written."""

    world: World
    write: bool

    def __repr__(self) -> str:
        return "writable" if self.write else "mapped"

    def expand(self, term: Term, knowledge: Any) -> Term:
        (address,), world = term.args, self.world
        last = (1 << world.bits) - 2
        found = logic.both(compare.within(address, ((1, last),)), apply(MAPPED, 1, term.args))
        if self.write:
            found = logic.both(found, apply(MAPPED_WRITABLE, 1, term.args))
        for known in world.objects.values():
            found = ite(known.holds(address, world.size(1)), known.writable if self.write else TRUE, found)
        return found


class Objects:
    def __init__(self, world: World, origins: list[Origin]) -> None:
        self.world = world
        self.origins = origins
        self.locals: dict[int, Object] = {}
        self.alive: dict[int, Term] = {}
        self.axioms: list[Term] = []
        """That the locals lie apart from all else."""
        self.guarded: Reach = frozenset(
            number for number, origin in enumerate(origins) if origin.noalias or origin.source is Source.LOCAL
        )
        """Origins that a pointer with the tag `ANY` reaches only once they have escaped."""
        self.anywhere: Reach = frozenset((ANY,))
        """What such a pointer, or a callee, can reach by now."""
        self.freeing = const(COUNT_BITS, 0)
        """The count of events after the last that may have freed an object."""
        self.for_good = False
        """While this is set, what must exist is never freed, as LLVM assumes of `dereferenceable` parameters."""
        self._identity = world.identity(origins)
        self._only = [frozenset((number,)) for number in range(len(origins))]
        self._mapped = _Somewhere(world, False), _Somewhere(world, True)

    def state(self) -> Hashable:
        """All that the answers to formulas' questions depend on."""
        if not self.locals:
            return self._identity, self.anywhere, self.for_good, self.freeing
        return (
            self._identity,
            self.anywhere,
            self.for_good,
            self.freeing,
            *self.locals.items(),
            *self.alive.items(),
        )

    def allocate(self, origin: int, size: Term, align: int, guard: Term) -> tuple[Term, Term]:
        """A new local's address, and what is known of it. A twin in the other function has the same address."""
        low = apply(f"start of %{self.origins[origin].name} {origin} align {align}", size.bits, (size,))
        small = size.value is not None and size.value < 1 << size.bits - 2
        made = Object(low, linear.add(low, size), TRUE, size.value or 0 if small else -1)
        others = [*self.world.objects.values(), *self.locals.values()]
        self.axioms += [logic.implies(guard, made.apart_from(other)) for other in others]
        self.locals[origin] = made
        possible = compare.within(size, ((0, (1 << size.bits - 2) - 1),))
        return low, logic.implies(TRUE if small else logic.both(guard, possible), made.placement(align))

    def escape(self, tag: Term) -> None:
        self.anywhere |= self.guarded & {origin for _, origin in cases_of(tag, len(self.origins))}

    def reach(self, origin: int) -> Reach:
        return self.anywhere if origin == ANY else self._only[origin]

    def reach_of(self, tag: Term) -> Reach:
        if tag.value is not None:
            return self.reach(tag.value)
        return frozenset[int]().union(*(self.reach(origin) for _, origin in cases_of(tag, len(self.origins))))

    def in_other_objects(self, a: Reach, b: Reach) -> bool:
        """Whether two accesses that have no UB by themselves must be to different objects."""
        return all(self._other_object(x, y) for x in a for y in b)

    def _other_object(self, a: int, b: int) -> bool:
        kinds = self.origins[a].source, self.origins[b].source
        return NOTHING in (a, b) or (a != b and (Source.LOCAL in kinds or kinds == (Source.GLOBAL,) * 2))

    def apart(self, a: Reach, b: Reach) -> bool:
        """Whether two accesses, one of them a write, cannot meet without UB."""
        return all(
            self._other_object(x, y) or (x != y and (x in self.guarded or y in self.guarded))
            for x in a
            for y in b
        )

    def _by_origin(self, tag: Term, answer: Callable[[int], Term]) -> Term:
        if tag.value is not None:
            return answer(tag.value)
        return logic.some(
            logic.both(case, answer(origin)) for case, origin in cases_of(tag, len(self.origins))
        )

    def local(self, tag: Term) -> Term:
        return self._by_origin(tag, lambda origin: compare.truth(origin in self.locals))

    def inside(self, tag: Term, address: Term) -> Term:
        return self._by_origin(tag, lambda origin: self._inside(origin, address))

    def _inside(self, origin: int, address: Term) -> Term:
        if origin != ANY:
            found = self.world.objects.get(origin) or self.locals.get(origin)
            return found.holds(address, self.world.size(0)) if found else FALSE
        mapped = (self._mapped[0].over(1, (byte,)) for byte in (address, linear.offset(address, -1)))
        empty = logic.both(laxity(), apply("at an empty object", 1, (address,)))
        escaped = (self._inside(local, address) for local in self.locals if local in self.anywhere)
        return logic.some((*mapped, logic.both(empty, compare.differ(address, self.world.size(0))), *escaped))

    def accessible(self, tag: Term, address: Term, size: Term, mode: str) -> Term:
        if size.op == "ite":
            return ite(size.args[0], *(self.accessible(tag, address, arm, mode) for arm in size.args[1:]))
        if size.value == 0:
            return TRUE
        allowed = self._by_origin(tag, lambda origin: self._accessible(origin, address, size, mode))
        return logic.either(compare.equal(size, self.world.size(0)), allowed)

    def _accessible(self, origin: int, address: Term, size: Term, mode: str) -> Term:
        if origin in self.locals:
            return logic.both(
                self.alive[origin] if mode == "write" else TRUE, self.locals[origin].holds(address, size)
            )
        write, described = mode == "write", self.origins[origin]
        permitted = compare.truth(mode == "exist" or (described.writable if write else described.readable))
        if origin == ANY:
            escaped = (self._accessible(n, address, size, mode) for n in self.locals if n in self.anywhere)
            return logic.some((logic.both(permitted, self._all_mapped(address, size, mode)), *escaped))
        found = self.world.objects.get(origin)
        if found is None:
            return FALSE
        if found.outlives and (origin in self.anywhere or origin not in self.guarded):
            permitted = logic.both(permitted, self._is_unfreed(found.outlives, mode))
        return logic.every((permitted, found.holds(address, size), found.writable if write else TRUE))

    def _is_unfreed(self, outlives: Term, mode: str) -> Term:
        needed = const(COUNT_BITS, -1) if mode == "exist" and self.for_good else self.freeing
        return logic.negate(compare.less(outlives, needed))

    def _all_mapped(self, address: Term, size: Term, mode: str) -> Term:
        write = mode == "write"
        if size.value is not None and size.value <= _MOST_SPELT_BYTES:
            places, rest = [linear.offset(address, byte) for byte in range(size.value)], TRUE
        else:
            places = [address, linear.offset(linear.add(address, size), -1)]
            rest = apply(f"all {self._mapped[write]}", 1, (address, size))
        kinds = self._mapped[: 1 + write]
        if self.freeing.value != 0 or self.for_good:
            # Complemented, so that the value which a model gives by default means for ever.
            lives = (apply("events that a byte does not outlive", COUNT_BITS, (place,)) for place in places)
            rest = logic.every(
                (
                    rest,
                    *(self._is_unfreed(linear.combine(COUNT_BITS, [(life, -1)], -1), mode) for life in lives),
                )
            )
        return logic.every((rest, *(kind.over(1, (place,)) for kind in kinds for place in places)))
