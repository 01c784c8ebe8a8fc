import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, find, given, settings

from loopfuzz.fuzz.generate import PROFILES, generate, profiles_for
from loopfuzz.fuzz.generate.config import Config
from loopfuzz.fuzz.generate.grammar import build
from loopfuzz.fuzz.generate.profiles import settings as settings_of
from loopfuzz.fuzz.generate.strategies import programs
from loopfuzz.ir.analysis.loops import Loops
from loopfuzz.ir.instructions import Op
from loopfuzz.ir.text.parser import parse_module
from loopfuzz.ir.text.printer import print_module
from loopfuzz.ir.verify import verify

QUICK = settings(
    max_examples=25, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)


def text(seed, profile, release=22):
    return print_module(generate(seed, profile, release).module, release)


@pytest.mark.parametrize("profile", PROFILES)
def test_programs_are_valid(profile):
    for seed in range(120):
        assert verify(generate(seed, profile)) == [], seed


def test_llvm_accepts_them():
    script = (
        "import llvmlite.binding as llvm\n"
        "from loopfuzz.fuzz.generate import generate\n"
        "from loopfuzz.ir.text.printer import print_module\n"
        "for seed in range(500):\n"
        "    llvm.parse_assembly(print_module(generate(seed, 'llvm').module)).verify()\n"
    )
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)


def test_a_seed_gives_one_program_in_any_process():
    script = (
        "from loopfuzz.fuzz.generate import generate\n"
        "from loopfuzz.ir.text.printer import print_module\n"
        "print(''.join(print_module(generate(seed, 'llvm').module) for seed in range(300)), end='')"
    )
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    there = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    here = [text(seed, "llvm") for seed in range(300)]
    assert there.stdout == "".join(here)
    assert len(set(here)) == 300


def test_printed_programs_read_back_and_hold_no_undef():
    for seed in range(200):
        printed = text(seed, "llvm")
        assert print_module(parse_module(printed)) == printed
        assert not re.search(r"\bundef\b", printed)


def test_an_old_release_gets_no_newer_flags():
    newer = re.compile(r"disjoint|nneg|samesign|trunc n[su]w|memory\(")

    def uses(release):
        return sum(bool(newer.search(print_module(generate(s, "llvm", release).module))) for s in range(400))

    assert uses(15) == 0 < uses(22)


@pytest.mark.parametrize("release", [15, 16, 19])
def test_old_releases_accept_them(release):
    if not (opt := shutil.which(f"opt-{release}")):
        pytest.skip(f"needs opt-{release}")
    for seed in range(15):
        subprocess.run([opt, "-disable-output"], input=text(seed, "llvm", release), text=True, check=True)


def test_the_widest_profile_is_wide():
    functions = [generate(seed, "llvm") for seed in range(1500)]
    instructions = [instruction for function in functions for instruction in function.instructions()]
    missing = set(Op) - {instruction.op for instruction in instructions}
    never = "frem fptrunc fpext ptrtoint ptrtoaddr inttoptr addrspacecast insertvalue fence"
    assert missing <= set(map(Op, never.split()))
    loops = [loop for function in functions for loop in Loops(function).all]
    assert {loop.depth for loop in loops} == {1, 2, 3}
    assert any(len(loop.latches) > 1 for loop in loops)
    assert any(loop.preheader is None for loop in loops)


def test_every_field_of_the_record_is_read():
    code = "".join(path.read_text() for path in Path(inspect.getfile(generate)).parent.glob("*.py"))
    assert [name for name in Config._fields if not re.search(rf"\b(on|config)\.{name}\b", code)] == []


@pytest.mark.parametrize("number", [0.0, 0.25, 0.5, 0.62, 0.75, 0.9, 0.999])
def test_a_stuck_source_still_ends_in_a_valid_program(number):
    for profile in ("mixed", "llvm-vectorize", "llvm-vectors"):
        assert verify(build(lambda: number, settings_of(profile), 22)) == []


@QUICK
@given(programs("llvm"))
def test_hypothesis_draws_valid_programs(function):
    assert verify(function) == []


def test_hypothesis_starts_from_one_plain_loop():
    function = find(programs("vectorize"), lambda _: True, settings=QUICK)
    assert len(Loops(function).all) == 1
    assert len(list(function.instructions())) < 25


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("opt-19 -passes=loop-fusion", {"llvm-fuse"}),
        ("--passes='function(loop-mssa(loop-predication),irce)' -S", {"llvm-guards", "llvm-checks"}),
        ("-passes=default<O2> -enable-loop-flatten", {"llvm"}),
        ("-O3", {"llvm"}),
    ],
)
def test_profiles_suit_the_passes_named(arguments, expected):
    assert set(profiles_for(arguments)) == expected
