"""Rerun the whole comparison on shuffled classes, to see what score luck alone gives its winner."""

from collections.abc import Mapping
from math import ceil
from typing import Any

from intan.catalogue.parameters import Integer
from intan.i18n import _
from intan.messages import N_
from intan.results.panels import NEUTRAL, Chart, Note, Panel
from intan.statistics.permutation import permutation_p
from intan_app.work.analyses.kind import AnalysisKind
from intan_app.work.analyses.models import Analysis
from intan_app.work.experiments import classification, drawing
from intan_app.work.experiments.context import Context

SHUFFLES = Integer(
    name="shuffles",
    title=N_("Shuffles"),
    help=N_("With 99, the smallest possible p is 0.01."),
    default=99,
    low=99,
    high=9999,
)
SECONDS_PER_PART = 30
FEWEST_PARTS, MOST_PARTS = 4, 200


def parts(context: Context, params: Mapping[str, Any]) -> int:
    validation = classification.findings_of(context).validation
    fit = sum(run.summary.fit_seconds or 0 for run in context.runs if run.summary)
    seconds = fit * validation.folds * validation.repeats * params["shuffles"]
    return int(min(max(ceil(seconds / SECONDS_PER_PART), FEWEST_PARTS), MOST_PARTS, params["shuffles"]))


def show(context: Context, analysis: Analysis) -> list[Panel]:
    measure = classification.ranking_measure(context)
    shuffled = [score for part in analysis.parts for score in part.result["shuffled"]]
    observed = analysis.parts[0].result["observed"]
    p = permutation_p(measure.sign * observed, [measure.sign * score for score in shuffled])
    if p < 0.05:
        answer = _(
            "Shuffled classes hardly ever score as well as the real ones (p = {p}), so luck is unlikely.", p=p
        )
    else:
        answer = _("Shuffled classes often score as well as the real ones (p = {p}), so it may be luck.", p=p)
    place = {"x": observed, "yref": "paper", "y": 1, "yanchor": "bottom", "xanchor": "right"}
    chart = Chart(
        title=_("The best score on shuffled classes"),
        data=[
            {
                "type": "histogram",
                "x": shuffled,
                "marker": {"color": NEUTRAL},
                "nbinsx": 20,
                "hoverinfo": "x+y",
            }
        ],
        layout={
            "xaxis": drawing.axis(_(measure.title)),
            "yaxis": drawing.axis(_("Shuffles")),
            "bargap": 0.05,
            "shapes": [drawing.upright_guide(observed) | {"line": {"color": "var(--accent)", "width": 2.5}}],
            "annotations": [place | {"text": _("real classes: {score}", score=observed), "showarrow": False}],
        },
        height=280,
    )
    panels: list[Panel] = [Note(text=answer, tone="info" if p < 0.05 else "warning"), chart]
    if any(run.id not in analysis.run_ids for run in context.finished):
        panels.append(
            Note(text=_("Methods were added after this test. Run it again to include them."), tone="warning")
        )
    return panels


KIND = AnalysisKind(
    key="permutation",
    title=N_("Could it all be luck?"),
    description=N_(
        "Shuffles the classes and repeats everything, from splitting to picking the winner. "
        "Each shuffle takes about as long as this experiment did."
    ),
    button=N_("Shuffle the classes"),
    applies=lambda context, run: (
        run is None and classification.has_leader(context) and bool(classification.refittable(context))
    ),
    compute="intan_app.work.analyses.refitting:shuffled_scores",
    show=show,
    parameters=lambda context: (SHUFFLES,),
    parts=parts,
)
