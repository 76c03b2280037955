"""Pictures of a table: one column, two, the heat maps, the gaps, and the map in any column's colours."""

from functools import partial
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage

from intan.arrays import Floats, Ints, mean_and_spread
from intan.explore.associations import ranks
from intan.i18n import _
from intan.messages import VERBATIM
from intan.methods.maps import MOST_POINTS, Axis, Map, thinned
from intan.results import drawing
from intan.results.explore.context import Explorer
from intan.results.maps import map_chart, thinning
from intan.results.panels import Chart, Grid, Note, Panel, colour, header, numeric

BINS = 30
MOST_LEVELS = 30
MOST_HEATED = 40
MOST_HEATED_ROWS = 300
MOST_CORRELATED_ROWS = 20_000
MOST_PATTERNS = 20
MOST_GAP_GROUPS = 6
DIVERGING = [[0, colour(0)], [0.5, "var(--surface)"], [1, colour(4)]]
COLOUR_BAR = {"thickness": 10, "outlinewidth": 0}


def column_panels(explorer: Explorer) -> list[Panel]:
    cohort, leading = explorer.cohort, explorer.leading
    x, first = explorer.choose_column("x", _("Column"), leading)
    numeric_target = [] if cohort.target is None or cohort.target in cohort.levels else [cohort.target]
    y, second = explorer.choose_column(
        "y", _("Against"), [at for at in (*numeric_target, *leading) if at != x]
    )
    return [*first, *second, _distribution(explorer, x), _scatter(explorer, x, y)]


def _distribution(explorer: Explorer, at: int) -> Chart:
    cells, name, levels = explorer.cells(at), explorer.cohort.names[at], explorer.cohort.levels.get(at)
    codes, names = explorer.groups(explorer.cohort.target)
    known = ~np.isnan(cells)
    if levels:
        counts = np.bincount(cells[known].astype(np.intp), minlength=len(levels))
        kept = np.sort(np.argsort(-counts, kind="stable")[:MOST_LEVELS])
        edges, places = np.arange(len(levels) + 1) - 0.5, list(range(len(kept)))
        ticks = {"tickvals": places, "ticktext": [drawing.shortened(levels[each], 24) for each in kept]}
    else:
        edges, ticks = _edges(cells[known]), {}
        kept = np.arange(len(edges) - 1)
    traces = []
    for code, label in names.items():
        own = cells[known & (codes == code)]
        shares = np.histogram(own, edges)[0][kept] / max(len(own), 1)
        trace: dict[str, Any] = {"name": label, "marker": {"color": colour(code)}}
        if levels:
            traces.append(trace | {"type": "bar", "x": places, "y": shares})
        else:  # An outline, since solid bars would hide each other.
            outline = {"x": edges.repeat(2), "y": np.r_[0, shares.repeat(2), 0], "mode": "lines"}
            traces.append(trace | outline | {"fill": "tozeroy", "fillcolor": f"{colour(code)}33"})
    layout = {
        "xaxis": drawing.axis(name, **ticks),
        "yaxis": drawing.axis(_("Share of the group's rows"), tickformat=".0%", hoverformat=".1%"),
    }
    cut = _("Only the commonest levels are drawn.") if len(levels or ()) > MOST_LEVELS else ""
    title = _("Distribution of {name:q}", name=name)
    return Chart(title=title, caption=cut, data=traces, layout=layout, height=400, half=True)


