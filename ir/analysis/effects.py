"""What an instruction may do besides giving its value. Each answer errs towards yes."""

from __future__ import annotations

from loopfuzz.ir.instructions import DIVISIONS, TERMINATORS, Flag, Instruction, Op
from loopfuzz.ir.values import Aggregate, ConstInt, Splat, Value

LANEWISE_INTRINSICS = frozenset(
    (
        *("abs", "smin", "smax", "umin", "umax", "scmp", "ucmp", "ctpop", "ctlz", "cttz"),
        *("bswap", "bitreverse", "fshl", "fshr"),
        *("sadd.sat", "uadd.sat", "ssub.sat", "usub.sat", "sshl.sat", "ushl.sat"),
        *("fabs", "sqrt", "fma", "fmuladd", "copysign", "minnum", "maxnum", "minimum", "maximum"),
        *("floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven", "fptosi.sat", "fptoui.sat"),
    )
)
"""Pure intrinsics whose vector form applies the scalar form to each lane."""

_PURE = LANEWISE_INTRINSICS | {"vscale", "stepvector", "expect", "is.fpclass", "get.active.lane.mask"}
_READERS = frozenset(("masked.load", "masked.gather", "masked.expandload"))
_WRITERS = frozenset(("masked.store", "masked.scatter", "masked.compressstore"))
_ALWAYS_TRAPPING = frozenset((Op.LOAD, Op.STORE, Op.ALLOCA, Op.FENCE, Op.SWITCH, Op.UNREACHABLE, Op.RET))


def is_pure_intrinsic(call: Instruction) -> bool:
    """Whether this calls an intrinsic that is a total function of its arguments."""
    name = call.intrinsic
    pure = name in _PURE or name.startswith("vector.reduce.") or name.endswith(".with.overflow")
    return pure and not call.bundles


def _attribute(call: Instruction, name: str) -> str | None:
    assert call.site
    callee = call.callee
    return call.site.attributes.get(name, callee.attributes.get(name) if callee else None)


def _call_may(access: str, call: Instruction) -> bool:
    """Whether a call may `read` or `write` memory."""
    if is_pure_intrinsic(call) or call.intrinsic in (_WRITERS if access == "read" else _READERS):
        return False
    if call.bundles:
        return True
    if (memory := _attribute(call, "memory")) is not None:
        return access in memory
    opposite = "writeonly" if access == "read" else "readonly"
    return _attribute(call, "readnone") is None and _attribute(call, opposite) is None


def reads_memory(instruction: Instruction) -> bool:
    op = instruction.op
    if op is Op.CALL:
        return _call_may("read", instruction)
    return op is Op.LOAD or op is Op.FENCE or Flag.VOLATILE in instruction.flags


def writes_memory(instruction: Instruction) -> bool:
    op = instruction.op
    if op is Op.CALL:
        return _call_may("write", instruction)
    return op is Op.STORE or op is Op.FENCE or Flag.VOLATILE in instruction.flags


def may_not_return(instruction: Instruction) -> bool:
    """Whether execution may stop here without UB: by deoptimising, unwinding or going on for ever."""
    if instruction.op is not Op.CALL:
        return Flag.VOLATILE in instruction.flags
    name = instruction.intrinsic
    if is_pure_intrinsic(instruction) or name in _READERS or name in _WRITERS or name == "assume":
        return False
    return _attribute(instruction, "willreturn") is None or _attribute(instruction, "nounwind") is None


def has_side_effects(instruction: Instruction) -> bool:
    """Whether it matters that this runs, even if nothing uses its value. UB is not a side effect.

    A call to anything but an intrinsic that we know is an observable event, whatever its attributes.
    """
    op = instruction.op
    if op is Op.CALL:
        return not is_pure_intrinsic(instruction) and instruction.intrinsic not in _READERS
    return op in TERMINATORS or writes_memory(instruction)


def _is_safe_divisor(divisor: Value, signed: bool) -> bool:
    if isinstance(divisor, Aggregate):
        return all(_is_safe_divisor(lane, signed) for lane in divisor.elements)
    if isinstance(divisor, Splat):
        return _is_safe_divisor(divisor.element, signed)
    return isinstance(divisor, ConstInt) and divisor.value != 0 and not (signed and divisor.signed == -1)


def can_trap(instruction: Instruction, annotations: bool = True) -> bool:
    """Whether some operands make this UB. Without `annotations`, a call counts as stripped of them."""
    op = instruction.op
    if op in DIVISIONS:
        return not _is_safe_divisor(instruction.operands[1], op in (Op.SDIV, Op.SREM))
    if site := instruction.site:
        annotated = any("noundef" in given for given in (site.result_attributes, *site.argument_attributes))
        annotated = annotated or "noundef" in instruction.metadata or "noreturn" in site.attributes
        return not is_pure_intrinsic(instruction) or (annotations and annotated)
    return op in _ALWAYS_TRAPPING or (op is Op.BR and bool(instruction.operands))
