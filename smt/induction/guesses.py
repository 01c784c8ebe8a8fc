"""Guesses at what the slots of two paired loops hold at the head. Each slot gets a list, the best first.

A guess is a value in terms of the count of rounds and of the `before` of both rounds. The last in each list
cannot fail.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, islice

from loopfuzz.smt.facts import Facts
from loopfuzz.smt.induction.rounds import Round, slot_name
from loopfuzz.smt.induction.simulation import Valuation, agreement, simulate
from loopfuzz.smt.symbolic.formulas import Value
from loopfuzz.smt.terms import bitwise, linear, logic
from loopfuzz.smt.terms.choice import ASSOCIATIVE, associative
from loopfuzz.smt.terms.core import FLEETING, TRUE, UNDEF, Term, below, const
from loopfuzz.smt.terms.rewrite import substitute

_MOST_PARTNERS = 3
_MOST_GROUPINGS = 64

Guesses = dict[int, list[Value]]


class Guesser:
    def __init__(
        self,
        source: Round,
        target: Round,
        factor: int,
        count: Term,
        cells: Sequence[tuple[Value, Value]],
        facts: Facts,
    ) -> None:
        """Each of `cells` is a stand-in for some bytes of the source's memory, with what they hold on entry."""
        self.source, self.target, self.factor, self.cells, self.facts = source, target, factor, cells, facts
        self.count = count
        self.ours = {slot: source.state(slot, linear.scale(count, factor)) for slot in source.before}
        self.daring: set[Term] = set()
        """Guesses that hold only if a narrow counter never wraps. A wrong one may derail a proof before its test."""
        self._lane_poison: dict[int, list[Term]] = {}

    def guesses(self) -> tuple[Guesses, Guesses]:
        source = {
            slot: [*self._reductions(slot), self.ours[slot], self.source.before[slot]] for slot in self.ours
        }
        target = {slot: list(self._for_target(slot)) for slot in self.target.before}
        return _distinct(source), _distinct(target)

    @cached_property
    def _states(self) -> list[Valuation]:
        return simulate(self.source, self.target, self.factor)

    def _for_target(self, slot: int) -> Iterator[Value]:
        target = self.target
        bits, first = target.before[slot][0], target.entry[slot]
        for stand_in, held in self.cells:
            if self.facts.simplify(held[0]) is self.facts.simplify(first[0]):
                yield stand_in
        if slot in self._lane_poison:
            yield from ((bits, each) for each in self._lane_poison[slot])
        elif slot in target.closed:
            yield from self._counting(slot)
        else:
            for partner, related in self._related(slot):
                yield from self._with_poison(slot, related, [partner])
            yield from (stand_in for stand_in, _ in self.cells if stand_in[0].bits == bits.bits)
        yield from self._with_poison(slot, bits, [])
        yield const(bits.bits, 0), TRUE

    def _with_poison(self, slot: int, bits: Term, partners: Sequence[int]) -> Iterator[Value]:
        """A slot may be poison only if it was on entry, or only if one of the source is, or at any time."""
        target, source = self.target, self.source
        first, own = target.entry[slot][1], target.before[slot][1]
        never = [] if first.taint & FLEETING else [first]
        theirs = [self.ours[partner][1] for partner in partners]
        stricter = target.needs_defined(slot) and not any(source.needs_defined(each) for each in partners)
        alike = bool(partners) and source.poison(partners[0]) is not source.before[partners[0]][1]
        leads = stricter or (target.poison(slot) is not own and not alike)
        order = [*never, *theirs] if leads else [*theirs, *never]
        steady = [cause for cause in logic.disjuncts(target.after[slot][1]) if target.is_invariant(cause)]
        if never and steady:  # a step that may be poison
            order += [logic.some((first, *steady, *more)) for more in ((), theirs[:1])]
        yield from ((bits, poison) for poison in (*order, own))

    def _counting(self, slot: int) -> Iterator[Value]:
        """An induction variable is best spelt as the source spells it."""
        source, target = self.source, self.target
        own = target.at(target.closed[slot], self.count)
        step = self._step(own)
        alike = []
        for partner in source.closed:
            for cast in self._casts(partner, own.bits):
                (bits,) = substitute([cast], {source.before[partner][0]: self.ours[partner][0]})
                narrow = min(own.bits, self.ours[partner][0].bits)
                same_step = bitwise.resize(step, narrow) is bitwise.resize(
                    self._step(self.ours[partner][0]), narrow
                )
                starts = [self.facts.simplify(self._at(each, 0)) for each in (bits, own)]
                if same_step and linear.subtract(*starts).value in (None, 0):
                    alike.append(
                        ((starts[0] is not starts[1], not self._same_name(partner, slot)), partner, bits)
                    )
        alike.sort(key=lambda found: found[0])
        for _, partner, bits in alike[:_MOST_PARTNERS]:
            if bits is not own and bits.bits > self.ours[partner][0].bits:
                self.daring.add(bits)
            yield from self._with_poison(slot, bits, [partner])
        others = [partner for partner in source.closed if source.poison(partner) is source.before[partner][1]]
        yield from self._with_poison(slot, own, [*(partner for _, partner, _ in alike), *others])

    def _at(self, term: Term, number: int) -> Term:
        return substitute([term], {self.count: const(self.count.bits, number)})[0]

    def _step(self, term: Term) -> Term:
        return self.facts.simplify(linear.subtract(self._at(term, 1), self._at(term, 0)))

    @cached_property
    def _source_terms(self) -> set[Term]:
        source = self.source
        terms = [*(bits for bits, _ in source.after.values()), *(touch.address for touch in source.touches)]
        return set(below([*terms, source.goes_round, *source.shown], taint=source.stage.mark))

    def _casts(self, partner: int, bits: int) -> list[Term]:
        """A slot of the source at another width. It is extended only as the source extends it, or a neighbour."""
        value = self.source.before[partner][0]
        if bits <= value.bits:
            return [bitwise.resize(value, bits)]
        used = {
            t.op
            for t in self._source_terms
            if t.op in ("zext", "sext") and linear.split(t.args[0])[0] is value
        }
        extensions = ("sext", bitwise.sign_extend), ("zext", bitwise.zero_extend)
        return [
            extend(value, bits)
            for op, extend in extensions
            if op in used or partner not in self.source.closed
        ]

    def _same_name(self, ours: int, theirs: int) -> bool:
        return self._names[0][ours] == self._names[1][theirs]

    @cached_property
    def _names(self) -> list[dict[int, tuple[str, int]]]:
        """Names may repeat, so each comes with the number of its namesakes before it."""
        found = []
        for round in self.source, self.target:
            names = [slot_name(round.program, slot) for slot in round.before]
            found.append({slot: (names[n], names[:n].count(names[n])) for n, slot in enumerate(round.before)})
        return found

    def _related(self, slot: int) -> list[tuple[int, Term]]:
        """The slots of the source that a slot of the target seems to follow, each with how."""
        source, target, simplify = self.source, self.target, self.facts.simplify
        bits, first, found = target.before[slot][0], target.entry[slot][0], []
        for partner, (value, _) in source.before.items():
            for cast in self._casts(partner, bits.bits):
                start, now = (
                    substitute([cast], {value: v[partner][0]})[0] for v in (source.entry, self.ours)
                )
                gap = simplify(linear.subtract(first, start))
                named = 0.3 * self._same_name(partner, slot) + 0.2 * (gap.value == 0) + 0.1 * (cast is value)
                found.append((agreement(bits, cast, self._states) + named, partner, now))
                if gap.value != 0 and not gap.taint & (UNDEF | FLEETING):
                    moved = agreement(bits, linear.add(cast, gap), self._states)
                    found += [(moved, partner, linear.add(now, gap))] * (moved == 1)
        found.sort(key=lambda each: -each[0])
        return [(partner, related) for score, partner, related in found[:_MOST_PARTNERS] if score > 0.3]

    def _reductions(self, slot: int) -> list[Value]:
        """A slot of the source as several of the target combined."""
        if self.factor == 1 or (slot in self.source.closed and not self._has_lanes(slot)):
            return []
        value, poison = self.source.before[slot][0], self.ours[slot][1]
        following = self.source.after[slot][0]
        if value not in below([following], taint=self.source.stage.mark):
            return []
        operators = (
            [following.op]
            if following.op in ASSOCIATIVE and value in following.args
            else ["add", *sorted(ASSOCIATIVE)]
        )
        found = []
        for lanes in islice(self._groupings(value.bits), _MOST_GROUPINGS):
            parts = [self._own(lane) for lane in lanes]
            for op in operators:
                seen = _combined(op, [self.target.before[lane][0] for lane in lanes])
                found.append((agreement(value, seen, self._states), lanes, _combined(op, parts)))
        found.sort(key=lambda each: -each[0])
        best = [(lanes, whole) for score, lanes, whole in found[:2] if score > max(0.3, found[0][0] - 0.01)]
        for lane in (lane for lanes, _ in best for lane in lanes):
            self._lane_poison.setdefault(lane, []).append(poison)
        return [(whole, poison) for _, whole in best]

    def _own(self, lane: int) -> Term:
        return self.target.before[lane][0]

    def _has_lanes(self, slot: int) -> bool:
        """Whether no one slot of the target keeps pace with an induction variable, which may then be a sum."""
        value = self.source.before[slot][0]
        others = (bits for bits, _ in self.target.before.values() if bits.bits == value.bits)
        steps = {self._step(self.target.at(closed, self.count)) for closed in self.target.closed.values()}
        return self._step(self.ours[slot][0]) not in steps and all(
            agreement(value, b, self._states) < 1 for b in others
        )

    def _groupings(self, bits: int) -> Iterator[list[int]]:
        """Sets of whole phis of the target that have a lane for each round of the source."""
        target = self.target
        phis = dict.fromkeys(
            tuple(slots)
            for slots in target.program.values.values()
            if slots and all(slot in target.before and target.before[slot][0].bits == bits for slot in slots)
            if len(set(slots)) == len(slots)
        )
        for lanes in sorted({len(phi) for phi in phis if self.factor % len(phi) == 0}, reverse=True):
            for chosen in combinations([phi for phi in phis if len(phi) == lanes], self.factor // lanes):
                yield [slot for phi in chosen for slot in phi]


def _combined(op: str, parts: list[Term]) -> Term:
    bits = parts[0].bits
    return (
        linear.combine(bits, [(part, 1) for part in parts]) if op == "add" else associative(op, bits, parts)
    )


def _distinct(guesses: Guesses) -> Guesses:
    return {slot: list(dict.fromkeys(values)) for slot, values in guesses.items()}
