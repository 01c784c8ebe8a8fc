"""The meaning of LLVM IR, written once, as a lowering to scalar steps."""
