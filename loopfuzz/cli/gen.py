"""`loopfuzz gen`"""

from pathlib import Path
from typing import Annotated

from typer import Option


def gen(
    seed: Annotated[
        int | None, Option(min=0, metavar="S", help="The first program's seed.  [default: random]")
    ] = None,
    count: Annotated[int, Option(min=0, metavar="N", help="How many programs.")] = 1,
    profile: Annotated[str, Option(metavar="P", help="A pass of ours by name, mixed, or llvm.")] = "mixed",
    release: Annotated[int, Option(min=15, metavar="N", help="The LLVM release that must read them.")] = 22,
    out: Annotated[Path | None, Option(metavar="DIR", help="Write one program a file here.")] = None,
) -> None:
    """Print generated programs, or write one a file."""
    from random import randrange

    from loopfuzz.fuzz.campaign.seeds import program_seed, require_profile
    from loopfuzz.fuzz.generate import generate
    from loopfuzz.ir.text.printer import print_module

    require_profile(profile)
    first = randrange(1_000_000) if seed is None else seed
    seeds = [program_seed(first, index) for index in range(count)]

    def origin(seed: int) -> str:
        return f"; loopfuzz gen --profile {profile} --seed {seed}" + f" --release {release}" * (release != 22)

    if out:
        out.mkdir(parents=True, exist_ok=True)
        for each in seeds:
            text = print_module(generate(each, profile, release).module, release)
            (out / f"{profile}-{each}.ll").write_text(f"{origin(each)}\n{text}", encoding="utf-8")
    else:
        for each in seeds:
            print(origin(each), print_module(generate(each, profile, release).module, release), sep="\n")
