from algorithms.messages import phrase

NOTHING_INFERRED = phrase(
    "partial_nothing_to_export",
    "There are no predicted classes to export. They need a table with rows whose class is empty, "
    "and a finished run of a method that learns from such rows.",
)
