"""What was guessed, skipped or changed while a file was read."""

from intan.messages import counted, phrase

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
NO_HEADER = phrase(
    "table_no_header", "The first line holds data, not names, so the columns were named x1, x2 and so on."
)
TARGET_GUESSED = phrase(
    "table_target_guessed",
    "The column {name:q} was taken as the target. Choose another, or none, if it is not.",
)
