from pathlib import Path

import pytest

from loopfuzz.fuzz.generate import generate
from loopfuzz.fuzz.generate.mutate import mutate
from loopfuzz.ir.text.files import read_module
from loopfuzz.ir.text.printer import print_function
from loopfuzz.ir.verify import verify

SHARED = Path(__file__).parents[4] / "shared"


def test_mutants_are_valid_and_new_and_leave_the_original_alone():
    changed = 0
    for seed in range(400):
        function = generate(seed, "llvm")
        before = print_function(function)
        mutant = mutate(function, seed)
        assert verify(mutant) == [], seed
        assert print_function(function) == before
        assert print_function(mutate(function, seed)) == print_function(mutant)
        changed += print_function(mutant) != before
    assert changed >= 380


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs the shared cases")
def test_mutants_of_other_peoples_functions_are_valid():
    paths = sorted(SHARED.glob("cases/llvm-tests/**/src.ll"))
    functions = [f for path in paths for f in read_module(path).definitions if f.blocks]
    assert functions
    for seed, function in enumerate(functions * 5):
        assert verify(mutate(function, seed)) == [], function.name
