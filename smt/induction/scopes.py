"""Justifies the alias scopes that a target gives a loop behind a run-time check for overlap.

The check compares the ends of whole ranges, and is right only if they do not wrap. That follows from accesses
that the source has yet to make, so this is where the proof looks beyond the current iteration.
"""

from __future__ import annotations

from itertools import combinations_with_replacement, product

from loopfuzz.ir.semantics.aliasing import Claims
from loopfuzz.ir.semantics.steps import Access
from loopfuzz.smt.induction.oracle import Oracle
from loopfuzz.smt.induction.rounds import Round
from loopfuzz.smt.symbolic.footprint import Footprint, Manner, Span
from loopfuzz.smt.symbolic.objects import Objects
from loopfuzz.smt.terms import compare, logic
from loopfuzz.smt.terms.core import TRUE, Term, const
from loopfuzz.smt.terms.rewrite import substitute


def with_future(oracle: Oracle, round: Round) -> Oracle:
    """Adds that the source has no UB up to its last iteration, if the iteration's number alone tells which that is."""
    (goes_round,) = round.by_index([round.goes_round])
    if goes_round is None or round.loop.has_inner_loops:
        return oracle
    last = round.stage.var("last round", round.index.bits)
    endless = compare.equal(last, const(last.bits, -1))
    ends = logic.either(endless, logic.negate(round.at(goes_round, last)))
    begun = [round.at(held, number) for held in round.defined for number in (last, const(last.bits, 0))]
    bounds = [logic.negate(compare.less(root, last)) for root in round.last_rounds(oracle.facts)]
    return oracle.under(logic.every((ends, *begun, *bounds))).knowing([round.history(last)])


def justify_scopes(
    oracle: Oracle, source: Round, target: Round, objects: Objects, count: Term, bounds: Term
) -> tuple[frozenset[Claims], Term]:
    """The claims among which no scope is broken, and what that says of the iteration `count`.

    `bounds` must hold of the number of every iteration that the target begins, with `count` for that number.
    """
    nothing = frozenset[Claims](), TRUE
    claims = _private_claims(target)
    spans = _spans(target, claims, objects, count) if claims else None
    if not spans or len(target.loop.shape.around[target.cut]) > 1:
        return nothing
    (variable,) = count.args or (count,)
    other = {variable: target.stage.var("another round", variable.bits)}
    oracle = with_future(oracle, source).under(logic.both(bounds, *substitute([bounds], other)))
    apart = []
    for a, b in combinations_with_replacement(spans, 2):
        if (a.write or b.write) and a.claims and b.claims and a.claims.scopes_exclude(b.claims):
            for ours, theirs in product(spans[a], spans[b]):
                elsewhen = Span(b, TRUE, *substitute([theirs.address, theirs.size], other))
                if oracle.may_hold(
                    ours.meets(elsewhen), "unsat unless accesses in different scopes may meet", 3
                ):
                    return nothing
                apart.append(logic.negate(ours.meets(theirs)))
    return claims, logic.every(apart)


def _private_claims(round: Round) -> frozenset[Claims]:
    """The loop's claims about scopes, if the function has none about the same domains elsewhere."""
    inside, outside = set[Claims](), set[Claims]()
    for node in round.program.nodes:
        for step in node.steps:
            if isinstance(step, Access) and step.claims and (step.claims.scopes or step.claims.apart_from):
                (inside if node in round.loop.cycle.nodes else outside).add(step.claims)
    ours, others = (
        {domain for c in each for domain, _ in c.scopes | c.apart_from} for each in (inside, outside)
    )
    return frozenset(inside if ours.isdisjoint(others) else ())


def _spans(
    round: Round, claims: frozenset[Claims], objects: Objects, count: Term
) -> dict[Manner, list[Span]] | None:
    """All that one iteration may touch under those claims, if its number alone tells that."""
    footprint = Footprint(objects)
    for touch in round.touches:
        if touch.claims in claims:
            address, size = round.by_index([touch.address, touch.size])
            if address is None or size is None:
                return None
            manner = Manner(touch.reach, touch.claims, touch.write)
            footprint.record(manner, TRUE, round.at(address, count), round.at(size, count))
    return footprint.spans()
