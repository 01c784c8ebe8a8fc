"""Steps that drop flags, attributes and metadata."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from loopfuzz.fuzz.shrink.draft import Draft, Edit, chunks
from loopfuzz.ir.instructions import Flag
from loopfuzz.ir.layout import data_layout
from loopfuzz.ir.module import Function

T = TypeVar("T")


def _without(mapping: Mapping[str, T], key: str) -> Mapping[str, T]:
    return {name: value for name, value in mapping.items() if name != key}


def _drop_flag(name: str, flag: Flag, draft: Draft) -> None:
    for instruction in draft.present([name]):
        instruction.flags -= {flag}


def _drop_metadata(name: str, kind: str, draft: Draft) -> None:
    for instruction in draft.present([name]):
        instruction.metadata = _without(instruction.metadata, kind)


def _drop_from_call(name: str, key: str, draft: Draft) -> None:
    for call in draft.present([name]):
        if site := call.site:
            call.site = replace(
                site,
                tail="" if key == site.tail else site.tail,
                attributes=_without(site.attributes, key),
                result_attributes=_without(site.result_attributes, key),
                argument_attributes=tuple(
                    _without(attributes, key) for attributes in site.argument_attributes
                ),
            )


def _drop_from_function(name: str, key: str, draft: Draft) -> None:
    if function := draft.function.module.functions.get(name):
        function.attributes = _without(function.attributes, key)
        function.result_attributes = _without(function.result_attributes, key)
        function.keywords = tuple(keyword for keyword in function.keywords if keyword != key)
        for argument in function.arguments if function is not draft.function else ():
            argument.attributes = _without(argument.attributes, key)


def _drop_from_argument(name: str, key: str, draft: Draft) -> None:
    if argument := draft.arguments.get(name):
        argument.attributes = _without(argument.attributes, key)


def _drop_triple(draft: Draft) -> None:
    draft.function.module.triple = ""


def _drop_layout(draft: Draft) -> None:
    draft.function.module.layout = data_layout("")


def _single_drops(function: Function) -> Iterator[Edit]:
    module = function.module
    yield from [_drop_triple] * bool(module.triple) + [_drop_layout] * bool(module.layout.text)
    for other in module.functions.values():
        keys = [*other.attributes, *other.result_attributes, *other.keywords]
        keys += [key for argument in other.arguments for key in argument.attributes if other is not function]
        yield from (partial(_drop_from_function, other.name, key) for key in dict.fromkeys(keys))
    for argument in function.arguments:
        yield from (partial(_drop_from_argument, argument.name, key) for key in argument.attributes)
    for i in function.instructions():
        yield from (partial(_drop_metadata, i.name, kind) for kind in i.metadata)
        yield from (partial(_drop_flag, i.name, flag) for flag in sorted(i.flags))
        if site := i.site:
            keys = [site.tail, *site.attributes, *site.result_attributes]
            keys += [key for attributes in site.argument_attributes for key in attributes]
            yield from (partial(_drop_from_call, i.name, key) for key in dict.fromkeys(keys) if key)


def drop_annotations(function: Function) -> Iterator[Edit]:
    def drop(edits: Sequence[Edit], draft: Draft) -> None:
        for edit in edits:
            edit(draft)

    return (partial(drop, edits) for edits in chunks(list(_single_drops(function))))
