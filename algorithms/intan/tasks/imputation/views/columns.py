"""How well each method restores each column."""

from collections.abc import Sequence

import numpy as np

from intan.i18n import _
from intan.results import drawing
from intan.results.context import Context
from intan.results.panels import Cell, Chart, Grid, Note, Panel, header, marker, numeric
from intan.tables.schema import Column
from intan.tasks.imputation.views.cells import Filling

MOST_COLUMNS = 40


def column_panels(context: Context) -> list[Panel]:
    finished = context.finished
    fillings = [Filling(context, run) for run in finished[: drawing.MOST_LINES]]
    errors = np.array([filling.arrays["column_errors"] for filling in fillings])
    columns = [context.table.columns[at] for at in fillings[0].positions]
    scored = np.flatnonzero(~np.isnan(errors[0])).tolist()
    kept = sorted(scored, key=lambda at: (-columns[at].missing, errors[0, at]))[:MOST_COLUMNS]
    named, errors = [columns[at] for at in kept], errors[:, kept]
    panels: list[Panel] = [*drawing.only_the_best(len(finished))]
    if len(scored) > len(kept):
        text = _(
            "Columns shown, those with the most gaps: {shown} of {total}.", shown=len(kept), total=len(scored)
        )
        panels.append(Note(text=text))
    return [*panels, _chart(fillings, named, errors.tolist()), _grid(fillings, named, errors.T.tolist())]


def _chart(fillings: Sequence[Filling], columns: Sequence[Column], by_run: list[list[float]]) -> Chart:
    context = fillings[0].context
    traces = [
        {
            "x": errors,
            "y": list(range(len(columns))),
            "mode": "markers",
            "name": drawing.shortened(context.label(filling.run.id)),
            "marker": marker(filling.run.position) | {"color": context.colour(filling.run.id), "size": 9},
            "text": [context.label(filling.run.id)] * len(columns),
            "hovertemplate": "%{text}: %{x:.3f}<extra></extra>",
        }
        for filling, errors in zip(fillings, by_run, strict=True)
    ]
    layout = {
        "showlegend": True,
        "xaxis": drawing.axis(_("Error (RMSE)"), rangemode="tozero"),
        "yaxis": drawing.named_rows([column.name for column in columns]),
        "shapes": [drawing.upright_guide(1)],
    }
    return Chart(
        title=_("Error in each column"),
        caption=_(
            "In standard deviations. Near the dotted line, the other columns say nothing about this one."
        ),
        data=traces,
        layout=layout,
        height=160 + 24 * len(columns),
    )


def _grid(fillings: Sequence[Filling], columns: Sequence[Column], by_column: list[list[float]]) -> Grid:
    labels = [filling.context.label(filling.run.id) for filling in fillings]
    return Grid(
        title=_("The same in numbers"),
        caption=_("The lowest error of each column is marked. Small differences are often luck."),
        headings=header(_("Column"), numeric(_("Gaps")), *(numeric(label, 3) for label in labels)),
        rows=[
            [
                column.name,
                column.missing,
                *(Cell(value=error, tone="good" if error == min(errors) else None) for error in errors),
            ]
            for column, errors in zip(columns, by_column, strict=True)
        ],
    )
