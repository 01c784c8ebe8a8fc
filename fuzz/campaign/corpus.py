"""The user's own files as the parents of mutated programs, with the pipelines of their RUN lines."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from loopfuzz.fuzz.targets.opt import Opt, normalize_arguments
from loopfuzz.fuzz.targets.target import Target
from loopfuzz.ir.errors import InputError
from loopfuzz.ir.module import Function
from loopfuzz.ir.text.files import read_text
from loopfuzz.ir.text.parser import parse_module
from loopfuzz.ir.verify import verify

_RUN = re.compile(r"^\s*;+\s*RUN:(.*?)\s*$", re.MULTILINE)
_REDIRECTION = re.compile(r"\s\d?(?:>&\d|[<>]+\s*(?:%|/dev/)\S+)|\s-o[ =]\S+|\s%s(?=\s|$)")
_INCIDENTAL = re.compile(r"--?(debug|stats|print|pass-remarks|time-|load|[-\w]*(output|file|dir|path)\b)|.*%")
"""Options that make `opt` talk, load code or write files. They are no part of the transformation."""


@dataclass(frozen=True, slots=True)
class CorpusFile:
    name: str
    text: str
    functions: tuple[str, ...]
    """Those that are valid and that we model."""

    def parents(self) -> list[Function]:
        return _parents(self)

    def targets(self, binary: str) -> list[Target]:
        """What the RUN lines do, as far as `binary` can do it."""
        targets: list[Target] = []
        for arguments in dict.fromkeys(run_lines(self.text)):
            with suppress(InputError):
                target = Opt(binary, normalize_arguments(arguments))
                target.check()
                targets.append(target)
        return list(dict.fromkeys(targets))


@lru_cache(maxsize=64)
def _parents(file: CorpusFile) -> list[Function]:
    module = parse_module(file.text, file.name)
    return [module.functions[name] for name in file.functions]


def run_lines(text: str) -> Iterator[tuple[str, ...]]:
    """The arguments of each `opt` in a lit test that names a pipeline."""
    script = "\n".join(_RUN.findall(text)).replace("\\\n", " ")
    for line in script.splitlines():
        try:
            words = shlex.split(_REDIRECTION.sub(" ", line))
        except ValueError:
            continue
        for _, command in groupby(words, key=lambda word: word in ("|", "&&", "||", ";")):
            program, *arguments = command
            kept = tuple(argument for argument in arguments if not _INCIDENTAL.match(argument))
            if program == "opt" and any(re.match(r"--?(p|passes|O[0-3sz])(=|$)", word) for word in kept):
                yield kept


def load_corpus(paths: Sequence[Path], warn: Callable[[str], None]) -> tuple[CorpusFile, ...]:
    """One bad file in a folder does not keep the others out."""
    files = []
    for path in paths:
        for each in (
            sorted(p for p in path.rglob("*") if p.suffix in (".ll", ".bc")) if path.is_dir() else [path]
        ):
            try:
                files.append(_load(each))
            except InputError as error:
                if each is path:
                    raise
                warn(f"left out of the corpus: {error}")
    if paths and not files:
        raise InputError("no function to mutate", str(paths[0]))
    return tuple(files)


def _load(path: Path) -> CorpusFile:
    text = read_text(path)
    definitions = parse_module(text, str(path)).definitions
    obstacles = {f.name: f.unsupported or next((p.message for p in verify(f)), None) for f in definitions}
    usable = tuple(name for name, obstacle in obstacles.items() if not obstacle)
    if not usable:
        why = next((f" (@{name}: {obstacle})" for name, obstacle in obstacles.items()), "")
        raise InputError(f"no function to mutate{why}", str(path))
    return CorpusFile(str(path), text, usable)
