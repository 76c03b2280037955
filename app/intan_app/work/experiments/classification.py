"""What a finished classification found, for its tabs and analyses."""

from intan.evaluation.results import Measure
from intan.i18n import _
from intan.tasks.classification.findings import Findings, Validation
from intan.tasks.classification.measures import MEASURES
from intan_app.work.experiments.context import Context
from intan_app.work.experiments.models import Run


def is_classification(context: Context) -> bool:
    return "classification" in (context.comparison.findings or {})


def findings_of(context: Context) -> Findings:
    findings = context.finding("classification", Findings)
    assert findings is not None
    return findings


def has(context: Context, finding: str) -> bool:
    """Whether a field of ``Findings`` holds anything, without the cost of reading them all."""
    return bool((context.comparison.findings or {}).get("classification", {}).get(finding))


def ranking_measure(context: Context) -> Measure:
    conclusion = context.comparison.conclusion
    assert conclusion is not None
    assert conclusion.measure is not None
    return MEASURES[conclusion.measure]


def refittable(context: Context) -> list[Run]:
    """The finished methods that an analysis can fit again."""
    return [run for run in context.finished if not (run.is_baseline or run.candidate.external)]


def has_leader(context: Context) -> bool:
    """Whether some classifier other than the baseline has a score to be ranked by."""
    return is_classification(context) and any(
        run.summary and run.summary.scores[ranking_measure(context).key].mean is not None
        for run in context.runs
        if not run.is_baseline
    )


def about_positive(validation: Validation) -> str:
    if validation.positive is None:
        return _("Each class is taken against the rest, and the classes are averaged.")
    return _("The positive class is {name:q}.", name=validation.classes[validation.positive])
