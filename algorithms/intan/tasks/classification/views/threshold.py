"""Move the threshold, see what follows from it, and take a model that keeps it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from intan.arrays import Floats, Mask
from intan.i18n import _
from intan.messages import N_
from intan.results import drawing
from intan.results.context import API_PREFIX, Context
from intan.results.panels import NEUTRAL, Cell, Chart, Grid, Offer, Panel, Row, header, numeric
from intan.results.snapshot import Run
from intan.results.views import Tab
from intan.statistics.risks import net_benefit, share_called
from intan.tasks.classification.decision import RATES, Rule
from intan.tasks.classification.views import common

THRESHOLDS = np.arange(1, 100) / 100
USUAL_RATE = 0.9


@dataclass(frozen=True)
class _Risks:
    """The held-out probabilities of the positive class, with the repeats end to end."""

    stated: Floats
    events: Mask
    repeats: int

    def threshold_for(self, kind: str, value: float) -> float:
        """The least demanding one that reaches the rate."""
        if kind == "sensitivity":
            return float(-np.quantile(-self.stated[self.events], value, method="inverted_cdf"))
        if kind == "specificity":
            return float(
                np.nextafter(np.quantile(self.stated[~self.events], value, method="inverted_cdf"), 2)
            )
        return value


def _with_risks(context: Context) -> list[Run]:
    """The recommended run first."""
    if not common.has(context, "validation"):
        return []
    if context.comparison.load_findings()["classification"]["validation"]["positive"] is None:
        return []
    return [
        run
        for run in context.recommended_first
        if not run.is_baseline and all(run.mean(key) is not None for key in ("log_loss", *RATES))
    ]


def _build(context: Context) -> list[Panel]:
    validation, plan = common.findings_of(context).validation, context.experiment.plan
    positive = validation.positive
    method = drawing.choose_run(context, [run.id for run in _with_risks(context)])
    assert positive is not None
    run, name = context.run(int(method.value)), validation.classes[positive]
    others = [each for each in validation.classes if each != name]
    other = others[0] if len(others) == 1 else _("Other classes")
    risks = _risks(context, run, positive)
    share = float(risks.events.mean())

    titles = {"threshold": _("Threshold"), "sensitivity": _("Sensitivity"), "specificity": _("Specificity")}
    given = plan.decision if isinstance(plan.decision, dict) else {}
    asked = {key: value for key, value in given.items() if key in titles}
    kind = context.choose("by", _("Set by"), {key: titles[key] for key in (*asked, *titles)})
    measure = "accuracy" if plan.decision == "own" else context.measure.key
    rule = Rule.of(
        given if len(others) == 1 else None, measure, [name, other], np.array([share, 1 - share]), 0
    )
    usual = asked.get(kind.value, (rule.cut or 0.5) if kind.value == "threshold" else USUAL_RATE)
    value = context.slide(kind.value, titles[kind.value], usual)
    prevalence = context.slide("prevalence", _("Prevalence of {name:q}", name=name), share)
    threshold = risks.threshold_for(kind.value, value.value)
    found, alarms = (
        float(share_called(risks.stated[side], np.array([threshold]))[0])
        for side in (risks.events, ~risks.events)
    )
    offer = Offer(
        title=_("Predict with this threshold"),
        caption=_(
            "The model keeps your choice. The figures above were read off after choosing, so they may "
            "flatter a little; to test a choice, set it as the decision rule of a comparison."
        ),
        button=_("Use this threshold"),
        path=f"{API_PREFIX}/runs/{run.id}/model",
        body={"decision": {kind.value: value.value}},
        next=f"/runs/{run.id}/model?model={{id}}",
    )
    return [
        *(method, kind, value, prevalence),
        _confusion(risks, found, alarms, name, other),
        _figures(threshold, found, alarms, prevalence.value, name),
        offer,
        _decision_curve(context, run, risks, threshold, prevalence.value),
    ]


def _risks(context: Context, run: Run, positive: int) -> _Risks:
    arrays, truth = run.load_arrays(), common.true_classes(context)
    stated, tested = arrays.get("probabilities", arrays.get("scores")), arrays["predicted"][0] >= 0
    assert stated is not None
    events = np.tile(truth[tested] == positive, len(stated))
    return _Risks(stated[:, tested, positive].ravel().astype(np.float64), events, len(stated))


def _confusion(risks: _Risks, found: float, alarms: float, name: str, other: str) -> Grid:
    cases, rest = (float(side.sum()) / risks.repeats for side in (risks.events, ~risks.events))
    answers = [numeric(_("Called {name:q}", name=each), 0) for each in (name, other)]
    return Grid(
        title=_("Answers at this threshold"),
        caption=_("Objects, while they were held out; averaged over the repeats."),
        headings=header(_("True class"), *answers),
        rows=[
            [name, Cell(value=cases * found, tone="good"), Cell(value=cases * (1 - found), tone="bad")],
            [other, Cell(value=rest * alarms, tone="bad"), Cell(value=rest * (1 - alarms), tone="good")],
        ],
        half=True,
    )


def _figures(threshold: float, found: float, alarms: float, prevalence: float, name: str) -> Grid:
    hits, false_alarms = found * prevalence, alarms * (1 - prevalence)
    called, cleared = hits + false_alarms, (1 - found) * prevalence + (1 - alarms) * (1 - prevalence)
    rows: list[Row] = [
        [_("Threshold"), threshold],
        [_("Sensitivity"), found],
        [_("Specificity"), 1 - alarms],
        [_("Positive predictive value"), hits / called if called else None],
        [_("Negative predictive value"), (1 - alarms) * (1 - prevalence) / cleared if cleared else None],
        [_("Net benefit"), hits - false_alarms * threshold / (1 - threshold) if threshold < 1 else None],
    ]
    return Grid(
        title=_("What to expect"),
        caption=_(
            "The predictive values are the shares of positive and of negative answers that are right where "
            "{share:%} are {name:q}.",
            share=prevalence,
            name=name,
        ),
        headings=header(_("Measure"), numeric(_("Value"), 3)),
        rows=rows,
        half=True,
    )


def _decision_curve(context: Context, run: Run, risks: _Risks, threshold: float, prevalence: float) -> Chart:
    def line(name: str, stated: Floats, colour: str, **style: Any) -> dict[str, Any]:
        benefit = net_benefit(stated, risks.events, THRESHOLDS, prevalence).round(6)
        return drawing.line(THRESHOLDS, benefit, colour, name, **style)

    return Chart(
        title=_("Decision curve"),
        caption=_(
            "Net benefit is the share of objects that are cases found, less the false alarms weighed by the "
            "threshold's odds. The method helps at the thresholds where its line is the highest."
        ),
        data=[
            line(context.label(run.id), risks.stated, context.colour(run.id), width=2.5),
            line(_("Act on all"), np.ones(len(risks.stated)), NEUTRAL, dash="dash"),
            line(_("Act on none"), np.zeros(len(risks.stated)), NEUTRAL),
        ],
        layout={
            "xaxis": drawing.axis(_("Threshold"), range=[0, 1]),
            "yaxis": drawing.axis(_("Net benefit"), range=[-0.25 * prevalence, 1.05 * prevalence]),
            "shapes": [drawing.upright_guide(threshold)],
            "showlegend": True,
        },
    )


TAB = Tab("threshold", N_("Threshold"), _build, _with_risks)
