"""The usual sources of false alarms and false proofs. Each file in `meaning/` lists pairs with their answers."""

import re
from pathlib import Path

import pytest

from loopfuzz.fuzz.check.pair import check_input, check_pair
from loopfuzz.fuzz.check.result import Options, Verdict
from loopfuzz.ir.execute.inputs import Input
from loopfuzz.ir.text.parser import parse_module
from loopfuzz.ir.verify import require_valid


def cases():
    """A comment `; source -> target: answer` names two functions. The answer is a kind of refutation, or
    `right` (never refuted), `proved`, `vacuous`, or `unproved` (wrong, though we may have no witness)."""
    for path in sorted(Path(__file__).with_name("meaning").glob("*.ll")):
        for source, target, answer in re.findall(r"^; (\S+) -> (\S+): (\w+)", path.read_text(), re.MULTILINE):
            yield pytest.param(path, source, target, answer, id=f"{path.stem}:{source}->{target}")


@pytest.mark.parametrize(("path", "source", "target", "answer"), list(cases()))
def test_pair(path, source, target, answer):
    functions = parse_module(path.read_text()).functions
    source, target = functions[source], functions[target]
    require_valid(source)
    timeout = 0.5 if answer in ("right", "unproved") else 30
    result = check_pair(source, target, Options(timeout=timeout))
    alone = check_pair(source, target, Options(timeout=0.5, inputs=0))
    if answer in ("right", "proved", "vacuous"):
        assert Verdict.REFUTED not in (result.verdict, alone.verdict), result.witness or alone.witness
        assert answer in ("right", result.verdict), result.reason
        return
    assert alone.verdict not in (Verdict.PROVED, Verdict.VACUOUS)
    assert result.verdict not in (Verdict.PROVED, Verdict.VACUOUS)
    if answer != "unproved":
        assert (result.verdict, result.kind) == (Verdict.REFUTED, answer), result.reason
        stored = Input.from_json(result.witness.input.to_json())
        assert check_input(source, target, stored).kind == answer
