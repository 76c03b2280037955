"""Every measure of every clustering, and their curves where the number of clusters was swept."""

from collections import defaultdict
from dataclasses import replace

from intan.evaluation.results import Measure, Score
from intan.i18n import _, say
from intan.messages import N_
from intan.results.panels import Chart, Grid, Heading, Note, Panel
from intan.tasks import TASKS
from intan_app.work.clusters.common import is_clustering, sampling_note
from intan_app.work.experiments import drawing, shown
from intan_app.work.experiments.context import Context, Tab
from intan_app.work.experiments.models import Run

CURVES = ("ari", "homogeneity", "silhouette", "stability")
Sweeps = dict[str, list[Run]]  # By the title that the runs of a sweep share.


def build(context: Context) -> list[Panel]:
    runs = context.finished
    measures = [
        measure for measure in TASKS["clustering"].measures.values() if measure.key in _scores(runs[0])
    ]
    grid = Grid(
        title=_("All measures"),
        caption=_(
            "Silhouette, Calinski–Harabasz and Davies–Bouldin favour round clusters and depend on scaling. "
            "Use them to choose a number of clusters for one method, never to choose between methods."
        ),
        headings=[
            Heading(text=_("Method")),
            *(
                Heading(
                    text=_(each.title),
                    help=_(each.help),
                    numeric=True,
                    places=1 if each.key == "calinski_harabasz" else 3,
                )
                for each in measures
            ),
        ],
        rows=[
            [
                shown.method_cell(context, run.id),
                *(_scores(run)[measure.key].mean for measure in measures),
            ]
            for run in runs
        ],
    )
    sweeps = _sweeps(runs)
    curves = [_curve(context, measure, sweeps) for measure in measures if sweeps and measure.key in CURVES]
    return [*curves, grid, *_reasons(context, runs, measures), *sampling_note(context)]


def _scores(run: Run) -> dict[str, Score]:
    return run.summary.scores if run.summary else {}


def _reasons(context: Context, runs: list[Run], measures: list[Measure]) -> list[Note]:
    undefined: dict[tuple[int, str], list[str]] = defaultdict(list)
    for run in runs:
        for measure in measures:
            if reason := _scores(run)[measure.key].undefined:
                undefined[run.id, say(reason)].append(say(measure.name))
    return [
        Note(
            text=_(
                "{method} has no value for {measures}. {reason}",
                method=context.label(run_id),
                measures=names,
                reason=reason,
            )
        )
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
    traces = [
        {
            "x": list(map(_count, runs)),
            "y": [_scores(run)[measure.key].mean for run in runs],
            "name": title,
            "mode": "lines+markers",
            "line": {"color": context.colour(runs[0].id)},
            "hovertemplate": "%{x}: %{y:.3f}<extra></extra>",
        }
        for title, runs in sweeps.items()
    ]
    counts = sorted({_count(run) for runs in sweeps.values() for run in runs})
    layout = {
        "showlegend": True,
        "xaxis": drawing.axis(_("Number of clusters"), tickvals=counts),
        "yaxis": drawing.axis(_(measure.title)),
    }
    return Chart(
        title=_(measure.title), caption=_(measure.help), data=traces, layout=layout, height=280, half=True
    )


TABS = (Tab("cluster_measures", N_("Measures"), 50, is_clustering, build),)
