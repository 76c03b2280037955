from algorithms.messages import phrase

UNKNOWN_ALGORITHM = phrase(
    "unknown_algorithm", "There is no algorithm {key:q}. The nearest names are {nearest:q}."
)
WRONG_TASK = phrase("wrong_task", "{method} cannot be used here: choose one of {keys:orq}.")
UNKNOWN_PARAMETER = phrase("unknown_parameter", "{method} has no parameter {name:q}. It takes {names:q}.")
NO_PARAMETERS = phrase("no_parameters", "{method} takes no parameters, but was given {name:q}.")
NOT_WHOLE = phrase("not_whole", "{name:q} must be a whole number, not {value:q}.")
NOT_A_NUMBER = phrase("not_a_number", "{name:q} must be a number, not {value:q}.")
OUT_OF_RANGE = phrase("out_of_range", "{name:q} must be between {low} and {high}, not {value}.")
NOT_A_CHOICE = phrase("not_a_choice", "{name:q} must be {choices:orq}, not {value:q}.")
NOT_A_SWITCH = phrase("not_a_switch", "{name:q} must be true or false, not {value:q}.")
NOT_FEATURES = phrase("not_features", "{name:q} must be a list of column names, not {value:q}.")
TOO_MANY_ROWS = phrase("too_many_rows", "{method} handles at most {limit} rows; this table has {rows}.")
TOO_FEW_ROWS = phrase("too_few_rows", "{method} needs at least {limit} rows; this table has {rows}.")
TOO_MANY_FEATURES = phrase(
    "too_many_features",
    "{method} handles at most {limit} features; this table has {features}. Add feature selection.",
)
TOO_WIDE_TO_FILL = phrase(
    "too_wide_to_fill",
    "{method} handles at most {limit} features; this table has {features}. Choose another gap filler.",
)
NEEDS_TIMES = phrase(
    "needs_objects_and_times",
    "{method} needs a long table: give the object's column the group role, and another the time role.",
)
WRONG_SOURCE = phrase("wrong_source", "{method} needs a table made from recordings.")
CLASSES_TOO_SMALL = phrase(
    "classes_too_small", "{method} needs at least {limit} rows in each class; there are fewer in {names:q}."
)
