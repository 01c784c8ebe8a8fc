"""Names a run's choices. Those of a source are guesses at the target's, or are left open."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Hashable, Mapping, Sequence

from loopfuzz.smt.symbolic.formulas import Value
from loopfuzz.smt.terms.choice import ite
from loopfuzz.smt.terms.core import (
    FALSE,
    FLEETING,
    FROZEN,
    OPEN,
    UNDEF,
    Term,
    const,
    new_cache,
    var,
    variables,
)
from loopfuzz.smt.terms.rewrite import substitute

_serials: dict[Hashable, int] = new_cache()


class Choices:
    """Two runs that name a choice alike make it alike, which is how a source follows a target by default."""

    def __init__(self, open: bool = False, model: Mapping[Value, Sequence[Term]] | None = None) -> None:
        """`model` is the `frozen` of a run to imitate."""
        self.open = open
        self.frozen: dict[Value, list[Term]] = {}
        """What each operand that may be poison or undef was frozen to, in order."""
        self.made: list[tuple[Term, Term]] = []
        """For each `Choose` step: when it was executed, and its value."""
        self.count = 0
        """Of the variables so far."""
        self.is_loose = False
        """Whether a loose formula has been applied."""
        self._model = model or {}
        self._uses: Counter[Hashable] = Counter()

    def pick(self, name: str, bits: int) -> Term:
        """One value. The name must tell this choice from all others, and be the same in every run."""
        self.count += 1
        return var(name, bits, OPEN | FROZEN | FLEETING if self.open else 0)

    def widenable(self, name: str) -> Term:
        return self.pick(name, 1)

    def undef(self, bits: int, kin: Hashable) -> Term:
        """A new undef. It is named after `kin`, which need not be unique."""
        self.count += 1
        self._uses[kin, bits] += 1
        serial = _serials.setdefault((kin, bits, self._uses[kin, bits]), len(_serials))
        return var(f"undef {serial}", bits, UNDEF | FLEETING | (OPEN if self.open else 0))

    def freeze(self, name: str, operand: Value) -> Term:
        bits, poison = operand
        undefined = (bits.taint | poison.taint) & UNDEF
        if poison is FALSE and not undefined:
            return bits
        earlier = self.frozen.setdefault(operand, [])
        if examples := self._model.get(operand):
            self.count += 1
            result = examples[min(len(earlier), len(examples) - 1)]
        else:
            result = self.pick(name, bits.bits)
            if bits.op != "var" or not bits.taint & UNDEF:
                result = ite(poison, result, bits)
            taint = FLEETING | (OPEN | FROZEN if self.open else 0)
            loose = enumerate(variables([result], UNDEF))
            (result,) = substitute([result], {u: var(f"{name} {n}", u.bits, taint) for n, u in loose}, UNDEF)
        earlier.append(result)
        return result

    def again(self, terms: Sequence[Term], taken: Container[Term] | None = None) -> list[Term]:
        """The terms with a new undef in place of each that is `taken`; by default, of all."""
        old = [undef for undef in variables(terms, UNDEF) if taken is None or undef in taken]
        return substitute(terms, {undef: self.undef(undef.bits, undef.detail[0]) for undef in old}, UNDEF)

    def apart(self, values: Sequence[Sequence[Term]]) -> list[Sequence[Term]]:
        """Values that are about to be combined, each as a use of its own sees it.

        A value that draws on undef stands for all that its variables can make of it. So their names matter only
        here, where two values must not share one.
        """
        found = list(values)
        drawing = [n for n, value in enumerate(values) if any(term.taint & UNDEF for term in value)]
        taken: set[Term] = set()
        for position in drawing if len(drawing) > 1 else ():
            found[position] = self.again(found[position], taken) if taken else found[position]
            taken.update(variables(found[position], UNDEF))
        return found


def instance(terms: Sequence[Term], value: int) -> list[Term]:
    """The terms with one number for every undef."""
    return substitute(terms, {old: const(old.bits, value) for old in variables(terms, UNDEF)}, UNDEF)
