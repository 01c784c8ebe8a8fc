"""A check's result as text and as JSON."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from itertools import zip_longest

from loopfuzz.fuzz.check.result import Result, Verdict, Witness

_COLUMN = 48
_STRENGTH: tuple[str, ...] = Verdict.TESTED, Verdict.BOUNDED, Verdict.PROVED
_NATIVE = {True: "Native execution shows it too.", False: "Native execution does not show it."}


def satisfies(verdict: str, require: str | None = None) -> bool:
    """Whether a verdict says that the target is right, and at least as strongly as `require`."""
    return verdict in _STRENGTH[_STRENGTH.index(require or Verdict.TESTED) :]


def result_json(case: str, function: str, result: Result) -> dict[str, object]:
    return {
        "case": case,
        "function": function,
        "verdict": result.verdict,
        "bound": result.bound,
        "unreached": result.unreached,
        "kind": result.kind,
        "reason": result.reason,
        "witness": result.witness and result.witness.to_json(),
        "seconds": round(result.seconds, 4),
    }


def describe(result: Result, explain: bool = False) -> str:
    """The verdict on one line, and what supports it on indented ones."""
    details = list(witness_lines(result.witness)) if result.witness else []
    if result.unreached:
        details.append("never entered: " + ", ".join(result.unreached))
    if explain:
        details += result.explanation
    return "\n".join([_headline(result), *(f"  {line}".rstrip() for line in details)])


def _headline(result: Result) -> str:
    qualifiers = {
        Verdict.REFUTED: f" ({result.kind})",
        Verdict.BOUNDED: f" (up to {result.bound} iterations)",
        Verdict.TESTED: f" ({result.executions:,} executions)",
    }
    return (
        result.verdict + qualifiers.get(result.verdict, "") + (f": {result.reason}" if result.reason else "")
    )


def witness_lines(witness: Witness) -> Iterator[str]:
    if witness.arguments:
        yield "input"
        yield from (f"  {line}" for line in witness.arguments)
    left, right = _column("source", witness.source), _column("target", witness.target)
    width = max(map(len, left))
    yield from (f"{ours:<{width}} | {theirs}" for ours, theirs in zip_longest(left, right, fillvalue=""))
    yield from witness.notes
    if witness.native is not None:
        yield _NATIVE[witness.native]


def _column(title: str, text: str) -> list[str]:
    wrapper = textwrap.TextWrapper(
        _COLUMN, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False
    )
    return [title, *(piece for line in text.splitlines() for piece in wrapper.wrap(line))]
