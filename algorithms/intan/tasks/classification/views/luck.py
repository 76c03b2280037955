"""How much is luck: the leader's optimism, and two tests on shuffled classes."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any

from intan.catalogue.parameters import Integer
from intan.i18n import _
from intan.messages import N_
from intan.methods.explanations import ChosenFeatures
from intan.methods.selection.randomness import NonRandomness
from intan.plain import typed
from intan.results import drawing
from intan.results.analyses import analysis_panels
from intan.results.context import Context
from intan.results.panels import NEUTRAL, Chart, Grid, Note, Panel, header, numeric
from intan.results.snapshot import Analysis, Run
from intan.results.views import AnalysisKind
from intan.statistics.resampled import permutation_p
from intan.tasks.classification.views import common


def build(context: Context) -> list[Panel]:
    return [*_optimism(context), *analysis_panels(context, "permutation")]


def _optimism(context: Context) -> list[Panel]:
    if (optimism := common.findings_of(context).optimism) is None:
        return []
    measure = context.measure
    grid = Grid(
        title=_("What to expect of the leader"),
        caption=_(
            "The best of several methods owes part of its score to luck. To take that out, the leader was "
            "picked again and again on a random draw of the objects and scored on the rest. "
            "Methods that you tried in other experiments are not allowed for."
        ),
        headings=header(_("Which score"), numeric(_(measure.title), 3)),
        rows=[
            [_("The leader’s own score"), optimism.apparent],
            [_("Expected on new objects"), drawing.score_cell(optimism.corrected)],
        ],
        half=True,
    )
    return [grid]


def _among_shuffled(title: str, axis: str, observed: float, shuffled: Sequence[float]) -> Chart:
    bars = {
        "type": "histogram",
        "x": shuffled,
        "marker": {"color": NEUTRAL},
        "nbinsx": 20,
        "hoverinfo": "x+y",
    }
    place = {"x": observed, "yref": "paper", "y": 1, "yanchor": "bottom", "xanchor": "right"}
    layout = {
        "xaxis": drawing.axis(axis),
        "yaxis": drawing.axis(_("Shuffles")),
        "bargap": 0.05,
        "shapes": [drawing.upright_guide(observed) | {"line": {"color": "var(--accent)", "width": 2.5}}],
        "annotations": [place | {"text": _("real classes: {score}", score=observed), "showarrow": False}],
    }
    return Chart(title=title, data=[bars], layout=layout, height=280)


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


def _parts(context: Context, params: Mapping[str, Any]) -> int:
    validation = common.findings_of(context).validation
    fit = sum(run.summary.fit_seconds or 0 for run in context.runs if run.summary)
    seconds = fit * validation.folds * validation.repeats * params["shuffles"]
    return int(min(max(ceil(seconds / SECONDS_PER_PART), FEWEST_PARTS), MOST_PARTS, params["shuffles"]))


def _show_permutation(context: Context, analysis: Analysis) -> list[Panel]:
    measure = context.measure
    shuffled = [score for part in analysis.results for score in part["shuffled"]]
    observed = analysis.results[0]["observed"]
    p = permutation_p(measure.sign * observed, [measure.sign * score for score in shuffled])
    if p < 0.05:
        answer = _(
            "Shuffled classes hardly ever score as well as the real ones (p = {p}), so luck is unlikely.", p=p
        )
    else:
        answer = _("Shuffled classes often score as well as the real ones (p = {p}), so it may be luck.", p=p)
    chart = _among_shuffled(_("The best score on shuffled classes"), _(measure.title), observed, shuffled)
    panels: list[Panel] = [Note(text=answer, tone="info" if p < 0.05 else "warning"), chart]
    if any(run.id not in analysis.run_ids for run in context.finished):
        panels.append(
            Note(text=_("Methods were added after this test. Run it again to include them."), tone="warning")
        )
    return panels


PERMUTATION = AnalysisKind(
    key="permutation",
    title=N_("Could it all be luck?"),
    description=N_(
        "Shuffles the classes and repeats everything, from splitting to picking the winner. "
        "Each shuffle takes about as long as this experiment did."
    ),
    button=N_("Shuffle the classes"),
    applies=common.can_refit,
    compute="intan.tasks.classification.analyses:shuffled_scores",
    show=_show_permutation,
    parameters=lambda context: (SHUFFLES,),
    parts=_parts,
)


LEVEL = 0.05
SEARCHES = Integer(
    name="shuffles",
    title=N_("Shuffles"),
    help=N_("Each repeats the whole search. More give a finer answer."),
    default=99,
    low=19,
    high=9999,
)


def _has_search(context: Context, run: Run | None) -> bool:
    """After a selector, whose choice is listed last, the method's own search cannot be tested fairly."""
    if run is None:
        return False
    choices = [each for each in run.load_explanations() if isinstance(each, ChosenFeatures)]
    return bool(choices) and choices[-1].testable


def _show_search(context: Context, analysis: Analysis) -> list[Panel]:
    found: NonRandomness = typed(NonRandomness, analysis.results[0])
    if found.p_value <= LEVEL:
        text = _("The search did better on the real classes than chance explains (p = {p}).", p=found.p_value)
    else:
        text = _(
            "The search did about as well on shuffled classes (p = {p}), so these features may be a "
            "chance find.",
            p=found.p_value,
        )
    title = _("The best criterion found, on real and on shuffled classes")
    chart = _among_shuffled(title, _("Criterion"), found.observed, found.shuffled)
    return [Note(text=text, tone="info" if found.p_value <= LEVEL else "warning"), chart]


NON_RANDOMNESS = AnalysisKind(
    key="non_randomness",
    title=N_("Could these features be a chance find?"),
    description=N_(
        "Among many features, some look good by luck. This repeats the search with the classes shuffled, to "
        "see how well luck alone does."
    ),
    button=N_("Test against chance"),
    applies=_has_search,
    compute="intan.tasks.classification.analyses:shuffle_and_search",
    show=_show_search,
    parameters=lambda context: (SEARCHES,),
)
