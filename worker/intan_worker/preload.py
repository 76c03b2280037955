"""Imported once by the fork server, so that every job starts with the libraries loaded.

Nothing here may open a connection or start threads: a fork after OpenMP work hangs.
"""

import gc
from importlib import import_module
from pkgutil import resolve_name

import numba
from sklearn.utils import check_array

from intan import catalogue
from intan.evaluation.results import library_versions
from intan.tables.files import detect_encoding
from intan.tasks import TASKS
from intan_app import features
from intan_app.core.feature import installed
from intan_app.core.settings import settings
from intan_app.core.store.base import warm_up_models

import_module("intan_worker.child")
import_module("intan.evaluation.weighing")
import_module("intan.own_algorithms.estimators")
settings()
features.load()
warm_up_models()
for kind in installed.job_kinds.values():
    if kind.work:
        resolve_name(kind.work)
ENGINES = [task.engine for task in TASKS.values()]
for entry in catalogue.entries():
    if entry.estimator.startswith(("intan.", "sklearn.")):
        entry.load()
library_versions()  # Of what is loaded, whatever is installed later.
check_array([[0]])  # The first call searches the installed packages for kinds of data frame.
detect_encoding("é".encode("cp1252"))  # The first call loads the models of the languages.
numba.njit(lambda value: value)(0)  # The first call builds numba's tables, which would cost each job 0.3 s.
gc.freeze()  # Otherwise each child's first collection copies every page.
