"""The JIT engine: runs steps natively with poison tracked, to screen many inputs quickly.

Each formula is compiled once, to a handler that does its step and jumps to the next. A program is then only an
array of handlers and slot numbers, so it costs no code generation. The engine never refutes anything: what it
suspects goes to the reference interpreter.
"""
