"""Every reproducer in the corpus is refuted, with no system LLVM; and again by `opt`, where it is installed."""

import shutil

import pytest

from loopfuzz.fuzz.check.result import Options, Verdict
from loopfuzz.fuzz.targets.choose import target_from_json
from loopfuzz.fuzz.triage.finding import read_findings
from loopfuzz.fuzz.triage.known import CORPUS
from loopfuzz.fuzz.triage.replay import replay, replay_stored

FINDINGS = read_findings(CORPUS)
WITNESS_ONLY = Options(solver=False, inputs=0, polish=False)


def test_the_corpus_is_installed():
    assert len(FINDINGS) >= 48


@pytest.mark.parametrize(
    "finding", [f for f in FINDINGS if "tgt.ll" in f.files], ids=lambda finding: finding.id
)
def test_the_stored_witness_refutes_the_stored_pair(finding):
    assert replay_stored(finding, WITNESS_ONLY).kind is finding.kind


@pytest.mark.parametrize("finding", FINDINGS, ids=lambda finding: finding.id)
def test_the_release_that_had_the_bug_still_shows_it(finding):
    target = target_from_json(finding.target)
    if (
        not shutil.which(getattr(target, "binary", "sh"))
        or target.version.split(",")[0] != finding.version.split(",")[0]
    ):
        pytest.skip(f"needs {finding.version}")
    assert replay(finding, options=WITNESS_ONLY).verdict is Verdict.REFUTED