def _edges(values: Floats) -> Floats:
    """Whole numbers get bins of a whole width, or the bars would form a comb."""
    low, high = (values.min(), values.max()) if len(values) else (0, 0)
    bins = int(np.clip(np.sqrt(len(values)), 5, BINS))
    if abs(high - low) < 1e9 and not (values % 1).any():
        width = (high - low) // bins + 1
        return low - 0.5 + width * np.arange((high - low) // width + 2)
    return np.linspace(low, high, bins + 1) if low < high else np.array([low - 0.5, low + 0.5])


def _scatter(explorer: Explorer, x: int, y: int) -> Panel:
    cohort = explorer.cohort
    codes, names = explorer.groups(cohort.target)
    across, up = explorer.cells(x), explorer.cells(y)
    if not len(rows := np.flatnonzero(~np.isnan(across) & ~np.isnan(up))):
        return Note(text=_("No row has both of these columns."))
    rows = rows[thinned(codes[rows], MOST_POINTS)]
    axes = [Axis(VERBATIM(text=cohort.names[at]), tuple(cohort.levels.get(at, ()))) for at in (x, y)]
    shown = Map(
        "features", rows.tolist(), across[rows].tolist(), up[rows].tolist(), axes[0], axes[1], len(codes)
    )
    title = _("{first:q} against {second:q}", first=cohort.names[x], second=cohort.names[y])
    named = names if len(names) > 1 else None
    return map_chart(shown, explorer.table, title=title, labels=codes[rows].tolist(), names=named, half=True)


def heat_panels(explorer: Explorer) -> list[Panel]:
    cohort = explorer.cohort
    menu = explorer.choose(
        "heat", _("Show"), {"correlations": _("Correlations"), "values": _("Values by row")}
    )
    columns = [at for at in explorer.leading if len(cohort.levels.get(at, ())) <= 2]
    cut = len(columns) > MOST_HEATED
    columns = columns[:MOST_HEATED]
    codes, names = explorer.groups(cohort.target)
    rows = thinned(codes, MOST_CORRELATED_ROWS if menu.value == "correlations" else MOST_HEATED_ROWS)
    cells = cohort.cells[:, columns][rows]
    varies = mean_and_spread(cells, constant=0.0)[1] > 0
    if varies.sum() < 2:
        return [Note(text=_("A heat map needs two columns of numbers that vary."))]
    cells, correlations = cells[:, varies], _correlations(cells[:, varies])
    order = _clustered(correlations)
    labels = [
        " = ".join([cohort.names[at], *cohort.levels.get(at, ())[1:]])
        for at in np.array(columns)[varies][order]
    ]
    captions = [_("Columns that are alike stand together.")]
    if len(labels) < len(cohort.described):
        captions.append(
            _("Columns shown: {shown} of {total}.", shown=len(labels), total=len(cohort.described))
        )
    layout: dict[str, Any] = {"yaxis": drawing.named_rows(labels, showgrid=False)}
    if menu.value == "correlations":
        title, reach, heat = _("Rank correlations"), 1, correlations[np.ix_(order, order)]
        short = [drawing.shortened(label, 24) for label in labels]
        ticks = {"tickvals": list(range(len(labels))), "ticktext": short, "tickangle": -90}
        across = labels
    else:
        mean, spread = mean_and_spread(cells)
        standard = (cells - mean) / spread
        members = [np.flatnonzero(codes[rows] == code) for code in names]
        by_class = np.concatenate([each[_clustered(np.nan_to_num(standard[each]))] for each in members])
        title, reach, heat = _("Values in standard deviations"), 3, standard[by_class][:, order].T
        sizes = np.array([len(each) for each in members])
        ticks = {"tickvals": np.cumsum(sizes) - sizes / 2 - 0.5, "ticktext": list(names.values())}
        solid = {"line": {"color": "var(--text)", "width": 1.5}}
        layout["shapes"] = [
            drawing.upright_guide(end - 0.5) | solid for end in np.cumsum(sizes)[:-1].tolist()
        ]
        across = explorer.table.row_ids(rows[by_class])
        if cut and cohort.target is not None:
            captions.append(
                _("They were picked for going with the target, so even noise would show a pattern.")
            )
    if len(rows) < len(codes):
        captions.append(_("Rows shown: {shown} of {total}.", shown=len(rows), total=len(codes)))
    trace = {
        "type": "heatmap",
        "z": _with_nulls(heat.round(2)),
        "text": [[f"{label} · {other}" for other in across] for label in labels],
        "zmin": -reach,
        "zmax": reach,
        "colorscale": DIVERGING,
        "colorbar": COLOUR_BAR,
        "hovertemplate": "%{text}: %{z}<extra></extra>",
    }
    layout["xaxis"] = ticks | {"showgrid": False}
    size = {"height": 200 + 18 * len(labels), "min_width": 200 + 15 * len(labels)}
    return [menu, Chart(title=title, caption=" ".join(captions), data=[trace], layout=layout, **size)]


def _correlations(cells: Floats) -> Floats:
    """Of the ranks, over the rows that have both columns."""
    ranked, known = np.nan_to_num(ranks(cells)), (~np.isnan(cells)).astype(np.float64)
    count, sums = np.maximum(known.T @ known, 1), ranked.T @ known
    variances = np.maximum((ranked**2).T @ known - sums**2 / count, 0)
    scale = np.sqrt(variances * variances.T)
    return np.divide(
        ranked.T @ ranked - sums * sums.T / count, scale, out=np.zeros_like(scale), where=scale > 0
    )


def _clustered(points: Floats) -> Ints:
    return leaves_list(linkage(points, "average")) if len(points) > 2 else np.arange(len(points))


def _with_nulls(values: Floats) -> list[Any]:
    return np.where(np.isnan(values), np.array(None), values).tolist()


def gap_panels(explorer: Explorer) -> list[Panel]:
    cohort = explorer.cohort
    counts = np.isnan(cohort.cells).sum(axis=0)
    columns = np.argsort(-counts, kind="stable")[: min(MOST_HEATED, np.count_nonzero(counts))].tolist()
    if not columns:
        return [Note(text=_("The table has no gaps."))]
    missing, labels = np.isnan(cohort.cells[:, columns]), [cohort.names[at] for at in columns]
    _keys, first, sizes = np.unique(
        missing @ (1 << np.arange(len(columns))), return_index=True, return_counts=True
    )
    commonest = np.argsort(-sizes, kind="stable")[:MOST_PATTERNS]
    trace = {
        "type": "heatmap",
        "z": missing[first[commonest]].T.astype(int),
        "zmin": 0,
        "zmax": 1,
        "colorscale": [[0, "var(--line)"], [1, colour(4)]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hoverinfo": "skip",
    }
    ticks = {"tickvals": list(range(len(commonest))), "ticktext": list(map(str, sizes[commonest]))}
    layout = {
        "xaxis": drawing.axis(_("Rows with this pattern"), showgrid=False, **ticks),
        "yaxis": drawing.named_rows(labels, showgrid=False),
    }
    caption = _("The commonest combinations of gaps. A coloured cell is a gap.")
    if (total := np.count_nonzero(counts)) > len(columns):
        caption += " " + _("Columns shown: {shown} of {total}.", shown=len(columns), total=int(total))
    codes, names = explorer.groups(cohort.target)
    names = names if len(names) <= MOST_GAP_GROUPS else {}
    shares = [100 * missing[codes == code].mean(axis=0) for code in names]
    grid = Grid(
        title=_("Gaps by group"),
        caption=_("Gaps that are commoner in one class can give it away."),
        headings=header(
            _("Column"), numeric(_("Gaps")), *(numeric(f"{name}, %", 1) for name in names.values())
        ),
        rows=[
            [label, int(counts[at]), *(float(each[place]) for each in shares)]
            for place, (label, at) in enumerate(zip(labels, columns, strict=True))
        ],
    )
    size = {"height": 110 + 24 * len(labels), "min_width": 140 + 30 * len(commonest)}
    return [Chart(title=_("Pattern of gaps"), caption=caption, data=[trace], layout=layout, **size), grid]


def map_panels(explorer: Explorer) -> list[Panel]:
    cohort, shown = explorer.cohort, explorer.map
    assert shown is not None
    sites = [cohort.positions.get(explorer.table.columns[at].name) for at in explorer.table.having("site")]
    first = [at for at in (*sites, cohort.target) if at is not None]
    at, menu = explorer.choose_column("colour", _("Colour by"), first)
    cells, title = explorer.cells(at)[shown.rows], _("Map coloured by {name:q}", name=cohort.names[at])
    hint = _("Rows that are alike lie close. If a batch or a site lies apart, a method can tell it too.")
    drawn = partial(
        map_chart, shown, explorer.table, title=title, caption=f"{hint} {thinning(shown)}".strip()
    )
    if at in cohort.levels:
        names = dict(enumerate(cohort.levels[at])) | {-1: _("(missing)")}
        return [*menu, drawn(labels=np.nan_to_num(cells, nan=-1).astype(np.intp).tolist(), names=names)]
    missing = np.isnan(cells)
    chart = drawn(labels=(-missing.astype(int)).tolist())
    if not missing.all():
        low, high = np.quantile(cells[~missing], [0.02, 0.98]).tolist()  # An outlier would leave one colour.
        scale = {"colorscale": [[0, colour(0)], [0.5, colour(2)], [1, colour(1)]], "cmin": low, "cmax": high}
        known = chart.data[-1]
        known["marker"] |= scale | {"color": cells[~missing].tolist(), "colorbar": COLOUR_BAR}
        known["hovertemplate"] = "%{text}: %{marker.color}<extra></extra>"
    return [*menu, chart]
