"""Settles the attributes of a function that speak of all that it does.

Where the steps plainly keep such a promise there is nothing to check. Otherwise it is recorded as unmodelled.
"""

from __future__ import annotations

from collections.abc import Iterator

from loopfuzz.ir.errors import Unsupported
from loopfuzz.ir.instructions import Op
from loopfuzz.ir.semantics.attributes import ON_VALUES, Permission, meaningful, memory_effects, ranges, spelt
from loopfuzz.ir.semantics.emitter import Emitter
from loopfuzz.ir.semantics.origins import Source
from loopfuzz.ir.semantics.steps import NO_SLOT, Access, Apply, Call, Load, Node, Return, Step, Store
from loopfuzz.ir.values import Argument, Attributes

_MODELLED = frozenset(("mustprogress", "willreturn", "nounwind", "noreturn"))
_OF_CALLEES = frozenset(("nofree", "nosync", "nocallback", "norecurse"))
_REFUSED = frozenset(("null_pointer_is_valid", "strictfp", "naked", "byval", "inalloca", "preallocated"))


def settle_promises(e: Emitter) -> None:
    function = e.program.function
    for name, argument in meaningful(function.attributes):
        if name in _REFUSED:
            raise Unsupported(f"the attribute {name}", function.line)
        if name in _OF_CALLEES:
            if not all(_keeps(call, name) for call in _calls(e)):
                e.unmodelled(f"the attribute {name}", may_hide_ub=False, inherited=True)
        elif name == "memory":
            if not _keeps_memory_effects(e, function.attributes):
                e.unmodelled(f"the attribute {spelt(name, argument)}", inherited=True)
        elif name not in _MODELLED and not (name.startswith('"') and not _has_floats(e)):
            e.unmodelled(f"the attribute {spelt(name, argument)}", inherited=name.startswith('"'))
    for name, _ in meaningful(function.result_attributes):
        if name not in ON_VALUES:
            e.unmodelled(f"the attribute {name} on the result", inherited=True)
    for position, parameter in enumerate(function.arguments):
        for name, argument in meaningful(parameter.attributes):
            if name not in ON_VALUES and name not in ("noalias", "writable", "returned"):
                _settle_parameter(e, position, parameter, name, argument)


def _settle_parameter(e: Emitter, position: int, parameter: Argument, name: str, argument: str) -> None:
    if name in _REFUSED:
        raise Unsupported(f"the attribute {name}", e.program.function.line)
    what = f"the attribute {spelt(name, argument)} on parameter {position}"
    tags = {e.tags[lane] for lane in e.values[parameter] if lane in e.tags}
    if name in ("readonly", "readnone", "writeonly", "nofree"):  # a callee might break these for us
        if any(
            _may_hold(e, lane.tag, tags)
            for call in _calls(e)
            for lane in call.arguments
            if not _is_volatile(call)
        ):
            e.unmodelled(what, may_hide_ub=False, inherited=True)
    elif name == "captures":
        if any(_may_hold(e, tag, tags) for tag in _escaping(e, by_return="ret:" not in argument)):
            e.unmodelled(what, inherited=True)
    elif name != "initializes" or not _initializes(e, parameter, ranges(argument)):
        e.unmodelled(what, inherited=name == "sret")


def _steps(e: Emitter) -> Iterator[Step]:
    return (step for node in e.program.nodes for step in node.steps)


def _calls(e: Emitter) -> Iterator[Call]:
    return (step for step in _steps(e) if isinstance(step, Call))


def _has_floats(e: Emitter) -> bool:
    return any(isinstance(step, Apply) and step.formula.is_floating for step in _steps(e))


def _is_volatile(call: Call) -> bool:
    return call.at.op is not Op.CALL


def _keeps(call: Call, name: str) -> bool:
    if _is_volatile(call) or call.at.intrinsic:
        return not (_is_volatile(call) and name == "nosync")
    return name in call.promises or (name == "norecurse" and "nocallback" in call.promises)


def _source(e: Emitter, tag: int) -> Source | None:
    origin = e.program.constants.get(tag)
    return None if origin is None else e.world.origins[origin].source


