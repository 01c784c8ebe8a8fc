"""The names of the passes, of their options and of the planted bugs. Importing this loads no pass."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from random import Random

from loopfuzz.ir.errors import InputError
from loopfuzz.passes.remarks import Fuse, Licm, Predicate, Reason, ScevExpand, Vectorize

REMARKS: dict[str, tuple[Reason, ...]] = {
    "licm": tuple(Licm),
    "fuse": tuple(Fuse),
    "vectorize": tuple(Vectorize),
    "scev-expand": tuple(ScevExpand),
    "predicate": tuple(Predicate),
}
PASSES = tuple(REMARKS)

_OPTIONS = {"vectorize": tuple(map(str, range(2, 17))), "scev-expand": ("literal", "frozen")}
# Narrow vectors come up most, since short loops reach their vector bodies.
_DRAWN = {"vectorize": ("2", "2", "4", "4") * 4 + ("8",) * 3 + _OPTIONS["vectorize"]}


@dataclass(frozen=True, slots=True)
class Bug:
    pass_name: str
    summary: str


def _bugs(letter: str, pass_name: str, *summaries: str) -> dict[str, Bug]:
    return {f"{letter}{number}": Bug(pass_name, summary) for number, summary in enumerate(summaries, 1)}


PLANTED = {
    **_bugs(
        "R",
        "vectorize",
        "sinking moves stores",
        "hoisting tests Previous for memory reads, but not its operands",
        "only direct users of the recurrence are sunk",
        "instructions move in discovery order",
        "the hoist point is the first of the use list",
        "both cycle tests are missing",
        "a chained phi is spliced with Previous",
        "a use of the recurrence after the loop reads the last lane",
        "the start value is put in lane 0",
    ),
    **_bugs(
        "F",
        "fuse",
        "a load in the first loop is not tested against a store in the second",
        "negative strides are tested like positive ones",
        "equal addresses are accepted at stride 0",
        "only start addresses are compared",
        "the second loop may use a value of the first",
        "trip counts are not compared",
        "phis between the loops are relocated",
        "the mover omits its memory test",
        "the mover omits its use test",
    ),
    **_bugs(
        "I",
        "licm",
        "lanes are not compared",
        "only the nearest insert's lane is compared",
        "lanes are compared as typed constants",
        "a bypassed insert may have a variable lane",
        "a bypassed insert may be out of range",
        "a bypassed insert may have other uses",
        "the base may be in the loop",
        "the element is not tested for invariance",
        "uses of the hoisted insert are not redirected",
    ),
    **_bugs(
        "U",
        "scev-expand",
        "the match builds a plain umin",
        "the search descends through every kind of node",
        "the zero arm is not checked",
        "operands of umin_seq are sorted",
        "removing repeats keeps the last occurrence",
        "siblings in a plain umin shield each other",
        "expansion omits the freezes",
        "a division is weakened, or expanded with its raw divisor",
        "a reused instruction keeps its flags",
    ),
    **_bugs(
        "P",
        "predicate",
        "the first iteration's check is omitted",
        "the latch's predicate is not flipped",
        "counting down, any start is accepted",
        "ne is read as ult without proof",
        "nothing is frozen",
        "the freeze goes around both checks",
        "instructions are placed as if they were expressions",
        "expressions go to the preheader without the safety test",
        "the widened condition is always false",
    ),
}


def passes_for(planted: Iterable[str]) -> list[str]:
    """The passes that hold these bugs."""
    names = []
    for bug in planted:
        if bug not in PLANTED:
            raise InputError(
                f"unknown planted bug '{bug}': choose one of R, F, I, U, P and a digit from 1 to 9"
            )
        names.append(PLANTED[bug].pass_name)
    return list(dict.fromkeys(names))


def check_names(names: Collection[str], planted: Iterable[str] = ()) -> None:
    """Turn away an unknown pass, option or bug, and a bug in a pass that is not run."""
    for spelling in names:
        name, colon, option = spelling.partition(":")
        if name not in PASSES:
            raise InputError(f"unknown pass '{name}': choose from {', '.join(PASSES)}")
        if colon and option not in _OPTIONS.get(name, ()):
            choices = f"choose from {', '.join(_OPTIONS[name])}" if name in _OPTIONS else "it has none"
            raise InputError(f"unknown option '{option}' of {name}: {choices}")
    for bug in planted:
        (name,) = passes_for([bug])
        if all(spelling.partition(":")[0] != name for spelling in names):
            raise InputError(f"{bug} is a bug in {name}, which is not among the passes")


def vary(names: Iterable[str], seed: int) -> list[str]:
    """The names, with an option drawn for each pass that takes one and was given none."""
    random = Random(f"options {seed}")
    return [
        f"{name}:{random.choice(_DRAWN.get(name, _OPTIONS[name]))}" if name in _OPTIONS else name
        for name in names
    ]
