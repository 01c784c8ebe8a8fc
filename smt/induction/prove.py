"""The entry point of proofs by induction."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from loopfuzz.ir.execute.inputs import Input
from loopfuzz.ir.semantics.pair import Pair
from loopfuzz.smt.answers import Limits, Proved, Refuted, Unknown
from loopfuzz.smt.clock import GiveUp, OutOfTime
from loopfuzz.smt.induction.aim import aimed_inputs
from loopfuzz.smt.induction.explain import explain
from loopfuzz.smt.induction.fusion import Fusion, neighbours
from loopfuzz.smt.induction.oracle import Unproved
from loopfuzz.smt.induction.product import Product
from loopfuzz.smt.induction.runs import Stage
from loopfuzz.smt.problem import Problem
from loopfuzz.smt.symbolic.shape import Shape

_MOST_ARRANGEMENTS = 5
_MOST_AIMS = 2


def prove_by_induction(
    pair: Pair, limits: Limits, confirm: Callable[[Input], bool] | None
) -> Proved | Refuted | Unknown:
    """`confirm` says whether an input is a real witness; without it, none is sought. A proof may be vacuous."""
    problem, reasons, products = (
        Problem(pair, limits, confirm or (lambda _: False)),
        list[str](),
        list[Product](),
    )
    try:
        for source, fusions in islice(
            _arrangements(problem, problem.source, (), reasons), _MOST_ARRANGEMENTS
        ):
            products.append(product := Product(problem, source))
            try:
                product.prove()
                return Proved((*fusions, *explain(product.proved)))
            except GiveUp as error:
                reasons.append(str(error))
                if isinstance(error, Unproved):
                    product.failed.insert(0, error)
        refuted = _refutation(products[0], confirm) if confirm else None
        return refuted or Unknown(f"induction failed: {reasons[0]}")
    except RecursionError:
        return Unknown("induction failed: the terms grew too deep")
    except OutOfTime:
        return Unknown(f"induction failed: {reasons[0]}" if reasons else "induction ran out of time")


def _arrangements(
    problem: Problem, source: Shape, fusions: tuple[str, ...], reasons: list[str]
) -> Iterator[tuple[Shape, tuple[str, ...]]]:
    """The source with loops fused until it has no more than the target; then with fewer fused."""
    if len(problem.source.cycles) - len(fusions) > len(problem.target.cycles):
        for number, pair in enumerate(neighbours(source)):
            try:
                fusion = Fusion(source, pair)
                if not fusion.resembles(problem.target):
                    continue
                fusion.justify(problem, Stage(f"fusion {len(fusions)} {number} {len(reasons)}"))
            except GiveUp as error:
                reasons.append(str(error))
                continue
            line = f"source loops {pair.first.name} and {pair.second.name} run equally often and commute, so they fuse"
            yield from _arrangements(problem, fusion.fused(), (*fusions, line), reasons)
    yield source, fusions


def _refutation(product: Product, confirm: Callable[[Input], bool]) -> Refuted | None:
    with suppress(GiveUp):
        for failure in [failure for failure in dict.fromkeys(product.failed) if failure.oracle][:_MOST_AIMS]:
            assert failure.oracle
            for input in aimed_inputs(failure.oracle, failure.goal, product.entry):
                product.problem.clock.tick()
                if confirm(input):
                    return Refuted(input)
    return None
