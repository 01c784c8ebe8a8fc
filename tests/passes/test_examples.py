"""Each file under `examples/` goes through the pass of its folder. Its `;;` lines say what must come out:

unchanged                       the pass leaves the function exactly as it was
path: CODE SUBJECT              it makes this remark (likewise `refused:`)
in BLOCK: A ... B               that block of the result has these texts in this order (`order:` anywhere)
count N: TEXT                   the result has the text N times
loops: N                        the result has N loops
expression %VALUE: TEXT         scalar evolution describes a value of the source like this
backedges: TEXT                 and the first loop's count like this
"""

import re
from pathlib import Path

import pytest

from loopfuzz.fuzz.check.pair import check_pair
from loopfuzz.fuzz.check.result import Options, Verdict
from loopfuzz.ir.analysis.loops import Loops
from loopfuzz.ir.analysis.scev.evolution import ScalarEvolution
from loopfuzz.ir.clone import extract
from loopfuzz.ir.text.files import read_module
from loopfuzz.ir.text.printer import print_function
from loopfuzz.passes.canonical import CanonicalForm
from loopfuzz.passes.pipeline import run_pass

PASS_OF_FOLDER = {
    "fusion": "fuse",
    "insertelement": "licm",
    "predication": "predicate",
    "recurrence": "vectorize",
    "umin_seq": "scev-expand",
}
BOUNDS = {"recurrence": 9, "fusion": 6}  # two vector iterations and a remainder; the constant trip counts
EXAMPLES = sorted(Path(__file__).parent.glob("examples/*/*.ll"))
CHANGED = [path for path in EXAMPLES if ";; unchanged" not in path.read_text()]


def example_id(path):
    return f"{path.parent.name}/{path.stem}"


def transformed(path, option=""):
    (source,) = read_module(path).definitions
    target = extract(source)
    return source, target, run_pass(target, PASS_OF_FOLDER[path.parent.name] + option)


def evolution_of(source):
    copy = extract(source)
    return ScalarEvolution(copy, CanonicalForm(copy).loops)


def has_in_order(text, pieces):
    return re.search(".*".join(map(re.escape, pieces.split(" ... "))), text, re.DOTALL)


@pytest.mark.parametrize("path", EXAMPLES, ids=example_id)
def test_the_pass_does_what_the_example_says(path):
    source, target, outcome = transformed(path)
    text = print_function(target)
    expectations = re.findall(r"^;; ([^:\n]*):? ?(.*)", path.read_text(), re.MULTILINE)
    assert expectations
    assert outcome.changed == (path in CHANGED) == (text != print_function(source))
    for head, rest in expectations:
        match head.split():
            case ["path" | "refused"]:
                made = [(r.reason.refusal, f"{r.reason.code} {r.subject}") for r in outcome.remarks]
                assert (head == "refused", rest) in made
            case ["in", block]:
                assert has_in_order(text.split(f"\n{block}:")[1].split("\n\n")[0], rest), text
            case ["order"]:
                assert has_in_order(text, rest), text
            case ["count", times]:
                assert text.count(rest) == int(times), text
            case ["loops"]:
                assert len(Loops(target).all) == int(rest)
            case ["expression", name]:
                evolution = evolution_of(source)
                (value,) = (i for i in evolution.function.instructions() if repr(i) == name)
                assert str(evolution.of(value)) == rest
            case ["backedges"]:
                evolution = evolution_of(source)
                assert str(evolution.counts.backedges(evolution.loops.all[0])) == rest
            case words:
                assert words == ["unchanged"]


@pytest.mark.parametrize("path", CHANGED, ids=example_id)
def test_the_solver_accepts_the_result(path):
    folder = path.parent.name
    for option in ("", ":literal") if folder == "umin_seq" else ("",):
        source, target, _ = transformed(path, option)
        options = Options(
            predication=folder == "predication", inputs=32, timeout=60, bound=BOUNDS.get(folder, 3)
        )
        result = check_pair(source, target, options)
        assert result.verdict in (Verdict.PROVED, Verdict.BOUNDED), result


@pytest.mark.parametrize("width", range(2, 17))
def test_every_width_is_correct(width):
    for name in ("chained", "sink_user"):
        source, target, _ = transformed(Path(__file__).parent / f"examples/recurrence/{name}.ll", f":{width}")
        assert f"load <{width} x " in print_function(target)
        result = check_pair(source, target, Options(solver=False, long_runs=False, inputs=64))
        assert (result.verdict, result.unreached) == (Verdict.TESTED, ())
