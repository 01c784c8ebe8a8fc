"""Integer comparisons, and the conditions built from them."""

from __future__ import annotations

from loopfuzz.ir.instructions import Instruction, Op
from loopfuzz.ir.values import FALSE, TRUE, Value


def _table(*pairs: str) -> dict[str, str]:
    both = [(sign + a, sign + b) for a, b in map(str.split, pairs) for sign in "us"]
    return dict(both) | {b: a for a, b in both}


SWAPPED = _table("lt gt", "le ge") | {"eq": "eq", "ne": "ne"}
"""The predicate that gives the same answer with the operands exchanged."""
INVERTED = _table("lt ge", "le gt") | {"eq": "ne", "ne": "eq"}
FLIPPED = _table("lt le", "gt ge")
"""Strict for non-strict, and the reverse."""


def as_op(value: Value, op: Op) -> Instruction | None:
    return value if isinstance(value, Instruction) and value.op is op else None


def conjuncts(condition: Value, outcome: bool) -> tuple[Value, Value] | None:
    """Two conditions, such that this one has the outcome just if both have it."""
    if both := as_op(condition, Op.AND if outcome else Op.OR):
        return both.operands[0], both.operands[1]
    if select := as_op(condition, Op.SELECT):
        first, if_true, if_false = select.operands
        if (if_false == FALSE) if outcome else (if_true == TRUE):
            return first, if_true if outcome else if_false
    return None
