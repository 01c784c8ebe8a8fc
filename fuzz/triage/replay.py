"""Runs a finding again, to see whether it still fails."""

from __future__ import annotations

from dataclasses import replace

from loopfuzz.fuzz.check.native import check_native
from loopfuzz.fuzz.check.pair import check_input, check_pair
from loopfuzz.fuzz.check.result import Kind, Options, Result, Verdict
from loopfuzz.fuzz.check.trial import judge
from loopfuzz.fuzz.targets.binary import binary_at
from loopfuzz.fuzz.targets.choose import target_from_json
from loopfuzz.fuzz.targets.target import FAILURES, Status, Target
from loopfuzz.fuzz.triage.finding import Finding
from loopfuzz.ir.errors import InputError, Unsupported
from loopfuzz.ir.execute.inputs import Input
from loopfuzz.ir.module import Function, Module
from loopfuzz.ir.text.parser import parse_function, parse_module
from loopfuzz.ir.verify import require_valid

_OPTIONS = Options(timeout=3)


def _on_witness(finding: Finding, source: Function, target: Function, options: Options) -> Result | None:
    """A refutation by the stored witness, if it still is one."""
    if finding.kind is Kind.CODEGEN:
        return check_native([(source, target)], finding.seed or 0)[0]
    if not finding.witness:
        return None
    try:
        input = Input.from_json(finding.witness["input"])
    except (KeyError, TypeError, ValueError, AttributeError):
        raise InputError("the witness is damaged", f"{finding.id}/finding.json") from None
    result = check_input(source, target, input, replace(options, timeout=Options().timeout))
    return result if result.verdict is Verdict.REFUTED else None


def _source(finding: Finding) -> Module:
    module = parse_module(finding.files["src.ll"], f"{finding.id}/src.ll")
    if not module.definitions:
        raise InputError("it defines no function", module.file)
    for function in module.definitions:
        require_valid(function)
    return module


def replay_stored(finding: Finding, options: Options = _OPTIONS) -> Result:
    """Check the stored `tgt.ll` against `src.ll`, which needs no compiler."""
    if "tgt.ll" not in finding.files:
        return Result(Verdict.UNKNOWN, reason="the target left no output, so there is no pair to check")
    source = _source(finding).definitions[0]
    target = parse_function(finding.files["tgt.ll"], f"{finding.id}/tgt.ll")
    if finding.target:
        options = replace(options, predication=target_from_json(finding.target).predication)
    return _on_witness(finding, source, target, options) or check_pair(source, target, options)


def _replay_batch(module: Module, target: Target) -> Result:
    try:
        output = target.transform_module(module)
    except Unsupported as unsupported:
        return Result(Verdict.UNSUPPORTED, reason=str(unsupported))
    if output.status in FAILURES:
        return Result(Verdict.REFUTED, Kind(output.status), output.reason)
    return Result(
        Verdict.TESTED if output.status is Status.CHANGED else Verdict(output.status), reason=output.reason
    )


def replay(finding: Finding, binary: str | None = None, options: Options = _OPTIONS) -> Result:
    """Refuted if the recorded target, or the same pipeline under another `opt`, still gets the source wrong.

    A finding of one of our passes, or of a user's own pair, has no use for `binary`.
    """
    if not finding.target:
        return replay_stored(finding, options)
    target = target_from_json(finding.target)
    other = target.with_binary(binary) if binary else None
    if other:
        target = other
        binary_at(binary or "")  # raises if it does not run, whereas lacking a pass is an answer
    try:
        target.check()
    except InputError as error:
        if not other:
            raise
        return Result(Verdict.UNSUPPORTED, reason=error.cause)
    module = _source(finding)
    if len(module.definitions) > 1:
        return _replay_batch(module, target)
    (outcome,) = target.transform(module.definitions)
    options = replace(options, predication=target.predication)
    if outcome.status is Status.CHANGED and outcome.function:
        return (
            _on_witness(finding, outcome.source, outcome.function, options)
            or judge(target, outcome, options).result
        )
    return judge(target, outcome, options).result
