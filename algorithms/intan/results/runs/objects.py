"""What every list of a run's objects has: menus of order and page, and a histogram of how sure it was."""

from typing import Any

import numpy as np

from intan.arrays import Floats, Ints
from intan.i18n import _
from intan.results import drawing
from intan.results.panels import Chart, Choice
from intan.results.run_context import RunContext

PAGE_ROWS = 200
MOST_PAGES = 100
EDGES = np.linspace(0, 1, 21)
Series = tuple[str, Floats, dict[str, Any]]  # A name, confidences, and how their bars look.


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
