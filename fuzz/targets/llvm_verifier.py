"""The verifier of the LLVM inside llvmlite, as a second opinion beside ours."""

from __future__ import annotations

from collections.abc import Sequence

from loopfuzz.fuzz.targets.batch import pack
from loopfuzz.ir.errors import Unsupported
from loopfuzz.ir.module import Function
from loopfuzz.ir.text.dialect import LATEST


def llvm_complaint(functions: Sequence[Function]) -> str:
    """What LLVM's parser and verifier say against these functions, each alone in its module; "" if nothing.

    Give it only what our verifier finds well typed: LLVM's parser may abort as it rejects a type error.
    """
    import llvmlite.binding as llvm

    try:
        text = pack(functions, LATEST)
        if text is None:
            return "the functions cannot share a module"
        # Without debug information, which we never print, a broken module is an exception and no abort.
        with (
            llvm.create_context() as context,
            llvm.parse_assembly(text.encode(errors="replace").decode(), context) as module,
        ):
            module.verify()
    except (RuntimeError, Unsupported) as error:
        return str(error).removeprefix("LLVM IR parsing error\n")
    return ""
