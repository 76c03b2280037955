"""The measures of a classifier."""

from intan.evaluation.results import Measure, by_key
from intan.messages import N_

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
