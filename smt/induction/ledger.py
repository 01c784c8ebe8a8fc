"""The target's claims about aliasing, between accesses in any two iterations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from loopfuzz.ir.semantics.aliasing import Claims
from loopfuzz.smt.induction.oracle import Oracle, Unproved
from loopfuzz.smt.symbolic.claims import _as_binding
from loopfuzz.smt.symbolic.footprint import Manner, Span
from loopfuzz.smt.symbolic.machine import Machine
from loopfuzz.smt.terms import compare, linear, logic
from loopfuzz.smt.terms.core import FALSE, var


class Entry(NamedTuple):
    """Some accesses of the target, and the manners in which the source touches the same bytes."""

    manner: Manner
    precedents: frozenset[Manner]


class Ledger:
    """Two accesses of the target may meet only if the source's accesses to those bytes would be UB too."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self._callees_touch_memory = False

    def record(
        self, sources: Sequence[Machine], target: Machine, oracle: Oracle, justified: frozenset[Claims]
    ) -> None:
        """Raises `Unproved`. The scopes of the `justified` claims are known to hold."""
        ours: dict[Manner, list[Span]] = {}
        for machine in sources:
            for manner, spans in machine.footprint.spans().items():
                ours.setdefault(manner, []).extend(spans)
        self._callees_touch_memory |= target.callees.touches_memory
        for spans in target.footprint.spans().values():
            for span in spans:
                if oracle.facts.decide(span.guard) is not FALSE:
                    manner = _unscoped(span.manner) if span.manner.claims in justified else span.manner
                    self._add(Entry(manner, _precedents(span, ours, oracle)), sources[0], target)
        for entry in self.entries if self._callees_touch_memory else ():
            _require_promised(entry, sources[0], target)

    def _add(self, entry: Entry, source: Machine, target: Machine) -> None:
        if entry in self.entries:
            return
        self.entries.append(entry)
        for other in self.entries:
            manners = entry.manner, other.manner
            if target.footprint.may_forbid(*manners) and not target.objects.in_other_objects(
                *(m.reach for m in manners)
            ):
                earlier = product(entry.precedents, other.precedents)
                if not any(_as_binding(source, target, pair, manners) for pair in earlier):
                    raise Unproved(
                        "an access of the target may break a claim about aliasing in another iteration"
                    )


def _unscoped(manner: Manner) -> Manner:
    assert manner.claims
    return manner._replace(claims=replace(manner.claims, scopes=frozenset(), apart_from=frozenset()))


def _precedents(span: Span, ours: dict[Manner, list[Span]], oracle: Oracle) -> frozenset[Manner]:
    found = {manner for manner, spans in ours.items() if any(other.covers(span) for other in spans)}
    alike = [m for m in ours if m.reach == span.manner.reach and m.write >= span.manner.write]
    for manner in sorted(alike, key=lambda m: (m.write, m.claims != span.manner.claims)):
        if found.isdisjoint(alike) and _surely_covered(span, ours[manner], oracle):
            found.add(manner)
    return frozenset(found)


def _surely_covered(span: Span, spans: list[Span], oracle: Oracle) -> bool:
    purpose = "unsat unless the target touches bytes that the source does not"
    offset = var("an offset in an access", span.size.bits)
    byte = linear.add(span.address, offset)
    inside = (logic.both(s.guard, compare.less(linear.subtract(byte, s.address), s.size)) for s in spans)
    missed = logic.every((span.guard, compare.less(offset, span.size), logic.negate(logic.some(inside))))
    return not oracle.may_hold(missed, purpose)


def _require_promised(entry: Entry, source: Machine, target: Machine) -> None:
    for origin in entry.manner.reach:
        described = target.program.origins[origin]
        promised = any(
            origin in other.reach and other.write >= entry.manner.write for other in entry.precedents
        )
        if described.noalias and not (promised and source.program.origins[origin].noalias):
            raise Unproved(f"a callee may break noalias on %{described.name}")
