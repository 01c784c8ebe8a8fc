"""LLVM IR: its objects, text, analyses, meaning and execution."""
