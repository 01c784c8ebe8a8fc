"""Every path that a pass can take and every reason for which it can refuse."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from loopfuzz.ir.instructions import Instruction
from loopfuzz.ir.module import Block

_PATH, _REFUSAL = False, True


class Reason(Enum):
    def __init__(self, refusal: bool, text: str) -> None:
        self.refusal = refusal
        self.text = text
        self.pass_name = type(self).__name__.lower().replace("scev", "scev-")
        self.code = self._name_.lower().replace("_", "-")
        self.key = f"{self.pass_name}.{self.code}"


class Licm(Reason):
    HOISTED = _PATH, "hoisted to the preheader"
    INSERT_HOISTED = _PATH, "hoisted past the inserts below it"
    MAY_TRAP = _REFUSAL, "its operands are invariant, but it can trap"
    EFFECTS = _REFUSAL, "its operands are invariant, but it touches memory or has a side effect"
    OWN_LANE = _REFUSAL, "its own lane is not a constant in range"
    NO_BASE = _REFUSAL, "its chain starts from a vector that is defined in the loop"
    OTHER_BLOCK = _REFUSAL, "an insert below it is in another block"
    OTHER_USE = _REFUSAL, "an insert below it has another use"
    VARIABLE_LANE = _REFUSAL, "an insert below it has a variable lane"
    LANE_OUT_OF_RANGE = _REFUSAL, "an insert below it is out of range"
    SAME_LANE = _REFUSAL, "an insert below it writes the same lane"


class Fuse(Reason):
    FUSED = _PATH, "fused with the next loop"
    INNER_FUSED = _PATH, "fused with the next loop, inside a fused loop"
    GUARDED_FUSED = _PATH, "fused with the next loop, under one entry test"
    MOVED_UP = _PATH, "moved from between the loops to the preheader"
    MOVED_DOWN = _PATH, "moved from the first latch to the second"
    STAYED = _REFUSAL, "it cannot move from the first latch to the second"
    NOT_ADJACENT = _REFUSAL, "the next loop does not follow directly"
    GUARDS_DIFFER = _REFUSAL, "the next loop has another entry test"
    SIDE_EXIT = _REFUSAL, "the latch is not the only way out"
    EFFECTS = _REFUSAL, "a guard, a volatile access, an alloca or a call with side effects"
    TRIP_COUNT = _REFUSAL, "the backedge count is not computable"
    COUNTS_DIFFER = _REFUSAL, "the next loop has another backedge count"
    USES_FIRST = _REFUSAL, "it uses a value of the first loop"
    STUCK_BETWEEN = _REFUSAL, "it stands between the loops and cannot move up"
    MAY_ALIAS = _REFUSAL, "addresses that may alias have no constant distance, or may wrap"
    DEPENDENCE = _REFUSAL, "fusion would reverse two accesses to one address"


class Vectorize(Reason):
    VECTORIZED = _PATH, "vectorised"
    IN_ORDER = _PATH, "its users follow Previous already"
    SUNK = _PATH, "its users sink below Previous"
    HOISTED = _PATH, "Previous is hoisted above its users"
    CHAINED = _PATH, "it continues another recurrence"
    REDUCTION = _PATH, "reduced after the vector loop"
    USED_AFTER = _PATH, "the recurrence is used after the loop"
    MANY_BLOCKS = _REFUSAL, "the loop has more than one block"
    TRIP_COUNT = _REFUSAL, "the backedge count is not computable"
    NO_VECTOR_FORM = _REFUSAL, "it has no vector form"
    STRIDE = _REFUSAL, "the access does not have unit stride"
    DEPENDENCE = _REFUSAL, "a store may overlap an access of another iteration"
    NO_PREVIOUS = _REFUSAL, "its latch value leads to an induction, round in a circle or out of the loop"
    CYCLE = _REFUSAL, "Previous depends on the recurrence"
    IMMOVABLE = _REFUSAL, "its users cannot sink and Previous cannot be hoisted"


class ScevExpand(Reason):
    EXPANDED = _PATH, "replaced by its expansion"
    EXIT_VALUE = _PATH, "replaced after the loop by its final value"
    COUNTED = _PATH, "the backedge count is computable"
    SEQUENTIAL = _PATH, "the expression has a umin_seq"
    RECURRENCE = _PATH, "the expression has a recurrence"
    REUSED = _PATH, "reused by an expansion"
    DIVISOR_GUARDED = _PATH, "a divisor in a later operand of a umin_seq is made safe"
    REPEAT_REMOVED = _PATH, "a repeated operand of a umin_seq is removed"
    WEAKENED = _PATH, "a umin_seq is weakened to a umin"
    NOT_MATCHED = _REFUSAL, "the select tests for zero, but is not a umin_seq"
    TRIP_COUNT = _REFUSAL, "it is used after a loop whose backedge count is not computable"
    NO_FINAL_VALUE = _REFUSAL, "its final value has no expression"
    UNSAFE = _REFUSAL, "the expansion would divide where the source may not"


class Predicate(Reason):
    WIDENED_UP = _PATH, "widened, counting up"
    WIDENED_DOWN = _PATH, "widened, counting down"
    INTRINSIC_FORM = _PATH, "the guard is a call"
    BRANCH_FORM = _PATH, "the guard is a widenable branch"
    AT_GUARD = _PATH, "part of the widened check has to stay in the loop"
    NE_LATCH = _PATH, "the latch's ne is proved to be ult"
    NOT_WIDENABLE = _REFUSAL, "the widenable condition is shared or outside the loop, or the exit is no deopt"
    NOT_RANGE_CHECK = _REFUSAL, "it is not an unsigned test of a counter against an invariant limit"
    LATCH = _REFUSAL, "the latch does not compare a counter of step 1 or -1 with a limit in its direction"
    NE_UNPROVED = _REFUSAL, "the latch tests ne, and its counter may start above the limit"
    OTHER_STEP = _REFUSAL, "its counter does not have the latch's step and type"
    OFFSET = _REFUSAL, "counting down, its counter is not one below the latch's"
    UNSAFE_LIMIT = _REFUSAL, "the latch's start or limit is not safe to expand at the guard"


Subject = Instruction | Block
"""What a remark is about. A loop goes by its header."""


@dataclass(frozen=True, slots=True)
class Remark:
    reason: Reason
    subject: str
    line: int
    detail: object = None
    """An expression, say. It becomes text only if the remark is shown."""

    @staticmethod
    def about(subject: Subject, reason: Reason, detail: object = None) -> Remark:
        if isinstance(subject, Block):
            return Remark(reason, f"loop {subject}", subject.instructions[0].line, detail)
        name = repr(subject) if subject.name else subject.intrinsic or subject.op.value
        return Remark(reason, name, subject.line, detail)

    @property
    def text(self) -> str:
        return self.reason.text if self.detail is None else f"{self.reason.text}: {self.detail}"

    def __str__(self) -> str:
        place = f" (line {self.line})" if self.line else ""
        return f"{self.reason.key}: {self.subject}{place}: {'refused: ' * self.reason.refusal}{self.text}"


class Refusal(Exception):
    """Raised while a pass is still deciding, before it has changed anything."""

    def __init__(self, subject: Subject, reason: Reason) -> None:
        self.subject = subject
        self.reason = reason
