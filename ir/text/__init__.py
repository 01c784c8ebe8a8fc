"""LLVM's textual IR: `parser` reads what releases 15 to 22 print, and `printer` writes each one's dialect."""
