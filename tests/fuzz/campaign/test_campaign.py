import ctypes
import errno
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from loopfuzz import generate, run_campaign
from loopfuzz.fuzz.campaign import unit
from loopfuzz.fuzz.campaign.coordinator import _deadline
from loopfuzz.fuzz.campaign.seeds import program_seed
from loopfuzz.fuzz.triage.finding import Finding
from tests.fuzz.campaign.support import children, findings, fuzz, gone, outcome, summary, wait_until
from tests.loopfuzz.support import SAME_LANE, loopfuzz

BUGGY = ("--plant", "I8", "--seed", 1, "--count", 70, "--no-shrink")


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    """The buggy campaign, run in one go."""
    out = tmp_path_factory.mktemp("reference")
    assert fuzz(*BUGGY, out=out).status == 1
    return out


def test_the_folder_has_what_scripts_rely_on():
    assert fuzz("--plant", "I1", "--seed", 1, "--max-findings", 1).status == 1
    assert summary().keys() >= {
        "format",
        "programs",
        "changed",
        "executions",
        "cpu_seconds",
        "verdicts",
        "findings",
    }
    assert summary()["findings"] == 1 and sum(summary()["verdicts"].values()) == summary()["programs"]
    ((name, finding),) = findings().items()
    keys = "format kind pass command version cpu seed witness instructions count first_seen_seconds"
    assert finding.keys() >= set(keys.split()) and finding["instructions"] <= 15
    shutil.move(f"out/findings/{name}", "alone")
    assert loopfuzz("replay", "alone").status == 1


def test_the_number_of_jobs_changes_nothing(reference):
    fuzz(*BUGGY, jobs=3)
    assert outcome() == outcome(reference)
    assert sum(finding["count"] for finding in findings().values()) == summary()["verdicts"]["refuted"] > 0


