"""The invariant of two paired loops: the states that it allows at the head, and the test of a state against it.

It is a pair of states with variables. Real states satisfy it if, for some values of those, the source refines
nothing less than its state there, and the target's refines its own. That suffices because a run from a refined
state refines the run from the original. Memory is one log for both, but for the `stale` places.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

from loopfuzz.ir.semantics.aliasing import Claims
from loopfuzz.ir.semantics.origins import Source
from loopfuzz.smt.clock import GiveUp
from loopfuzz.smt.induction.cells import Place, changed, fixed_places, one_sided
from loopfuzz.smt.induction.guesses import Guesser
from loopfuzz.smt.induction.havoc import forget_events, is_partly_undef, log_at_head, written_by
from loopfuzz.smt.induction.history import counter
from loopfuzz.smt.induction.oracle import Oracle, Unproved
from loopfuzz.smt.induction.rounds import Round, slot_name
from loopfuzz.smt.induction.runs import Run, StagedChoices
from loopfuzz.smt.induction.scopes import justify_scopes
from loopfuzz.smt.solving.model import Model
from loopfuzz.smt.symbolic.choices import instance
from loopfuzz.smt.symbolic.contents import Cell
from loopfuzz.smt.symbolic.formulas import Value
from loopfuzz.smt.symbolic.memory import Write
from loopfuzz.smt.symbolic.refinement import Refinement
from loopfuzz.smt.symbolic.trace import Failure
from loopfuzz.smt.terms import compare, linear, logic
from loopfuzz.smt.terms.core import FALSE, TRUE, UNDEF, Term, const
from loopfuzz.smt.terms.rewrite import substitute


@dataclass(frozen=True, slots=True)
class Meeting:
    """Both runs at corresponding nodes."""

    oracle: Oracle
    source: Run
    target: Run

    def refinement(self) -> Refinement:
        return Refinement(
            self.source.machine, self.target.machine, self.oracle.facts, self.oracle.problem.clock
        )


class Invariant:
    def __init__(
        self, entry: Meeting, source: Round, target: Round, factor: int, outer: Invariant | None
    ) -> None:
        self.entry, self.source, self.target, self.factor = entry, source, target, factor
        self.stage = source.stage
        self.count = self.stage.var("rounds", source.index.bits)
        """Of the target's iterations so far, wrapped."""
        facts, machine = entry.oracle.facts, entry.source.machine
        stored, loaded = ([*dict.fromkeys(fixed_places(source, facts, write))] for write in (True, False))
        their_stores, their_loads = ({*fixed_places(target, facts, write)} for write in (True, False))
        self.stale = [place for place in stored if place not in their_stores]
        """Places that the target's loop leaves alone, whatever the source stores there."""
        written = [reach for reach, _ in written_by(entry.source, source.loop)]
        hoisted = [place for place in loaded if place not in their_loads and place not in stored]
        hoisted += one_sided(machine, entry.target.machine, facts, write=False) if factor == 1 else ()
        self.kept = [
            p for p in hoisted if not all(machine.objects.apart(p.reach, reach) for reach in written)
        ]
        """Places that the source's loop leaves alone, though it writes nearby."""
        if outer:
            self.stale = list(dict.fromkeys([*self.stale, *outer.stale]))
            self.kept = list(dict.fromkeys([*self.kept, *outer.kept]))
        self.stand_ins: dict[Place, Value] = {
            place: (self.stage.var(f"cell {n}", 8 * place.size), self.stage.var(f"poison of cell {n}", 1))
            for n, place in enumerate(dict.fromkeys([*stored, *loaded, *self.stale]))
        }
        cells = [(value, place.read(machine, facts)[:2]) for place, value in self.stand_ins.items()]
        guesser = Guesser(source, target, factor, self.count, cells, facts)
        self.guesses, self._daring = guesser.guesses(), guesser.daring
        self._head: Meeting | None = None

    @property
    def starts_oddly(self) -> bool:
        """Whether the first iteration is the only one, or starts from undef, which no guess can stand for."""
        starts = (bits for round in (self.source, self.target) for bits, _ in round.entry.values())
        return self.factor == 1 and (
            self.target.goes_round is FALSE or any(bits.taint & UNDEF for bits in starts)
        )

    def drop_daring_guesses(self) -> bool:
        """Says whether one was in use."""
        used = any(options[0][0] in self._daring for options in self.guesses[1].values())
        for options in self.guesses[1].values():
            options[:] = [option for option in options if option[0] not in self._daring]
        return used

    def allow_moved_stores(self, earlier: Invariant | None) -> bool:
        """Lets memory differ where one function stores before the loop, and the other, one hopes, after it."""
        ours, theirs, facts = self.entry.source.machine, self.entry.target.machine, self.entry.oracle.facts
        moved = [*one_sided(ours, theirs, facts, write=True), *(earlier.stale if earlier else ())]
        moved = [place for place in dict.fromkeys(moved) if place not in self.stale]
        self.stale += moved
        self.kept += [place for place in moved if place not in self.kept]
        return bool(moved)

    def weaken_for(self, meeting: Meeting, first: bool) -> bool:
        """Drops the guesses that a state may break, on entry or after one more round. Says whether there were any."""
        count = const(self.count.bits, 0) if first else linear.offset(self._counter[0], 1)
        witness = self._witness(meeting) | {self.count: count}
        weakened, models = False, list[Model]()
        for guesses, run in zip(self.guesses, (meeting.source, meeting.target), strict=True):
            for slot, options in guesses.items():
                name = f"{slot_name(run.machine.program, slot)} at {self.target.loop.name}"
                purpose = f"unsat unless the guess at {name} may fail"
                while meeting.oracle.may_hold_again(
                    _breach(options[0], witness, meeting, run, slot), purpose, models
                ):
                    weakened = True
                    del options[0]
                    if not options:
                        # Not `Unproved`, which an inner loop would survive with this invariant half changed.
                        raise GiveUp(f"{name} may depend on undef")
        return (not first and self._drop_places(meeting)) or weakened

    def _witness(self, meeting: Meeting) -> dict[Term, Term]:
        """Values for the variables, with which a state is held against the guesses."""
        witness: dict[Term, Term] = {}
        for round, run in (self.source, meeting.source), (self.target, meeting.target):
            for slot, variables in round.before.items():
                witness.update(zip(variables, instance(run.thread.slots[slot], 0), strict=True))
        return witness | self._cells(meeting)

    def _cells(self, meeting: Meeting) -> dict[Term, Term]:
        used = {term for options in self.guesses[1].values() for option in options for term in option}
        found: dict[Term, Term] = {}
        for place, variables in self.stand_ins.items():
            if variables[0] in used:
                cell = place.read(meeting.source.machine, meeting.oracle.facts)
                found.update(zip(variables, instance(cell[:2], 0), strict=True))
        return found

    def _drop_places(self, meeting: Meeting) -> bool:
        assert self._head
        facts, before = meeting.oracle.facts, len(self.kept) + len(self.stale)
        sides = (
            (self.kept, self._head.source, meeting.source),
            (self.stale, self._head.target, meeting.target),
        )
        for places, then, now in sides:
            for place in places.copy():
                differs = changed(place.bytes(then.machine, facts), place.bytes(now.machine, facts))
                if meeting.oracle.may_hold(
                    differs, f"unsat unless {self.target.loop.name} may write to a fixed place"
                ):
                    places.remove(place)
        return len(self.kept) + len(self.stale) < before

    def failures(self, meeting: Meeting, first: bool) -> list[Failure]:
        """When all else than the slots is not as the invariant has it."""
        facts = meeting.oracle.facts
        source = meeting.source.resume(facts, meeting.source.machine.choices).machine
        target = meeting.target.machine
        self._require_same_objects(meeting)
        for place in self.stale:
            source.memory.write(place.poisoned(source))
        origins = source.program.origins
        reach = frozenset(
            n for n, o in enumerate(origins) if o.source is not Source.LOCAL or n in target.objects.locals
        )
        refinement = Refinement(source, target, facts, meeting.oracle.problem.clock)
        lengths = len(source.memory.writes), len(target.memory.writes)
        found = [Failure(wrong, "memory differs") for wrong in refinement.memory(TRUE, *lengths, reach)]
        if self.source.loop.has_events:
            found.append(
                Failure(
                    compare.differ(source.objects.freeing, target.objects.freeing),
                    "other calls may free memory",
                )
            )
        return found if first else [*found, *self._unforeseen(meeting)]

    def _require_same_objects(self, meeting: Meeting) -> None:
        ours, theirs = meeting.source.machine.objects, meeting.target.machine.objects
        simplify = meeting.oracle.facts.simplify
        for origin, local in theirs.locals.items():
            if origin not in ours.locals or simplify(ours.locals[origin].low) is not simplify(local.low):
                raise Unproved(f"the target has another %{theirs.origins[origin].name} than the source")

    def _unforeseen(self, meeting: Meeting) -> Iterator[Failure]:
        """What the head took to be unchanged."""
        assert self._head
        for then, now in (self._head.source, meeting.source), (self._head.target, meeting.target):
            for origin, alive in then.machine.objects.alive.items():
                differs = compare.differ(alive, now.machine.objects.alive[origin])
                yield Failure(differs, "a local's lifetime differs from one iteration to the next")

    @cached_property
    def _counter(self) -> tuple[Term, Term]:
        """What stands for `count` at the head, and what is known of it."""
        oracle = self.entry.oracle
        asks = partial(
            oracle.may_hold, purpose=f"unsat unless {self.target.loop.name} may pass its likely end"
        )
        lasts = self.target.last_rounds(oracle.facts, asks if self.factor > 1 else None)
        lasts += self.source.last_rounds(oracle.facts) if self.factor == 1 else ()
        return counter(partial(self.stage.var, "rounds so far"), self.count.bits, lasts, oracle.facts)

    @cached_property
    def scopes(self) -> tuple[frozenset[Claims], Term]:
        """The target's claims whose scopes hold throughout the loop, and what that says of one iteration."""
        objects = self.entry.target.machine.objects
        return justify_scopes(self.entry.oracle, self.source, self.target, objects, *self._counter)

    def head(self) -> Meeting:
        """Both runs at the start of an arbitrary iteration. Raises `Contradiction` if there is none."""
        entry, stage = self.entry, self.stage
        count, bounds = self._counter
        rounds = linear.scale(count, self.factor)
        histories = [self.source.history(rounds), self.target.history(count)]
        oracle = entry.oracle.copy().knowing([*histories, *self.source.poison_histories(rounds)])
        facts = oracle.facts
        facts.assume(logic.every((bounds, self.source.poison_facts(), self.scopes[1])))
        facts.reconsider()
        choices = StagedChoices(stage)
        source, target = (run.resume(facts, choices) for run in (entry.source, entry.target))
        forget_events(source, self.source.loop, stage)
        forget_events(target, self.target.loop, stage)
        target.machine.callees.count = source.machine.callees.count
        if self.source.loop.has_events:
            target.machine.objects.freeing = source.machine.objects.freeing
        log = self._log(source)
        stale = [place.as_in(entry.target.machine) for place in self.stale]
        head = self._head = Meeting(
            oracle, source.resume(facts, choices, log), target.resume(facts, choices, [*log, *stale])
        )
        cells = self._cells(head) | {self.count: count}
        for guesses, run in zip(self.guesses, (head.source, head.target), strict=True):
            for slot, options in guesses.items():
                bits, poison = substitute(options[0], cells, stage.mark)
                run.thread.slots[slot] = bits, poison
        return head

    def _log(self, source: Run) -> list[Write]:
        log = log_at_head(source, self.source.loop, self.stage)
        objects = source.machine.objects
        forgotten = [write.reach for write in log if write not in source.machine.memory.writes]
        for write in source.machine.memory.writes:
            if is_partly_undef(write.content) and not all(objects.apart(write.reach, r) for r in forgotten):
                raise Unproved(
                    f"memory that {self.source.loop.name} writes may hold what is computed from undef"
                )
        return [*log, *(place.as_in(self.entry.source.machine) for place in self.kept)]


def _breach(guess: Value, witness: dict[Term, Term], meeting: Meeting, run: Run, slot: int) -> Term:
    """When a slot of one of the two runs is not as guessed."""
    expected, actual = Cell(*substitute(guess, witness)), run.thread.slots[slot]
    if run is meeting.source:
        wrong = meeting.refinement().mismatch(Cell(*instance(actual, 0)), expected)
    else:
        wrong = meeting.refinement().mismatch(expected, Cell(*actual))
    is_tag = slot in run.machine.program.tags.values()  # nothing reads whether a tag is poison
    return logic.either(wrong, compare.differ(expected.bits, actual[0])) if is_tag else wrong
