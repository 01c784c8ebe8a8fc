"""Defaults from `[tool.loopfuzz]` in the nearest `pyproject.toml`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import typer

from loopfuzz.ir.errors import InputError

_TARGETS = ("builtin", "plant", "python", "llvm", "opt")
_PATHS = ("out", "corpus", "known", "junit", "html", "dump-smt")


def defaults_for(context: typer.Context) -> dict[str, dict[str, object]]:
    """The settings of the command about to run. Plain keys are `fuzz`'s; a table is the named command's."""
    here = Path.cwd()
    file = next(
        (file for folder in (here, *here.parents) if (file := folder / "pyproject.toml").is_file()), None
    )
    name = context.invoked_subcommand
    if not file or not name:
        return {}
    commands = context.command.commands  # type: ignore[attr-defined]
    table = _table(file)
    tables = {key: value for key, value in table.items() if isinstance(value, dict)}
    if unknown := tables.keys() - commands.keys():
        raise InputError(f"[tool.loopfuzz.{min(unknown)}] names no command", str(file))
    settings = tables.get(name, {})
    if name == "fuzz":
        settings = {key: table[key] for key in table.keys() - tables.keys()} | settings
    if any(word.partition("=")[0] == f"--{flag}" for word in context.obj[0] for flag in _TARGETS):
        settings = {key: value for key, value in settings.items() if key not in _TARGETS}
    return {name: dict(_default(commands[name], key, value, file) for key, value in settings.items())}


def _table(file: Path) -> dict[str, Any]:
    content = file.read_bytes()
    if b"tool.loopfuzz" not in content:
        return {}
    import tomllib

    try:
        return dict(tomllib.loads(content.decode("utf-8-sig")).get("tool", {}).get("loopfuzz", {}))
    except ValueError as error:
        raise InputError(str(error), str(file)) from None


def _default(command: Any, key: str, value: object, file: Path) -> tuple[str, object]:
    """One setting, as the name of the parameter and what the command line would have given it."""
    flag = "--" + key.replace("_", "-")
    option = next(
        (option for option in command.params if flag in (*option.opts, *option.secondary_opts)), None
    )
    if option is None:
        raise InputError(f"`{key}` in [tool.loopfuzz] is no option of `loopfuzz {command.name}`", str(file))
    if isinstance(value, bool) and option.is_flag:
        return option.name, value != (flag in option.secondary_opts)
    words = [str(item) for item in (value if isinstance(value, list) else [value])]
    if flag[2:] in _PATHS:
        words = [str(file.parent / word) for word in words]
    return option.name, words if option.multiple else ",".join(words)
