from pathlib import Path

import numpy as np
from sklearn import datasets

from intan.evaluation.plan import Candidate
from intan.messages import N_
from intan_app.views.demo.sample import Sample

SLIPPED_ROW = 76
LABELS_PER_CLASS = 5


def iris_with_gaps(path: Path) -> None:
    """One cell in twelve is blanked, and one petal width has its decimal point in the wrong place."""
    table = datasets.load_iris(as_frame=True).data
    blank = np.random.default_rng(0).random(table.shape) < 1 / 12
    blank[SLIPPED_ROW] = False
    table.iloc[SLIPPED_ROW, 3] = round(table.iloc[SLIPPED_ROW, 3] / 10, 2)
    table.mask(blank).to_csv(path, index=False)


def wine_with_few_labels(path: Path) -> None:
    wine = datasets.load_wine(as_frame=True)
    table = wine.data.assign(**{"class": wine.target_names[wine.target]})
    table["class"] = table.groupby("class").sample(LABELS_PER_CLASS, random_state=0)["class"]
    table.to_csv(path, index=False)


SAMPLES = (
    Sample("iris-with-gaps.csv", iris_with_gaps, "imputation", N_("Which method fills the gaps best?")),
    Sample(
        "wine-few-labels.csv",
        wine_with_few_labels,
        "classification",
        N_("Can fifteen labelled wines name the rest?"),
        [Candidate("fris_tdr"), Candidate("label_spreading")],
    ),
)
