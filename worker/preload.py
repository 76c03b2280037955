"""Imported once by the fork server, so that every job starts with the libraries loaded.

Nothing here may open a connection or start threads: a fork after OpenMP work hangs.
"""

import gc
from importlib import import_module

import numba
from sklearn.utils import check_array

from algorithms import catalogue
from algorithms.discovery import modules_in
from app import housekeeping
from app.experiments.work import library_versions
from app.store.base import rehearse

import_module("worker.child")
import_module("algorithms.uploaded.estimators")
housekeeping.load_features()
rehearse()
modules_in("app", "*/work.py")
modules_in("algorithms.evaluation", "*/task.py")
for entry in catalogue.entries():
    if entry.estimator.startswith(("algorithms.", "sklearn.")):
        entry.load()
library_versions()  # Of what is loaded, whatever is installed later.
check_array([[0]])  # The first call searches the installed packages for kinds of data frame.
numba.njit(lambda value: value)(0)  # The first call builds numba's tables, which would cost each job 0.3 s.
gc.freeze()  # Otherwise each child's first collection copies every page.
