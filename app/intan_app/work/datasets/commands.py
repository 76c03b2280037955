from typing import Annotated

import typer

from intan.tables.schema import TableView, describe
from intan_app.core.terminal import print_json, printable
from intan_app.work.datasets.file_options import TableSource, takes_a_table

commands = typer.Typer()

MOST_COLUMNS_LISTED = 40
MOST_CLASSES_LISTED = 20


@commands.command("inspect")
@takes_a_table
def inspect_file(
    source: TableSource, as_json: Annotated[bool, typer.Option("--json", help="Print only JSON.")] = False
) -> None:
    """Show how FILE is read: its columns, classes, guesses and notices. Nothing is stored."""
    table = source.read()
    view = describe(table.profile, table.columns)
    if as_json:
        print_json(view)
    else:
        _print_table(source.path.name, view)


def _print_table(name: str, view: TableView) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    console = Console(markup=False, highlight=False, emoji=False)
    console.print(f"{printable(name)}: {view.rows:,} rows × {len(view.columns):,} columns", style="bold")
    settings = view.options.model_dump(exclude_none=True).items()
    told = (f"{key.replace('_', ' ')} {value!r}" for key, value in settings if value != [])
    console.print(f"Read as {view.format}: {', '.join(told)}", style="dim")
    if view.classes:
        sizes = [f"{label} {size:,}" for label, size in list(view.classes.items())[:MOST_CLASSES_LISTED]]
        more = " …" if len(view.classes) > MOST_CLASSES_LISTED else ""
        console.print(printable(f"Classes in {view.target}: {', '.join(sizes)}{more}"))
    listing = Table("Column", "Type", "Role", Column("Gaps", justify="right"), box=box.SIMPLE_HEAD)
    for at, column in enumerate(view.columns):
        if at < MOST_COLUMNS_LISTED or column.role not in ("feature", "ignored"):
            listing.add_row(printable(column.name), column.type, column.role, f"{column.missing:,}")
    if left := len(view.columns) - listing.row_count:
        listing.add_row(f"and {left:,} more", style="dim")
    console.print(listing)
    for notice in view.notices:
        console.print(f"• {printable(notice.text)}")
