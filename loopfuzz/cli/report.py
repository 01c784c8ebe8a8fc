"""`loopfuzz report`"""

from __future__ import annotations

from pathlib import Path

from click import argument, command, option

from loopfuzz.cli import options


@command(cls=options.Command)
@argument("folder", type=options.EXISTING, default="loopfuzz-out", metavar="[DIR]")
@option("--html", type=options.PATH, metavar="FILE", help="Where the page goes; by default DIR/report.html.")
@options.junit
def report(folder: Path, html: Path | None, junit: Path | None) -> None:
    """Show a campaign as a table, and write it as one HTML page.

    It may still be running. Of a folder that holds several campaigns, such as loopfuzz-out, the latest is taken.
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
