"""Methods built on the function of rival similarity, FRiS."""
