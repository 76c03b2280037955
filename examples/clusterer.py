import numpy as np


class FarthestFirst:
    """Takes as each new centre the row farthest from those it has."""

    def __init__(self, n_clusters=3, random_state=0):
        self.n_clusters = n_clusters
        self.random_state = random_state

    def fit_predict(self, X):
        # Give each row's cluster, or -1 for noise.
        self.centres_ = [np.random.default_rng(self.random_state).choice(X)]
        while len(self.centres_) < self.n_clusters:
            self.centres_.append(X[self._distances(X).min(axis=0).argmax()])
        return self.predict(X)

    def predict(self, X):
        # Optional: with it, a run can become a model for new rows.
        return self._distances(X).argmin(axis=0)

    def _distances(self, X):
        return np.array([((X - centre) ** 2).sum(axis=1) for centre in self.centres_])
