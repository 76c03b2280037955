"""What was guessed, skipped or changed while a file was read."""

from algorithms.messages import counted, phrase

LEGACY_ENCODING = phrase(
    "table_legacy_encoding",
    "The text was read as {encoding}. If letters look wrong, choose another encoding.",
)
SHEET_CHOSEN = phrase("table_sheet_chosen", "The sheet {name:q} was read; {others:q} went unread.")
LINES_ABOVE = counted(
    "table_lines_above",
    "Text above the table was skipped as a title ({count} line: {lines:d}).",
    "Text above the table was skipped as a title ({count} lines: {lines:d}).",
)
LINES_BELOW = counted(
    "table_lines_below",
    "Text under the table was skipped as a footnote or a total ({count} line: {lines:d}).",
    "Text under the table was skipped as a footnote or a total ({count} lines: {lines:d}).",
)
LINES_INSIDE = counted(
    "table_lines_inside",
    "Comments, units and repeats of the header were skipped ({count} line: {lines:d}).",
    "Comments, units and repeats of the header were skipped ({count} lines: {lines:d}).",
)
BAD_LINES = counted(
    "table_bad_lines",
    "{count} line with a wrong number of fields was skipped: {lines:d}.",
    "{count} lines with a wrong number of fields were skipped: {lines:d}.",
)
DELETED_RECORDS = counted(
    "table_deleted_records",
    "{count} record marked as deleted was skipped.",
    "{count} records marked as deleted were skipped.",
)
NO_HEADER = phrase(
    "table_no_header", "The first line holds data, not names, so the columns were named x1, x2 and so on."
)
TRANSPOSED = phrase(
    "table_transposed",
    "The objects seem to be in columns, so the table was turned: each column became a row.",
)
UNNAMED = phrase("table_unnamed", "Columns without a name were named {names:q}.")
UNNAMED_EMPTY = phrase(
    "table_unnamed_empty", "Columns with neither a name nor values were dropped (at position {positions:d})."
)
REPEATED_NAMES = phrase("table_repeated_names", "Repeats of the names {names:q} were renamed {renamed:q}.")
DATE_NAMES = phrase(
    "table_date_names",
    "The names {names:q} look like dates. A spreadsheet may have spoiled gene names such as MARCH1 or SEPT2.",
)
GAP_WORDS = phrase("table_gap_words", "Cells with {words:q} were read as gaps in {names:q}.")
INFINITIES = counted(
    "table_infinities",
    "{count} infinite value in {names:q} became a gap.",
    "{count} infinite values in {names:q} became gaps.",
)
WORD_AT = phrase("table_word_at", "{word:q} in {name:q} on line {line:d}")
STRAY_WORDS = counted(
    "table_stray_words",
    "{count} cell does not fit its column of numbers or dates and was read as a gap: {cells}.",
    "{count} cells do not fit their columns of numbers or dates and were read as gaps, such as {cells}.",
)
MIXED_COLUMNS = phrase(
    "table_mixed_columns",
    "Some columns mix numbers with words, such as {cells}, and were not read as numbers. "
    "Make such a column numeric to turn its words into gaps.",
)
CODES = phrase(
    "table_codes",
    "The digits in {names:q} were kept as codes, since they have leading zeros or are very long.",
)
DAY_COUNTS = phrase("table_day_counts", "The numbers in {names:q} were read as dates.")
UNITS = phrase("table_units", "The numbers in {names:q} were read without their unit, such as {unit:q}.")
AMBIGUOUS_NUMBER = phrase(
    "table_ambiguous_number",
    "The mark in {cell} may set off thousands or decimals. It was read as {number}; "
    "if that is wrong, choose the decimal mark.",
)
AMBIGUOUS_DATE = phrase(
    "table_ambiguous_date",
    "The day or the month may come first in {cell}. It was read as {date}; "
    "if that is wrong, choose the order of dates.",
)
CASE_MERGED = phrase(
    "table_case_merged", "In {names:q}, values that differ only in letter case were merged: {values:q}."
)
CASE_KEPT = phrase(
    "table_case_kept", "In {names:q}, the values {values:q} differ only in letter case and were kept apart."
)
GROUP_FROM_IDS = phrase(
    "table_group_from_ids",
    "The ids in {ids:q} look like repeated measurements of objects such as {stem:q}, "
    "so the column {name:q} was made from them.",
)
TARGET_GUESSED = phrase(
    "table_target_guessed",
    "The column {name:q} was taken as the target. Choose another, or none, if it is not.",
)
NOT_FEATURES = phrase("table_not_features", "Text and dates are kept but are not features: {names:q}.")
ROWS_FILTERED = counted(
    "table_rows_filtered",
    "The filter on {name:q} left out {count} row.",
    "The filter on {name:q} left out {count} rows.",
)
CLASSES_DROPPED = counted(
    "table_classes_dropped",
    "Dropping {classes:q} left out {count} row.",
    "Dropping {classes:q} left out {count} rows.",
)
CLASSES_RENAMED = phrase("table_classes_renamed", "Rows of {old:q} now have the class {new:q}.")
LABELS_JOINED = phrase(
    "table_labels_joined", "The labels file gave {names:q}, joined by its column {key:q} to {own:q}."
)
LABELS_MISSING = counted(
    "table_labels_missing",
    "{count} row is not in the labels file: {ids:q}.",
    "{count} rows are not in the labels file: {ids:q}.",
)
LABELS_UNUSED = counted(
    "table_labels_unused",
    "{count} id of the labels file is not in the table: {ids:q}.",
    "{count} ids of the labels file are not in the table: {ids:q}.",
)
COLUMNS_UNUSED = phrase("table_columns_unused", "The model does not use {names:q}.")
COLUMNS_MISSING = phrase(
    "table_columns_missing", "The new rows lack {names:q}, which the model uses. They were read as gaps."
)
VALUES_UNSEEN = phrase(
    "table_values_unseen", "In {name:q}, training never saw {values:q}. Such cells were read as gaps."
)
