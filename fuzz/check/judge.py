"""Decides, with the reference interpreter, whether one input is a witness. Every refutation passes here."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from loopfuzz.fuzz.check.result import Kind
from loopfuzz.ir.execute.inputs import Choices, Input, Pointer
from loopfuzz.ir.execute.interpreter import Interpreter, Machine
from loopfuzz.ir.execute.memory import Discrepancy, discrepancies, wrong_bytes
from loopfuzz.ir.execute.outcome import Ending, Observed, Run, Vague, refines
from loopfuzz.ir.execute.uncertainty import UndefMachine, behaviours
from loopfuzz.ir.semantics.origins import Source
from loopfuzz.ir.semantics.pair import Pair
from loopfuzz.ir.semantics.steps import NO_SLOT, Call, Choice, Choose, Program

FUEL = 100_000
"""Steps for a run that nothing has said will be long: about 20 ms."""

_UNFINISHED = Ending.UB, Ending.DOUBT, Ending.FUEL, Ending.TRAPPED


class Ruling(Enum):
    AGREED = auto()
    USELESS = auto()
    """The source has UB or did not finish, or we cannot tell."""
    REFUTED = auto()


@dataclass(frozen=True, slots=True)
class Difference:
    kind: Kind
    event: int | None = None
    """The event at which the runs part, if they do before the end."""
    bytes: tuple[Discrepancy, ...] = ()
    argument: int | None = None
    """The argument of that event whose pointee differs."""
    speculated: Call | None = None
    """A call that only the target makes, and that the callee is free to answer with UB."""


@dataclass(frozen=True, slots=True)
class Judgement:
    ruling: Ruling
    input: Input
    source: Run
    target: Run | None = None
    difference: Difference | None = None
    doubt: str = ""
    """If the runs differ and yet that refutes nothing: why."""


class Judge:
    def __init__(self, pair: Pair, deadline: float = math.inf) -> None:
        self.pair = pair
        self.deadline = deadline

    @cached_property
    def source(self) -> Interpreter:
        return Interpreter(self.pair.source, deadline=self.deadline)

    @cached_property
    def target(self) -> Interpreter:
        return Interpreter(self.pair.target, self.pair.source, self.deadline)

    @cached_property
    def _target_machine(self) -> type[Machine]:
        steps = self.pair.target.steps()
        return (
            UndefMachine
            if any(isinstance(s, Choose) and s.choice is Choice.UNDEF for s in steps)
            else Machine
        )

    @cached_property
    def _callees_agree(self) -> bool:
        """Whether all calls to one function say the same of it, so that one environment suits both sides."""
        calls = [*_calls(self.pair.source), *_calls(self.pair.target)]
        return len({(call.callee, call.effects, call.promises) for call in calls}) == len(
            {c.callee for c in calls}
        )

    @cached_property
    def _dropped_purity(self) -> str:
        """A callee that the source knows to be harmless would seem to do harm in the target."""
        known = {(call.callee, _harm(call)) for call in _calls(self.pair.source)}
        worse = (
            c.callee for c in _calls(self.pair.target) if any((c.callee, n) in known for n in range(_harm(c)))
        )
        return next((f"attributes that only some calls to {name} have" for name in worse), "")

    @cached_property
    def _library_chooses(self) -> bool:
        """Our body for a library function may choose afresh at each call, which a real one would not."""
        target = self.pair.target
        choices = (step for step in target.steps() if isinstance(step, Choose))
        return any(
            step.at.block.function.module is not target.function.module
            for step in choices
            if step.choice is Choice.FREEZE
        )

    def accepts(self, input: Input) -> bool:
        """Whether an input, which may have been made for other functions, has the shape that these need."""
        program = self.pair.source
        return (
            len(input.arguments) == len(program.arguments)
            and all(
                value is None
                or (
                    isinstance(value, Pointer)
                    if lane.tag != NO_SLOT
                    else _fits(value, program.widths[lane.slot])
                )
                for lane, value in zip(program.arguments, input.arguments, strict=True)
            )
            and all(
                origin.name in input.globals and input.regions[input.globals[origin.name]].size >= origin.size
                for origin in program.origins
                if origin.source is Source.GLOBAL
            )
        )

    def judge(self, input: Input, fuel: int = FUEL, certified: bool = False) -> Judgement:
        """`certified` says that the solver has shown the input to fail whatever the source chooses."""
        if not self._callees_agree:
            idle = replace(input.environment, stop_at=-1, quiet_calls_stop=False, clobbers=False)
            input = replace(input, environment=idle)
        if input.choices.listed and self._library_chooses:
            input, certified = replace(input, choices=Choices()), False
        source_input = replace(input, choices=Choices(default=input.choices.default))
        source = self.source.run(source_input, fuel)
        if source.ending in _UNFINISHED:
            return Judgement(Ruling.USELESS, input, source)
        target = self._target_machine(self.target, input).run(16 * source.steps + FUEL)
        found = difference(source, target)
        if not isinstance(found, Difference):
            return Judgement(found, input, source, target)
        if source.memory.trespassed or target.memory.trespassed:
            return Judgement(
                Ruling.USELESS, input, source, target, doubt="a pointer guesses a private address"
            )
        doubt = self.pair.bars_witness or source.unsure or target.unsure or self._dropped_purity
        if not source.exact and not certified:
            ruling, source, found = self._against_all_choices(source_input, fuel, source, target, found)
            if ruling is not Ruling.REFUTED:
                return Judgement(
                    ruling, input, source, target, doubt=source.reason if ruling is Ruling.USELESS else ""
                )
        return Judgement(Ruling.USELESS if doubt else Ruling.REFUTED, input, source, target, found, doubt)

    def _against_all_choices(
        self, input: Input, fuel: int, usual: Run, target: Run, found: Difference
    ) -> tuple[Ruling, Run, Difference]:
        if target.ending is Ending.DEOPTIMIZE:  # the likely match: the source gives up at the same guard
            choices = replace(input.choices, refusal=target.widenable_choices - 1)
            run = self.source.run(replace(input, choices=choices), fuel)
            if run.ending not in _UNFINISHED and difference(run, target) is Ruling.AGREED:
                return Ruling.AGREED, run, found
        for widest in 1, 8:  # wider choices are marked, which is quick but may leave doubt
            shown: tuple[Run, Difference] | None = None
            for run in behaviours(self.source, input, 2 * usual.steps + FUEL // 2, widest):
                outcome = Ruling.USELESS if run.ending in _UNFINISHED else difference(run, target)
                if not isinstance(outcome, Difference):
                    ruling = outcome
                    break
                if shown is None or run.steps == usual.steps:
                    shown = run, outcome
            else:
                assert shown
                return Ruling.REFUTED, *shown
            if run.ending in (Ending.UB, Ending.FUEL) or not self._has_narrow_choices:
                break
        return ruling, run, found

    @cached_property
    def _has_narrow_choices(self) -> bool:
        program = self.pair.source
        choices = (step for step in program.steps() if isinstance(step, Choose))
        return any(step.choice is Choice.FREEZE and 1 < program.widths[step.result] <= 8 for step in choices)


def _calls(program: Program) -> list[Call]:
    return [step for step in program.steps() if isinstance(step, Call)]


def _harm(call: Call) -> int:
    return 2 if call.effects.observable else int(not call.effects.speculatable)


def _fits(value: int | Pointer, bits: int) -> bool:
    return isinstance(value, int) and 0 <= value < 1 << bits


def _all_refine(source: tuple[Observed, ...], target: tuple[Observed, ...]) -> bool:
    return len(source) == len(target) and all(map(refines, source, target))


def difference(source: Run, target: Run) -> Difference | Ruling:
    """How a run of the target certainly fails to refine a finished run of the source, if it does."""
    for number, (ours, theirs) in enumerate(zip(source.events, target.events, strict=False)):
        if ours.call.callee != theirs.call.callee or not _all_refine(ours.arguments, theirs.arguments):
            return Difference(Kind.CALLS, number)
        if (
            ours.memory
            and theirs.memory
            and (wrong := tuple(discrepancies(ours.memory, theirs.memory, source.memory)))
        ):
            return Difference(Kind.CALLS, number, wrong)
        for position in sorted(ours.pointees.keys() & theirs.pointees.keys()):
            if [*wrong_bytes(ours.pointees[position], theirs.pointees[position], source.memory)]:
                return Difference(Kind.CALLS, number, argument=position)
    if len(target.events) > len(source.events) and not source.more_events:
        return Difference(Kind.CALLS, len(source.events))
    if target.ending in (Ending.DOUBT, Ending.FUEL):
        return Ruling.USELESS
    if target.ending is Ending.UB:
        return Difference(Kind.NONTERMINATION if target.is_endless else Kind.UB)
    if (source.ending is Ending.ENDLESS) != (target.ending in (Ending.ENDLESS, Ending.TRAPPED)):
        return Difference(Kind.NONTERMINATION)
    if target.ending is Ending.TRAPPED:
        return Ruling.USELESS
    if source.more_events != target.more_events or (
        len(source.events) != len(target.events) and not source.more_events
    ):
        return Difference(Kind.CALLS, min(len(source.events), len(target.events)))
    if source.ending is Ending.ENDLESS:
        return Ruling.AGREED
    return _final_difference(source, target)


def _final_difference(source: Run, target: Run) -> Difference | Ruling:
    if source.ending is not target.ending:
        return Difference(Kind.DEOPT if Ending.DEOPTIMIZE in (source.ending, target.ending) else Kind.CALLS)
    wrong = tuple(discrepancies(source.memory.snapshot(), target.memory.snapshot(), source.memory))
    same_types = [lane.type for lane in source.lanes] == [lane.type for lane in target.lanes]
    bad = [
        theirs
        for ours, theirs in zip(source.results, target.results, strict=False)
        if not refines(ours, theirs)
    ]
    if same_types and not bad and not wrong:
        return _speculated_call(source, target)
    if source.ending is Ending.DEOPTIMIZE and (
        not same_types or any(value is not Vague.POISON for value in bad)
    ):
        return Difference(Kind.DEOPT, bytes=wrong)
    if any(value is not Vague.POISON for value in bad):
        return Difference(Kind.VALUE, bytes=wrong)
    return Difference(Kind.POISON if all(byte.poison for byte in wrong) else Kind.MEMORY, bytes=wrong)


def _speculated_call(source: Run, target: Run) -> Difference | Ruling:
    if source.exact and target.exact and not any(None in arguments for _, arguments in source.inquiries):
        for key, call in target.inquiries.items():
            if key not in source.inquiries:
                return Difference(Kind.UB, speculated=call)
    return Ruling.AGREED
