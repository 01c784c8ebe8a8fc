"""Defaults from `[tool.loopfuzz]` in the nearest `pyproject.toml`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from loopfuzz.ir.errors import InputError


def defaults_for(context: click.Context) -> dict[str, object]:
    """The settings of the command about to run. Plain keys are `fuzz`'s; a table is the named command's."""
    here, command, group = Path.cwd(), context.command, context.find_root().command
    file = next(filter(Path.is_file, (folder / "pyproject.toml" for folder in (here, *here.parents))), None)
    if not file:
        return {}
    table = _table(file)
    tables = {key: value for key, value in table.items() if isinstance(value, dict)}
    if isinstance(group, click.Group) and (unknown := tables.keys() - group.commands.keys()):
        raise InputError(f"[tool.loopfuzz.{min(unknown)}] names no command", str(file))
    plain = {key: value for key, value in table.items() if key not in tables and command.name == "fuzz"}
    settings = plain | tables.get(command.name or "", {})
    return dict(_default(context, key, value, file) for key, value in settings.items())


def _table(file: Path) -> dict[str, Any]:
    content = file.read_bytes()
    if b"tool.loopfuzz" not in content:  # somebody else's broken file is none of our business
        return {}
    import tomllib

    try:
        return dict(tomllib.loads(content.decode("utf-8-sig")).get("tool", {}).get("loopfuzz", {}))
    except ValueError as error:
        raise InputError(str(error), str(file)) from None


def _default(context: click.Context, key: str, value: object, file: Path) -> tuple[str, object]:
    """One setting, as the name of the parameter and what the command line would have given it."""
    flag, command = "--" + key.replace("_", "-"), context.command
    option = next(
        (option for option in command.params if flag in (*option.opts, *option.secondary_opts)), None
    )
    if not (option and option.name):
        raise InputError(f"`{key}` in [tool.loopfuzz] is no option of `loopfuzz {command.name}`", str(file))
    if isinstance(value, bool) and option.type is click.BOOL:
        return option.name, value != (flag in option.secondary_opts)
    words = [str(item) for item in (value if isinstance(value, list) else [value])]
    if isinstance(option.type, click.Path):
        words = [str(file.parent / word) for word in words]
    return option.name, words if option.multiple else ",".join(words)
