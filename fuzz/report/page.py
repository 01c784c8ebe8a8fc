"""A campaign as one self-contained HTML page, with no script."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from importlib.resources import files
from itertools import zip_longest
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from loopfuzz.fuzz.campaign.summary import Summary
from loopfuzz.fuzz.report import figures
from loopfuzz.fuzz.report.picture import Picture, draw
from loopfuzz.fuzz.triage.finding import Finding
from loopfuzz.ir.errors import InputError
from loopfuzz.ir.text.parser import parse_module

_MOST_BLOCKS = 80


@dataclass(frozen=True, slots=True)
class DiffRow:
    before: str | None
    after: str | None
    changed: bool


def write_page(summary: Summary, path: Path) -> None:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(duration=figures.duration, percent=figures.percent, number="{:,}".format)
    template = environment.from_string(files(__package__).joinpath("page.html").read_text(encoding="utf-8"))
    page = template.render(
        summary=summary,
        figures=figures.figures(summary),
        remarks=figures.remark_counts(summary.tally),
        familiarity=figures.familiarity,
        diff=_diff,
        picture=_picture,
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(page, encoding="utf-8", errors="replace")


def _diff(finding: Finding) -> Iterator[DiffRow]:
    before, after = (finding.files.get(name, "").splitlines() for name in ("src.ll", "tgt.ll"))
    for tag, low, high, other_low, other_high in SequenceMatcher(None, before, after, False).get_opcodes():
        for ours, theirs in zip_longest(before[low:high], after[other_low:other_high]):
            yield DiffRow(ours, theirs, tag != "equal" and bool(after))


def _picture(text: str) -> Picture | None:
    """None for what has no control flow to speak of, which may be so of a broken pass's output."""
    try:
        functions = parse_module(text).definitions
    except InputError:
        return None
    drawable = (
        f for f in functions if 0 < len(f.blocks) <= _MOST_BLOCKS and all(b.instructions for b in f.blocks)
    )
    return next(map(draw, drawable), None)
