"""Collects folders of `.ll` reproducers as tests. Nothing else of loopfuzz is loaded until there is one."""

from __future__ import annotations

from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("loopfuzz_reproducers", "folders whose .ll files and findings are tests", type="paths")
    parser.addini("loopfuzz_target", "what they are checked against, such as `--python my:pass`", type="args")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix not in (".ll", ".bc"):
        return None
    if not any(file_path.is_relative_to(folder) for folder in parent.config.getini("loopfuzz_reproducers")):
        return None
    from loopfuzz.pytest_items import collect

    return collect(file_path, parent)
