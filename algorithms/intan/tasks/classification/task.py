"""Classification as a task: its measures, what it declares, and the plans that it refuses."""

from collections.abc import Sequence

from intan.data import MetaFeatures
from intan.evaluation.plan import PROTOCOLS, Candidate, Plan
from intan.evaluation.results import Measure, by_key
from intan.evaluation.splits import check_protocol
from intan.evaluation.task import Task
from intan.messages import N_, Refusal, counted, phrase
from intan.tasks.classification.decision import check_decision
from intan.tasks.classification.scoring import OF_PROBABILITIES

DEFAULT_MEASURE = "balanced_accuracy"
OF_ONE_CLASS = ("sensitivity", "specificity")

MEASURES = by_key(
    Measure(
        key="balanced_accuracy",
        title=N_("Balanced accuracy"),
        in_sentence=N_("balanced accuracy"),
        help=N_("The share of each class that is recognised, averaged so that rare classes count in full."),
    ),
    Measure(
        key="accuracy",
        title=N_("Accuracy"),
        in_sentence=N_("accuracy"),
        help=N_("The share of all objects that get the right class."),
    ),
    Measure(
        key="macro_f1",
        against_guessing=DEFAULT_MEASURE,
        title=N_("Macro F1"),
        in_sentence=N_("macro F1"),
        help=N_("Penalises both misses and false alarms in each class, then averages the classes."),
    ),
    Measure(
        key="mcc",
        title=N_("MCC"),
        help=N_(
            "Matthews correlation between the answers and the true classes: 0 is guessing, 1 is perfect."
        ),
        low=-1.0,
    ),
    Measure(
        key="roc_auc",
        title=N_("ROC AUC"),
        help=N_("The chance that an object of the class is scored above one outside it: 0.5 is guessing."),
        guessing=0.5,
    ),
    Measure(
        key="average_precision",
        against_guessing="roc_auc",
        title=N_("Average precision"),
        in_sentence=N_("average precision"),
        help=N_(
            "How few false alarms come with finding the objects of a class, averaged over all thresholds."
        ),
    ),
    Measure(
        key="log_loss",
        title=N_("Log loss"),
        in_sentence=N_("log loss"),
        help=N_("How wrong the stated probabilities are. Lower is better, and confident mistakes cost most."),
        higher_is_better=False,
        high=None,
    ),
    Measure(
        key="brier",
        title=N_("Brier score"),
        help=N_("The mean squared error of the stated probabilities. Lower is better, and 0 is perfect."),
        higher_is_better=False,
        high=None,
    ),
    Measure(
        key="sensitivity",
        against_guessing=DEFAULT_MEASURE,
        title=N_("Sensitivity"),
        in_sentence=N_("sensitivity"),
        help=N_("The share of the positive class that is found."),
    ),
    Measure(
        key="specificity",
        against_guessing=DEFAULT_MEASURE,
        title=N_("Specificity"),
        in_sentence=N_("specificity"),
        help=N_("The share of the other objects that raise no false alarm."),
    ),
)
LABELLED_ONLY = Candidate("fris_stolp")  # Shows whether a semi-supervised method gained from unlabelled rows.

NO_TARGET = phrase(
    "no_target", "The table has no class column. Mark one as the target, or choose clustering instead."
)
NOT_CLASSES = phrase(
    "target_not_classes", "The target holds amounts, not classes. Choose regression, or make it categorical."
)
ONE_CLASS = phrase(
    "only_one_class",
    "The table has only one class, {name:q}, and telling classes apart takes at least two. "
    "Choose another target, or clustering instead.",
)
CLASS_TOO_SMALL = counted(
    "class_too_small",
    "Class {names:q} has only one row, so it cannot be both learnt and tested. "
    "Merge it with another class or drop it.",
    "Classes {names:q} have only one row each, so they cannot be both learnt and tested. "
    "Merge them with other classes or drop them.",
)
MEASURE_NEEDS_CHANCES = phrase(
    "measure_needs_chances",
    "{method} gives no probabilities, so {measure} cannot rank it. Remove it or choose another measure.",
)
MEASURE_NEEDS_POSITIVE = phrase(
    "measure_needs_positive", "To rank by {measure} with more than two classes, choose the positive class."
)
UNKNOWN_POSITIVE = phrase(
    "unknown_positive_class", "The table has no class {name:q}. The positive class must be {names:orq}."
)


class Classification(Task):
    name = "classification"
    title = N_("Classification")
    description = N_(
        "Each method learns the classes from some rows and is tested on the others. "
        "Always answering with the commonest class is included as the score to beat."
    )
    views = "intan.tasks.classification.views:VIEWS"
    measures = MEASURES
    estimator_type = "classifier"
    decides = True
    baseline = Candidate("majority")
    protocols = tuple(PROTOCOLS)
    external_columns = ("id", "repeat", "fold", "class")
    external_scores = True

    def suits(self, meta: MetaFeatures) -> bool:
        return bool(meta.class_sizes) and not meta.has_amounts

    def check_table(self, plan: Plan, meta: MetaFeatures) -> None:
        sizes = {name: size for name, size in meta.class_sizes.items() if size}
        if meta.continuous:
            raise Refusal(NOT_CLASSES(), "task")
        if not sizes:
            raise Refusal(NO_TARGET(), "dataset_ids")
        if len(sizes) == 1:
            raise Refusal(ONE_CLASS(name=next(iter(sizes))), "dataset_ids")
        if plan.protocol != "test_table" and (lone := [name for name, size in sizes.items() if size == 1]):
            raise Refusal(CLASS_TOO_SMALL(names=lone, count=len(lone)), "dataset_ids")
        check_protocol(plan, meta)
        if plan.positive_class is not None and plan.positive_class not in sizes:
            raise Refusal(UNKNOWN_POSITIVE(name=plan.positive_class, names=list(sizes)), "positive_class")
        if plan.measure in OF_ONE_CLASS and plan.positive_class is None and len(sizes) > 2:
            raise Refusal(MEASURE_NEEDS_POSITIVE(measure=MEASURES[plan.measure].name), "positive_class")

    def check_decision(self, plan: Plan, meta: MetaFeatures) -> None:
        classes = [name for name, size in meta.class_sizes.items() if size]
        has_positive = plan.positive_class is not None or len(classes) == 2
        check_decision(plan.decision, classes, has_positive=has_positive)

    def check_candidate(self, plan: Plan, candidate: Candidate) -> None:
        calibrated = plan.decision != "own" and not candidate.external
        if plan.measure in OF_PROBABILITIES and not (
            calibrated or "probabilities" in candidate.entry.capabilities
        ):
            refusal = MEASURE_NEEDS_CHANCES(
                method=candidate.entry.title, measure=self.measure(plan.measure).name
            )
            raise Refusal(refusal, "algorithm")

    def companions(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        methods = [each.entry for each in candidates if not each.entry.is_baseline]
        semi_supervised = methods and all("unlabelled" in entry.capabilities for entry in methods)
        return [LABELLED_ONLY] if semi_supervised else []


CLASSIFICATION = Classification()
