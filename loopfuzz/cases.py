"""Finding the pairs of functions that a user means, in files and folders."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from loopfuzz.ir.errors import InputError
from loopfuzz.ir.module import Function, Module
from loopfuzz.ir.text.files import display_name, read_text
from loopfuzz.ir.text.parser import parse_module

_SUFFIXES = (".ll", ".bc")


@dataclass(frozen=True, slots=True)
class File:
    name: str
    text: str | None = None
    """Held here when it cannot be read again by name, as from standard input or a pipe."""

    @staticmethod
    def at(path: Path) -> File:
        passing = str(path) == "-" or path.is_fifo() or path.is_char_device()
        return File(display_name(path), read_text(path) if passing else None)

    def read(self) -> Module:
        return parse_module(read_text(self.name) if self.text is None else self.text, self.name)


@dataclass(frozen=True, slots=True)
class Case:
    name: str
    """The pair's folder, or the file."""
    source: File
    target: File | None = None
    optional: bool = False
    """It was only come across in a folder, so it is no error if it holds nothing to check."""


@dataclass(frozen=True, slots=True)
class Selection:
    """Which functions to check."""

    only: tuple[str, ...] = ()
    source_name: str | None = None
    target_name: str | None = None

    def of(self, module: Module) -> list[Function]:
        return [function for function in module.definitions if not self.only or function.name in self.only]

    def pairs(self, source: Module, target: Module | None) -> list[tuple[Function, Function | None]]:
        """Each function of the source, with its counterpart if there is one."""
        before = self.of(source)
        after = {function.name: function for function in (target or source).definitions}
        src, tgt = self.source_name or "src", self.target_name or "tgt"
        if target is None:
            twins = ((f, after.get(tgt + f.name[len(src) :])) for f in before if f.name.startswith(src))
            return [(function, twin) for function, twin in twins if twin and twin is not function]
        if self.source_name or self.target_name:
            return [
                (f, after.get(self.target_name or f.name))
                for f in before
                if self.source_name in (None, f.name)
            ]
        if len(source.definitions) == len(after) == 1:
            return [(function, target.definitions[0]) for function in before]
        return [(function, after.get(function.name)) for function in before]


def find_cases(paths: Sequence[Path], transformed: bool) -> list[Case]:
    """The cases that `paths` stand for. If they are to be `transformed`, each file is a case by itself."""
    if sum(str(path) == "-" for path in paths) > 1:
        raise InputError("standard input can be read only once")
    if len(paths) == 2 and not transformed and not any(path.is_dir() for path in paths):
        return [_pair(*paths)]
    cases: list[Case] = []
    for path in paths:
        if path.is_dir():
            cases += _cases_below(path, transformed)
        else:
            file = File.at(path)
            cases.append(Case(file.name, file))
    return cases


def case_of(path: Path, transformed: bool = False) -> Case | None:
    """The case that begins at a file in a folder: none at a target, which belongs to its source's."""
    role = path.stem.rpartition(".")[2]
    if is_in_finding(path) and not (path.name == "src.ll" and (transformed or _twin(path, "tgt").exists())):
        return None  # the other files say the same again, and a crash leaves no target
    if path.suffix not in _SUFFIXES or (role == "tgt" and (transformed or _twin(path, "src").exists())):
        return None
    if role == "src" and not transformed:
        return _pair(path, _twin(path, "tgt"))
    return Case(str(path), File(str(path)), optional=True)


def is_in_finding(path: Path) -> bool:
    return path.with_name("finding.json").exists()


def _cases_below(folder: Path, transformed: bool) -> Iterator[Case]:
    for path in sorted(folder.rglob("*")):
        if not path.name.startswith(".") and path.is_file() and (case := case_of(path, transformed)):
            yield case


def _twin(path: Path, role: str) -> Path:
    return path.with_stem(path.stem[:-3] + role)


def _pair(source: Path, target: Path) -> Case:
    first = File.at(source)
    return Case(str(source.parent) if source.stem == "src" else first.name, first, File.at(target))


def one_function(module: Module, name: str | None = None) -> Function:
    """The function of that name, or the only one."""
    functions = Selection((name,) if name else ()).of(module)
    if not functions:
        raise InputError(f"no definition of @{name}" if name else "defines no function", module.file)
    if len(functions) > 1:
        names = ", ".join(function.name for function in functions[:8]) + ", ..." * (len(functions) > 8)
        raise InputError(f"defines several functions; choose one of {names}", module.file)
    return functions[0]
