"""The two ways in which input can be turned away."""


class InputError(Exception):
    """The user's input is wrong. Prints as `file:line: cause`."""

    def __init__(self, cause: str, file: str = "", line: int = 0) -> None:
        super().__init__(cause, file, line)
        self.cause = cause
        self.file = file
        self.line = line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part)
        return f"{place}: {self.cause}" if place else self.cause


class Unsupported(Exception):
    """The input is valid LLVM IR, but uses a construct that we do not model."""

    def __init__(self, construct: str, line: int = 0) -> None:
        super().__init__(construct, line)
        self.construct = construct
        self.line = line

    def __str__(self) -> str:
        return f"{self.construct} (line {self.line})" if self.line else self.construct
