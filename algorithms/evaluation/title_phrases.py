"""The labels from which a candidate's title is made."""

from algorithms.messages import phrase

WITH_DETAILS = phrase("title_details", "{method} ({details})")
JOINED = phrase("title_joined", "{first}, {second}")
NAME = phrase("title_name", "{name:t}")
SETTING = phrase("title_setting", "{name}: {value}")
EQUALS = phrase("title_equals", "{name} = {value}")
ON = phrase("title_on", "yes")
OFF = phrase("title_off", "no")
EMPTY = phrase("title_empty", "not set")
GIVEN = phrase("title_given", "given")
LOGARITHM = phrase("title_logarithm", "logarithms")
ROWS_STANDARDISED = phrase("title_rows", "rows standardised")
WITH_CATEGORIES = phrase("title_categories", "with categories")
TUNED = phrase("title_tuned", "tuned")
TUNED_ONLY = phrase("title_tuned_only", "tuned: {names}")
SCALINGS = {
    "none": phrase("title_unscaled", "unscaled"),
    "standard": phrase("title_standard", "standardised"),
    "minmax": phrase("title_minmax", "scaled to 0–1"),
    "rank": phrase("title_rank", "ranks"),
}
