"""What in a table would spoil an experiment's answer."""

from intan.messages import counted, phrase

ID_COLUMN = phrase(
    "table_id_column", "Left out of the features as an id, which could give the class away: {names:q}."
)
ID_AS_FEATURE = phrase(
    "table_id_as_feature",
    "Among the features, {names:q} may be an id. If the rows are sorted by class, scores will be too good.",
)
GROUP_COLUMN = counted(
    "table_group_column",
    "The column {name:q} ties the rows into {count} group, which is never split between training and test.",
    "The column {name:q} ties the rows into {count} groups. None is split between training and test.",
)
GROUP_UNUSED = phrase(
    "table_group_unused",
    "The column {name:q} seems to mark repeated measurements, but is not the group. With one object's "
    "rows in both training and test, even pure noise scores well. Make it the group.",
)
NEAR_DUPLICATES = counted(
    "table_near_duplicates",
    "At least {count} row is a near-duplicate of another, as row {row:d} is of row {twin:d}. Twins in "
    "training and test make scores too good. Remove the repeats, or name a group column that ties them.",
    "At least {count} rows are near-duplicates of others, as row {row:d} is of row {twin:d}. Twins in "
    "training and test make scores too good. Remove the repeats, or name a group column that ties them.",
)
TARGET_COPY = phrase(
    "table_target_copy",
    "A recoded copy of {target:q} gives the target away, so it is left out of the features: {names:q}.",
)
GIVES_TARGET_AWAY = phrase(
    "table_gives_target_away",
    "The class follows exactly from {names:q}, which gives the target away. "
    "Ignore such a column unless it is known before the class is.",
)
CONSTANT = phrase("table_constant", "Columns with the same value in every row are left out: {names:q}.")
GAP_CODE = phrase(
    "table_gap_code",
    "The value {value:d} lies far from the others in {names:q}. If it marks a gap, add it to the gap words.",
)
CONTINUOUS_TARGET = phrase(
    "table_continuous_target",
    "The target {name:q} looks continuous, and IntAn does not offer regression. "
    "Cut it into classes, make it categorical, or choose another target.",
)
NO_FEATURES = phrase("table_no_features", "No column is left as a feature, so no method can run.")
