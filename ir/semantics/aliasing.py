"""What `!tbaa`, `!alias.scope` and `!noalias` claim of an access.

Two accesses to one byte, at least one of them a write, are UB if their claims say that they never meet.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from loopfuzz.ir.errors import Unsupported
from loopfuzz.ir.instructions import Instruction
from loopfuzz.ir.metadata import Node
from loopfuzz.ir.values import ConstInt

KINDS = ("tbaa", "alias.scope", "noalias")


@dataclass(frozen=True, slots=True)
class TypeNode:
    """A type with its members by offset. A scalar's one member is its parent; the root has none."""

    name: str
    members: tuple[tuple[TypeNode, int], ...]

    def descend(self, offset: int) -> Iterator[tuple[TypeNode, int]]:
        """This type, then each that lies at `offset` within the last, down to the root."""
        type = self
        while True:
            yield type, offset
            inner = [member for member in type.members if member[1] <= offset]
            if not inner:
                return
            type, offset = inner[-1][0], offset - inner[-1][1]


@dataclass(frozen=True, slots=True)
class TypeTag:
    base: TypeNode
    access: TypeNode
    offset: int

    def excludes(self, other: TypeTag) -> bool:
        ancestors = [type for type, _ in other.access.descend(0)]
        common = next((type for type, _ in self.access.descend(0) if type in ancestors), None)
        if common is None:
            return False
        for outer, inner in (self, other), (other, self):
            if outer.base == outer.access == common:
                return False
            for type, offset in outer.base.descend(outer.offset):
                if type == inner.base:
                    return offset != inner.offset and outer.access != type and inner.access != inner.base
        return True


Scopes = frozenset[tuple[Node, Node]]
"""Pairs of a domain and a scope."""


@dataclass(frozen=True, slots=True)
class Claims:
    type: TypeTag | None
    scopes: Scopes
    apart_from: Scopes
    scopes_restart: bool
    """The function declares scopes, so a claim about them may hold for only a part of the run."""

    def types_exclude(self, other: Claims) -> bool:
        return bool(self.type and other.type and self.type.excludes(other.type))

    def scopes_exclude(self, other: Claims) -> bool:
        return _covers(self.apart_from, other.scopes) or _covers(other.apart_from, self.scopes)


def _covers(apart_from: Scopes, scopes: Scopes) -> bool:
    """Whether, in some domain, `apart_from` lists every one of `scopes`."""
    return bool({domain for domain, _ in scopes} - {domain for domain, _ in scopes - apart_from})


def claims_of(instruction: Instruction, scopes_restart: bool) -> Claims | None:
    tag, scopes, apart_from = map(instruction.metadata.get, KINDS)
    if not (tag or scopes or apart_from):
        return None
    return Claims(_type_tag(tag) if tag else None, _scopes(scopes), _scopes(apart_from), scopes_restart)


def _scopes(listing: Node | None) -> Scopes:
    found = set()
    for scope in listing.operands if listing else ():
        match scope:
            case Node([_, Node() as domain, *_]):
                found.add((domain, scope))
            case _:
                raise Unsupported("a malformed alias scope")
    return frozenset(found)


def _type_tag(tag: Node) -> TypeTag:
    match tag.operands:
        case [Node() as base, Node() as access, ConstInt(value=offset)] | [
            Node() as base,
            Node() as access,
            ConstInt(value=offset),
            ConstInt(value=0),
        ]:
            return TypeTag(_type_node(base), _type_node(access), offset)
        case [str(), *_]:
            return TypeTag(_type_node(tag), _type_node(tag), 0)
    raise Unsupported("this form of !tbaa tag")


def _type_node(node: Node, depth: int = 0) -> TypeNode:
    name, *rest = node.operands or [""]
    if not isinstance(name, str) or depth > 64:
        raise Unsupported("this form of !tbaa type")
    members = []
    for member, offset in zip(rest[::2], [*rest[1::2], None], strict=False):
        if isinstance(member, Node):
            members.append(
                (_type_node(member, depth + 1), offset.value if isinstance(offset, ConstInt) else 0)
            )
    return TypeNode(name, tuple(members))
