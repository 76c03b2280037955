"""Fits every method of the catalogue on a small table, and prints those that fail."""

import sys

import numpy as np
import pandas as pd
from sklearn.datasets import make_blobs

import intan
from intan import catalogue
from intan.results.schemas import ExperimentView
from intan.tasks import TASKS

X, y = make_blobs(60, n_features=4, cluster_std=2, random_state=0)
frame = pd.DataFrame(X, columns=list("abcd")).assign(label=np.array(list("pqr"))[y])
shape = intan.read_table(frame, target="label").profile.shape
faults = []
for task in TASKS:
    keys = [entry.key for entry in catalogue.entries() if entry.task == task and not entry.objection(shape)]
    table, target = (frame.drop(columns="label"), "d") if task == "regression" else (frame, "label")
    result = intan.compare(
        table, keys, task=task, target=target, folds=2, repeats=1, n_jobs=1, progress=False
    )
    result.report(f"{task}.html")
    runs = ExperimentView.of(result.experiment).results
    faults += [f"{each.label}: {each.error.text}" for each in runs if each.error]
for entry in catalogue.entries():
    if entry.task == "selection" and not entry.objection(shape):
        entry.create().fit(X, y)
sys.exit("\n".join(faults) or None)
