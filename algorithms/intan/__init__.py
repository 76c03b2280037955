"""Which pattern-recognition method works on a table, and whether to believe that.

``intan.compare(path_or_frame)`` gives the verdict, and ``intan.read_table`` shows how a file is read.
``intan.connect(url, token)`` does the same on a server, and ``intan.load_model`` opens a saved model.
Every estimator of the catalogue imports by its class name, as in ``from intan import FRiSStolp``.
Packages here keep their ``__init__`` light, so that the web process never loads scikit-learn or numba.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from intan import catalogue
from intan.messages import Refusal

if TYPE_CHECKING:
    from intan.client.server import connect
    from intan.comparison.request import compare
    from intan.portable.estimator import load_model
    from intan.tables.reader import read_table

__all__ = ["Refusal", "catalogue", "compare", "connect", "load_model", "read_table"]

FUNCTIONS = {
    "compare": "intan.comparison.request",
    "connect": "intan.client.server",
    "load_model": "intan.portable.estimator",
    "read_table": "intan.tables.reader",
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
