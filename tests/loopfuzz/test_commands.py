import json
import subprocess
import sys
from pathlib import Path

import pytest

from loopfuzz import parse
from loopfuzz.cli.options import seconds
from tests.loopfuzz.support import DOUBLE, SAME_LANE, STRICT, loopfuzz, straight


def test_help_and_the_pytest_plugin_load_nothing_heavy():
    script = "import sys, loopfuzz.cli, loopfuzz.pytest_plugin; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert "loopfuzz.cli.fuzz" in loaded
    heavy = (
        "z3",
        "llvmlite",
        "rich",
        "pebble",
        "hypothesis",
        "jinja2",
        "loopfuzz.fuzz",
        "loopfuzz.ir.module",
    )
    assert not set(heavy) & set(loaded)


def test_version_and_completion():
    assert "LLVM 22" in loopfuzz("--version").out
    assert "_LOOPFUZZ_COMPLETE" in loopfuzz("--completion", "zsh").out


@pytest.mark.parametrize(
    ("text", "value"), [("90", 90), ("0.5s", 0.5), ("10m", 600), ("1h30m", 5400), ("2D", 172800)]
)
def test_durations(text, value):
    assert seconds(text) == value


@pytest.mark.parametrize("text", ["", "0", "-1", "5ms", "h", "1e9", "nan", "1 h"])
def test_bad_durations(text):
    with pytest.raises(ValueError, match="not a duration"):
        seconds(text)


def test_each_generated_file_says_how_to_make_it_again(write):
    assert loopfuzz("gen", "--seed", 5, "--count", 3, "--profile", "fuse", "--out", "out").status == 0
    texts = [path.read_text() for path in Path("out").iterdir()]
    assert len(set(texts)) == 3
    for text in texts:
        assert loopfuzz(*text.splitlines()[0].split()[2:]).out.strip() == text.strip()


def test_several_programs_are_printed_as_one_module(write):
    assert len(parse(loopfuzz("gen", "--count", 20, "--profile", "llvm", "--seed", 1).out).definitions) == 20


def test_run_takes_negative_numbers(write):
    assert "-6" in loopfuzz("run", write("a.ll", straight("f", DOUBLE)), "-3").out
    assert "poison" in loopfuzz("run", write("b.ll", straight("f", STRICT)), "--", "100").out


def test_opt_prints_the_result_and_says_why_a_pass_refused(write):
    ran = loopfuzz("opt", write("a.ll", SAME_LANE), "--builtin", "licm", "--remarks")
    assert ran.status == 0 and "licm.same-lane" in ran.err
    assert len(parse(ran.out).definitions[0].entry.instructions) == 1
    assert len(parse(loopfuzz("opt", "a.ll", "--plant", "I1").out).definitions[0].entry.instructions) == 2


def test_reduce_finds_the_failing_function_and_keeps_it_failing(write):
    write("a.ll", straight("g", DOUBLE), SAME_LANE)
    assert loopfuzz("reduce", "a.ll", "--plant", "I1", "-o", "b.ll").status == 0
    (function,) = parse(Path("b.ll")).definitions
    assert len(list(function.instructions())) < 10
    assert loopfuzz("check", "b.ll", "--plant", "I1").status == 1
    ran = loopfuzz("reduce", "a.ll", "--builtin", "licm")
    assert ran.status == 2 and "nothing to reduce" in ran.err


def test_reduce_keeps_the_best_so_far_when_its_worker_dies(write):
    Path(
        write(
            "test.sh",
            "#!/bin/sh\necho >> calls\n[ $(wc -l < calls) -lt 6 ] || kill -9 $PPID\ngrep -q xor $1\n",
        )
    ).chmod(0o755)
    ran = loopfuzz("reduce", write("a.ll", straight("g", DOUBLE), SAME_LANE), "--test", "test.sh")
    assert ran.status == 0 and "best so far" in ran.err
    assert "xor" in ran.out and "@g" not in ran.out


def test_settings_come_from_pyproject_and_the_command_line_wins(write, monkeypatch):
    write(
        "pyproject.toml",
        '[tool.loopfuzz]\nllvm = "O2"\ncount = 2\nseed = 9\nout = "night"\nno-shrink = true\n',
        "[tool.loopfuzz.gen]\ncount = 2\n",
    )
    monkeypatch.chdir(Path(write("below/file", "")).parent)
    assert loopfuzz("gen").out.count("define") == 2
    loopfuzz("fuzz", "--builtin", "licm", "--count", 1)
    summary = json.loads(Path("../night/summary.json").read_text())
    assert (summary["target"], summary["programs"], summary["seed"]) == ("--builtin licm", 1, 9)


@pytest.mark.parametrize(
    ("text", "message"), [("cuont = 1", "`cuont`"), ("count = 'x'", "--count"), ("count = ", "line 2")]
)
def test_bad_settings(write, text, message):
    write("pyproject.toml", "[tool.loopfuzz]\n", text, "\n")
    ran = loopfuzz("fuzz")
    assert ran.status == 2 and message in ran.err


@pytest.mark.parametrize(
    "arguments",
    [
        "fuzz --profile nope",
        "fuzz --plant Z9",
        "fuzz --builtin licm --llvm O2",
        "fuzz --builtin=",
        "fuzz --expect-identical",
        "fuzz --builtin licm --baseline opt",
        "fuzz --opt ./missing",
        "fuzz --python missing:f",
        "fuzz --count 0",
        "fuzz --corpus .",
        "gen --profile nope",
        "opt missing.ll --llvm O2",
        "opt missing.ll",
        "run missing.ll",
        "reduce missing.ll",
        "replay .",
        "report .",
    ],
)
def test_bad_usage(write, arguments):
    ran = loopfuzz(*arguments.split())
    assert (ran.status, ran.out) == (2, "") and ran.err and "Traceback" not in ran.err
    assert not list(Path().iterdir())
