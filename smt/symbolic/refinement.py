"""The conditions under which a run of the target fails to refine a run of the source."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from loopfuzz.ir.instructions import Op
from loopfuzz.ir.semantics.origins import NOTHING, TAG_BITS, Source
from loopfuzz.ir.semantics.steps import Program
from loopfuzz.smt.clock import Clock
from loopfuzz.smt.facts import Facts
from loopfuzz.smt.symbolic.calls import weighty_promises
from loopfuzz.smt.symbolic.claims import broken_claims
from loopfuzz.smt.symbolic.contents import NO_TAG, Cell
from loopfuzz.smt.symbolic.machine import Machine
from loopfuzz.smt.symbolic.memory import Read, Write
from loopfuzz.smt.symbolic.objects import Reach
from loopfuzz.smt.symbolic.trace import HANGS, UNWINDS, Ending, Event, Failure
from loopfuzz.smt.terms import compare, linear, logic
from loopfuzz.smt.terms.core import FALSE, FLEETING, FROZEN, TRUE, UNDEF, Term, const, var

_MOST_BYTES = 256
"""A longer block of memory is compared at one arbitrary offset rather than at each."""

Happening = TypeVar("Happening", Event, Ending)
Place = tuple[Term, Reach, Term, int]
"""When to compare, through what, at which address, and how many bytes."""


def arbitrary_offset(bits: int) -> Term:
    return var("an offset in a block", bits, FLEETING)


def excuse(source: Machine) -> Term:
    """When nothing is asked of the target, beyond what the facts already rule out."""
    return logic.some(failure.condition for failure in (*source.trace.undefined, *source.trace.cuts))


def _is_undef(bits: Term) -> bool:
    return bool(bits.taint & UNDEF) and (bits.args[0] if bits.op == "extract" else bits).op == "var"


def _fixed(key: Hashable) -> Hashable:
    """A key, unless it is a term that may equal another."""
    return None if isinstance(key, Term) and key.value is None else key


def _progresses(program: Program) -> bool:
    return program.must_progress or any(loop.must_progress for loop in program.loops)


class Refinement:
    """Both machines must have begun with the same contents of memory."""

    def __init__(self, source: Machine, target: Machine, facts: Facts, clock: Clock) -> None:
        self.source = source
        self.target = target
        self.facts = facts
        self.clock = clock
        self.exact = True
        """Cleared if a failure may hold although the target refines the source."""
        origins = source.program.origins
        self._locals = frozenset(n for n, origin in enumerate(origins) if origin.source is Source.LOCAL)
        self._shown: set[Write] = set()
        self._agreed: dict[tuple[Write, Write], bool] = {}

    def failures(self) -> list[Failure]:
        """All but those that the facts plainly rule out. Unless one holds without an `excuse`, it refines."""
        source, target = self.source.trace, self.target.trace
        found = [*target.undefined, *source.doubts, *target.doubts, *target.cuts]
        claims = broken_claims(self.source, self.target, self.clock)
        return self.unsettled([*found, *claims, *self.events(), *self.endings()])

    def unsettled(self, failures: Iterable[Failure]) -> list[Failure]:
        left: dict[Term, Failure] = {}
        for failure in failures:
            self.clock.tick()
            condition = self.facts.decide(failure.condition)
            # Once many need the solver, it is not worth sparing it a few more.
            if (
                condition is not FALSE
                and condition not in left
                and (len(left) > 200 or not self.facts.refutes(condition))
            ):
                left[condition] = Failure(condition, failure.reason, failure.at, failure.certain)
        return list(left.values())

    def mismatch(self, ours: Cell, theirs: Cell) -> Term:
        """When a scalar of the target does not refine one of the source."""
        if ours == theirs or ours.poison is TRUE:
            return FALSE
        if _is_undef(ours.bits) and not ours.poison.taint & UNDEF:
            return logic.both(logic.negate(ours.poison), theirs.poison)
        varies = FALSE
        if theirs.bits.taint & UNDEF and any(part.taint & FROZEN for part in ours):
            # One frozen choice cannot follow an undef from use to use.
            varies = compare.differ(theirs.bits, *self.target.choices.again([theirs.bits]))
            self.exact &= not any(part.taint & UNDEF for part in ours)
        if self.source.choices.open and any(part.taint & UNDEF for part in ours):
            ours = Cell(*self.source.choices.again(ours))
        tags = (theirs.tag, ours.tag), (theirs.tag, NO_TAG), (ours.tag, const(TAG_BITS, NOTHING))
        reaches_less = (
            logic.every(compare.differ(a, b) for a, b in tags) if ours.tag is not theirs.tag else FALSE
        )
        _, _, no_more_poison = logic.factor(logic.negate(ours.poison), logic.negate(theirs.poison))
        wrong = logic.negate(no_more_poison), compare.differ(ours.bits, theirs.bits), reaches_less, varies
        return logic.both(logic.negate(ours.poison), logic.some(wrong))

    def memory(
        self, when: Term, ours: int, theirs: int, reach: Reach | None = None, early: bool = False
    ) -> Iterator[Term]:
        """Conditions under which a byte is not refined, at two moments given by the lengths of the logs.

        It compares what `reach` can see; by default, all but the locals. Unless the moments are `early`,
        they come after all events compared so far, and what those have shown is not compared again.
        """
        logs = self._visible(self.source, ours, reach), self._visible(self.target, theirs, reach)
        same = 0
        while same < min(map(len, logs)) and self._agree(logs[0][same], logs[1][same]):
            same += 1
        writes = [write for log in logs for write in log[same:] if early or write not in self._shown]
        for guard, through, address, size in self._places(writes):
            self.clock.tick()
            guard = self.facts.decide(logic.both(when, guard))
            if guard is not FALSE:
                place = guard, through, address, size
                yield from (logic.both(guard, wrong) for wrong in self._differences(place, ours, theirs))

    def _visible(self, machine: Machine, moment: int, reach: Reach | None) -> list[Write]:
        writes = machine.memory.writes[:moment]
        if reach is None:
            return [write for write in writes if not write.reach <= self._locals]
        hidden = {kind for kind in {write.reach for write in writes} if self._hidden(reach, kind)}
        return [write for write in writes if write.reach not in hidden]

    def _agree(self, a: Write, b: Write) -> bool:
        """Whether two writes plainly change the same bytes, the second refining the first."""
        if (a, b) not in self._agreed:
            same = (a.guard, a.address, a.size) == (b.guard, b.address, b.size)
            if same and isinstance(a.content, Cell) and isinstance(b.content, Cell):
                same = self.facts.refutes(logic.both(a.guard, self.mismatch(a.content, b.content)))
            else:
                same = same and a.content == b.content and a.reach == b.reach
            self._agreed[a, b] = same
        return self._agreed[a, b]

    def _places(self, writes: list[Write]) -> dict[Place, None]:
        """What the writes cover. A callee's are left out, as they are the same in both runs."""
        places: dict[Place, None] = {}
        for write in writes:
            if write.address and isinstance(write.content, Cell):
                places[write.guard, write.reach, write.address, write.content.bits.bits // 8] = None
        blocks = [write for write in writes if not isinstance(write.content, Cell)]
        covered = {
            (g, linear.offset(at, n)) for g, _, at, size in (places if blocks else ()) for n in range(size)
        }
        for block in blocks:
            if block.address and block.size:
                count = block.size.value
                every = range(count if count is not None and count <= len(covered) + _MOST_BYTES else 0)
                bytes = [linear.offset(block.address, byte) for byte in every]
                bytes = [byte for byte in bytes if (block.guard, byte) not in covered]
                guard = block.guard
                if not every or len(bytes) > _MOST_BYTES:
                    offset = arbitrary_offset(block.size.bits)
                    guard = logic.both(guard, compare.less(offset, block.size))
                    bytes = [linear.add(block.address, offset)]
                places.update(dict.fromkeys((guard, block.reach, byte, 1) for byte in bytes))
        return places

    def _differences(self, place: Place, ours: int, theirs: int) -> Iterator[Term]:
        reads = self._read(self.source, place, ours), self._read(self.target, place, theirs)
        memories = self.source.memory, self.target.memory
        a, b = memories[0].read(reads[0], self.facts, ours), memories[1].read(reads[1], self.facts, theirs)
        if place[3] == 1 or (reads[0].whole and reads[1].whole):
            yield self.mismatch(a, b)
            return
        for byte in range(place[3]):
            for read in reads:
                read.address, read.size = linear.offset(place[2], byte), 1
            yield self.mismatch(
                memories[0].read(reads[0], self.facts, ours), memories[1].read(reads[1], self.facts, theirs)
            )

    def _read(self, machine: Machine, place: Place, moment: int) -> Read:
        """Claims about aliasing bind the read only if the run has itself stored there."""
        guard, reach, address, size = place
        own = machine.memory.last_store(address, size, moment)
        if (
            own
            and own.reach == reach
            and {*logic.conjuncts(self.facts.decide(own.guard))} <= {*logic.conjuncts(guard)}
        ):
            return Read(address, size, reach, guard, own.claims)
        return Read(address, size, reach, guard, misses=self._misses)

    def _misses(self, reach: Reach, write: Write) -> bool:
        """A callee's writes must not mask what `_visible` has hidden from it."""
        if write.address is None:
            return self._hidden(reach, write.reach)
        return self.source.objects.in_other_objects(reach, write.reach)

    def _hidden(self, a: Reach, b: Reach) -> bool:
        return self.source.objects.apart(a, b) and self.target.objects.apart(a, b)

    def _match(
        self,
        ours: Sequence[Happening],
        theirs: Sequence[Happening],
        key: Callable[[Happening], Hashable],
        correspond: Callable[[Happening, Happening], Term],
    ) -> Iterator[tuple[Term, Happening | None, Happening | None]]:
        """When two happenings correspond, and when one of either run has no counterpart."""
        twins = {(item.condition, key(item)): item for item in theirs}
        left = dict.fromkeys(map(id, theirs), FALSE)
        by_key: dict[Hashable, list[Happening]] = {}
        for item in theirs:
            by_key.setdefault(_fixed(key(item)), []).append(item)
        for item in ours:
            twin = twins.get((item.condition, key(item)))
            met = FALSE
            fixed: Hashable = _fixed(key(item))
            rivals = theirs if fixed is None else [*by_key.get(fixed, ()), *by_key.get(None, ())]
            for other in [twin] if twin else rivals:
                same = self.facts.decide(correspond(item, other))
                if (
                    when := self.facts.decide(logic.every((item.condition, other.condition, same)))
                ) is not FALSE:
                    self.clock.tick()
                    met = logic.either(met, logic.both(other.condition, same))
                    left[id(other)] = logic.either(left[id(other)], logic.both(item.condition, same))
                    yield when, item, other
            if not twin:
                yield logic.both(item.condition, logic.negate(met)), item, None
        for other in theirs:
            if left[id(other)] is not other.condition:
                yield logic.both(other.condition, logic.negate(left[id(other)])), None, other

    def events(self) -> Iterator[Failure]:
        for when, ours, theirs in self._match(
            self.source.trace.events,
            self.target.trace.events,
            lambda event: event.number,
            lambda a, b: compare.equal(a.number, b.number),
        ):
            if ours and theirs:
                yield from self._event(when, ours, theirs)
            elif event := ours or theirs:
                side = "source" if ours else "target"
                yield Failure(when, f"only the {side} makes a call to {event.call.callee}", event.call.at)

    def _event(self, when: Term, ours: Event, theirs: Event) -> Iterator[Failure]:
        call, other = theirs.call, ours.call
        signatures = [(c.callee, [lane.type for lane in (*c.arguments, *c.results)]) for c in (call, other)]
        if signatures[0] != signatures[1]:
            yield Failure(when, f"a call to {call.callee} takes the place of one to {other.callee}", call.at)
            return
        if gained := weighty_promises(call, self.source.program) - other.promises:
            extra = min(gained)
            yield Failure(
                when, f"a call to {call.callee} gains the attribute {extra}", call.at, certain=False
            )
        for a, b in zip(ours.arguments, theirs.arguments, strict=True):
            yield Failure(
                logic.both(when, self.mismatch(a, b)), f"an argument of {call.callee} differs", call.at
            )
        alive = dict(theirs.alive)
        for origin, ours_alive in ours.alive:
            dead = logic.every((when, ours_alive, logic.negate(alive.get(origin, TRUE))))
            yield Failure(dead, f"{call.callee} is given a local that is not alive", call.at, certain=False)
        # A local that has escaped in one run only cannot be among what the callee reaches in fact.
        reach = (ours.reads | theirs.reads) - (self._locals - (ours.reads & theirs.reads))
        moments = ours.moment, theirs.moment
        for wrong in self.memory(when, *moments, reach) if reach else ():
            yield Failure(wrong, f"the memory that {call.callee} may read differs", call.at)
        if reach and ours.always and theirs.always and ours.number is theirs.number:
            self._shown.update(
                self._visible(self.source, moments[0], reach), self._visible(self.target, moments[1], reach)
            )
        if (unwinds := self.facts.decide(logic.both(when, theirs.unwinds))) is not FALSE:
            for wrong in self.memory(unwinds, *moments):
                yield Failure(wrong, f"memory differs when {call.callee} unwinds", call.at)

    def endings(self) -> Iterator[Failure]:
        for when, ours, theirs in self._match(
            self.source.trace.endings,
            self.target.trace.endings,
            lambda ending: ending.kind,
            lambda a, b: compare.truth(a.kind == b.kind),
        ):
            if ours and theirs:
                yield from self._ending(when, ours, theirs)
            elif ending := ours or theirs:
                yield Failure(when, "the two functions end in different ways", ending.at)

    def _ending(self, when: Term, ours: Ending, theirs: Ending) -> Iterator[Failure]:
        for a, b in zip(ours.results, theirs.results, strict=True):
            yield Failure(logic.both(when, self.mismatch(a, b)), "the result differs", theirs.at)
        if ours.moment is not None and theirs.moment is not None:
            for wrong in self.memory(when, ours.moment, theirs.moment, early=ours.kind == UNWINDS):
                yield Failure(wrong, "the final memory differs")
        stalls = theirs.kind == HANGS and theirs.at.op is Op.CALL
        if stalls and _progresses(self.target.program) and not _progresses(self.source.program):
            yield Failure(
                when, "a call that never comes back may break mustprogress", theirs.at, certain=False
            )
