"""A map of a table's rows as a chart."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Protocol

import numpy as np

from intan.arrays import Floats, Ints, Mask
from intan.i18n import _, say
from intan.methods.maps import Axis, Map
from intan.results.panels import NEUTRAL, Chart, marker

MOST_IN_LEGEND = 12
MOST_NUMBERED = 40
MOST_SERIES = 100  # Plotly slows down with each; the smallest beyond this are drawn as one, in grey.


class HasRowIds(Protocol):
    def row_ids(self, rows: Ints) -> list[str]: ...


def map_chart(
    shown: Map,
    table: HasRowIds,
    *,
    title: str,
    labels: Sequence[int] = (),
    names: Mapping[int, str] | None = None,
    colours: Mapping[int, int] | None = None,
    numbered: bool = False,
    marked: Collection[int] = (),
    marked_name: str = "",
    caption: str | None = None,
    half: bool = False,
) -> Chart:
    """``labels`` gives the class or cluster of each row of the map; a negative one is grey.

    ``names`` and ``colours`` (places in the palette, by default the label) are by label. The table's rows
    in ``marked`` are ringed. With ``numbered``, each group's label plus one is written on it in place of
    a legend. Hovering shows a row's id. The default caption is ``thinning(shown)``.
    """
    rows = np.array(shown.rows, dtype=np.intp)
    x, y = _coordinates(shown.x, shown.x_axis, seed=0), _coordinates(shown.y, shown.y_axis, seed=1)
    ids = np.array(table.row_ids(rows), dtype=object)
    groups = np.array(labels if len(labels) else [0] * len(rows))
    size = 8 if len(rows) < 200 else 6 if len(rows) < 800 else 4.5

    def trace(members: Mask, name: str, look: Mapping[str, Any]) -> dict[str, Any]:
        points = {"x": x[members].tolist(), "y": y[members].tolist(), "text": ids[members].tolist()}
        hover = "%{text}<br>%{fullData.name}<extra></extra>" if name else "%{text}<extra></extra>"
        return points | {"name": name, "mode": "markers", "marker": look, "hovertemplate": hover}

    present, sizes = np.unique(groups, return_counts=True)
    drawn = np.sort(present[np.argsort(-sizes, kind="stable")[:MOST_SERIES]])
    grey = {"color": NEUTRAL, "size": size - 1, "opacity": 0.6}
    traces = [trace(~np.isin(groups, drawn), _("Smaller groups"), grey)] if len(drawn) < len(present) else []
    for label in drawn.tolist():
        look = marker((colours or {}).get(label, label)) | {"size": size, "opacity": 0.85}
        traces.append(trace(groups == label, (names or {}).get(label, ""), grey if label < 0 else look))
    if len(drawn) > MOST_IN_LEGEND or numbered or not names:
        traces = [each | {"showlegend": False} for each in traces]
    if (ringed := np.isin(rows, list(marked))).any():
        ring = {"symbol": "circle-open", "size": size + 7, "color": "var(--text)", "line": {"width": 1.5}}
        traces.append(trace(ringed, marked_name, ring))
    layout = {
        "xaxis": _axis(shown.x_axis),
        "yaxis": _axis(shown.y_axis) | ({"scaleanchor": "x"} if shown.kind in ("mds", "tsne") else {}),
        "showlegend": True,
        "legend": {"itemsizing": "constant"},
        "annotations": [_number(label, x, y, groups == label) for label in drawn.tolist() if label >= 0]
        if numbered and len(drawn) <= MOST_NUMBERED
        else [],
    }
    caption = thinning(shown) if caption is None else caption
    return Chart(
        title=title, caption=caption, data=traces, layout=layout, height=400 if half else 480, half=half
    )


def thinning(shown: Map) -> str:
    """Says so if the map leaves rows out."""
    if len(shown.rows) == shown.total_rows:
        return ""
    return _("Rows shown: {shown} of {total}.", shown=len(shown.rows), total=shown.total_rows)


def _coordinates(values: Sequence[float], axis: Axis, seed: int) -> Floats:
    """Rows that share a category are shaken apart, the same way on every map."""
    shake = np.random.default_rng(seed).uniform(-0.25, 0.25, len(values)).round(3) if axis.levels else 0
    return np.array(values) + shake


def _axis(axis: Axis) -> dict[str, Any]:
    ticks = {"tickvals": list(range(len(axis.levels))), "ticktext": list(axis.levels)} if axis.levels else {}
    return {"title": {"text": say(axis.title)}, **ticks}


def _number(label: int, x: Floats, y: Floats, members: Mask) -> dict[str, Any]:
    """On the member nearest to the group's middle, since the middle of a ring lies outside it."""
    offsets = [(axis[members] - np.median(axis[members])) / (np.ptp(axis) or 1) for axis in (x, y)]
    nearest = np.hypot(*offsets).argmin()
    place = {"x": x[members][nearest], "y": y[members][nearest], "showarrow": False}
    look = {
        "bgcolor": "var(--surface)",
        "bordercolor": "var(--edge)",
        "borderpad": 2,
        "font": {"weight": 600},
    }
    return place | look | {"text": str(label + 1)}
