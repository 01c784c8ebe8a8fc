"""Concrete traces of two paired loops, to rank guesses by.

They come from evaluating each round's terms on made-up numbers, so they need no input that enters the loops or
avoids UB. They prove nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from zlib import crc32

from loopfuzz.smt.induction.rounds import Round
from loopfuzz.smt.terms.core import OPAQUE, Term, below, const
from loopfuzz.smt.terms.rewrite import rebuild

_SEEDS, _ROUNDS = 2, 4

Valuation = dict[Term, Term]


def simulate(source: Round, target: Round, factor: int) -> list[Valuation]:
    """The values of both rounds' `before`, at the start of the target's first few iterations."""
    states = []
    for seed in range(_SEEDS):
        both = [_first(round, seed) for round in (source, target)]
        for number in range(_ROUNDS):
            states.append(both[0] | both[1])
            if number < _ROUNDS - 1:
                for _ in range(factor):
                    both[0] = _next(source, both[0], seed)
                both[1] = _next(target, both[1], seed)
    return states


def _first(round: Round, seed: int) -> Valuation:
    values = evaluate([bits for bits, _ in round.entry.values()], {}, seed)
    return {bits: value for (bits, _), value in zip(round.before.values(), values, strict=True)}


def _next(round: Round, state: Valuation, seed: int) -> Valuation:
    return dict(zip(state, evaluate([bits for bits, _ in round.after.values()], state, seed), strict=True))


def agreement(a: Term, b: Term, states: Sequence[Valuation]) -> float:
    """The share of the states in which two terms are equal."""
    pairs = [evaluate([a, b], state, number // _ROUNDS) for number, state in enumerate(states)]
    return sum(x is y for x, y in pairs) / len(states)


def evaluate(terms: Sequence[Term], given: Valuation, seed: int) -> list[Term]:
    values = dict(given)
    for term in below(terms, values):
        args = tuple([values[arg] for arg in term.args])
        values[term] = (
            _made_up(term, args, seed) if term.op in ("var", "apply", "shorthand") else rebuild(term, args)
        )
    return [values[term] for term in terms]


def _made_up(term: Term, args: tuple[Term, ...], seed: int) -> Term:
    """Nothing is poison, and variables that the two programs name alike are equal."""
    name = repr(term.detail) if term.op == "shorthand" else term.detail[0].partition(" | ")[0]
    if "poison" in name:
        return const(term.bits, 0)
    number = crc32(repr((seed, "" if term.taint & OPAQUE else name, [arg.value for arg in args])).encode())
    mixed = number * 0x9E3779B97F4A7C15 >> 13
    return const(term.bits, mixed if args else 3 + mixed % 61 * 2 + seed)
