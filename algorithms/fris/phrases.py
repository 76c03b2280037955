from algorithms.messages import phrase

NO_RIVALS = phrase(
    "no_rivals", "Telling classes apart needs at least two of them, but the training rows have one class."
)
STOLPS_FROM_SAMPLE = phrase(
    "stolps_from_sample",
    "Stolps were chosen among a random sample of {limit} training rows. Raise “max_rows” to use more.",
)
TYPICALITY = phrase("fris_typicality", "Rival similarity to the object's own class")
