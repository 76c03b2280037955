"""A saved model as a scikit-learn estimator. Its file is skops's zip, with the table's columns added."""

import io
import json
from collections.abc import Collection
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NoReturn, Self
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import numpy as np
import pandas as pd
import skops.io
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from intan.arrays import Floats
from intan.evaluation.fitted import Decisions, FittedModel, decided
from intan.evaluation.prediction_table import PredictionTable, objects
from intan.evaluation.results import library_versions
from intan.messages import Refusal, phrase
from intan.notices import notify
from intan.tables.new_rows import new_rows
from intan.tables.schema import Column, TableProfile
from intan.tables.table import Table
from intan.tasks.regression.model import RegressionModel

ABOUT, CARD = "intan.json", "card.txt"
OPTIONS_KEPT = {"column_gap_words", "picture_features"}  # By which new rows are read.
TRUSTED = (
    "intan.methods.",
    "intan.evaluation.",
    "intan.tasks.",
    "intan.comparison.local_estimators",
    "sklearn.",
)
ALSO_TRUSTED = ("intan.messages.Message", "numpy.dtype", "sklearn.cluster._kmeans._kmeans_single_lloyd")

NOT_A_MODEL = phrase("model_not_a_file", "{name:q} is not a model's file from this IntAn. Download it again.")
OTHER_VERSION = phrase(
    "model_other_version",
    "The model was saved with {library} {saved}, and this is {installed}. Install that version, or save the "
    "model again.",
)
UNTRUSTED = phrase(
    "model_untrusted",
    "The file would load {names:q}, which IntAn's own models do not. List any that you know in “trusted”.",
)
FITTED_ALREADY = phrase(
    "model_fitted_already",
    "A saved model cannot be fitted again. Where scikit-learn would fit it, wrap it in FrozenEstimator.",
)


def packed(fitted: FittedModel, training: Table, card: str) -> bytes:
    """Of the table it takes what reading new rows needs, and nothing that shows a row."""
    profile = training.profile.model_dump(mode="json", exclude={"findings"})
    profile |= {"notices": [], "warnings": [], "preview": {"columns": [], "rows": []}}
    profile["options"] = training.profile.options.model_dump(mode="json", include=OPTIONS_KEPT)
    columns = [
        replace(each, histogram=()) if each.role == "feature" else Column(each.name, each.type, each.role)
        for each in training.columns
    ]
    about = {"versions": library_versions(), "profile": profile, "columns": list(map(asdict, columns))}
    file = io.BytesIO(skops.io.dumps(fitted))
    with ZipFile(file, "a", ZIP_DEFLATED) as archive:
        archive.writestr(ABOUT, json.dumps(about))
        archive.writestr(CARD, card)
    return file.getvalue()


def load_model(path: str | PathLike[str], *, trusted: Collection[str] = ()) -> "SavedModel":
    """Open a ``.skops`` file from a model's page or its ``save``, as a fitted scikit-learn estimator.

    No pickle is read. Only IntAn's and scikit-learn's classes are built, and any that ``trusted`` names,
    such as a plug-in's.
    """
    try:
        with ZipFile(path) as archive:
            about, card = json.loads(archive.read(ABOUT)), archive.read(CARD).decode()
    except (BadZipFile, KeyError):
        raise Refusal(NOT_A_MODEL(name=Path(path).name)) from None
    for library in ("intan", "scikit-learn"):
        if (saved := about["versions"][library]) != (installed := library_versions()[library]):
            raise Refusal(OTHER_VERSION(library=library, saved=saved, installed=installed))
    types = skops.io.get_untrusted_types(file=path)
    if foreign := [name for name in types if name not in (*trusted, *ALSO_TRUSTED) and not _is_ours(name)]:
        raise Refusal(UNTRUSTED(names=foreign))
    fitted, columns = skops.io.load(path, trusted=types), [Column(**each) for each in about["columns"]]
    table = Table(TableProfile.model_validate(about["profile"]), columns, np.empty((0, len(columns))), {}, {})
    kind = SavedRegressor if isinstance(fitted, RegressionModel) else SavedModel
    return (SavedClassifier if hasattr(fitted, "predict_proba") else kind)(fitted, table, card)


def _is_ours(name: str) -> bool:
    """A class defined there, and not merely something that one of those modules imports."""
    found = resolve_name(":".join(name.rsplit(".", 1))) if name.startswith(TRUSTED) else None
    return isinstance(found, type) and found.__module__.startswith(TRUSTED)


class SavedModel(BaseEstimator):
    """Takes a frame or a file, read as the server reads it, or an array of ``feature_names_in_``.

    Attributes
    ----------
    card : str
        Its columns, scores and doubts.
    """

    def __init__(self, fitted: FittedModel, table: Table, card: str) -> None:
        self.fitted, self.table, self.card = fitted, table, card

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        return objects(self.fitted.feature_names)

    @property
    def n_features_in_(self) -> int:
        return len(self.fitted.feature_names)

    def fit(self, X: Any, y: Any = None) -> NoReturn:
        """Refuses, since cross-validation would otherwise score it on its own training rows."""
        raise Refusal(FITTED_ALREADY())

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's value, or its cluster from 1."""
        return next(iter(self.fitted.named(self._decided(X)[0]).values()))

    def answers(self, X: Any) -> pd.DataFrame:
        """Each row's answer with its reliability or interval, and its warnings."""
        decisions, warnings = self._decided(X)
        flat = PredictionTable(self.fitted.named(decisions) | {"warnings": objects(warnings)}).flat()
        return pd.DataFrame(flat, index=X.index if isinstance(X, pd.DataFrame) else None)

    def _decided(self, X: Any) -> tuple[Decisions, list[Any]]:
        if not isinstance(X, pd.DataFrame | str | PathLike):
            X = pd.DataFrame(X, columns=self.fitted.feature_names)
        decisions, warnings, notices = decided(self.fitted, new_rows(X, self.table))
        for notice in notices:
            notify(notice)
        return decisions, warnings

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_clone__(self) -> Self:
        return self

    def __repr__(self, N_CHAR_MAX: int = 0) -> str:
        return f"<{type(self).__name__}: {self.card.splitlines()[0]}>"


class SavedRegressor(RegressorMixin, SavedModel):
    pass


class SavedClassifier(ClassifierMixin, SavedModel):
    @property
    def classes_(self) -> NDArray[Any]:
        """Sorted, as scikit-learn expects. Whole numbers and truth values come as such."""
        return np.sort(self._labels())

    def predict(self, X: Any) -> NDArray[Any]:
        """By the model's decision rule, so not always the likeliest class."""
        return self._labels()[self._decided(X)[0].labels]

    def predict_proba(self, X: Any) -> Floats:
        """As on the server, a row that is unlike the training rows gets NaN and a warning."""
        probabilities = self._decided(X)[0].probabilities
        assert probabilities is not None
        return probabilities[:, np.argsort(self._labels())]

    def _labels(self) -> NDArray[Any]:
        names = self.fitted.classes
        if {*names} == {"False", "True"}:
            return np.array(names) == "True"
        whole = all(name.removeprefix("-").isdecimal() and str(int(name)) == name for name in names)
        return np.array(list(map(int, names))) if whole else objects(names)
