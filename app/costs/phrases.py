from algorithms.messages import phrase

COST_COLUMNS = phrase(
    "cost_columns",
    "A list of costs needs the columns “feature” and “cost” and, for shared fees, “group” and “group_cost”. "
    "This file has {names:q}.",
)
COST_MISSING = phrase("cost_missing", "The cost of {feature:q} is empty or is not a number.")
