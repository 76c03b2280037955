"""A stream's centres and loss as panels, from what its latest steps stored."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sqlalchemy.orm import Session, undefer

from intan.i18n import _
from intan.results import drawing
from intan.results.panels import NEUTRAL, Cell, Chart, Choice, Grid, Heading, Option, Panel, colour, marker
from intan.tasks.clustering.views.common import cluster_name
from intan_app.work.streams import service
from intan_app.work.streams.models import Step, Stream
from intan_app.work.streams.rows import unpacked

MOST_BATCHES = 500
MOST_TRAIL_NUMBERS = 50_000
MOST_LISTED_IN_LEGEND = 12


def shown_columns(stream: Stream, *wanted: str) -> list[int]:
    """The positions of the map's two columns, or of the only one."""
    return [
        stream.columns.index(name) if name in stream.columns else default
        for default, name in enumerate(wanted[: len(stream.columns)])
    ]


def column_choices(stream: Stream, shown: Sequence[int]) -> list[Choice]:
    if len(stream.columns) <= 2 or not stream.centres:
        return []
    options = [Option(value=name, text=name) for name in stream.columns]
    return [
        Choice(name=name, title=title, value=stream.columns[column], options=options)
        for name, title, column in zip("xy", (_("Across"), _("Up")), shown, strict=True)
    ]


def panels(db: Session, stream: Stream, shown: Sequence[int]) -> list[Panel]:
    if stream.dots is None:
        return []
    moves = service.steps_of(stream).where(Step.kind != "estimate", Step.rows_seen.is_not(None))
    steps = db.scalars(moves.order_by(Step.id.desc()).limit(MOST_BATCHES)).all()[::-1]
    # A restart places the centres anew, so a trail ends there.
    since = max((step.id for step in steps if step.kind == "restart"), default=steps[0].id)
    trail_ids = [step.id for step in steps if step.id >= since][
        -MOST_TRAIL_NUMBERS // np.size(stream.centres) :
    ]
    trail = db.scalars(
        moves.where(Step.id.in_(trail_ids)).order_by(Step.id).options(undefer(Step.centres))
    ).all()
    first = _map(stream, stream.dots, trail, shown) if len(shown) == 2 else _paths(stream, trail)
    return [first, _losses(stream, steps), _centres(stream)]


def _map(stream: Stream, packed_dots: bytes, trail: Sequence[Step], shown: Sequence[int]) -> Chart:
    (x, y), dots = shown, unpacked(packed_dots, len(stream.columns) + 1)
    clouds, paths, centres = [], [], []
    for cluster, centre in enumerate(stream.centres):
        own, places, common = dots[dots[:, -1] == cluster], _places(trail, cluster), _trace(cluster)
        faint = marker(cluster) | {"size": 5, "opacity": 0.35}
        bold = marker(cluster) | {"size": 15, "line": {"color": "var(--text)", "width": 1.5}}
        background = {"showlegend": False, "hoverinfo": "skip"}
        clouds.append(
            common | background | {"mode": "markers", "x": own[:, x], "y": own[:, y], "marker": faint}
        )
        path = {"x": [place[x] for place in places.values()], "y": [place[y] for place in places.values()]}
        paths.append(common | background | path | {"mode": "lines"})
        centres.append(common | {"mode": "markers", "x": [centre[x]], "y": [centre[y]], "marker": bold})
    return Chart(
        title=_("Centres"),
        caption=_("Lines show where they have been. The small marks are the latest rows.")
        if stream.memory
        else _("Lines show where they have been. The small marks are a sample of all rows."),
        data=clouds + paths + centres,
        layout=_axes(stream.columns[x], stream.columns[y])
        | {"showlegend": len(centres) <= MOST_LISTED_IN_LEGEND},
        height=420,
        half=True,
    )


def _paths(stream: Stream, trail: Sequence[Step]) -> Chart:
    traces = []
    for cluster in range(len(stream.centres)):
        places = _places(trail, cluster)
        path = {"x": list(places), "y": [place[0] for place in places.values()]}
        traces.append(_trace(cluster) | path | {"mode": "lines+markers", "marker": marker(cluster)})
    return Chart(
        title=_("Centres"),
        caption=_("Where each centre stood after each batch."),
        data=traces,
        layout=_axes(_("Rows seen"), stream.columns[0])
        | {"showlegend": len(traces) <= MOST_LISTED_IN_LEGEND},
        height=420,
        half=True,
    )


def _losses(stream: Stream, steps: Sequence[Step]) -> Chart:
    batches = [step for step in steps if step.kind == "batch"]
    curve = {
        "name": _("Loss"),
        "x": [batch.rows_seen for batch in batches],
        "y": [batch.loss for batch in batches],
        "mode": "lines+markers" if len(batches) <= 60 else "lines",
        "line": {"color": "var(--accent)"},
    }
    restarts = [
        {
            "type": "line",
            "x0": step.rows_seen,
            "x1": step.rows_seen,
            "yref": "paper",
            "y0": 0,
            "y1": 1,
            "line": {"color": NEUTRAL, "dash": "dot", "width": 1.5},
            "label": {"text": _("Restart"), "textposition": "end", "textangle": 0, "yanchor": "bottom"},
        }
        for step in steps
        if step.kind == "restart"
    ]
    layout = _axes(_("Rows seen"), _("Loss, standardised") if stream.standardise else _("Loss"))
    layout["yaxis"]["rangemode"] = "tozero"
    return Chart(
        title=_("Loss"),
        caption=_("Mean squared distance to the centres. It rises when the data changes."),
        data=[curve],
        layout=layout | {"shapes": restarts, "showlegend": False},
        height=420,
        half=True,
    )


def _centres(stream: Stream) -> Grid:
    share = Heading(text=_("Share, %"), help=_("Of the stream's sample."), numeric=True, places=1)
    tiny = np.abs(stream.centres).max(axis=0) < 0.001  # Three decimals would show only zeros.
    columns = [
        Heading(text=name, numeric=True, places=None if is_tiny else 3)
        for name, is_tiny in zip(stream.columns, tiny, strict=True)
    ]
    return Grid(
        title=_("Clusters now"),
        caption=_("Centres are in the columns' own units."),
        headings=[Heading(text=_("Cluster")), share, *columns],
        rows=[
            [Cell(value=cluster + 1, colour=colour(cluster)), 100 * stream.shares[cluster], *centre]
            for cluster, centre in enumerate(stream.centres)
        ],
    )


def _places(trail: Sequence[Step], cluster: int) -> dict[int | None, list[float]]:
    """The centre's place by the number of rows seen. A young stream may not have had it yet."""
    return {
        step.rows_seen: step.centres[cluster]
        for step in trail
        if step.centres and cluster < len(step.centres)
    }


def _trace(cluster: int) -> dict[str, Any]:
    name = cluster_name(cluster)
    return {"name": name, "legendgroup": name, "line": {"color": colour(cluster), "width": 2}}


def _axes(x: str, y: str) -> dict[str, Any]:
    return {"xaxis": drawing.axis(x), "yaxis": drawing.axis(y)}
