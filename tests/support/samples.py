"""Small generated tables, as CSV text."""

import numpy as np
import pandas as pd
from sklearn.datasets import make_blobs


def patients(rows=60, seed=0):
    """Two classes that a number separates well, with a category and a few gaps."""
    random = np.random.default_rng(seed)
    ill = np.arange(rows) % 2
    table = pd.DataFrame(
        {
            "marker": (3 * ill + random.normal(size=rows)).round(2),
            "weight": random.normal(70, 10, rows).round(1),
            "ward": random.choice(["north", "south", "east"], rows),
            "class": np.array(["healthy", "ill"])[ill],
        }
    )
    table.loc[[3, 10], "weight"] = np.nan
    return table.to_csv(index=False)


def blobs(rows=150, labelled=True, seed=0):
    """Three round clusters, far apart."""
    points, labels = make_blobs(rows, centers=[(0, 0), (10, 0), (5, 9)], random_state=seed)
    table = pd.DataFrame(points.round(3), columns=["x", "y"])
    return (table.assign(**{"class": np.array(list("abc"))[labels]}) if labelled else table).to_csv(
        index=False
    )
