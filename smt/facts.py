"""What is known in one case, and the simplification of terms under it.

All that is stored follows from what was assumed, so forgetting any of it is safe.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from loopfuzz.smt.terms import bitwise, compare, linear, logic, ranges
from loopfuzz.smt.terms.core import FALSE, LOADED, TRUE, Term, below, by_id, const, signed
from loopfuzz.smt.terms.ranges import Ranges
from loopfuzz.smt.terms.rewrite import rebuild

Bounds = tuple[Term, Term]


class Contradiction(Exception):
    """The facts cannot all hold."""


class Facts:
    def __init__(self) -> None:
        self.ranges: dict[Term, Ranges] = {}
        self.changes = 0
        """Grows whenever something is learnt."""
        self._truths: dict[Term, Term] = {}
        self._equal: dict[Term, Term] = {}
        self._low_bits: dict[Term, Term] = {}
        self._extents: dict[Term, dict[Bounds, tuple[int, int]]] = {}
        """For a base address and an object, the least and greatest offsets known to be inside it."""
        self._comparisons: dict[tuple[Term | None, Term | None, Term], Term] = {}
        self._exact: dict[tuple[Term, str], Term] = {}
        """For arithmetic and a kind of extension that it survives, the `overflow` term that says so."""
        self._passing: set[Term] = set()
        self._ranged = 0
        """The taints of the terms that have ranges."""
        self._decided: dict[Term, Term] = {}
        self._values: dict[Term, Ranges] = {}
        self._simple: dict[Term, Term] = {}

    def copy(self) -> Facts:
        twin = Facts()
        for name, value in vars(self).items():
            if name not in ("_simple", "_values", "_decided"):
                setattr(twin, name, value if isinstance(value, int) else value.copy())
        return twin

    def constraints(self) -> list[Term]:
        """Conditions that together say all that is known."""
        found = list(dict.fromkeys(compare.within(base, allowed) for base, allowed in self.ranges.items()))
        found += [term if value is TRUE else logic.negate(term) for term, value in self._truths.items()]
        for base, extents in self._extents.items():
            for bounds, ends in extents.items():
                found += [compare.inside(linear.offset(base, end), *bounds) for end in dict.fromkeys(ends)]
        return found

    def simplify(self, term: Term) -> Term:
        """A term of the same value. It may miss what was learnt since the last `reconsider`."""
        if term.value is not None:
            return term
        simple = self._simple
        found = simple.get(term)
        if found is None:
            if term.depth > 50:
                for part in below(term.args, simple):
                    self._simplify_one(part, lambda arg: simple[arg])
            found = self._simplify_one(term, self.simplify)
        return found

    def _simplify_one(self, term: Term, simplify: Callable[[Term], Term]) -> Term:
        simple = self._simple
        found = self._equal.get(term)
        if found is None:
            found = self._improve(
                rebuild(term, tuple([simple.get(arg) or simplify(arg) for arg in term.args]))
            )
        simple[term] = simple[found] = found
        return found

    def reconsider(self) -> None:
        self._simple, self._decided = {}, {}

    def decide(self, condition: Term) -> Term:
        """Like `simplify`, but up to date on the condition's outer structure."""
        if condition.value is not None:
            return condition
        if condition.op == "not":
            return logic.negate(self.decide(condition.args[0]))
        if condition.op == "all" and condition not in self._equal:
            if condition not in self._decided:
                parts = tuple([self.decide(part) for part in condition.args])
                self._decided[condition] = self._improve(rebuild(condition, parts))
            return self._decided[condition]
        return self._improve(self.simplify(condition))

    def _improve(self, term: Term) -> Term:
        known = self._equal.get(term)
        if known:
            return known
        rule = _RULES.get(term.op)
        if (
            term.taint & LOADED & ~self._ranged
            and term.op in _BY_RANGES
            and not (self._extents.keys() & term.args)
        ):
            return term
        return rule(self, term) or term if rule else term

    def _not(self, term: Term) -> Term:
        return logic.negate(self._improve(term.args[0]))

    def _within(self, term: Term) -> Term | None:
        values = self.possible(term.args[0])
        left = ranges.intersection(values, term.detail)
        return FALSE if not left else TRUE if left == values else None

    def possible(self, term: Term) -> Ranges:
        values, (base, at) = self._by_ranges(term), linear.split(term)
        if base and base in self._extents:
            for least, greatest in self._extents[base].values():
                unwrapped = ranges.span(at + 1 - least, at + (1 << term.bits) - 1 - greatest, term.bits)
                values = ranges.intersection(values, unwrapped) or values
        return values

    def _by_ranges(self, term: Term) -> Ranges:
        if term not in self._values:
            self._values[term] = ranges.possible(term, self.ranges)
        return self._values[term]

    def _less(self, term: Term) -> Term | None:
        a, b = term.args
        reverse = compare.less(b, a)
        if self._equal.get(reverse) is TRUE:
            return FALSE
        return compare.ordered(self._by_ranges(a), self._by_ranges(b))

    def _overflow(self, term: Term) -> Term | None:
        return FALSE if compare.cannot_overflow(term, self._by_ranges) else None

    def _inside(self, term: Term) -> Term | None:
        base, at = linear.split(term.args[0])
        extent = self._extents.get(base, {}).get((term.args[1], term.args[2])) if base else None
        return TRUE if extent and extent[0] <= signed(at, term.args[0].bits) <= extent[1] else None

    def _extract(self, term: Term) -> Term | None:
        if term.detail and (values := self._by_ranges(term))[0][0] == values[-1][1]:
            return const(term.bits, values[0][0])
        low = self._low_bits.get(term.args[0])
        return (
            bitwise.extract(low, term.detail, term.bits)
            if low and term.detail + term.bits <= low.bits
            else None
        )

    def _extension(self, term: Term) -> Term | None:
        (x,), bits, is_signed = term.args, term.bits, term.op == "sext"
        extend = bitwise.sign_extend if is_signed else bitwise.zero_extend
        lowest = -(1 << x.bits - 1) if is_signed else 0
        if witness := self._exact.get((x, term.op)):
            a, b = (self.simplify(extend(arg, bits)) for arg in witness.args)
            return _ARITHMETIC[witness.detail[0]](a, b)
        if x.op in ("plus", "sum") and (spread := self._extended_sum(x, bits, lowest, extend)):
            return spread
        if x.op == "extract" and not x.detail and bits <= (whole := x.args[0]).bits:
            values = self._by_ranges(whole)
            if (
                ranges.intersection(values, ranges.span(lowest, lowest + (1 << x.bits) - 1, whole.bits))
                == values
            ):
                return bitwise.resize(whole, bits)
        if is_signed and self._by_ranges(x)[-1][1] < -lowest:
            return self._improve(bitwise.zero_extend(x, bits))
        return None

    def _extended_sum(
        self, x: Term, bits: int, lowest: int, extend: Callable[[Term, int], Term]
    ) -> Term | None:
        """A sum that wraps equally often for all values of its atoms is a sum in the wider type too."""
        base, constant = linear.split(x)
        parts = [(atom, signed(factor, x.bits)) for atom, factor in linear.atoms(base).items()]
        low = high = constant
        for atom, factor in parts[:5]:
            values = self._by_ranges(atom)
            ends = ranges.signed_hull(values, x.bits) if lowest else (values[0][0], values[-1][1])
            low, high = low + min(end * factor for end in ends), high + max(end * factor for end in ends)
        turns = low - lowest >> x.bits
        if len(parts) > 5 or turns != high - lowest >> x.bits:
            return None
        wide = [(self.simplify(extend(atom, bits)), factor) for atom, factor in parts]
        return linear.combine(bits, wide, constant - (turns << x.bits))

    def _extremum(self, term: Term) -> Term | None:
        if len(term.args) != 2:
            return None
        smaller = compare.signed_less if term.op[0] == "s" else compare.less
        for a, b in term.args, term.args[::-1]:
            holds = self._improve(smaller(a, b)).value
            if holds is not None:
                return a if holds == term.op.endswith("min") else b
        return None

    def residue(self, address: Term, most: int) -> tuple[int, int]:
        """The greatest power of two, up to `most`, modulo which an address is known; and what it is."""
        for bits in range(most.bit_length() - 1, 0, -1):
            low = self.simplify(bitwise.extract(address, 0, bits)).value
            if low is not None:
                return 1 << bits, low
        return 1, 0

    def assume(self, condition: Term) -> None:
        """Raises `Contradiction` if it sees one."""
        for part in logic.conjuncts(condition):
            part = self.decide(part)
            if part is FALSE:
                raise Contradiction
            if part.op == "all":
                self.assume(part)
            elif part is not TRUE:
                self.changes += 1
                self._learn(*((part.args[0], FALSE) if part.op == "not" else (part, TRUE)))

    def _learn(self, atom: Term, value: Term) -> None:
        self._decided = {}
        self._simple[atom], self._simple[logic.negate(atom)] = value, logic.negate(value)
        if atom.op == "within":
            (base,), allowed = atom.args, atom.detail
            self._restrict(base, allowed if value is TRUE else ranges.complement(allowed, base.bits))
            return
        if atom.op == "inside" and value is TRUE and self._extend(atom):
            return
        self._truths[atom] = self._equal[atom] = value
        if atom.op == "ult":
            self._compare(atom, value)
        elif atom.op == "overflow" and value is FALSE:
            result = _ARITHMETIC[atom.detail[0]](*atom.args)
            if all(arg.id < result.id for arg in atom.args):
                self._exact[result, "sext" if atom.detail[1] else "zext"] = atom

    def _restrict(self, base: Term, allowed: Ranges) -> None:
        if known := self.ranges.get(base):
            allowed = ranges.intersection(allowed, known)
        left = ranges.intersection(allowed, self.possible(base))
        if not left:
            raise Contradiction
        self.ranges[base] = allowed
        self._ranged |= base.taint
        self._values = {}
        if base.op == "sum" and len(base.args) > 1:
            self.ranges[linear.scale(base, -1)] = ranges.negated(allowed, base.bits)
        if left[0][0] != left[-1][1]:
            return
        value = self._equal[base] = const(base.bits, left[0][0])
        if base.op == "extract" and not base.detail:
            self._low_bits[base.args[0]] = value
        elif base.op == "sum":
            others = linear.atoms(base)
            newest = max(others, key=by_id)
            sign = signed(others.pop(newest), base.bits)
            if sign in (1, -1):
                self._equal[newest] = linear.scale(linear.from_atoms(base.bits, others, -left[0][0]), -sign)

    def _extend(self, atom: Term) -> bool:
        """An object is less than half the address space, so it holds all between two nearby addresses of it."""
        address, low, high = atom.args
        base, at = linear.split(address)
        at = signed(at, address.bits)
        if base is None or abs(at) >= 1 << address.bits - 2:
            return False
        extents = self._extents.get(base, {})
        least, greatest = extents.get((low, high), (at, at))
        self._extents[base] = extents | {(low, high): (min(least, at), max(greatest, at))}
        return True

    def _compare(self, atom: Term, value: Term) -> None:
        """`a < b` and the failure of a neighbouring comparison bound the distance between the two."""
        bases = linear.split(atom.args[0])[0], linear.split(atom.args[1])[0]
        self._comparisons[*bases, value] = atom
        other = self._comparisons.get((*bases, logic.negate(value)))
        if other:
            (a, b), (c, d) = (atom.args, other.args) if value is TRUE else (other.args, atom.args)
            step = linear.subtract(c, a) if b is d else linear.subtract(b, d) if a is c else None
            if step and step.value:
                self.assume(compare.within(linear.subtract(b, a), ((1, step.value),)))

    def _distances(self) -> Iterator[Term]:
        """What comparisons of addresses that do not wrap, such as a test for overlap, say of their distance."""
        for term, value in self._truths.items():
            options = (
                [(term, value)] if term.op != "all" else [(p, FALSE) for p in term.args if value is FALSE]
            )
            found = [self._distance(*option) for option in options[:3]]
            if all(found) and len(bases := {each[0] for each in found if each}) == 1 and len(options) < 3:
                yield compare.within(bases.pop(), ranges.union(r for each in found if each for r in each[1]))

    def _distance(self, test: Term, value: Term) -> tuple[Term, Ranges] | None:
        if test.op == "not":
            test, value = test.args[0], logic.negate(value)
        if test.op != "ult" or not all(linear.split(arg)[0] in self._extents for arg in test.args):
            return None
        low, high = test.args if value is TRUE else test.args[::-1]
        gaps = ranges.span(value is TRUE, self.possible(high)[-1][1] - self.possible(low)[0][0], low.bits)
        base, at = linear.split(linear.subtract(high, low))
        if base is None:
            return None
        gaps, opposite = ranges.shifted(gaps, -at, low.bits), linear.scale(base, -1)
        return (base, gaps) if base.id < opposite.id else (opposite, ranges.negated(gaps, low.bits))

    def assume_in_passing(self, condition: Term) -> None:
        """For what each run learns anew. If that is a mere clause, `refresh` forgets it."""
        clause = logic.negate(self.decide(condition))
        self.assume(condition)
        if clause.op == "all" and clause in self._truths:
            self._passing.add(clause)

    def refresh(self, clauses_only: bool = False, forget_passing: bool = False) -> None:
        """Restate old facts in the light of newer ones. Raises `Contradiction` if it sees one."""
        for clause in self._passing if forget_passing else ():
            del self._truths[clause], self._equal[clause]
        if forget_passing:
            self._passing = set()
        for _ in range(3):
            before = self.changes
            self.reconsider()
            for condition in [*self._restated(clauses_only), *(() if clauses_only else self._distances())]:
                self.assume(condition)
            if self.changes == before:
                break
        self.reconsider()

    def _restated(self, clauses_only: bool) -> Iterator[Term]:
        def again(term: Term) -> Term:
            return rebuild(term, tuple([self.simplify(arg) for arg in term.args]))

        for term, value in self._truths.items():
            if (term.op == "all" or not clauses_only) and (new := again(term)) is not term:
                yield new if value is TRUE else logic.negate(new)
        if clauses_only:
            return
        for base, allowed in self.ranges.items():
            new = again(base) if base.args else self._equal.get(base, base)
            if new is not base:
                yield compare.within(new, allowed)
        for base, extents in self._extents.items():
            if (new := self.simplify(base)) is not base:
                for bounds, ends in extents.items():
                    yield from (compare.inside(linear.offset(new, end), *bounds) for end in ends)

    def under(self, condition: Term) -> Facts:
        """These facts and one more. Raises `Contradiction` if it sees one."""
        twin, parts = self.copy(), logic.conjuncts(condition)
        for part in sorted(parts, key=_is_clause):
            twin.assume(part)
        given = set(parts)
        clauses = [term for term in twin._truths if term.op == "all" and not given.isdisjoint(term.args)]
        for clause in clauses + [logic.negate(part) for part in parts if _is_clause(part)]:
            twin.assume(logic.negate(logic.every(map(twin.decide, clause.args))))
        twin.reconsider()
        return twin

    def refutes(self, condition: Term) -> bool:
        """Whether it is plain, without a solver, that the condition does not hold."""
        for alternative in logic.disjuncts(self.decide(condition)):
            if alternative.op != "all":
                return False
            try:
                self.under(alternative)
            except Contradiction:
                continue
            return False
        return True


def _is_clause(condition: Term) -> bool:
    return condition.op == "not" and condition.args[0].op == "all"


_ARITHMETIC = {"add": linear.add, "sub": linear.subtract, "mul": linear.multiply}
_BY_RANGES = frozenset(("within", "overflow"))
_RULES: dict[str, Callable[[Facts, Term], Term | None]] = {
    "not": Facts._not,
    "within": Facts._within,
    "ult": Facts._less,
    "overflow": Facts._overflow,
    "inside": Facts._inside,
    "extract": Facts._extract,
    "zext": Facts._extension,
    "sext": Facts._extension,
    **dict.fromkeys(compare.EXTREMA, Facts._extremum),
}
