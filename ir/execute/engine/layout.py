"""Where the engine keeps its state. `runtime.ll` gets these names; offsets count 64-bit words."""

from enum import IntEnum

SPACE = 1 << 28
"""Addresses run up to this. Memory is four such spaces: the source's data and shadow, then the target's."""
ARENA = SPACE + 1088  # skewed, so that the four do not fall on the same cache sets
FIRST_LOCAL = SPACE - (1 << 25)

# A frame is three arrays, each with an entry a slot: the low 64 bits, whether it is poison, the high 64 bits.
FRAME_SLOTS = (1 << 18) + 72
POISON, HIGH = FRAME_SLOTS, 2 * FRAME_SLOTS
MAX_BITS = 128

# The machine starts with these words.
STOPPED_AT, FUEL, DEFAULT_CHOICE, REFUSAL, WIDENABLE_CHOICES, OBJECT_COUNT, MEMORY = range(7)

# An object. `USED` is the part that the run has needed to exist, and `READY` the part that has its contents.
START, END, USED_LOW, USED_HIGH, WRITABLE, WRITTEN, READY_LOW, READY_HIGH, DATA, SHADOW, PHASE = range(11)
OBJECT_WORDS = 11
OBJECTS = 8

# A tag. For each mode it has a window known to allow that mode: its start, and its length plus one.
MODES = "inside", "read", "write", "exist"
OBJECT, PERMITTED = 8, 9
"""The object's number plus one; a bit for each mode, then one that says the tag is local."""
TAG_WORDS = 10
TAGS = OBJECTS + 256 * OBJECT_WORDS
MACHINE_WORDS = TAGS + 256 * TAG_WORDS


class Status(IntEnum):
    RETURN = 0
    UB = 1
    DOUBT = 2
    FUEL = 3
    ASSISTED = 4
    """The step is one that Python does."""
