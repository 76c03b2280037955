"""What any task may have to say about a plan or a candidate."""

from algorithms.messages import counted, phrase

NO_CANDIDATES = phrase("no_candidates", "Choose at least one method.")
NO_TARGET = phrase(
    "no_target", "The table has no class column. Mark one as the target, or choose clustering instead."
)
NO_FEATURES = phrase(
    "no_feature_columns", "The table has no feature columns. Mark at least one as a feature."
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
NO_GROUPS = phrase(
    "protocol_needs_groups",
    "Leaving one group out needs a group column. Mark one in the table, or choose another way to validate.",
)
ONE_GROUP = phrase(
    "only_one_group",
    "All rows belong to one group, so none can be held out. Choose another group column, or none.",
)
TOO_MANY_FITS = phrase(
    "too_many_left_out",
    "Leaving one out would fit each method {fits} times, and the limit is {limit}. Use k-fold validation.",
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
SELECTOR_NEEDS_CLASSES = phrase(
    "selector_needs_classes",
    "Feature selection learns from the classes, so it goes only with classification. Remove the selector.",
)
TUNING_NEEDS_CLASSES = phrase(
    "tuning_needs_classes", "Tuning goes only with classification. Sweep the values instead."
)
NO_STEPS_FOR_RECORDINGS = phrase(
    "no_steps_for_recordings",
    "{method} works on the recordings themselves, so it takes no feature selection.",
)
SWEPT_AND_TUNED = phrase("swept_and_tuned", "{name:q} is both swept and tuned. Choose one of the two.")
NO_VALUES = phrase("no_values_to_try", "Give at least one value of {name:q} to try.")
RANGE_OF_WORDS = phrase("range_of_words", "{name:q} is not a number, so give a list of values, not a range.")
BAD_RANGE = phrase(
    "bad_range", "The range of {name:q} must run from a lower to a higher value in 2 to {limit} steps."
)
LOG_RANGE_FROM_ZERO = phrase("log_range_from_zero", "A logarithmic range of {name:q} must start above zero.")
TOO_MANY_COMBINATIONS = phrase(
    "too_many_combinations",
    "These values make {found} combinations, and the limit is {limit}. Try fewer values.",
)
UNKNOWN_FEATURES = counted(
    "unknown_features",
    "{name:q} names {columns:q}, which is not a feature of the table.",
    "{name:q} names {columns:q}, which are not features of the table.",
)
LEFT_OUT = counted(
    "verdict_left_out",
    "{methods} did not finish and is not part of this comparison.",
    "{methods} did not finish and are not part of this comparison.",
)
