"""What the audit says of a numeric target, in place of its words about classes."""

from intan.evaluation import doubts
from intan.messages import counted, phrase

REWORDING = {
    doubts.RESTS_ON.code: doubts.RESTS_ON_FOR_NUMBERS,
    doubts.HOLDS_WITHIN_SITES.code: doubts.HOLDS_FOR_NUMBERS,
    "protocol_by_site": phrase(
        "value_by_site", "Each value of {name:q} was held out whole, since it goes with the target."
    ),
    "doubt_known_before": counted(
        "value_known_before",
        "Is this column known before the target is?",
        "Are these columns known before the target is?",
    ),
    "doubt_numbering": phrase(
        "value_numbering", "{names:q} looks like a running number, yet it predicts the target."
    ),
    "doubt_site": phrase(
        "value_site", "{names:q} goes with the target, so methods may recognise it instead."
    ),
    "doubt_batch": phrase(
        "value_batch", "{names:q} goes with the target and shifts most measurements, as a batch would."
    ),
    "doubt_copy": phrase("value_copy", "The target follows almost exactly from {names:q}."),
    "doubt_cut": phrase("value_cut", "{names:q} seems to be cut from the target at thresholds."),
    "doubt_joint": phrase("value_joint", "The target can be computed from {names:q} by a formula."),
    "doubt_sequence": phrase(
        "value_sequence",
        "The target and the measurements both drift, but do not change together from row to row, so methods "
        "may recognise only the time.",
    ),
    "doubt_no_drift": phrase("value_no_drift", "Are you sure that more than time links them?"),
    "doubt_with_and_without": phrase(
        "value_with_and_without", "A quick forest has R² {flattered} with that and {honest} without."
    ),
    "doubt_shuffled_and_not": phrase(
        "value_shuffled_and_not",
        "A quick forest has R² {flattered} as you asked, and {honest} when that is allowed for.",
    ),
    "doubt_parted_and_not": phrase(
        "value_parted_and_not",
        "A quick forest has R² {flattered} with near rows parted, and {honest} with them joined.",
    ),
    "doubt_within_sites": phrase(
        "value_within_sites", "A quick forest has R² {flattered} overall, but {honest} within its values."
    ),
    "doubt_cannot_be_separated": phrase(
        "value_cannot_be_separated",
        "This table cannot tell the two apart: measure high and low values side by side, or test on another "
        "table.",
    ),
}
