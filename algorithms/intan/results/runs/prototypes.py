"""A run's objects and prototypes, on the map and in lists."""

from typing import Any

import numpy as np

from intan.arrays import Floats, Ints
from intan.i18n import _
from intan.methods.explanations import Prototypes
from intan.methods.maps import Map
from intan.results import drawing
from intan.results.maps import map_chart, thinning
from intan.results.panels import Cell, Chart, Choice, Grid, Heading, Panel
from intan.results.run_context import RunContext

PAGE_ROWS = 200
MOST_PAGES = 100
EDGES = np.linspace(0, 1, 21)
Series = tuple[str, Floats, dict[str, Any]]  # A name, confidences, and how their bars look.
MOST_LISTED = 200
MOST_NAMED = 10
MOST_NAMED_FOR_ONE = 2000
MOST_TIES_DRAWN = 400


def page_of(
    context: RunContext, rows: Ints, orders: dict[str, tuple[str, Floats]]
) -> tuple[list[Choice], list[int]]:
    """The menus of order and page, and the rows that they come to. An order is a title and sorting keys."""
    titles = {key: title for key, (title, _keys) in orders.items()} | {"table": _("As in the table")}
    order = context.comparison.choose("order", _("Order"), titles)
    if order.value in orders:
        rows = rows[np.argsort(orders[order.value][1][rows], kind="stable")]
    starts = range(0, len(rows), PAGE_ROWS)[:MOST_PAGES]
    spans = {
        str(start): _(
            "{first}–{last} of {total}",
            first=start + 1,
            last=min(start + PAGE_ROWS, len(rows)),
            total=len(rows),
        )
        for start in starts
    }
    page = context.comparison.choose("from", _("Objects"), spans)
    return [order, page] if len(spans) > 1 else [order], rows[int(page.value) :][:PAGE_ROWS].tolist()


def histogram(series: list[Series], title: str, caption: str) -> Chart:
    middles = ((EDGES[1:] + EDGES[:-1]) / 2).round(3).tolist()
    bars = [
        {
            "type": "bar",
            "name": name,
            "x": middles,
            "y": np.histogram(values, EDGES)[0].tolist(),
            "marker": look,
        }
        for name, values, look in series
    ]
    layout = {
        "barmode": "stack",
        "bargap": 0.05,
        "xaxis": drawing.axis(title, range=[0, 1]),
        "yaxis": drawing.axis(_("Objects")),
    }
    return Chart(title=title, caption=caption, data=bars, layout=layout, height=260)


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
        headings=[
            Heading(text=_("Stolp")),
            Heading(text=_(context.label_heading)),
            Heading(text=_("Protects"), help=_("How many other objects it stands for."), numeric=True),
            Heading(text=_("Objects")),
        ],
        rows=[
            [cell, context.label_cell(stolps.labels[at]), len(rows), members(rows)]
            for cell, (at, rows) in zip(cells, protected.items(), strict=True)
        ],
    )
