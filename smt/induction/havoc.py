"""Forgets what a loop may change beyond its slots: memory, escapes and the count of events."""

from __future__ import annotations

from collections.abc import Iterator

from loopfuzz.ir.semantics.aliasing import Claims
from loopfuzz.ir.semantics.origins import ANY, TAG_BITS
from loopfuzz.ir.semantics.steps import NO_SLOT, Access, Apply, Call, Copy, Fill, Lifetime, Store
from loopfuzz.smt.induction.loops import Outline
from loopfuzz.smt.induction.runs import PartlyWritten, Recorder, Run, Stage
from loopfuzz.smt.symbolic.contents import NO_TAG, Arbitrary, Cell, Contents, Filled, Uninitialised
from loopfuzz.smt.symbolic.formulas import compiled
from loopfuzz.smt.symbolic.memory import Write
from loopfuzz.smt.symbolic.objects import Reach
from loopfuzz.smt.symbolic.trace import Failure
from loopfuzz.smt.symbolic.world import COUNT_BITS
from loopfuzz.smt.terms import linear, ranges
from loopfuzz.smt.terms.core import TRUE, UNDEF, Term, var


def forget_events(run: Run, loop: Outline, stage: Stage) -> None:
    """Lets all escape that the loop may let escape, and makes the events so far any number."""
    objects = run.machine.objects
    for step in loop.steps:
        if isinstance(step, Store):
            tags = [step.value_tag]
        elif isinstance(step, Call):
            scalars = len(step.arguments) == len(step.at.arguments) if step.promises else False
            kept = [
                scalars and f"argument {n} captures(none)" in step.promises
                for n in range(len(step.arguments))
            ]
            tags = [lane.tag for lane, is_kept in zip(step.arguments, kept, strict=True) if not is_kept]
        else:
            tags = (
                [step.operands[n] for n in compiled(step.formula).exposes] if isinstance(step, Apply) else []
            )
        for tag in tags:
            if tag != NO_SLOT:
                objects.escape(_tag(run, loop, tag))
    if loop.has_events:
        run.machine.callees.count = stage.var("events", COUNT_BITS)
        if any("nofree" not in call.promises and not call.at.intrinsic for call in loop.calls):
            objects.freeing = stage.var("events that may have freed", COUNT_BITS)


def _tag(run: Run, loop: Outline, slot: int) -> Term:
    return var("any tag", TAG_BITS) if slot in loop.written else run.thread.slots[slot][0]


def written_by(run: Run, loop: Outline) -> list[tuple[Reach, Claims | None]]:
    """The manners in which the loop may write. `forget_events` must come first."""
    objects, found = run.machine.objects, dict[tuple[Reach, Claims | None], None]()
    claims: dict[int, Claims | None] = {}
    for step in loop.steps:
        if isinstance(step, Access):
            claims[step.operands[1]] = step.claims
        elif isinstance(step, Store | Fill | Copy):
            found[objects.reach_of(_tag(run, loop, step.tag)), claims.get(step.address)] = None
        elif isinstance(step, Lifetime):
            found[objects.reach(step.origin), None] = None
        elif isinstance(step, Call) and (step.effects.writes_arguments or step.effects.writes_others):
            given = [
                objects.reach_of(_tag(run, loop, lane.tag)) for lane in step.arguments if lane.tag != NO_SLOT
            ]
            reach = frozenset[int]().union(*given, objects.reach(ANY) if step.effects.writes_others else ())
            found.update({(reach, None): None} if reach else {})
    return list(found)


def log_at_head(run: Run, loop: Outline, stage: Stage, also: tuple[Reach, ...] = ()) -> list[Write]:
    """The run's log, then arbitrary contents for all that the loop may write, and `also` for more."""
    manners = list(dict.fromkeys([*written_by(run, loop), *((reach, None) for reach in also)]))
    log = _without_initialised(run.machine.memory.writes)
    forgotten = [
        Write(TRUE, reach, claims, None, None, _contents(run, loop, stage, reach, log))
        for reach, claims in manners
    ]
    return [
        w for w in log if (w.reach, None) not in manners and (w.reach, w.claims) not in manners
    ] + forgotten


def _contents(run: Run, loop: Outline, stage: Stage, reach: Reach, log: list[Write]) -> Contents:
    objects = run.machine.objects
    earlier = [write.content for write in log if not objects.apart(reach, write.reach)]
    stores = [
        s for s in loop.steps if isinstance(s, Copy) or (isinstance(s, Store) and s.value_tag != NO_SLOT)
    ]
    tagged = any(map(_has_tags, earlier)) or any(
        not objects.apart(reach, objects.reach_of(_tag(run, loop, store.tag))) for store in stores
    )
    written = Arbitrary("memory in a loop", moment=(stage.var("round", 8),), tagged=tagged)
    restarts = any(isinstance(step, Lifetime) and step.origin in reach for step in loop.steps)
    if restarts or any(map(holds_undef, earlier)):
        return PartlyWritten(written, Uninitialised(run.machine.choices.undef))
    return written


def _has_tags(content: Cell | Contents) -> bool:
    if isinstance(content, PartlyWritten):
        content = content.written
    if isinstance(content, Arbitrary):
        return content.tagged
    return (
        content.tag is not NO_TAG
        if isinstance(content, Cell)
        else not isinstance(content, Filled | Uninitialised)
    )


def holds_undef(content: Cell | Contents) -> bool:
    return any(part.taint & UNDEF for part in (content if isinstance(content, Cell) else (content,)))


def is_partly_undef(content: Cell | Contents) -> bool:
    """Whether a byte of it may stand for several values but not for all, which no arbitrary contents do."""
    if isinstance(content, Cell):
        return holds_undef(content) and (content.bits.op != "var" or bool(content.poison.taint & UNDEF))
    return holds_undef(content) and not isinstance(content, Uninitialised | PartlyWritten)


def undef_stores(machine: Recorder) -> Iterator[Failure]:
    """Those since the run was resumed. The head of a loop around them does not allow for them."""
    for write in machine.memory.writes[machine.inherited :]:
        if holds_undef(write.content) and not isinstance(write.content, Uninitialised):
            yield Failure(write.guard, "a value that may be undef is stored")


def _without_initialised(log: list[Write]) -> list[Write]:
    """Leaves out the undef of a local, if all its bytes have been written since."""
    return [
        write
        for position, write in enumerate(log)
        if not (isinstance(write.content, Uninitialised) and _is_overwritten(write, log[position + 1 :]))
    ]


def _is_overwritten(write: Write, later: list[Write]) -> bool:
    if not (write.address and write.size and write.size.value):
        return False
    covered = []
    for other in later:
        if (
            other.guard is TRUE
            and other.reach == write.reach
            and other.address
            and other.size
            and other.size.value
        ):
            start = linear.subtract(other.address, write.address).value
            covered += [] if start is None else [(start, start + other.size.value - 1)]
    whole = ((0, write.size.value - 1),)
    return ranges.intersection(ranges.union(covered), whole) == whole
