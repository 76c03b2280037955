from algorithms.messages import phrase

OUT_OF_SCALE = phrase(
    "spsa.out_of_scale",
    "A value is over 1e100 times its column's deviation so far, too far to measure. Check the batch's units.",
)
