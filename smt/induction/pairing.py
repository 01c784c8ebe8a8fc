"""Guesses which loop of the source a loop of the target stands for, where to cut it, and at what pace."""

from __future__ import annotations

import math
import re
from collections import Counter

from loopfuzz.ir.semantics.steps import Call, Node, Store
from loopfuzz.smt.induction.history import slope
from loopfuzz.smt.induction.loops import Outline, outline
from loopfuzz.smt.induction.rounds import Round
from loopfuzz.smt.symbolic.shape import Shape

_MOST_FACTOR = 256
_MOST_PARTNERS = 3


def partners(
    loop: Outline, source: Shape, start: Node, within: Outline | None
) -> list[tuple[float, Outline]]:
    """The source's loops that can be reached from `start` without leaving `within`, the most alike first."""
    seen, pending = {start}, [start]
    while pending:
        for edge in pending.pop().edges:
            if edge.target not in seen and (within is None or edge.target in within.cycle.nodes):
                seen.add(edge.target)
                pending.append(edge.target)
    found = [outline(source, cycle) for head, cycle in source.cycles.items() if head in seen]
    rated = [(_likeness(loop, other), other) for other in found if other is not within]
    return sorted(rated, key=lambda each: -each[0])[:_MOST_PARTNERS]


def _likeness(loop: Outline, other: Outline) -> float:
    shared = len(loop.features & other.features) / max(1, len(loop.features | other.features))
    depths = [len(each.shape.around[each.cycle.head]) for each in (loop, other)]
    places = [list(each.shape.cycles).index(each.cycle.head) for each in (loop, other)]
    same_place = len(loop.shape.cycles) == len(other.shape.cycles) and places[0] == places[1]
    stems = [re.sub(r"(\.us|\.?\d+)+$", "", each.name) for each in (loop, other)]
    names = 0.3 * (loop.name == other.name) + 0.1 * (stems[0] == stems[1])
    nesting = 0.2 * (depths[0] == depths[1]) + 0.3 * (loop.has_inner_loops == other.has_inner_loops)
    return shared + names + nesting + 0.3 * same_place


def cuts(loop: Outline, partner: Outline) -> list[Node]:
    """Where in the partner the source may be while the target is at the head. Rotation moves it past an exit."""
    head, wanted = partner.cycle.head, loop.trailing(loop.cycle.head)
    after_exits = {edge.target for node in partner.cycle.exits for edge in node.edges}
    others = [node for node in partner.spine if node in after_exits and node is not head]
    if loop.name == partner.name and (wanted == 0) == (partner.trailing(head) == 0):
        return [head]
    ranked = sorted([head, *others], key=lambda node: abs(partner.trailing(node) - wanted))
    return list(dict.fromkeys([ranked[0], head]))


def factors(source: Round, target: Round) -> list[int]:
    """How many rounds of the source one of the target may stand for, the most likely first."""
    if target.loop.has_inner_loops:
        return [1]
    votes = Counter({1: 1})
    votes.update({_ratio(b, a) for a in _strides(source) for b in _strides(target)})
    ours, theirs = _address_strides(source), _address_strides(target)
    for ratio in {_ratio(b, a) for key, a in ours for other, b in theirs if key == other}:
        votes[ratio] += 2
    for kind in Store, Call:
        a, b = (sum(isinstance(step, kind) for step in round.loop.steps) for round in (source, target))
        votes[_ratio(b, a)] += 2
    size = (len(target.loop.steps) + 1) / (len(source.loop.steps) + 1)
    del votes[0]
    scores = {ratio: count - 1.5 * abs(math.log2(ratio / size)) for ratio, count in votes.items()}
    best, *others = sorted(scores, key=lambda ratio: -scores[ratio])
    return [best, *(ratio for ratio in others[:1] if scores[ratio] > scores[best] - 2.5)]


def _ratio(a: int, b: int) -> int:
    return a // b if b and not a % b and 0 < a // b <= _MOST_FACTOR else 0


def _strides(round: Round) -> set[int]:
    return {abs(slope(bits, round.index)) for bits in round.closed.values()}


def _address_strides(round: Round) -> set[tuple[object, int]]:
    addresses = round.by_index([touch.address for touch in round.touches])
    return {
        ((touch.reach, touch.write), slope(address, round.index))
        for touch, address in zip(round.touches, addresses, strict=True)
        if address
    }
