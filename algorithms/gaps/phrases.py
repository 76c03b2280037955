from algorithms.messages import counted, phrase

DONORS_SAMPLED = phrase("gaps_donors_sampled", "Gaps were filled from a sample: {sample} of {rows} rows.")
PREDICTORS_SAMPLED = phrase(
    "gaps_predictors_sampled", "Gaps were filled from the most complete columns: {sample} of {columns}."
)
TOOK_THE_MEAN = counted(
    "gaps_took_the_mean",
    "{count} gap had too little to go on and took its column's mean.",
    "{count} gaps had too little to go on and took their columns' means.",
)
