from intan.messages import phrase

NO_RIVALS = phrase(
    "no_rivals", "Telling classes apart needs at least two of them, but the training rows have one class."
)
