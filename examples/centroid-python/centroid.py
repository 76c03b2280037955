"""Nearest centroid. Arguments arrive as seed=0 power=2.0."""

import sys

import numpy as np

given = dict(argument.split("=", 1) for argument in sys.argv[1:])
train, test = (np.loadtxt(name, delimiter=",", ndmin=2) for name in ("train.csv", "test.csv"))
y = np.loadtxt("classes.csv", dtype=int)

classes = np.unique(y)
means = [train[y == each].mean(axis=0) for each in classes]
distances = [(np.abs(test - mean) ** float(given["power"])).sum(axis=1) for mean in means]
np.savetxt("output.csv", classes[np.argmin(distances, axis=0)], "%d")
