"""Limits on input, all well above real use."""

MAX_BYTES = 64 << 20
"""Of one file. More is an input error."""
MAX_NESTING = 64
"""Of types, constants and metadata written inside one another. More is an input error."""
MAX_LANES = 4096
"""Of a vector. A function that uses more is unsupported."""
MAX_BITS = 8192
"""Of an integer. A function that uses more is unsupported."""
