from collections import Counter
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from loopfuzz.fuzz.campaign.plan import Limits
from loopfuzz.fuzz.campaign.records import Fault
from loopfuzz.fuzz.campaign.summary import Summary, read_summary
from loopfuzz.fuzz.campaign.tally import Tally
from loopfuzz.fuzz.check.result import Kind
from loopfuzz.fuzz.report.live import LiveView
from loopfuzz.fuzz.report.picture import draw
from loopfuzz.fuzz.triage.finding import Finding
from loopfuzz.ir.text.parser import parse_function
from tests.loopfuzz.support import SAME_LANE, loopfuzz

HOSTILE = "<script>[bold]&\x01</script>"
BROKEN = SAME_LANE.replace("entry:\n", "entry:\n  %early = add i8 %next, 1\n")


@pytest.fixture
def summary(tmp_path):
    witness = {
        "arguments": [HOSTILE],
        "source": "returns 1",
        "target": "returns 2",
        "notes": [],
        "native": True,
    }
    files = {"src.ll": SAME_LANE, "tgt.ll": BROKEN, "report.md": HOSTILE}
    wrong = Finding("wrong", Kind.VALUE, HOSTILE, HOSTILE, "1", "", 1, witness, 10, HOSTILE, files=files)
    crash = replace(
        wrong, id="crash", kind=Kind.CRASH, witness=None, files={"src.ll": SAME_LANE, "tgt.ll": "?"}
    )
    tally = Tally(
        programs=10, changed=4, verdicts=Counter(tested=4), tried=Counter(licm=10), fired=Counter(licm=4)
    )
    tally.remarks["licm.hoisted"] = 4
    fault = Fault(HOSTILE, "program 3", 3, "", HOSTILE)
    summary = Summary(
        tmp_path, HOSTILE, "1", 7, 2.0, tally, (wrong, crash), {"crash": "old"}, faults=(fault,)
    )
    summary.write()
    for finding in summary.findings:
        finding.write(tmp_path / "findings")
    return summary


def test_a_summary_reads_back_as_it_was_written(summary):
    assert read_summary(summary.folder) == summary


def test_the_page_stands_alone_and_keeps_text_as_text(summary):
    ran = loopfuzz("report", summary.folder)
    assert ran.status == 0 and "[bold]" in ran.out and "licm.same-lane" in ran.out
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed((summary.folder / "report.html").read_text())
    assert not {"script", "link", "img"} & {tag for tag, _ in tags}
    links = {attributes["href"] for _, attributes in tags if "href" in attributes}
    assert links == {"#wrong", "#crash"} <= {f"#{attributes.get('id')}" for _, attributes in tags}
    classes = Counter(attributes.get("class") for _, attributes in tags)
    assert classes["broken"] == 1 and classes["new"] >= 1


def test_junit_fails_on_new_findings_alone(summary):
    loopfuzz("report", summary.folder, "--junit", summary.folder / "junit.xml")
    (suite,) = ElementTree.parse(summary.folder / "junit.xml").getroot()
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == ["4", "1", "0", "2"]
    assert [case.get("name") for case in suite.findall("testcase[failure]")] == ["wrong"]


def test_the_picture_marks_the_blocks_of_a_broken_dominance():
    assert [box.name for box in draw(parse_function(BROKEN)).boxes if box.marked] == ["entry", "loop"]
    assert not any(arrow.broken for arrow in draw(parse_function(SAME_LANE)).arrows)


def test_the_live_view_shows_the_figures_and_the_time_left(summary, capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    view = LiveView(Limits(seconds=100))
    view.progress(summary, 98)
    view.close()
    shown = capsys.readouterr().err
    assert all(text in shown for text in ("1m38s left", "5 a second", "4 (40%)", "4 tested", "[bold]"))
