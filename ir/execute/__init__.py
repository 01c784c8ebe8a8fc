"""Concrete execution: inputs, the reference interpreter, the JIT engine and native code."""