def test_killing_workers_and_the_campaign_loses_nothing_and_leaves_nothing(reference):
    command = [
        sys.executable,
        "-m",
        "loopfuzz",
        "fuzz",
        "--out=out",
        "-j2",
        "--solver-share=0",
        *map(str, BUGGY),
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as campaign:
        os.kill(wait_until(lambda: children(campaign.pid))[0], signal.SIGKILL)
        wait_until(findings)
        campaign.send_signal(signal.SIGSTOP)
        workers = children(campaign.pid)
        second = fuzz(*BUGGY)
        campaign.kill()
    assert second.status == 2 and "another campaign" in second.err
    wait_until(lambda: all(map(gone, workers)))
    assert fuzz(*BUGGY).status == 1
    assert outcome() == outcome(reference) and not summary()["faults"]


def test_sigterm_saves_and_stops():
    command = [sys.executable, "-m", "loopfuzz", "fuzz", "--out=out", "-j1", "--builtin=licm"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as campaign:
        assert campaign.stderr.readline().startswith("fuzzing --builtin licm")
        workers = wait_until(lambda: children(campaign.pid))
        campaign.terminate()
        out, err = campaign.communicate(timeout=60)
    assert campaign.returncode in (0, 3) and "findings   0" in out and "Traceback" not in err
    wait_until(lambda: all(map(gone, workers)))


def test_a_full_disk_loses_no_finding(reference, monkeypatch):
    def full(finding, parent):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(parent))

    with monkeypatch.context() as patch:
        patch.setattr(Finding, "write", full)
        ran = fuzz(*BUGGY)
    assert ran.status == 2 and "No space left" in ran.err
    fuzz(*BUGGY)
    assert outcome() == outcome(reference)


def test_known_findings_are_listed_but_do_not_fail_the_run(reference):
    shutil.copytree(reference, "out")
    ran = fuzz(*BUGGY, "--known", reference)
    assert ran.status == 0 and "known: licm-dominance" in ran.out


def test_a_folder_that_is_not_this_campaigns_is_left_alone(reference):
    shutil.copytree(reference, "out")
    assert "target is `--builtin licm --plant I8`, not `--builtin fuse`" in fuzz("--builtin", "fuse").err
    assert "seed is `1`, not `2`" in fuzz("--plant", "I8", "--seed", 2).err
    assert "holds files but no campaign" in fuzz(*BUGGY, out=".").err
    with closing(sqlite3.connect("out/campaign.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    assert "format 99" in fuzz(*BUGGY).err
    Path("out/campaign.sqlite").write_text("something else entirely" * 100)
    assert "not a database" in fuzz(*BUGGY).err
    assert outcome() == outcome(reference)


def test_a_larger_count_goes_on_from_where_the_campaign_was():
    statuses = [fuzz("--builtin", "licm", "--seed", 1, "--count", count).status for count in (5, 5, 8)]
    sizes = [len(list(generate(program_seed(1, index), "licm").instructions())) for index in range(8)]
    assert statuses == [0, 0, 0] and (summary()["programs"], summary()["instructions"]) == (8, sum(sizes))


def test_time_is_what_remains_after_an_interruption_and_afresh_after_an_end():
    assert _deadline(60, seconds=45, asked=60, deadline=60) == 60
    assert _deadline(60, seconds=61, asked=60, deadline=None) == 121
    assert _deadline(10, seconds=45, asked=60, deadline=60) == 55


def test_a_target_that_is_rebuilt_stops_the_campaign():
    Path("mine.py").write_text("def run(function):\n    open('mine.py', 'a').write('\\n')\n")
    ran = fuzz("--python", "mine.py:run", "--count", 100)
    assert ran.status == 2 and "mine.py: changed while the campaign ran" in ran.err
    assert "has changed since" in fuzz("--python", "mine.py:run", "--count", 100).err


def test_a_target_that_changes_nothing_is_said_to():
    Path("idle.py").write_text("def run(function):\n    pass\n")
    ran = fuzz("--python", "idle.py:run", "--count", 20)
    assert ran.status == 3 and "changed none of 20" in ran.out


def test_a_pass_that_kills_its_process_is_pinned_to_one_program():
    victim = generate(program_seed(1, 3))
    sizes = [len(block.instructions) for block in victim.blocks]

    def fatal(function):
        if [len(block.instructions) for block in function.blocks] == sizes:
            ctypes.string_at(0)

    result = run_campaign(fatal, seed=1, count=12, jobs=1)
    assert [(found.kind, found.seed) for found in result.findings] == [("crash", program_seed(1, 3))]
    assert result.tally.verdicts == {"refuted": 1, "unchanged": 11} and not result.faults


def test_our_own_faults_are_kept_apart_with_their_seeds(monkeypatch):
    def judge(target, outcome, options, judge=unit.judge):
        if options.seed == program_seed(1, 2):
            os.abort()
        return judge(target, outcome, options) if options.seed != program_seed(1, 4) else 1 / 0

    monkeypatch.setattr(unit, "judge", judge)
    assert fuzz("--builtin", "licm", "--seed", 1, "--count", 8).status == 0
    assert [fault["seed"] for fault in summary()["fault_reports"]] == [program_seed(1, 2), program_seed(1, 4)]
    assert (summary()["programs"], summary()["findings"]) == (8, 0)


@pytest.mark.parametrize(("source_too", "kinds", "faults"), [(False, {"codegen"}, 0), (True, set(), 1)])
def test_a_native_crash_is_a_finding_only_if_the_source_runs(monkeypatch, source_too, kinds, faults):
    def check_native(pairs, seed):
        if source_too or any(source is not target for source, target in pairs):
            os.abort()
        return [None] * len(pairs)

    monkeypatch.setattr(unit, "check_native", check_native)
    monkeypatch.setattr(unit, "NATIVE_EVERY", 1)
    fuzz("--builtin", "scev-expand", "--seed", 1, "--count", 2, "--no-shrink")
    assert {finding["kind"] for finding in findings().values()} == kinds
    assert len(summary()["fault_reports"]) == faults


def test_the_solver_gets_its_share():
    fuzz("--builtin", "scev-expand", "--seed", 1, "--count", 3, "--solver-share", 1)
    assert summary()["solver_programs"] > 0 and summary()["solver_seconds"] > 0 and not summary()["faults"]


def test_a_corpus_is_tried_as_it_stands_and_mutated():
    Path("corpus").mkdir()
    Path("corpus/lane.ll").write_text(SAME_LANE)
    Path("corpus/broken.ll").write_text("define")
    ran = fuzz("--plant", "I1", "--corpus", "corpus", "--seed", 1, "--count", 12, "--no-shrink")
    assert ran.status == 1 and "left out of the corpus: corpus/broken.ll:1" in ran.err
    assert summary()["instructions"] != 12 * 10 and not summary()["faults"]
