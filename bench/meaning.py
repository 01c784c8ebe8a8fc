"""Holds our meaning of each opcode, flag and attribute against Alive2's, which shares no code with it.

An operation is interpreted on many operands, poison included, and Alive2 must find it equivalent to the table of
our results. Functions that differ in one attribute are checked against each other by both tools.
"""

import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path

import typer

from bench.alive2 import alive_tv
from loopfuzz.fuzz.check.pair import check_pair
from loopfuzz.ir.execute.inputs import Input
from loopfuzz.ir.execute.interpreter import Interpreter
from loopfuzz.ir.execute.outcome import Ending, Vague
from loopfuzz.ir.semantics.pair import lower_alone
from loopfuzz.ir.text.parser import parse_module
from loopfuzz.ir.text.printer import print_value
from loopfuzz.ir.types import FloatType, Type, VectorType
from loopfuzz.ir.values import Aggregate, ConstFloat, ConstInt, Poison
from tests.annotated import FAMILIES
from tests.operations import Operation, float_operations, inputs, integer_operations, vector_operations


def constant(type: Type, lanes: Iterator[int | Vague | None]):
    if isinstance(type, VectorType):
        return Aggregate(type, tuple(constant(type.element, lanes) for _ in range(type.count)))
    value = next(lanes)
    if not isinstance(value, int):
        return Poison(type)
    return ConstFloat(type, value) if isinstance(type, FloatType) else ConstInt(type, value)


def tabulate(operation: Operation) -> tuple[str, str, int]:
    """Two bodies that switch on a row number: one does the operation, the other has our result."""
    function = operation.function()
    program, rows = lower_alone(function), []
    interpreter = Interpreter(program)
    for arguments in inputs(program, random.Random(0), 100, poison=True):
        run, lanes = interpreter.run(Input(arguments), 1000), iter(arguments)
        if not run.exact:
            continue
        body = re.sub(r"%([pr])\b", rf"%\g<1>{len(rows)}", f"{operation.body}\n ret {operation.result} %r")
        for argument in function.arguments:
            body = re.sub(rf"%{argument.name}\b", print_value(constant(argument.type, lanes)), body)
        ours = run.ending is Ending.RETURN and print_value(constant(function.result, iter(run.results)))
        rows.append((body, f"ret {operation.result} {ours}" if ours else "unreachable"))
    cases = " ".join(f"i8 {n}, label %row{n}" for n in range(len(rows)))
    start = f"switch i8 %row, label %none [{cases}]\nnone:\n ret {operation.result} zeroinitializer\n"
    theirs, ours = (
        start + "".join(f"row{n}:\n {row[side]}\n" for n, row in enumerate(rows)) for side in (0, 1)
    )
    return theirs, ours, len(rows)


def compare_operations(binary: Path, folder: Path) -> None:
    operations = [*integer_operations(3), *integer_operations(16), *vector_operations(2)]
    operations += [*float_operations("half"), *float_operations("float")]
    tally, total = Counter(), 0
    for operation in operations:
        theirs, ours, rows = tabulate(operation)
        for name, bodies in ("a.ll", (theirs, ours)), ("b.ll", (ours, theirs)):
            functions = (
                f"define {operation.result} @f{n}(i8 noundef %row) {{\n{b}}}\n" for n, b in enumerate(bodies)
            )
            (folder / name).write_text("".join(functions) + operation.declaration)
        verdicts = alive_tv(binary, folder / "a.ll", folder / "b.ll").verdicts
        outcome = (
            "agree" if verdicts == ["correct"] * 2 else "DISAGREE" if "incorrect" in verdicts else "no answer"
        )
        tally[outcome] += 1
        total += rows * (outcome == "agree")
        if outcome != "agree":
            print(f"{outcome}: {operation}")
    print(f"operations: {dict(tally)}, on {total} operand tuples")


def compare_annotations(binary: Path, folder: Path) -> None:
    tally = Counter()
    for family in FAMILIES:
        for before, after in permutations(family.variants, 2):
            for name, variant in ("a.ll", before), ("b.ll", after):
                (folder / name).write_text(family.text(variant))
            (theirs,) = alive_tv(binary, folder / "a.ll", folder / "b.ll").verdicts
            ours = check_pair(
                *(parse_module(family.text(variant)).functions["f"] for variant in (before, after))
            ).verdict
            wanted = {"correct": ("proved", "vacuous"), "incorrect": ("refuted",)}.get(theirs)
            definite = ours in ("proved", "vacuous", "refuted")
            outcome = (
                "only ours answers"
                if not wanted
                else "agree"
                if ours in wanted
                else "DISAGREE"
                if definite
                else "only Alive2 answers"
            )
            tally[outcome] += 1
            if outcome not in ("agree", "only ours answers"):
                print(f"{outcome}: {family.name}: '{before}' to '{after}': Alive2 {theirs}, ours {ours}")
    print(f"attributes and metadata: {dict(tally)}")


def main(alive_tv: Path, operations: bool = True, annotations: bool = True) -> None:
    with tempfile.TemporaryDirectory() as folder:
        if operations:
            compare_operations(alive_tv, Path(folder))
        if annotations:
            compare_annotations(alive_tv, Path(folder))


if __name__ == "__main__":
    typer.run(main)
