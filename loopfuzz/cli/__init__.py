"""The command line. A command imports what it needs when it runs, so that `--help` is quick."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from loopfuzz.cli import check, fuzz, gen, opt, reduce, replay, report, run
from loopfuzz.cli.settings import defaults_for
from loopfuzz.cli.status import Status, complain
from loopfuzz.ir.errors import InputError, Unsupported

app = typer.Typer(
    name="loopfuzz",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog="Exit status: 0 nothing wrong found; 1 something refuted or found; 2 bad usage or input; 3 no answer.",
)
for command in (fuzz.fuzz, check.check, reduce.reduce, replay.replay, opt.opt, gen.gen, report.report):
    app.command()(command)
app.command(context_settings={"ignore_unknown_options": True})(run.run)  # -1 is an argument


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        import z3
        from llvmlite.binding import llvm_version_info

        llvm = ".".join(map(str, llvm_version_info))
        print(f"loopfuzz {version('loopfuzz')} (LLVM {llvm}, Z3 {z3.get_version_string()})")
        raise typer.Exit


@app.callback()
def _start(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the versions and exit."),
    ] = False,
) -> None:
    """A differential fuzzer and equivalence checker for LLVM loop optimisations."""
    context.default_map = defaults_for(context)


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run one command. Every error becomes a message and an exit status here."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    split = words.index("--") if "--" in words else len(words)
    try:
        app(words[:split], prog_name="loopfuzz", obj=(words[:split], words[split + 1 :]))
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
