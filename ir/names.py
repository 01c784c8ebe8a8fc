"""How LLVM spells names and strings."""

import re

_PLAIN = re.compile(r"[-a-zA-Z$._][-a-zA-Z$._0-9]*|[0-9]+").fullmatch


def escape(data: bytes) -> str:
    """The inside of a string literal."""
    return "".join(chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:02X}" for b in data)


def spell(name: str) -> str:
    """A name as it follows its sigil, quoted if it has to be."""
    return name if _PLAIN(name) else f'"{escape(name.encode(errors="surrogateescape"))}"'
