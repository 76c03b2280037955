"""The settings of runs and experiments in words, with those that differ marked."""

from collections.abc import Hashable, Mapping, Sequence

from pydantic import BaseModel

from intan.evaluation import titles
from intan.evaluation.plan import PLAN_PARAMETERS, SCALINGS, Candidate, Decision, Step
from intan.evaluation.sweeps import combinations, search_space
from intan.evaluation.titles import OFF, ON
from intan.i18n import _, say
from intan.tasks import TASKS
from intan_app.work.datasets.models import Dataset
from intan_app.work.experiments.models import Comparison

Settings = Mapping[str, tuple[object, str]]  # By title: the value, and how it is shown.


class Setting(BaseModel):
    title: str
    value: str
    differs: bool


def marked(own: Settings, peers: Sequence[Settings]) -> list[Setting]:
    return [
        Setting(title=title, value=value[1], differs=any(peer.get(title) != value for peer in peers))
        for title, value in own.items()
    ]


def of_comparison(comparison: Comparison) -> Settings:
    plan, conclusion = comparison.experiment.plan, comparison.conclusion
    settings: dict[str, tuple[object, str]] = {
        _("Table"): (comparison.dataset_id, _named(comparison.dataset))
    }
    test = comparison.test_dataset
    settings[_("Test table")] = comparison.test_dataset_id, _named(test) if test else "—"
    for parameter in PLAN_PARAMETERS:
        value = getattr(plan, parameter.name)
        settings[_(parameter.title)] = value, say(titles.shown(parameter, value))
    measure = conclusion.measure if conclusion else plan.measure
    settings[_("Measure")] = measure, _(TASKS[plan.task].measures[measure].title) if measure else "—"
    settings[_("Positive class")] = plan.positive_class, plan.positive_class or "—"
    decides = TASKS[plan.task].decides
    settings[_("Decision rule")] = (plan.decision, _rule(plan.decision)) if decides else (None, "—")
    methods = {run.candidate.algorithm: run.candidate for run in comparison.runs if not run.is_baseline}
    settings[_("Methods")] = set(methods), ", ".join(say(each.entry.title) for each in methods.values())
    return settings


def of_candidate(candidate: Candidate) -> Settings:
    settings = {_("Method"): (candidate.algorithm, say(candidate.entry.title)), **_parameters(candidate)}
    scaling = candidate.scaling or candidate.default_scaling
    settings[_("Scaling")] = scaling, say(SCALINGS[scaling]())
    for title, step in ((_("Gap filling"), candidate.imputer), (_("Feature selection"), candidate.selector)):
        settings[title] = (step.algorithm, say(step.entry.title)) if step else (None, "—")
        if step:
            settings |= {f"{title}: {name}": value for name, value in _parameters(step).items()}
    for title, value in (
        (_("Logarithm"), candidate.log),
        (_("Centred log-ratios"), candidate.log_ratios),
        (_("Correct for batches"), candidate.correct_batches),
        (_("Standardised rows"), candidate.standardise_rows),
        (_("Categories"), candidate.categories)
        if TASKS[candidate.entry.task].optional_categories
        else (_("Tuning"), bool(candidate.tune)),
    ):
        settings[title] = value, say(ON() if value else OFF())
    for name, space in search_space(candidate).items():
        parameter = candidate.parameter(name)
        values = [point[name] for point in combinations(candidate, {name: space})]
        shown = "; ".join(say(titles.shown(parameter, value)) for value in values)
        title = _("Values tried for {name:q}", name=say(titles.name(parameter)))
        settings[title] = sorted(values, key=repr), shown
    return settings


def family(candidate: Candidate) -> Hashable:
    """Versions of an own algorithm are one method."""
    return (candidate.upload.name,) if candidate.upload else candidate.algorithm


def _parameters(step: Candidate | Step) -> Settings:
    values = titles.unset(step.entry) | step.params
    return {
        say(titles.name(parameter)): (
            values[parameter.name],
            say(titles.shown(parameter, values[parameter.name])),
        )
        for parameter in step.entry.parameters
    }


def _rule(decision: Decision) -> str:
    if isinstance(decision, dict):
        return ", ".join(f"{kind} = {value}" for kind, value in decision.items())
    return _("Each method's own") if decision else _("Best for the measure")


def _named(dataset: Dataset) -> str:
    if dataset.version == 1:
        return dataset.name
    return _("{name}, version {version}", name=dataset.name, version=dataset.version)
