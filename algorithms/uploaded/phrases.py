from algorithms.messages import phrase

VERSIONED = phrase("upload_versioned", "{name} v{version:d}")
EXTERNAL = phrase("upload_external", "{name} v{version:d} (external)")
NOT_REFITTED = phrase(
    "upload_not_refitted",
    "{method} was computed elsewhere, so it cannot be fitted or asked about new objects.",
)
OTHER_TASK = {
    "classification": phrase("upload_is_classifier", "{method} is a classifier, so it cannot be used here."),
    "clustering": phrase("upload_is_clusterer", "{method} is a clusterer, so it cannot be used here."),
    "selection": phrase("upload_is_selector", "{method} selects features: give it as a method's selector."),
}
NOT_VOUCHED = phrase(
    "results_not_vouched",
    "These results were computed elsewhere, so IntAn cannot vouch that the method never saw the answers.",
)

NO_OUTPUT = phrase(
    "upload_no_output",
    "{method} ended without giving an answer. Expected {expected} values, which a program writes to {file}.",
)
WRONG_LENGTH = phrase(
    "upload_wrong_length", "{method} gave an answer of length {found}. Expected {expected}: {each:t}."
)
WRONG_VALUE = phrase("upload_wrong_value", "{method} gave {value:q} as answer {place}. Expected {allowed}.")
CLASS_NUMBERS = phrase("upload_class_numbers", "a class of the training rows: {classes:or}")
CLUSTER_NUMBERS = phrase("upload_cluster_numbers", "a cluster's number from 0, or -1 for noise")
KNOWN_CLUSTERS = phrase("upload_known_clusters", "a cluster that it found in the training rows")
KEEP_OR_DROP = phrase("upload_keep_or_drop", "1 to keep the feature or 0 to drop it")
NOTHING_KEPT = phrase("upload_nothing_kept", "{method} kept no feature. Expected at least one.")
WRONG_SCORES = phrase(
    "upload_wrong_scores",
    "{method} gave unusable scores. Expected a table of {rows} × {classes} finite numbers, with no NaN: "
    "a row for each test row and a column for each class.",
)
NOT_CHANCES = phrase(
    "upload_not_chances",
    "{method} gave unusable probabilities. Expected each row to hold numbers from 0 to 1 that add up to 1.",
)
