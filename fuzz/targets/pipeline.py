"""The text of a `-passes=` pipeline, as a list of passes that can be cut and put together again."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

_TOKEN = re.compile(r"(?:[^,()<]|<[^>]*>+)+|[,()]")
_NO_WORK = re.compile(r"verify$|require<|invalidate<|print|BitcodeWriterPass|PrintModulePass")


@dataclass(frozen=True, slots=True)
class Step:
    text: str
    adaptors: tuple[tuple[int, str], ...] = ()
    """What it stands inside, outermost first. The numbers tell two neighbouring `loop(...)` apart."""

    @property
    def name(self) -> str:
        return re.sub(r"^default<(\w+)>", r"\1", self.text).partition("<")[0]

    @property
    def works(self) -> bool:
        return not _NO_WORK.match(self.text)


def parse_pipeline(text: str) -> list[Step]:
    tokens = [token.strip() for token in _TOKEN.findall(text)]
    steps: list[Step] = []
    adaptors: tuple[tuple[int, str], ...] = ()
    for index, token in enumerate(tokens):
        if token == ")":
            adaptors = adaptors[:-1]
        elif tokens[index + 1 : index + 2] == ["("]:
            adaptors += ((index, token),)
        elif token not in ("(", ",", ""):
            steps.append(Step(token, adaptors))
    return steps


def print_pipeline(steps: Sequence[Step], depth: int = 0) -> str:
    parts = []
    for adaptor, group in groupby(steps, lambda step: step.adaptors[depth : depth + 1]):
        inside = list(group)
        parts += (
            [f"{adaptor[0][1]}({print_pipeline(inside, depth + 1)})"] if adaptor else [s.text for s in inside]
        )
    return ",".join(parts)


def plainer(steps: Sequence[Step]) -> list[list[Step]]:
    """The same passes with the adaptors around them all left out, or without their parameters."""
    variants = []
    for depth in range(len(steps[0].adaptors), 0, -1):
        if all(step.adaptors[:depth] == steps[0].adaptors[:depth] for step in steps):
            variants.append([Step(step.text, step.adaptors[depth:]) for step in steps])
    for index, step in enumerate(steps):
        if "<" in step.text and step.works and not step.text.startswith("default"):
            variants.append([*steps[:index], Step(step.name, step.adaptors), *steps[index + 1 :]])
    return variants
