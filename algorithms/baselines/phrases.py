from algorithms.messages import phrase

FEWER_NEIGHBOURS = phrase(
    "knn_fewer_neighbours",
    "There are too few training rows for the neighbours asked for ({asked}), so their number was cut to "
    "{used}.",
)
