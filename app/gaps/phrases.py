from algorithms.messages import phrase

NOTHING_FILLED = phrase(
    "gaps_nothing_to_export",
    "There is nothing to export: this experiment has not finished comparing gap fillers.",
)
