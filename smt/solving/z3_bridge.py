"""Hands a script to Z3, which is loaded when first needed."""

from __future__ import annotations

from functools import cache
from time import monotonic
from typing import Any

from loopfuzz.smt.clock import GiveUp

_MEGABYTES = 2000
_FIRST_TRY = 0.15
"""Seconds for the general solver, which starts sooner, before the query goes to the bit-blaster."""


@cache
def _z3() -> Any:
    import z3

    z3.set_param("memory_max_size", _MEGABYTES)
    return z3


@cache
def _tactic(floats: bool) -> Any:
    z3 = _z3()
    steps = ["simplify", "propagate-values", "solve-eqs", "elim-uncnstr", *(["fpa2bv"] if floats else [])]
    blast = z3.Then("max-bv-sharing", "bit-blast", "aig", "sat")
    return z3.Then(
        *steps,
        "simplify",
        "ackermannize_bv",
        "simplify",
        z3.Cond(z3.Probe("is-qfbv"), blast, z3.Tactic("smt")),
    )


def check(script: str, seconds: float) -> dict[str, int] | None:
    """The values of the constants, or None if there are none. Raises `GiveUp` if Z3 cannot tell."""
    z3, end = _z3(), monotonic() + seconds
    floats = "to_fp" in script
    attempts = [(z3.SimpleSolver, _FIRST_TRY), (lambda: _tactic(floats).solver(), seconds)]
    for make, most in [(z3.Solver, seconds)] if "(forall " in script else attempts[floats:]:
        left = min(most, end - monotonic())
        if left <= 0:
            break
        solver = make()
        solver.set("timeout", max(1, int(1000 * left)))
        try:
            solver.from_string(script)
            answer = solver.check()
        except z3.Z3Exception as error:
            if "memory" not in str(error) and "cancel" not in str(error):
                raise
            raise GiveUp("the solver ran out of memory or time") from None
        if answer == z3.unsat:
            return None
        if answer == z3.sat:
            return _constants(solver.model())
    raise GiveUp("the solver ran out of time")


def _constants(model: Any) -> dict[str, int]:
    """Through the C interface, which is several times quicker than Z3's objects."""
    z3, context, values = _z3(), model.ctx.ref(), {}
    for index in range(z3.Z3_model_get_num_consts(context, model.model)):
        declaration = z3.Z3_model_get_const_decl(context, model.model, index)
        name = z3.Z3_get_symbol_string(context, z3.Z3_get_decl_name(context, declaration))
        value = z3.Z3_model_get_const_interp(context, model.model, declaration)
        if z3.Z3_is_numeral_ast(context, value):
            values[name] = int(z3.Z3_get_numeral_binary_string(context, value), 2)
        else:
            values[name] = int(z3.Z3_get_bool_value(context, value) == z3.Z3_L_TRUE)
    return values
