"""Families of functions that differ in one attribute, flag or piece of metadata."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Family:
    """`template` has a `?` where the variant goes. The first variant claims nothing; each other claims more."""

    name: str
    template: str
    variants: tuple

    def text(self, variant):
        return self.template.replace("?", variant) + METADATA


METADATA = """
!0 = !{}
!1 = !{i4 0, i4 5}
!2 = !{i4 -2, i4 2, i4 4, i4 6}
!3 = !{i64 4}
"""

_RANGES = "noundef", "range(i4 0, 5)", "range(i4 -2, 2)", "noundef range(i4 0, 5)"
_POINTERS = (
    "noundef",
    "nonnull",
    "align 4",
    "noundef nonnull",
    "dereferenceable(4)",
    "dereferenceable_or_null(4)",
)
_CLASSES = "nofpclass(nan)", "nofpclass(inf zero)", "nofpclass(nsub pnorm)"
_STEPS = "", "inbounds", "nusw", "nuw", "nusw nuw", "inbounds nuw"

FAMILIES = [
    Family("integer parameter", "define i4 @f(i4 ? %x) {\n ret i4 %x\n}", ("", *_RANGES)),
    Family("integer result", "define ? i4 @f(i4 %x) {\n ret i4 %x\n}", ("", *_RANGES)),
    Family("pointer parameter", "define ptr @f(ptr ? %p) {\n ret ptr %p\n}", ("", *_POINTERS)),
    Family("pointer result", "define ? ptr @f(ptr %p) {\n ret ptr %p\n}", ("", *_POINTERS)),
    Family("float parameter", "define half @f(half ? %x) {\n ret half %x\n}", ("", *_CLASSES)),
    Family("returned", "define i4 @f(i4 ? %x, i4 %y) {\n ret i4 %y\n}", ("", "returned")),
    Family(
        "call argument",
        "declare void @g(i4)\ndefine void @f(i4 %x) {\n call void @g(i4 ? %x)\n ret void\n}",
        ("", *_RANGES),
    ),
    Family(
        "call result",
        "declare i4 @g()\ndefine i4 @f() {\n %r = call ? i4 @g()\n ret i4 %r\n}",
        ("", *_RANGES),
    ),
    Family(
        "integer load",
        "define i4 @f(ptr %p, i4 %x) {\n store i4 %x, ptr %p\n %r = load i4, ptr %p ?\n ret i4 %r\n}",
        ("", ", !noundef !0", ", !range !1", ", !range !2", ", !range !1, !noundef !0"),
    ),
    Family(
        "pointer load",
        "define ptr @f(ptr %p, ptr %q) {\n store ptr %q, ptr %p\n %r = load ptr, ptr %p ?\n ret ptr %r\n}",
        ("", ", !noundef !0", ", !nonnull !0", ", !align !3", ", !dereferenceable !3"),
    ),
    Family(
        "access alignment",
        "define i32 @f(ptr %p) {\n %r = load i32, ptr %p, align ?\n ret i32 %r\n}",
        ("1", "2", "4", "8"),
    ),
    Family(
        "getelementptr",
        "define ptr @f(ptr %p, i64 %i) {\n %r = getelementptr ? i32, ptr %p, i64 %i\n ret ptr %r\n}",
        _STEPS,
    ),
    Family(
        "getelementptr with two indices",
        "define ptr @f(ptr %p, i8 %i, i8 %j) {\n"
        " %r = getelementptr ? [2 x i16], ptr %p, i8 %i, i8 %j\n ret ptr %r\n}",
        _STEPS,
    ),
    Family(
        "parameter that is written",
        "define void @f(ptr ? %p) {\n store i8 1, ptr %p\n ret void\n}",
        ("", "readonly", "readnone"),
    ),
    Family(
        "parameter that is read",
        "define i8 @f(ptr ? %p) {\n %r = load i8, ptr %p\n ret i8 %r\n}",
        ("", "writeonly", "readnone"),
    ),
    Family(
        "memory effects",
        "@g = global i8 0\ndefine void @f(ptr %p) ? {\n %x = load i8, ptr @g\n store i8 %x, ptr %p\n ret void\n}",
        ("", "memory(none)", "memory(read)", "memory(argmem: readwrite)", "memory(readwrite, argmem: read)"),
    ),
    Family(
        "calls that may not come back",
        "declare void @g()\ndefine void @f() ? {\n call void @g()\n ret void\n}",
        ("", "noreturn", "willreturn", "nounwind"),
    ),
    Family(
        "fast-math flags",
        "define half @f(half %x, half %y) {\n %r = fadd ? half %x, %y\n ret half %r\n}",
        ("", "nnan", "ninf", "nnan ninf"),
    ),
]
