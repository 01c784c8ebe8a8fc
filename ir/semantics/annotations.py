"""Lowers the attributes and metadata that constrain a value."""

from __future__ import annotations

from loopfuzz.ir.instructions import Instruction
from loopfuzz.ir.semantics import floats, integers, pointers
from loopfuzz.ir.semantics.aliasing import KINDS
from loopfuzz.ir.semantics.attributes import HARMLESS_METADATA, ON_VALUES, float_classes, ranges
from loopfuzz.ir.semantics.emitter import Emitter, Lanes
from loopfuzz.ir.types import FloatType, IntType, PointerType, Type
from loopfuzz.ir.values import Attributes, ConstInt


def annotate(e: Emitter, lanes: Lanes, type: Type, attributes: Attributes) -> Lanes:
    """The value as its users see it. Attributes other than `ON_VALUES` are the caller's business."""
    if ON_VALUES.isdisjoint(attributes):
        return lanes
    return [_lane(e, lane, scalar, attributes) for lane, scalar in zip(lanes, e.scalars(type), strict=True)]


def _lane(e: Emitter, lane: int, scalar: Type, attributes: Attributes) -> int:
    bits = e.widths[lane]
    if isinstance(scalar, IntType) and "range" in attributes:
        lane = e.apply(integers.in_ranges(bits, ranges(attributes["range"])), lane)
    elif isinstance(scalar, FloatType) and "nofpclass" in attributes:
        lane = e.apply(floats.outside_classes(scalar, float_classes(attributes["nofpclass"])), lane)
    elif isinstance(scalar, PointerType):
        if "nonnull" in attributes or "align" in attributes:
            lane = e.refine(
                pointers.constrained(bits, "nonnull" in attributes, int(attributes.get("align", 1))), lane
            )
        for name, or_null in ("dereferenceable", False), ("dereferenceable_or_null", True):
            if name in attributes:
                e.apply(pointers.dereferenceable(bits, int(attributes[name]), or_null), e.tags[lane], lane)
    if "noundef" in attributes:
        e.apply(integers.well_defined(bits, "a noundef value is poison"), lane)
    return lane


def apply_metadata(e: Emitter, instruction: Instruction, lanes: Lanes) -> Lanes:
    attributes = {}
    for kind, node in instruction.metadata.items():
        if kind in ON_VALUES:
            attributes[kind] = ", ".join(str(n.value) for n in node.operands if isinstance(n, ConstInt))
        elif kind not in HARMLESS_METADATA and kind not in KINDS:
            e.unmodelled(f"!{kind}", inherited=kind == "tbaa.struct")
    return annotate(e, lanes, instruction.type, attributes)
