"""What held in every earlier iteration, as far as it depends on the iteration's number alone.

A solver gets instances of that universal fact. Any instance is sound, so which to take is mere guesswork: the
first and the last iteration, and those at which a comparison would change its answer.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from loopfuzz.smt.facts import Facts
from loopfuzz.smt.terms import bitwise, compare, linear, logic
from loopfuzz.smt.terms.core import FALSE, TRUE, Term, below, const, signed
from loopfuzz.smt.terms.rewrite import substitute

_MOST_ROOTS = 24
_MOST_ASKED = 3


@dataclass(eq=False)
class History:
    """If `premise` holds, so does each condition whenever `index` is below `count`, unsigned.

    The count may have wrapped, as that only makes it smaller.
    """

    index: Term
    count: Term
    conditions: list[Term]
    premise: Term = TRUE

    def at(self, number: Term, conditions: Iterable[Term] | None = None) -> list[Term]:
        chosen = self.conditions if conditions is None else list(conditions)
        return substitute(chosen, {self.index: number}, self.index.taint)

    def _instance(self, number: Term, held: Term, earlier: Term | None = None) -> Term:
        return logic.implies(logic.both(self.premise, earlier or compare.less(number, self.count)), held)

    @cached_property
    def roots(self) -> list[Term]:
        found = roots(self.conditions, self.index)
        return list(dict.fromkeys(found))[:_MOST_ROOTS]

    def last_rounds(self, facts: Facts, may_hold: Callable[[Term], bool] | None = None) -> list[Term]:
        """Numbers of iterations that cannot go round. `may_hold` is asked only if none is plain."""
        tried = [
            (facts.simplify(root), facts.decide(self.at(root, [condition])[0]))
            for condition in self.conditions
            if condition.op != "inside"
            for root in dict.fromkeys(roots([condition], self.index))
        ]
        found = [root for root, held in tried if held is FALSE]
        if may_hold and all(root.value is not None and root.value >> 24 for root in found):
            doubtful = [(root, held) for root, held in tried if held.value is None and root.value is None]
            found += islice(
                (r for r, held in doubtful[:_MOST_ASKED] if not may_hold(logic.both(self.premise, held))), 1
            )
        return found

    @cached_property
    def instances(self) -> list[Term]:
        some = compare.differ(self.count, const(self.count.bits, 0))
        ends = linear.offset(self.count, -1), const(self.count.bits, 0)
        found = [self._instance(number, held, some) for number in ends for held in self.at(number)]
        placing = [
            c for c in self.conditions if any(t.op == "inside" for t in below([c], taint=self.index.taint))
        ]
        others = [condition for condition in self.conditions if condition not in placing]
        for group in others, *([condition] for condition in placing):
            chosen = [root for root in dict.fromkeys(roots(group, self.index)) if not _is_scrambled(root)]
            for root in chosen[:_MOST_ROOTS]:
                found += [self._instance(root, held) for held in self.at(root, group)]
        return [instance for instance in dict.fromkeys(found) if instance is not TRUE]

    def endless(self) -> Term:
        """A condition that holds if the loop goes round for ever."""
        numbers = [const(self.index.bits, 0), *self.roots]
        numbers += [linear.offset(root, -1) for root in self.roots]
        return logic.every(held for number in numbers for held in self.at(number))


def _is_scrambled(root: Term) -> bool:
    """Whether it holds a modular inverse, which slows a solver down."""
    sums = (term for term in below([root]) if term.op == "sum")
    return any(
        abs(signed(factor, term.bits)).bit_length() > term.bits // 2 + 4
        for term in sums
        for factor in term.detail
    )


def counter(name: Callable[[int], Term], bits: int, lasts: list[Term], facts: Facts) -> tuple[Term, Term]:
    """A count of rounds that is no wider than some last rounds allow, and what they say of it."""
    most = min((facts.possible(last)[-1][1] for last in lasts), default=(1 << bits) - 1)
    count = bitwise.zero_extend(name(max(2, most.bit_length())), bits)
    plain = [last for last in lasts if not _is_scrambled(last)] or lasts
    return count, logic.every(logic.negate(compare.less(last, count)) for last in (*plain, const(bits, most)))


def roots(conditions: list[Term], index: Term) -> Iterator[Term]:
    """The iterations at which comparisons of affine terms first change their answers."""
    for atom in reversed(below(conditions, taint=index.taint)):
        for root in _roots_of(atom, index):
            yield bitwise.resize(root, index.bits)


def _roots_of(atom: Term, index: Term) -> Iterator[Term]:
    if atom.op == "within":
        (x,), pieces = atom.args, atom.detail[:3]
        for low, high in pieces:
            for bound in [low] if low == high else [low, high + 1]:
                yield from _crossing(x, const(x.bits, bound), index, exact=low == high)
    elif atom.op == "ult":
        a, b = atom.args
        zero = const(a.bits, 0)
        if not _varies(b, index):
            yield from _crossing(a, b, index)
            yield from _crossing(a, zero, index)
        elif not _varies(a, index):
            yield from _crossing(b, linear.offset(a, 1), index)
            yield from _crossing(b, zero, index)
        else:
            yield from _crossing(linear.subtract(a, b), zero, index)
    elif atom.op == "overflow" and atom.detail[0] != "mul":
        result = (linear.add if atom.detail[0] == "add" else linear.subtract)(*atom.args)
        yield from _crossing(result, const(result.bits, atom.detail[1] << result.bits - 1), index)
    elif atom.op == "inside" and (step := slope(atom.args[0], index)):
        yield const(atom.args[0].bits, -(-(1 << atom.args[0].bits - 1) // abs(step)))


def _varies(term: Term, index: Term) -> bool:
    return term.taint & index.taint == index.taint and index in below([term], taint=index.taint)


def slope(term: Term, index: Term) -> int:
    """What one iteration adds to a term, if that is a constant; else 0."""
    (later,) = substitute([term], {index: linear.offset(index, 1)}, index.taint)
    return signed(linear.subtract(later, term).value or 0, term.bits)


def _crossing(term: Term, bound: Term, index: Term, exact: bool = False) -> Iterator[Term]:
    """When a term first equals the bound, or else first steps over the gap just below it."""
    bits, step = term.bits, slope(term, index)
    if not step:
        yield from _crossing_inside(term, bound, index, exact)
        return
    (start,) = substitute([term], {index: const(index.bits, 0)}, index.taint)
    distance = linear.subtract(bound, start) if step > 0 else linear.subtract(start, bound)
    size = abs(step)
    if exact:
        twos = (size & -size).bit_length() - 1
        yield bitwise.divide("udiv", distance, const(bits, size))
        wrapping = linear.scale(
            bitwise.extract(distance, twos, bits - twos), pow(size >> twos, -1, 1 << bits)
        )
        if not twos or wrapping.value is not None:
            yield wrapping
    else:
        before = linear.offset(distance, -1) if step > 0 else distance
        yield linear.offset(bitwise.divide("udiv", before, const(bits, size)), 1)


def _crossing_inside(term: Term, bound: Term, index: Term, exact: bool) -> Iterator[Term]:
    """The same for an affine term that has been extended, and perhaps moved by an invariant."""
    varying = [(atom, k) for atom, k in linear.atoms(linear.split(term)[0]).items() if _varies(atom, index)]
    if (
        len(varying) == 1
        and varying[0][0].op in ("zext", "sext")
        and signed(varying[0][1], term.bits) in (1, -1)
    ):
        atom, sign = varying[0]
        rest = linear.subtract(term, linear.scale(atom, sign))
        (narrow,) = atom.args
        wanted = linear.offset(linear.scale(linear.subtract(bound, rest), sign), int(sign != 1 and not exact))
        yield from _crossing(narrow, bitwise.resize(wanted, narrow.bits), index, exact)
        yield from _crossing(narrow, const(narrow.bits, (atom.op == "sext") << narrow.bits - 1), index)
