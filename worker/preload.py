"""Imported once by the fork server, so that every job starts with the libraries loaded.

Nothing here may open a connection or start threads: a fork after OpenMP work hangs.
"""

import gc
from importlib import import_module

import numba
from sqlalchemy.orm import configure_mappers

from algorithms import catalogue
from algorithms.discovery import modules_in
from app import housekeeping

import_module("worker.child")
import_module("algorithms.uploaded.estimators")
housekeeping.load_features()
configure_mappers()
modules_in("app", "*/work.py")
modules_in("algorithms.evaluation", "*/task.py")
for entry in catalogue.entries():
    if entry.estimator.startswith(("algorithms.", "sklearn.")):
        entry.load()
numba.njit(lambda value: value)(0)  # The first call builds numba's tables, which would cost each job 0.3 s.
gc.freeze()  # Otherwise each child's first collection copies every page.
