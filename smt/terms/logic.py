"""Conditions: negation, and conjunctions that are flat, sorted and free of repeats."""

from __future__ import annotations

from collections.abc import Iterable

from loopfuzz.smt.terms.core import FALSE, TRUE, Term, by_id, node


def negate(a: Term) -> Term:
    opposite = a.negation
    if opposite is None:
        opposite = a.negation = Term("not", 1, (a,), None)
        opposite.negation = a
    return opposite


def conjuncts(a: Term) -> tuple[Term, ...]:
    return a.args if a.op == "all" else () if a is TRUE else (a,)


def disjuncts(a: Term) -> list[Term]:
    return [negate(part) for part in conjuncts(negate(a))]


def both(a: Term, b: Term) -> Term:
    if a is TRUE or b is FALSE or a is b:
        return b
    if b is TRUE or a is FALSE:
        return a
    return every((a, b))


def either(a: Term, b: Term) -> Term:
    if a is FALSE or b is TRUE or a is b:
        return b
    if b is FALSE or a is TRUE:
        return a
    return negate(every((negate(a), negate(b))))


def every(conditions: Iterable[Term]) -> Term:
    parts: dict[Term | None, None] = {}
    for condition in conditions:
        if condition.op == "all":
            if parts and not parts.keys().isdisjoint([part.negation for part in condition.args]):
                return FALSE
            parts.update(dict.fromkeys(condition.args))
        elif condition is FALSE or condition.negation in parts:
            return FALSE
        elif condition is not TRUE:
            parts[condition] = None
    ordered: list[Term] = sorted(parts, key=by_id)  # type: ignore[arg-type]
    if len(ordered) < 2:
        return ordered[0] if ordered else TRUE
    return node("all", 1, tuple(ordered))


def some(conditions: Iterable[Term]) -> Term:
    return negate(every(map(negate, conditions)))


def implies(a: Term, b: Term) -> Term:
    return either(negate(a), b)


def factor(a: Term, b: Term) -> tuple[Term, Term, Term]:
    """The conjuncts that two conditions share, and the rest of each."""
    ours, theirs = conjuncts(a), conjuncts(b)
    shared = set(ours).intersection(theirs)
    if not shared:
        return TRUE, a, b
    return (
        every([part for part in ours if part in shared]),
        every([part for part in ours if part not in shared]),
        every([part for part in theirs if part not in shared]),
    )


def choose(c: Term, a: Term, b: Term) -> Term:
    """If-then-else on conditions. `c` is neither constant nor a negation."""
    a = TRUE if a is c else FALSE if a is c.negation else a
    b = FALSE if b is c else TRUE if b is c.negation else b
    if a is b:
        return a
    if a.value is not None:
        return either(c, b) if a is TRUE else both(negate(c), b)
    if b.value is not None:
        return either(negate(c), a) if b is TRUE else both(c, a)
    shared, x, y = factor(a, b)
    if shared is not TRUE:
        return both(shared, choose(c, x, y))
    shared, x, y = factor(negate(a), negate(b))
    if shared is not TRUE:
        return negate(both(shared, choose(c, x, y)))
    if a.op == "not":
        return negate(node("ite", 1, (c, negate(a), negate(b))))
    return node("ite", 1, (c, a, b))


def parity(conditions: Iterable[Term]) -> Term:
    """Whether an odd number of the conditions hold."""
    odd = False
    parts: set[Term] = set()
    for condition in conditions:
        if condition.op == "not" or condition is TRUE:
            odd, condition = not odd, negate(condition)
        if condition is not FALSE:
            parts.symmetric_difference_update(condition.args if condition.op == "xor" else (condition,))
    ordered = tuple(sorted(parts, key=by_id))
    result = node("xor", 1, ordered) if len(ordered) > 1 else ordered[0] if ordered else FALSE
    return negate(result) if odd else result
