"""Pattern-recognition methods and their honest comparison: arrays in, arrays and frozen dataclasses out.

Every estimator of the catalogue imports by its class name, as in ``from intan import FRiSStolp``.
Packages here keep their ``__init__`` light, so that the web process never loads scikit-learn or numba.
"""

from pkgutil import resolve_name
from typing import Any

from intan import catalogue

FUNCTIONS = {
    "cepstra": "intan.methods.speech.cepstra",
    "standard_sound": "intan.methods.speech.cepstra",
    "count_groups": "intan.methods.cluster_count.study",
    "non_randomness": "intan.methods.selection.randomness",
}


def __getattr__(name: str) -> Any:
    if name in FUNCTIONS:
        return resolve_name(f"{FUNCTIONS[name]}:{name}")
    if name[:1].isupper():
        for entry in catalogue.entries():
            if entry.estimator.endswith(f":{name}"):
                return entry.load()
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
