"""Catalogue entries. The web server imports this module, so it must import nothing heavy."""

from intan.catalogue import Entry
from intan.catalogue.parameters import Number

ENTRIES = [
    Entry(
        key="ridge_plugin",
        task="classification",
        name="Ridge classifier",
        estimator="sklearn.linear_model:RidgeClassifier",  # Or a class of your own package.
        idea="Fits a penalised linear regression to each class.",
        wins="Many correlated features.",
        loses="Curved borders between classes.",
        origin="published",
        citation="Hoerl and Kennard (1970)",
        parameters=[
            Number(name="alpha", title="Penalty", help="More is smoother.", default=1.0, low=0, high=1e6)
        ],
    )
]
