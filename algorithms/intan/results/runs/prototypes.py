"""A run's prototypes and the objects that they stand for, on the map and in a list."""

from typing import Any

import numpy as np

from intan.arrays import Ints
from intan.i18n import _
from intan.methods.explanations import Prototypes
from intan.methods.maps import Map
from intan.results.maps import map_chart, thinning
from intan.results.panels import Cell, Chart, Grid, Panel, header, numeric
from intan.results.run_context import RunContext

MOST_LISTED = 200
MOST_NAMED = 10
MOST_NAMED_FOR_ONE = 2000
MOST_TIES_DRAWN = 400


def build(context: RunContext) -> list[Panel]:
    stolps = context.explained(Prototypes)[0]
    protector = np.array(stolps.protector, dtype=np.intp)
    others = np.setdiff1d(np.flatnonzero(protector >= 0), stolps.rows)
    counts = np.bincount(protector[others], minlength=len(stolps.rows))
    listed = np.argsort(-counts, kind="stable")[:MOST_LISTED].tolist()
    ids = context.ids([stolps.rows[at] for at in listed])
    options = {"": _("All")} | {str(at): name for at, name in zip(listed, ids, strict=True)}
    choice = context.comparison.choose("stolp", _("Stolp"), options)
    if choice.value:
        listed = [int(choice.value)]
    protected = {at: others[protector[others] == at] for at in listed}
    shown = context.map or stolps.map
    charts = [_map(context, shown, stolps, protected)] if shown else []
    return [choice, *charts, _grid(context, stolps, protected, whole=bool(choice.value))]


def _map(context: RunContext, shown: Map, stolps: Prototypes, protected: dict[int, Ints]) -> Chart:
    labels = context.labels[shown.rows].tolist()
    caption = _("A stolp is a typical object that stands for those around it, which it is said to protect.")
    chart = map_chart(
        shown,
        context.table,
        title=_("Stolps on the map"),
        labels=labels,
        names={label: context.label_name(label) for label in set(labels)},
        colours=context.palette,
        marked=stolps.rows if len(protected) > 1 else [stolps.rows[at] for at in protected],
        marked_name=_("Stolp"),
        caption=f"{caption} {thinning(shown)}",
    )
    places = dict(zip(shown.rows, zip(shown.x, shown.y, strict=True), strict=True))
    ties = [
        (places[stolps.rows[at]], places[row])
        for at, rows in protected.items()
        if stolps.rows[at] in places
        for row in np.intersect1d(rows, shown.rows).tolist()
    ]
    if len(ties) <= MOST_TIES_DRAWN or len(protected) == 1:
        chart.data.insert(0, _lines(ties))
    return chart


def _lines(ties: list[tuple[tuple[float, float], tuple[float, float]]]) -> dict[str, Any]:
    x, y = ([value for start, end in ties for value in (start[axis], end[axis], None)] for axis in (0, 1))
    look = {"line": {"color": "var(--edge)", "width": 0.7}, "opacity": 0.5}
    return {"x": x, "y": y, "mode": "lines", "hoverinfo": "skip", "showlegend": False, **look}


def _grid(context: RunContext, stolps: Prototypes, protected: dict[int, Ints], *, whole: bool) -> Grid:
    def members(rows: Ints) -> Cell:
        named = rows[: MOST_NAMED_FOR_ONE if whole else MOST_NAMED]
        more = _("and {count} more", count=len(rows) - len(named)) if len(named) < len(rows) else ""
        return Cell(value=", ".join(context.ids(named)), note=more)

    cells = context.comparison.object_cells([stolps.rows[at] for at in protected])
    return Grid(
        title=_("Stolps"),
        caption=_(
            "Listed: {shown} of {total}, found on all rows. One that protects nothing else may be an outlier "
            "or have a wrong label.",
            shown=len(protected),
            total=len(stolps.rows),
        ),
        headings=header(
            _("Stolp"),
            _(context.label_heading),
            numeric(_("Protects"), help=_("How many other objects it stands for.")),
            _("Objects"),
        ),
        rows=[
            [cell, context.label_cell(stolps.labels[at]), len(rows), members(rows)]
            for cell, (at, rows) in zip(cells, protected.items(), strict=True)
        ],
    )
