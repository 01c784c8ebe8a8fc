"""The command line. A command imports what it needs when it runs, so that `--help` is quick."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from loopfuzz.cli import check, fuzz, gen, opt, reduce, replay, report, run
from loopfuzz.cli.status import Status, complain
from loopfuzz.ir.errors import InputError, Unsupported


def _print_version(context: click.Context, option: click.Parameter, wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        import z3
        from llvmlite.binding import llvm_version_info

        llvm = ".".join(map(str, llvm_version_info))
        print(f"loopfuzz {version('loopfuzz')} (LLVM {llvm}, Z3 {z3.get_version_string()})")
        context.exit()


def _print_completion(context: click.Context, option: click.Parameter, shell: str | None) -> None:
    if shell:
        from click.shell_completion import shell_complete

        context.exit(shell_complete(app, {}, "loopfuzz", "_LOOPFUZZ_COMPLETE", f"{shell}_source"))


@click.group(
    commands=[fuzz.fuzz, check.check, reduce.reduce, replay.replay, opt.opt, gen.gen, run.run, report.report],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog="Exit status: 0 nothing wrong found; 1 something refuted or found; 2 bad usage or input; 3 no answer.",
)
@click.option("--version", is_flag=True, callback=_print_version, help="Show ours, LLVM's and Z3's.")
@click.option(
    "--completion",
    type=click.Choice(["bash", "zsh", "fish"]),
    callback=_print_completion,
    help="Print the script that sets up completion in a shell.",
)
def app(version: None, completion: None) -> None:
    """A differential fuzzer and equivalence checker for LLVM loop optimisations."""


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run one command. Every error becomes a message and an exit status here."""
    gc.set_threshold(20_000)  # importing and building IR make many objects, and little garbage
    try:
        status = app.main(arguments, "loopfuzz", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        status = Status.BAD_INPUT
    except click.Abort:
        status = complain("interrupted", Status.NO_ANSWER)
    except InputError as error:
        status = complain(error, Status.BAD_INPUT)
    except Unsupported as error:
        status = complain(f"unsupported: {error}", Status.NO_ANSWER)
    except OSError as error:
        status = complain(
            InputError(error.strerror or str(error), str(error.filename or "")), Status.BAD_INPUT
        )
    except Exception as error:
        # Python's own status for this would be 1, which says that the compiler is wrong.
        if os.environ.get("LOOPFUZZ_TRACEBACK"):
            sys.excepthook(type(error), error, error.__traceback__)
        advice = "this is a fault in loopfuzz; LOOPFUZZ_TRACEBACK=1 shows where"
        status = complain(f"{type(error).__name__}: {error} ({advice})", Status.NO_ANSWER)
    sys.exit(status)
