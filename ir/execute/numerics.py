"""The operators of formulas that Python lacks: signed division, and IEEE arithmetic on encodings."""

from __future__ import annotations

import math
import operator
import struct
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from loopfuzz.ir.semantics.floats import exponent_bias, infinity, quiet_nan
from loopfuzz.ir.types import BFLOAT, DOUBLE, FLOAT, HALF, FloatType

_CODECS = {HALF: struct.Struct("<e"), FLOAT: struct.Struct("<f"), DOUBLE: struct.Struct("<d")}


def signed(value: int, bits: int) -> int:
    return value - (value >> bits - 1 << bits)


def quotient(a: int, b: int) -> int:
    """Rounded towards zero."""
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def decode(bits: int, format: FloatType) -> float:
    if format is BFLOAT:
        return decode(bits << 16, FLOAT)
    return float(_CODECS[format].unpack(bits.to_bytes(format.bits // 8, "little"))[0])


def encode(value: float | Fraction, format: FloatType) -> int:
    """Rounds once, to nearest."""
    sign = 1 << format.bits - 1
    if isinstance(value, float):
        if math.isnan(value):
            return quiet_nan(format)
        if math.isinf(value) or not value:
            return sign * (math.copysign(1, value) < 0) | (infinity(format) if value else 0)
        if format is DOUBLE or (format is FLOAT and abs(value) < 1e38):
            return int.from_bytes(_CODECS[format].pack(value), "little")
    exact = abs(Fraction(value))
    if not exact:
        return 0
    exponent = exact.numerator.bit_length() - exact.denominator.bit_length()
    exponent = max(exponent - (exact < Fraction(2) ** exponent), 1 - exponent_bias(format))
    significand = round(exact / Fraction(2) ** (exponent - format.precision + 1))
    magnitude = (exponent + exponent_bias(format) - 1 << format.precision - 1) + significand
    return sign * (value < 0) | min(magnitude, infinity(format))


def _divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def _remainder(a: float, b: float) -> float:
    return math.fmod(a, b) if b and math.isfinite(a) else math.nan


def _fused(a: float, b: float, c: float) -> float | Fraction:
    if not (math.isfinite(a) and math.isfinite(b)):
        return a * b + c
    if not math.isfinite(c):
        return c
    return Fraction(a) * Fraction(b) + Fraction(c) or a * b + c  # only floats have a sign at zero


def _whole(rounding: Callable[[float], int]) -> Callable[[float], float]:
    return lambda a: math.copysign(rounding(a), a) if math.isfinite(a) else a


# A double is wide enough that rounding these to it first does not change a narrower result.
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "fadd": operator.add,
    "fsub": operator.sub,
    "fmul": operator.mul,
    "fdiv": _divide,
    "frem": _remainder,
    "fma": _fused,
    "sqrt": lambda a: math.sqrt(a) if a >= 0 else math.nan,
    "floor": _whole(math.floor),
    "ceil": _whole(math.ceil),
    "trunc": _whole(math.trunc),
    "round": _whole(lambda a: math.floor(abs(Fraction(a)) + Fraction(1, 2))),
    "roundeven": _whole(round),
    "convert": float,
}


def float_operation(
    name: str, source: FloatType | None, format: FloatType | None, operand_bits: int, bits: int
) -> Callable[..., int]:
    """The function of encodings that a `float` node stands for."""
    if source is None:
        assert format
        return lambda a: encode(Fraction(signed(a, operand_bits) if name == "sitofp" else a), format)
    if format is None:
        return lambda a: int(value) % (1 << bits) if math.isfinite(value := decode(a, source)) else 0
    operation = _OPERATIONS[name]
    return lambda *operands: encode(operation(*[decode(a, source) for a in operands]), format)
