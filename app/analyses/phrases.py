from algorithms.messages import phrase

UNKNOWN_ANALYSIS = phrase("unknown_analysis", "There is no analysis {kind:q} for this. Choose {kinds:orq}.")
NO_ANALYSES = phrase("no_analyses", "There is nothing further to compute for this yet.")
