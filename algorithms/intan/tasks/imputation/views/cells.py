"""One run's filled and suspect cells as panels, for the Experiment and Run pages."""

from intan.i18n import _, ngettext
from intan.results.exports import download_links
from intan.results.panels import Cell, Grid, Heading, Note, Panel
from intan.tables.export import fits_excel
from intan.tasks.imputation.task import SUSPECT_FROM
from intan.tasks.imputation.views.exports import filled_width, suspect_headings
from intan.tasks.imputation.views.filling import Filling, Guess

MOST_SHOWN = 100


def filled_panels(filling: Filling) -> list[Panel]:
    context, count = filling.context, len(filling.filled)
    if not count:
        return [Note(text=_("The table's features have no gaps that could be filled."))]
    cells, excel = filling.filled[:MOST_SHOWN], fits_excel(context.profile.rows, filled_width(filling))
    trust = _(
        "Of the hidden cells, {share:%} lay within twice their expected error.",
        share=float(filling.arrays["covered"][0]),
    )
    grid = Grid(
        title=ngettext("{count} filled cell", "{count} filled cells", count),
        caption=f"{trust} {_only_the_first(count)}".strip(),
        headings=[
            Heading(text=_("Object")),
            Heading(text=_("Column")),
            Heading(text=_("Filled with"), numeric=True),
            Heading(text=_("Expected error"), help=_("A typical miss, in the column's units."), numeric=True),
        ],
        rows=[
            [name, guess.column.name, guess.value, _error_cell(guess)]
            for name, guess in zip(context.table.row_ids(cells.rows), filling.guesses(cells), strict=True)
        ],
    )
    return [*download_links(context, "filled", _("Filled table"), excel=excel, run_id=filling.run.id), grid]


def suspect_panels(filling: Filling) -> list[Panel]:
    if not (count := len(filling.suspects)):
        none = _(
            "No cell that was checked lies {limit} or more expected errors from its prediction.",
            limit=SUSPECT_FROM,
        )
        return [Note(text=none)]
    advice = _(
        "Each was hidden, predicted from the rest, and lies {limit} or more expected errors away. "
        "Check the whole row against its source: it may hold a slip, or be a rare but true case. "
        "Nothing is changed in the table.",
        limit=SUSPECT_FROM,
    )
    *names, apart = suspect_headings()
    grid = Grid(
        title=ngettext("{count} known cell looks wrong", "{count} known cells look wrong", count),
        caption=f"{advice} {_only_the_first(count)}".strip(),
        headings=[
            *(Heading(text=text, numeric=at > 1) for at, text in enumerate(names)),
            Heading(text=apart, numeric=True, places=1),
        ],
        rows=[
            [name, guess.column.name, known, guess.value, _error_cell(guess), ratio]
            for name, guess, known, ratio in filling.suspect_rows(MOST_SHOWN)
        ],
    )
    what, run_id = _("Suspect cells"), filling.run.id
    return [*download_links(filling.context, "suspect-cells", what, excel=True, run_id=run_id), grid]


def _only_the_first(count: int) -> str:
    if count <= MOST_SHOWN:
        return ""
    return _("The first {limit} are shown; the download has all.", limit=MOST_SHOWN)


def _error_cell(guess: Guess) -> Cell:
    if guess.column.type == "categorical":
        return Cell(value=_("{share:%} wrong", share=guess.error))
    return Cell(value=guess.error)
