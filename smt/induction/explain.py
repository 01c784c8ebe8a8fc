"""Puts a proof into words: the pairing of loops, and the invariants in the programs' own names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from loopfuzz.smt.induction.invariant import Invariant
from loopfuzz.smt.induction.rounds import Round, slot_name
from loopfuzz.smt.symbolic.formulas import Value
from loopfuzz.smt.terms import linear
from loopfuzz.smt.terms.core import TRUE, Term, signed

_DEEPEST = 6
_INFIX = {"mul": " * ", "and": " & ", "or": " | ", "xor": " ^ ", "all": " and ", "ult": " <u "}


def explain(proved: Sequence[Invariant | Round]) -> tuple[str, ...]:
    """A loop that is entered in several ways is proved once for each; equal accounts are given once."""
    accounts = (tuple(_paired(each) if isinstance(each, Invariant) else _summed_up(each)) for each in proved)
    return tuple(line for account in dict.fromkeys(accounts) for line in account)


def _paired(invariant: Invariant) -> Iterator[str]:
    source, target, factor = invariant.source, invariant.target, invariant.factor
    pace = "one iteration" if factor == 1 else f"{factor} iterations"
    where = "" if source.cut is source.loop.cycle.head else f", with the source at %{source.cut.name}"
    yield f"target loop {target.loop.name} does {pace} of source loop {source.loop.name} in each of its own{where}"
    yield "  after k iterations of the target:"
    names = {invariant.count: "k"}
    for side, round in ("source", source), ("target", target):
        names |= {
            bits: f"{side} {slot_name(round.program, slot)}" for slot, (bits, _) in round.before.items()
        }
    for place, (bits, _) in invariant.stand_ins.items():
        names[bits] = f"the source's {place.size} bytes at {_text(place.address, names)}"
    for round, guesses in zip((source, target), invariant.guesses, strict=True):
        for slot, options in guesses.items():
            yield from _equation(round.before[slot][0], options[0], names)
    stale = " and ".join(_text(place.address, names) for place in invariant.stale)
    yield "    the target's memory refines the source's" + (f", except at {stale}" if stale else "")
    for place in invariant.kept:
        yield f"    the {place.size} bytes at {_text(place.address, names)} are as on entry"


def _equation(slot: Term, guess: Value, names: dict[Term, str]) -> Iterator[str]:
    if guess[0] is not slot and guess[1] is not TRUE:
        yield f"    {names[slot]} = {_text(guess[0], names)}"


def _summed_up(round: Round) -> Iterator[str]:
    yield f"source loop {round.loop.name} only computes, and ends; the target has no such loop"
    if round.closed:
        yield "  after k iterations:"
    for slot, bits in round.closed.items():
        yield f"    source {slot_name(round.program, slot)} = {_text(bits, {round.index: 'k'})}"


def _text(term: Term, names: dict[Term, str], depth: int = _DEEPEST) -> str:
    if term.value is not None:
        return str(signed(term.value, term.bits) if term.bits > 1 else term.value)
    if term in names or term.op == "var":
        return names.get(term) or _variable(term)
    if not depth:
        return "..."
    if term.op in ("plus", "sum"):
        return _sum(term, names, depth)
    args = [_text(arg, names, depth - 1) for arg in term.args]
    if term.op in _INFIX:
        return (
            f"({_INFIX[term.op].join(f'({arg})' if ' + ' in arg or ' - ' in arg else arg for arg in args)})"
        )
    if term.op == "extract":
        return f"trunc i{term.bits}({args[0]}{f' >> {term.detail}' if term.detail else ''})"
    if term.op == "within":
        return f"({args[0]} in {', '.join(f'{low}..{high}' for low, high in term.detail)})"
    if term.op in ("apply", "shorthand"):
        return f"[{term.detail[0] if term.op == 'apply' else term.detail} at {args[-1]}]"
    return f"{'select' if term.op == 'ite' else term.op}({', '.join(args)})"


def _variable(term: Term) -> str:
    name, *rest = term.detail[0].split(" | ")
    if name.startswith("rounds"):
        return "(an earlier loop's k)"
    return f"{rest[0].split()[0]} {name}" if len(rest) > 1 else re.sub(r" \d+$", "", name)


def _sum(term: Term, names: dict[Term, str], depth: int) -> str:
    base, constant = linear.split(term)
    parts = [
        (signed(factor, term.bits), _text(atom, names, depth - 1))
        for atom, factor in linear.atoms(base).items()
    ]
    texts = [(k < 0, text if abs(k) == 1 else f"{abs(k)} * {text}") for k, text in parts]
    texts += [(signed(constant, term.bits) < 0, str(abs(signed(constant, term.bits))))] * bool(constant)
    return " ".join(f"{'-' if negative else '+'} {text}" for negative, text in texts).removeprefix("+ ")
