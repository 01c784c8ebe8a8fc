"""A differential fuzzer and equivalence checker for LLVM loop optimisations."""