def _may_hold(e: Emitter, tag: int, tags: set[int]) -> bool:
    """Whether a tag slot may hold one of the constants `tags`."""
    if tag == NO_SLOT or tag in e.program.constants:
        return tag in tags
    loaded = any(isinstance(step, Load) and step.result_tag == tag for step in _steps(e))
    stored = (step.value_tag for step in _steps(e) if isinstance(step, Store) and step.value_tag != NO_SLOT)
    return not loaded or any(
        other in tags or other not in e.program.constants for other in stored if other != tag
    )


def _escaping(e: Emitter, by_return: bool) -> Iterator[int]:
    for node in e.program.nodes:
        for step in node.steps:
            if isinstance(step, Store) and _source(e, step.tag) is not Source.LOCAL:
                yield step.value_tag
            elif isinstance(step, Call) and not _is_volatile(step):
                scalar = len(step.arguments) == len(step.at.arguments)
                for position, lane in enumerate(step.arguments):
                    if not scalar or f"argument {position} captures(none)" not in step.promises:
                        yield lane.tag
        if by_return and isinstance(node.exit, Return) and not node.exit.deoptimizes:
            yield from (lane.tag for lane in node.exit.lanes)


def _keeps_memory_effects(e: Emitter, attributes: Attributes) -> bool:
    """Origins forbid what the function may not touch at all, or not write. This is the rest."""
    allowed = memory_effects(attributes)
    places = {
        Source.ARGUMENT: [allowed.arguments],
        Source.LOCAL: [],
        None: [allowed.arguments, allowed.others],
    }
    for step in _steps(e):
        if isinstance(step, Access) and not step.write:
            origin = e.program.constants.get(step.operands[0])
            constant = origin is not None and e.world.origins[origin].constant
            if not constant and Permission.WRITE in places.get(
                _source(e, step.operands[0]), [allowed.others]
            ):
                return False
        elif isinstance(step, Call):
            effects, anywhere = step.effects, allowed.arguments & allowed.others
            needs = (
                (effects.reads_arguments or effects.reads_others, Permission.READ, anywhere),
                (effects.writes_arguments or effects.writes_others, Permission.WRITE, anywhere),
                (effects.reads_hidden, Permission.READ, allowed.hidden),
                (effects.observable, Permission.WRITE, allowed.hidden),
            )
            if any(needed and permission not in granted for needed, permission, granted in needs):
                return False
    return True


def _initializes(e: Emitter, parameter: Argument, spans: tuple[tuple[int, int], ...]) -> bool:
    """Whether, on every path, plain stores at constant offsets cover the spans before anything may read them."""
    (base,) = e.values[parameter]
    if not all(0 <= low < high <= 1 << 16 for low, high in spans):
        return False
    wanted = sum((1 << high) - (1 << low) for low, high in spans)
    tags, offsets, constants = {e.tags[base]}, {base: 0}, e.program.constants
    missing_at: dict[Node, int] = {e.program.nodes[0]: wanted}
    for node in e.program.nodes:
        missing = missing_at[node]
        for step in node.steps:
            if isinstance(step, Access) and _may_hold(e, step.operands[0], tags):
                offset, size = offsets.get(step.operands[1]), constants.get(step.size)
                known = offset is not None and size is not None and offset + size <= 1 << 16
                touched = (1 << (size or 0)) - 1 << (offset or 0) if known else -1
                if touched & missing and not step.write:
                    return False
                missing &= ~touched if known and step.write else -1
            elif isinstance(step, Apply) and step.formula.name == "advance" and step.operands[1] in offsets:
                index, scale = constants.get(step.operands[2]), step.formula.parameters[2]
                if (
                    index is not None
                    and isinstance(scale, int)
                    and index < 1 << e.widths[step.operands[2]] - 1
                ):
                    offsets[step.result] = offsets[step.operands[1]] + index * scale
            elif (
                isinstance(step, Call) and missing and any(_may_hold(e, a.tag, tags) for a in step.arguments)
            ):
                return False
        if missing and isinstance(node.exit, Return):
            return False
        for edge in node.edges:
            if edge.target.index <= node.index and missing & ~missing_at[edge.target]:
                return False
            missing_at[edge.target] = missing_at.get(edge.target, 0) | missing
    return True
