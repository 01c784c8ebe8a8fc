"""`loopfuzz gen`"""

from __future__ import annotations

from pathlib import Path

from click import IntRange, command, option

from loopfuzz.cli.options import FOLDER, NATURAL, Command


@command(cls=Command)
@option("--seed", type=NATURAL, metavar="S", help="The first program's; by default a random one.")
@option("--count", type=NATURAL, default=1, metavar="N", help="How many programs.")
@option(
    "--profile", default="mixed", metavar="P", help="A pass of ours by name, mixed (the default), or llvm."
)
@option("--release", type=IntRange(15), default=22, metavar="N", help="The LLVM that must read them (22).")
@option("--out", type=FOLDER, metavar="DIR", help="Write one program a file here.")
def gen(seed: int | None, count: int, profile: str, release: int, out: Path | None) -> None:
    """Print generated programs as one module, or write one a file."""
    from random import randrange

    from loopfuzz.fuzz.campaign.seeds import program_seed, require_profile
    from loopfuzz.fuzz.generate import generate
    from loopfuzz.fuzz.targets.batch import pack

    require_profile(profile)
    first = randrange(1_000_000) if seed is None else seed

    def module(seed: int, count: int) -> str:
        programs = [generate(program_seed(seed, index), profile, release) for index in range(count)]
        flags = f" --count {count}" * (count != 1) + f" --release {release}" * (release != 22)
        return f"; loopfuzz gen --profile {profile} --seed {seed}{flags}\n{pack(programs, release)}"

    if out:
        out.mkdir(parents=True, exist_ok=True)
        for each in (program_seed(first, index) for index in range(count)):
            (out / f"{profile}-{each}.ll").write_text(module(each, 1), encoding="utf-8")
    elif count:
        print(module(first, count), end="")
