import re
import subprocess
import sys

from tests.loopfuzz.support import DOUBLE, SAME_LANE, SHIFT, STRICT, straight


def outcomes(*arguments):
    command = [sys.executable, "-m", "pytest", "-rA", "-p", "no:hypothesispytest", *arguments]
    output = subprocess.run(command, capture_output=True, text=True).stdout
    return {name: outcome for outcome, name in re.findall(r"^(PASSED|FAILED) (\S+)::", output, re.MULTILINE)}


def test_pairs_are_collected_from_the_named_folders_alone(write):
    write("pytest.ini", "[pytest]\nloopfuzz_reproducers = kept\n")
    write("kept/right/src.ll", straight("f", DOUBLE))
    write("kept/right/tgt.ll", straight("f", SHIFT))
    write("kept/wrong.ll", straight("src", DOUBLE), straight("tgt", STRICT))
    write("kept/alone.ll", straight("f", DOUBLE))
    write("other/wrong.ll", straight("src", DOUBLE), straight("tgt", STRICT))
    assert outcomes("-n", "1") == {
        "kept/right/src.ll": "PASSED",
        "kept/wrong.ll": "FAILED",
        "kept/alone.ll": "FAILED",
    }


def test_files_are_checked_against_a_target(write):
    write("pytest.ini", "[pytest]\nloopfuzz_reproducers = kept\nloopfuzz_target = --plant I1\n")
    write("kept/lane.ll", SAME_LANE)
    write("kept/plain.ll", straight("f", DOUBLE))
    assert outcomes() == {"kept/lane.ll": "FAILED", "kept/plain.ll": "PASSED"}
