import numpy as np


class Centroid:
    """Answers with the class whose mean is nearest."""

    # Optional: bounds and help for the form.
    PARAMETERS = {
        "power": {"low": 1, "high": 10, "help": "2 is the straight line."},
    }

    def __init__(self, power=2.0):
        self.power = power

    def fit(self, X, y):
        # X: scaled numbers without gaps. y: class numbers.
        self.classes_ = np.unique(y)
        self.means_ = [X[y == c].mean(axis=0) for c in self.classes_]
        return self

    def predict(self, X):
        offsets = [np.abs(X - mean) for mean in self.means_]
        distances = [(each**self.power).sum(axis=1) for each in offsets]
        return self.classes_[np.argmin(distances, axis=0)]
