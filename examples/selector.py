import numpy as np


class WidestGap:
    """Keeps the features whose class means lie farthest apart."""

    PARAMETERS = {"n_features": {"low": 1, "help": "How many features to keep."}}

    def __init__(self, n_features=2):
        self.n_features = n_features

    def fit(self, X, y):
        means = [X[y == c].mean(axis=0) for c in np.unique(y)]
        self.ranks_ = np.argsort(np.argsort(-np.ptp(means, axis=0)))
        return self

    def get_support(self):
        # True for each feature to keep.
        return self.ranks_ < self.n_features
