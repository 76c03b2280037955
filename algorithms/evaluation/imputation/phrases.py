from algorithms.messages import counted, phrase

NO_NUMBERS = phrase(
    "gaps_no_numbers",
    "Gap fillers are compared on numbers, and the table has no numeric feature. "
    "Mark a numeric column as a feature.",
)
TOO_FEW_CELLS = phrase(
    "gaps_too_few_cells",
    "There is too little to hide: comparing gap fillers takes a numeric feature that varies and has at "
    "least {limit} known cells.",
)
NO_PREPARATION = phrase(
    "gaps_no_preparation",
    "Gap fillers scale the columns themselves and answer in the table's own units, so they take no "
    "preparation. Remove {name:q}.",
)
CELLS_SAMPLED = phrase(
    "gaps_cells_sampled",
    "Every gap is filled, but errors are measured, and wrong cells looked for, on a random sample: "
    "{sample} of {cells} known cells.",
)
CATEGORIES_BY_MODE = counted(
    "gaps_categories_by_mode",
    "Every method fills {names:q} with its commonest category, so this column is not scored.",
    "Every method fills {names:q} with their commonest categories, so these columns are not scored.",
)
EMPTY_COLUMNS = counted(
    "gaps_empty_columns",
    "{names:q} has no known value and stays empty.",
    "{names:q} have no known values and stay empty.",
)
ONLY_THE_MEDIAN = phrase("gaps_only_the_median", "There is no other method to compare the median with.")
NO_SIGNAL = phrase(
    "gaps_no_signal",
    "No method restores hidden cells clearly better than one typical value for each column, whose {measure} "
    "is {chance} standard deviations. Filled values would tell little about their own rows.",
)
LEADS = phrase(
    "gaps_leads",
    "{leader} came closest to the hidden cells: its {measure} is {score} standard deviations "
    "({low} to {high}), against {chance} for one typical value for each column.",
)
LEADER_UNSURE = phrase("gaps_leader_unsure", "That gain may be luck, while the gain of {others} is clear.")
CANNOT_TELL = phrase("gaps_cannot_tell", "These data cannot tell it apart from {others:or}.")
EQUIVALENT = phrase("gaps_equivalent", "It differs from {others} by less than {negligible}.")
BEATS_ALL = phrase("gaps_beats_all", "It is clearly better than every other method.")
IF_AT_RANDOM = phrase(
    "gaps_if_at_random",
    "Real gaps will be filled less well if values are missing because they were unusual.",
)
NO_GAPS = phrase("gaps_none", "The table's features have no gaps to fill.")
