"""Each object's answer and how sure it is."""

from typing import Any

import numpy as np

from intan.arrays import Floats, Ints
from intan.i18n import _
from intan.messages import N_
from intan.results.panels import HATCHED, Chart, Choice, Grid, Heading, Panel, colour
from intan_app.work.experiments import drawing
from intan_app.work.runs.context import RunContext, RunTab

PAGE_ROWS = 200
MOST_PAGES = 100
EDGES = np.linspace(0, 1, 21)
Series = tuple[str, Floats, dict[str, Any]]  # A name, confidences, and how their bars look.


def _answers(context: RunContext) -> list[Panel]:
    predicted = context.arrays["predicted"]
    answer, sure, truth = predicted[0], context.arrays["reliability"][0], context.truth
    tested = np.flatnonzero(answer >= 0)
    right = answer == truth
    orders = {
        "mistakes": (_("Surest mistakes first"), np.where(right, sure, -sure)),
        "unsure": (_("Least sure first"), sure),
    }
    choices, rows = _page(context, tested, orders)
    series: list[Series] = [
        (_("Right"), sure[tested][right[tested]], {"color": colour(0)}),
        (_("Wrong"), sure[tested][~right[tested]], {"color": colour(4), "pattern": HATCHED}),
    ]
    meaning = _("The estimated chance that the answer is right.")
    grid = Grid(
        title=_("Answers"),
        caption=_(
            "Each was given while the object was held out of training, in the first repeat. A sure mistake "
            "that comes every time may be a wrong label."
        ),
        headings=[
            Heading(text=_("Object")),
            Heading(text=_("Class")),
            Heading(text=_("Answer")),
            Heading(text=_("Reliability"), help=meaning, numeric=True, places=2),
            Heading(
                text=_("Times right, of {repeats}", repeats=len(predicted)),
                help=_("Over all repeats of the validation."),
                numeric=True,
            ),
        ],
        rows=[
            [
                cell,
                context.label_cell(int(truth[row])),
                context.label_cell(int(answer[row])).model_copy(
                    update={"tone": None if right[row] else "bad"}
                ),
                float(sure[row]),
                int((predicted[:, row] == truth[row]).sum()),
            ]
            for cell, row in zip(context.object_cells(rows, tested=True), rows, strict=True)
        ],
    )
    return [_histogram(series, _("Reliability"), meaning), *choices, grid]


def _memberships(context: RunContext) -> list[Panel]:
    sure = context.arrays["confidence"]
    choices, rows = _page(context, np.arange(len(sure)), {"unsure": (_("Least sure first"), sure)})
    meaning = _("How clearly an object belongs to its cluster rather than the next, from 0 to 1.")
    grid = Grid(
        title=_("Objects"),
        headings=[
            Heading(text=_("Object")),
            Heading(text=_("Cluster")),
            Heading(text=_("Confidence"), help=meaning, numeric=True, places=2),
        ],
        rows=[
            [
                cell,
                context.label_cell(int(context.labels[row])),
                None if np.isnan(sure[row]) else float(sure[row]),
            ]
            for cell, row in zip(context.object_cells(rows), rows, strict=True)
        ],
    )
    return [
        _histogram([(_("Objects"), sure, {"color": colour(0)})], _("Confidence"), meaning),
        *choices,
        grid,
    ]


def _page(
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


def _histogram(series: list[Series], title: str, caption: str) -> Chart:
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


TAB = RunTab(
    "objects",
    N_("Objects"),
    70,
    lambda context: context.run.experiment.task in ("classification", "clustering"),
    lambda context: _memberships(context) if context.clusters else _answers(context),
)
