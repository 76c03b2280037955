"""Every measure of every clustering, their curves over a sweep, and how far the methods agree."""

from collections import defaultdict
from dataclasses import replace

from intan.evaluation.results import Measure
from intan.i18n import _, say
from intan.messages import N_
from intan.results import drawing
from intan.results.context import Context
from intan.results.panels import Cell, Chart, Grid, Note, Panel, Row, header, numeric
from intan.results.snapshot import Run
from intan.tasks.clustering.findings import Agreement
from intan.tasks.clustering.views.common import sampling_note

ALIKE = 0.9
CURVES = ("ari", "homogeneity", "silhouette", "stability")
Sweeps = dict[str, list[Run]]  # By the title that the runs of a sweep share.


def build(context: Context) -> list[Panel]:
    runs = context.finished
    measures = [measure for measure in context.task.measures.values() if measure.key in runs[0].scores]
    grid = Grid(
        title=_("All measures"),
        caption=_(
            "Silhouette, Calinski–Harabasz and Davies–Bouldin favour round clusters and depend on scaling. "
            "Use them to choose a number of clusters for one method, never to choose between methods."
        ),
        headings=header(
            _("Method"),
            *(
                drawing.measure_heading(each, 1 if each.key == "calinski_harabasz" else 3)
                for each in measures
            ),
        ),
        rows=[
            [drawing.method_cell(context, run.id), *(run.mean(each.key) for each in measures)] for run in runs
        ],
    )
    sweeps = _sweeps(runs)
    curves = [_curve(context, measure, sweeps) for measure in measures if sweeps and measure.key in CURVES]
    return [*curves, grid, *_reasons(context, runs, measures), *sampling_note(context)]


def _reasons(context: Context, runs: list[Run], measures: list[Measure]) -> list[Note]:
    undefined: dict[tuple[int, str], list[str]] = defaultdict(list)
    for run in runs:
        for measure in measures:
            if reason := run.scores[measure.key].undefined:
                undefined[run.id, say(reason)].append(say(measure.name))
    text = N_("{method} has no value for {measures}. {reason}")
    return [
        Note(text=_(text, method=context.label(run_id), measures=names, reason=reason))
        for (run_id, reason), names in undefined.items()
    ]


def _sweeps(runs: list[Run]) -> Sweeps:
    sweeps: Sweeps = defaultdict(list)
    for run in runs:
        candidate = run.candidate
        if "n_clusters" in candidate.swept and candidate.params["n_clusters"]:
            others = tuple(name for name in candidate.swept if name != "n_clusters")
            params = {name: value for name, value in candidate.params.items() if name != "n_clusters"}
            sweeps[say(replace(candidate, params=params, swept=others).title)].append(run)
    return {title: sorted(swept, key=_count) for title, swept in sweeps.items()}


def _count(run: Run) -> int:
    return run.candidate.params["n_clusters"]


def _curve(context: Context, measure: Measure, sweeps: Sweeps) -> Chart:
    traces = []
    for title, runs in sweeps.items():
        means = [run.mean(measure.key) for run in runs]
        traces.append(
            drawing.line(list(map(_count, runs)), means, context.colour(runs[0].id), title, marked=True)
        )
    counts = sorted({_count(run) for runs in sweeps.values() for run in runs})
    layout = {
        "showlegend": True,
        "xaxis": drawing.axis(_("Number of clusters"), tickvals=counts),
        "yaxis": drawing.axis(_(measure.title)),
    }
    return Chart(
        title=_(measure.title), caption=_(measure.help), data=traces, layout=layout, height=280, half=True
    )


def agreement(context: Context) -> list[Panel]:
    found = context.stored("agreement", Agreement)
    rows: list[Row] = [
        [
            Cell(value=f"{place + 1}. {context.label(run_id)}", colour=context.colour(run_id)),
            *(_cell(ari, other == place) for other, ari in enumerate(found.ari[place])),
        ]
        for place, run_id in enumerate(found.run_ids)
    ]
    columns = [numeric(str(place), 2, context.label(run_id)) for place, run_id in enumerate(found.run_ids, 1)]
    caption = _(
        "The ARI between each two partitions: 1 if they are the same, about 0 if they are unrelated. "
        "Groups on which unlike methods agree deserve more trust. A single cluster has no value."
    )
    headings = header(_("Method"), *columns)
    grid = Grid(title=_("Agreement between methods"), caption=caption, headings=headings, rows=rows)
    return [grid, *sampling_note(context)]


def _cell(ari: float | None, with_itself: bool) -> Cell:
    return Cell(value=ari, tone="muted" if with_itself else "good" if (ari or 0) >= ALIKE else None)
