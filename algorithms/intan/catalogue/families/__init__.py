"""One module per family of methods, each with a tuple `ENTRIES`. They import no estimator."""
