import random
import struct

import pytest

from loopfuzz.ir.text.floats import read_float, write_float
from loopfuzz.ir.types import DOUBLE, FLOAT, FLOAT_TYPES, HALF


@pytest.mark.parametrize("type", FLOAT_TYPES.values(), ids=str)
def test_every_encoding_is_read_back(type):
    rng = random.Random(0)
    top = (1 << type.bits) - 1
    for bits in [
        0,
        1,
        top,
        top >> 1,
        *(rng.getrandbits(type.bits) >> rng.choice((0, 9)) for _ in range(200)),
    ]:
        assert read_float(type, write_float(type, bits)) == bits


def test_decimals_round_as_the_host_does():
    rng = random.Random(0)
    for _ in range(300):
        text = f"{rng.uniform(-9, 9):.{rng.randint(1, 20)}f}e{rng.randint(-330, 307)}"
        assert read_float(DOUBLE, text) == int.from_bytes(struct.pack(">d", float(text)))


@pytest.mark.parametrize(
    ("type", "text", "bits"),
    [
        (FLOAT, "-0.0", 0x80000000),
        (FLOAT, "0x7FF4000000000000", 0x7FA00000),
        (FLOAT, "0x36A0000000000000", 1),
        (HALF, "6.5504e+04", 0x7BFF),
        (HALF, "0x3FF0000000000000", 0x3C00),
        (FLOAT, "f0x3F800000", 0x3F800000),
        (FLOAT, "0x1.8p1", 0x40400000),
        (FLOAT, "-inf", 0xFF800000),
        (FLOAT, "+qnan", 0x7FC00000),
        (FLOAT, "+snan(0x1)", 0x7F800001),
        (FLOAT, "1", None),
        (FLOAT, "0xH3C00", None),
    ],
)
def test_literals(type, text, bits):
    assert read_float(type, text) == bits
