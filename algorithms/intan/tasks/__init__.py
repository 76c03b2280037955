"""The kinds of experiment: the measures, verdict and results of each."""
