"""What a call must satisfy, and the attributes and metadata that fit a type."""

from __future__ import annotations

from loopfuzz.ir.instructions import Instruction, Op
from loopfuzz.ir.types import VOID, IntType, PointerType, Type
from loopfuzz.ir.values import Attributes, ConstInt
from loopfuzz.ir.verify.signatures import SIGNATURES, overloads

_POINTER_ONLY = frozenset(
    {"noalias", "nonnull", "dereferenceable", "dereferenceable_or_null", "align", "captures", "readonly"}
    | {"readnone", "writeonly", "byval", "sret", "writable", "initializes", "dead_on_unwind"}
)


def check_attributes(type: Type, attributes: Attributes) -> str:
    for name, argument in attributes.items():
        if (
            (name in _POINTER_ONLY and not isinstance(type.scalar, PointerType))
            or (name in ("signext", "zeroext") and not isinstance(type.scalar, IntType))
            or (name == "range" and not argument.startswith(f"{type.scalar} "))
            or (name == "noundef" and type is VOID)
        ):
            return f"has the attribute '{name}' on type {type}"
    return ""


def check_metadata(i: Instruction) -> str:
    if node := i.metadata.get("range"):
        bounds = node.operands
        typed = all(isinstance(bound, ConstInt) and bound.type is i.type.scalar for bound in bounds)
        if i.op not in (Op.LOAD, Op.CALL) or not typed or not bounds or len(bounds) % 2:
            return "has a !range that does not fit it"
    if "nonnull" in i.metadata and not (i.op is Op.LOAD and isinstance(i.type, PointerType)):
        return "has !nonnull, but does not load a pointer"
    return ""


def check_call(i: Instruction) -> str:
    site = i.site
    if site is None or len(i.operands) != len(site.argument_attributes) + sum(n for _, n in site.bundles) + 1:
        return "does not have the operands that its call site lists"
    arguments, parameters = i.arguments, site.type.parameters
    given = tuple(
        argument.type for argument in (arguments[: len(parameters)] if site.type.variadic else arguments)
    )
    if (
        given != parameters
        or i.type is not site.type.result
        or not isinstance(i.operands[-1].type, PointerType)
    ):
        return f"does not match the type {site.type}"
    for argument, attributes in zip(arguments, site.argument_attributes, strict=True):
        if attributes and (wrong := check_attributes(argument.type, attributes)):
            return wrong
    return check_attributes(i.type, site.result_attributes) or (_check_intrinsic(i) if i.intrinsic else "")


def _check_intrinsic(i: Instruction) -> str:
    assert i.site and i.callee
    name = i.intrinsic
    if i.callee.signature is not i.site.type:
        return f"does not match the declaration of @{i.callee.name}"
    if name not in SIGNATURES:
        return ""
    if overloads(name, i.site.type) is None:
        return f"gives llvm.{name} the type {i.site.type}, which it cannot have"
    for word, argument in zip(SIGNATURES[name][1:], i.operands, strict=False):
        if word[-1] == "!" and not isinstance(argument, ConstInt):
            return f"gives llvm.{name} a variable where it needs an immediate"
    if name == "bswap" and isinstance(i.type.scalar, IntType) and i.type.scalar.bits % 16:
        return "swaps an odd number of bytes"
    if name in ("experimental.guard", "experimental.deoptimize"):
        if [tag for tag, _ in i.site.bundles].count("deopt") != 1:
            return 'needs exactly one "deopt" bundle'
        last = i.block.instructions[-2:]
        returned = last[0] is i and last[-1].op is Op.RET and last[-1].operands == [i] * (i.type is not VOID)
        if name == "experimental.deoptimize" and not returned:
            return "deoptimises, so the next instruction must return its result"
    return ""
