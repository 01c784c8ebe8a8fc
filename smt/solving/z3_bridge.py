"""Hands a script to Z3, which is loaded when first needed."""

from __future__ import annotations

from functools import cache
from typing import Any, Literal

from loopfuzz.smt.clock import GiveUp

Engine = Literal["core", "blaster", "general"]
"""The core starts soonest; the bit-blaster is best at hard bit vectors; the general one takes quantifiers."""

_MEGABYTES = 2000


@cache
def _z3() -> Any:
    import z3

    z3.set_param("memory_max_size", _MEGABYTES)
    return z3


@cache
def _blaster() -> Any:
    z3 = _z3()
    tidy = z3.Then("simplify", "propagate-values", "solve-eqs", "elim-uncnstr", "fpa2bv", "simplify")
    blast = z3.Then("max-bv-sharing", "bit-blast", "aig", "sat")
    return z3.Then(tidy, "ackermannize_bv", "simplify", z3.Cond(z3.Probe("is-qfbv"), blast, z3.Tactic("smt")))


def check(script: str, engine: Engine, seconds: float) -> dict[str, int] | None:
    """The values of the constants, or None if there are none. Raises `GiveUp` if Z3 cannot tell."""
    z3 = _z3()
    solver = (
        z3.SimpleSolver() if engine == "core" else _blaster().solver() if engine == "blaster" else z3.Solver()
    )
    solver.set("timeout", max(1, int(1000 * seconds)))
    solver.set("ctrl_c", False)  # so that an interrupt reaches Python, rather than passing for a time-out
    try:
        solver.from_string(script)
        answer = solver.check()
        if answer != z3.unknown:
            return None if answer == z3.unsat else _constants(solver.model())
    except z3.Z3Exception as error:
        if "memory" not in str(error) and "cancel" not in str(error):
            raise
        raise GiveUp("the solver ran out of memory or time") from None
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
