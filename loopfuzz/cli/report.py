"""`loopfuzz report`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from loopfuzz.cli import options
from loopfuzz.cli.status import Status, finish


def report(
    folder: Annotated[
        Path,
        Argument(metavar="DIR", exists=True, file_okay=False, help="A campaign, which may still be running."),
    ] = Path("loopfuzz-out"),
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Where the page goes.  [default: DIR/report.html]")
    ] = None,
    junit: options.Junit = None,
) -> None:
    """Show a campaign as a table, and write it as one HTML page.

    Of a folder that holds several campaigns, such as loopfuzz-out, the latest is taken.
    """
    from loopfuzz.fuzz.campaign.summary import FILE, read_summary
    from loopfuzz.fuzz.report.junit import write_junit
    from loopfuzz.fuzz.report.page import write_page
    from loopfuzz.fuzz.report.tables import print_tables

    if not (folder / FILE).exists() and (below := list(folder.glob(f"*/{FILE}"))):
        folder = max(below, key=lambda path: path.stat().st_mtime).parent
    summary = read_summary(folder)
    html = html or folder / "report.html"
    write_page(summary, html)
    if junit:
        write_junit(summary, junit)
    print_tables(summary)
    print(f"written to {html}")
    finish([Status.FOUND if summary.failed else Status.OK])
