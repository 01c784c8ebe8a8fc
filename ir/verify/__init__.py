"""Whether a function is valid LLVM IR: its structure, its types, and the dominance of each use."""

from loopfuzz.ir.verify.function import Problem, require_valid, verify

__all__ = ["Problem", "require_valid", "verify"]
