from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn import datasets

from intan.messages import N_
from intan_app.views.demo.sample import Sample


def bundled(load: Callable[..., Any]) -> Callable[[Path], None]:
    def write(path: Path) -> None:
        table = load(as_frame=True)
        table.data.assign(**{"class": table.target_names[table.target]}).to_csv(path, index=False)

    return write


def shapes(path: Path) -> None:
    """Two crescents and a ring around a core, which methods that expect round clusters cut apart."""
    moons, moon = datasets.make_moons(400, noise=0.05, random_state=0)
    circles, circle = datasets.make_circles(400, noise=0.05, factor=0.25, random_state=0)
    x, y = np.vstack([moons, circles + np.array([0.5, 2.6])]).round(3).T
    names = np.array(["upper crescent", "lower crescent", "ring", "core"])[np.concatenate([moon, circle + 2])]
    pd.DataFrame({"x": x, "y": y, "class": names}).to_csv(path, index=False)


SAMPLES = (
    Sample("iris.csv", bundled(datasets.load_iris)),
    Sample("breast-cancer.csv", bundled(datasets.load_breast_cancer)),
    Sample("shapes.csv", shapes, "clustering", N_("Which method finds crescents and rings?")),
    Sample(
        "wine.csv", bundled(datasets.load_wine), "classification", N_("Which method tells three wines apart?")
    ),
)
